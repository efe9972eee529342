import { splitLines } from '../files/text.js';
import { library } from '../libraries/library.js';

/** Lines `start` up to `end` of the old text, and what stands there in the new. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

// Past this many changed lines, the whole stretch between the first and last change is one hunk.
const MOST_EDITS = 4000;

export function lineHunks(before: readonly string[], after: readonly string[]): Hunk[] {
  let head = 0;
  let tail = 0;
  const shortest = Math.min(before.length, after.length);
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [removed, added] = [before, after].map((lines) => lines.slice(head, lines.length - tail)) as [
    string[],
    string[],
  ];
  if (removed.length + added.length === 0) return [];
  const runs =
    removed.length > 0 && added.length > 0 && library('diff').diffArrays(removed, added, { maxEditLength: MOST_EDITS });
  if (!runs) return [{ start: head, end: head + removed.length, lines: added }];
  const hunks: Hunk[] = [];
  let at = head;
  for (const run of runs) {
    if (run.added || run.removed) {
      if (hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, lines: [] });
      if (run.added) hunks.at(-1)!.lines = hunks.at(-1)!.lines.concat(run.value);
      else hunks.at(-1)!.end += run.value.length;
    }
    if (!run.added) at += run.value.length;
  }
  return hunks;
}

const withFinalNewline = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

/** Applies to `base` what each version changed; `undefined` if two change the same place differently. */
export function mergeLines(base: string, versions: readonly string[]): string | undefined {
  const changed = [...new Set(versions)].filter((version) => version !== base);
  if (changed.length < 2) return changed[0] ?? base;
  const lines = splitLines(withFinalNewline(base));
  const hunks = changed
    .flatMap((version) => lineHunks(lines, splitLines(withFinalNewline(version))))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  let merged = '';
  let last: Hunk | undefined;
  for (const hunk of hunks) {
    const isSamePlace = hunk.start === last?.start && hunk.end === last.end;
    if (isSamePlace && hunk.lines.join('') === last!.lines.join('')) continue;
    if (isSamePlace || hunk.start < (last?.end ?? 0)) return undefined;
    merged += lines.slice(last?.end ?? 0, hunk.start).join('') + hunk.lines.join('');
    last = hunk;
  }
  return merged + lines.slice(last?.end ?? 0).join('');
}
