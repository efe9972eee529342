import { collecting, refuse } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { normalizePath } from '../files/paths.js';
import { hashBytes } from '../standard/hash.js';
import { compact } from '../standard/json.js';
import type { RunRecord } from '../standard/kinds/run-progress.js';
import { OBJECT_FILE } from '../standard/limits.js';
import type { NewRecord } from './events.js';
import { recordNamed } from './records.js';
import type { RunState } from './state.js';

const linesOf = (disk: Disk, path: string): string[] =>
  collecting([], () => disk.text(path, OBJECT_FILE))?.split('\n') ?? [];

const anchorOf = (line: string): string => hashBytes(line.trim());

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
  const path = reported.path ? normalizePath(reported.path) : undefined;
  const known = reported.id ? recordNamed(state, reported.id) : undefined;
  if (known && (known.type !== 'finding' || known.path !== path))
    refuse('invalid-record', `${known.id} is already "${known.text}".`, undefined, 'Give a new finding a new id.');
  const number = Number.parseInt(String(reported.line), 10);
  const line = number > 0 ? number : undefined;
  const text = path && line ? linesOf(disk, path)[line - 1] : undefined;
  const anchor = text === undefined ? undefined : anchorOf(text);
  return compact({ ...reported, type: 'finding', id: reported.id || undefined, path, line, anchor });
}

/** A finding at the line where its text is now: the nearest such line, or flagged if there is none. */
export function reanchored(disk: Disk, record: RunRecord): RunRecord {
  const { path, line, anchor, state } = record;
  if (!path || !line || !anchor || (state !== 'open' && state !== 'deferred')) return record;
  const lines = linesOf(disk, path);
  const isAt = (number: number): boolean => lines[number - 1] !== undefined && anchorOf(lines[number - 1]!) === anchor;
  for (let apart = 0; apart < Math.max(line, lines.length); apart++) {
    const found = [line + apart, line - apart].find(isAt);
    if (found) return { ...record, line: found };
  }
  return { ...record, unanchored: true };
}
