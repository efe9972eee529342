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

export function unifiedDiff(
  before: [label: string, text: string],
  after: [label: string, text: string],
  context = 3,
): string {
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

/** What a change would do. In a settings file, whose other entries may hold credentials, values that look like one are hidden. */
export function changeDiff(disk: Disk, change: Change): string {
  const type = disk.type(change.path);
  const before =
    type === 'link' ? `symlink to ${disk.linkTarget(change.path)}\n` : shown(disk.bytes(change.path) ?? '');
  const after =
    change.type === 'link' ? `symlink to ${change.target}\n` : change.type === 'write' ? shown(change.content) : '';
  const isSettings = /\.(?:jsonc?|toml|ya?ml)$/.test(change.path);
  const diff = unifiedDiff(
    [type ? `a/${change.path}` : '/dev/null', before],
    [change.type === 'remove' ? '/dev/null' : `b/${change.path}`, after],
    isSettings ? 0 : 3,
  );
  return isSettings ? redactSecrets(diff) : diff;
}
