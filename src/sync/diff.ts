import type { Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { isText, normalizeText } from '../files/text.js';
import { library } from '../libraries/library.js';
import { redactSecrets } from '../standard/secrets.js';

// Past this many changed lines a diff takes long to find and helps nobody.
const MOST_EDITS = 4000;

const shown = (content: string | Buffer): string =>
  typeof content === 'string' || isText(content)
    ? normalizeText(content.toString())
    : `(${content.length} bytes of binary data)\n`;

type Side = [label: string, text: string];

export function unifiedDiff(before: Side, after: Side, context = 3): string {
  const options = { context, maxEditLength: MOST_EDITS };
  const patch = library('diff').createTwoFilesPatch(
    before[0],
    after[0],
    before[1],
    after[1],
    undefined,
    undefined,
    options,
  );
  return (
    patch?.slice(patch.indexOf('--- ')) ?? `--- ${before[0]}\n+++ ${after[0]}\n(more than ${MOST_EDITS} lines differ)\n`
  );
}

function sidesOf(disk: Disk, change: Change): { now: string; wanted: string } {
  const link = (target: string): string => `symlink to ${target}\n`;
  return {
    now: disk.type(change.path) === 'link' ? link(disk.linkTarget(change.path)) : shown(disk.bytes(change.path) ?? ''),
    wanted: change.type === 'link' ? link(change.target) : change.type === 'write' ? shown(change.content) : '',
  };
}

/** In a settings file, whose other entries may hold credentials, there is no context and what looks like one is hidden. */
function safeDiff(path: string, before: Side, after: Side): string {
  if (!/\.(?:jsonc?|toml|ya?ml)$/.test(path)) return unifiedDiff(before, after);
  return unifiedDiff([before[0], redactSecrets(before[1])], [after[0], redactSecrets(after[1])], 0);
}

/** What a change would do. */
export function changeDiff(disk: Disk, change: Change): string {
  const { path, type } = change;
  const { now, wanted } = sidesOf(disk, change);
  return safeDiff(
    path,
    [disk.type(path) ? `a/${path}` : '/dev/null', now],
    [type === 'remove' ? '/dev/null' : `b/${path}`, wanted],
  );
}

/** The hand edit that a change would undo. */
export function editDiff(disk: Disk, change: Change): string {
  const { now, wanted } = sidesOf(disk, change);
  return safeDiff(change.path, [`${change.path} from the sources`, wanted], [`${change.path} as edited`, now]);
}
