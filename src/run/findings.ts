import { collecting, refuse } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { gitIgnores } from '../files/gitignore.js';
import { normalizePath } from '../files/paths.js';
import { hashBytes } from '../standard/hash.js';
import { compact, groupBy } from '../standard/json.js';
import type { RunRecord } from '../standard/kinds/run-progress.js';
import { OBJECT_FILE } from '../standard/limits.js';
import type { NewRecord } from './events.js';
import { recordNamed } from './records.js';
import type { RunState } from './state.js';
import { folded, saysNothing } from './values.js';

const linesOf = (disk: Disk, path: string): string[] =>
  collecting([], () => disk.text(path, OBJECT_FILE))?.split('\n') ?? [];

const anchorOf = (line: string): string => hashBytes(line.trim());

/** A Run is tracked, and a short line can be guessed from its hash, so a git-ignored file gives none. */
function anchorAt(disk: Disk, path: string, line: number): string | undefined {
  const text = linesOf(disk, path)[line - 1];
  return text === undefined || gitIgnores(disk)(disk.resolve(path)) ? undefined : anchorOf(text);
}

export interface ReportedFinding {
  id?: string;
  text: string;
  path?: string;
  line?: string | number;
  detail?: string;
  by?: string;
}

/** A finding as a record, tied to the text of its line. */
export function newFinding(disk: Disk, state: RunState, reported: ReportedFinding): NewRecord {
  const [, file = '', suffix] = /^(.*?)(?::(\d+)[\d:-]*)?$/s.exec(reported.path ?? '')!;
  const path = saysNothing(file) ? undefined : normalizePath(file);
  const known = reported.id ? recordNamed(state, reported.id) : undefined;
  if (known && (known.type !== 'finding' || known.path !== path || folded(known.text) !== folded(reported.text))) {
    const hint = 'Give a new finding a new id. To report that one again, use its own words and file.';
    refuse('invalid-record', `${known.id} is already "${known.text}".`, undefined, hint);
  }
  const line = Number(/\d+/.exec(String(reported.line))?.[0] ?? suffix) || undefined;
  const anchor = path && line ? anchorAt(disk, path, line) : undefined;
  return compact({ ...reported, type: 'finding', id: reported.id || undefined, path, line, anchor });
}

function linesByAnchor(disk: Disk, path: string): Map<string, number[]> {
  const lines = linesOf(disk, path);
  return groupBy(
    lines.map((_, index) => index + 1),
    (number) => anchorOf(lines[number - 1]!),
  );
}

/** The records, with each open finding at the nearest line that has its text now, or flagged if there is none. */
export function reanchored(disk: Disk, records: readonly RunRecord[]): RunRecord[] {
  const files = new Map<string, Map<string, number[]>>();
  return records.map((record) => {
    const { path, line, anchor, state } = record;
    if (!path || !line || !anchor || (state !== 'open' && state !== 'deferred')) return record;
    if (!files.has(path)) files.set(path, linesByAnchor(disk, path));
    const found = files.get(path)!.get(anchor);
    if (!found) return { ...record, unanchored: true };
    return { ...record, line: found.reduce((best, at) => (Math.abs(at - line) <= Math.abs(best - line) ? at : best)) };
  });
}
