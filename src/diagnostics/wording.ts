import { distance } from 'fastest-levenshtein';

// Comparing against every name of a huge workspace for every bad reference would be quadratic.
const MOST_CANDIDATES = 2000;

/** The candidate that `word` is most likely a misspelling of. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  let seen = 0;
  for (const candidate of candidates) {
    if (++seen > MOST_CANDIDATES) break;
    const known = candidate.toLowerCase();
    const isPrefix = Math.min(typed.length, known.length) > 3 && (typed.startsWith(known) || known.startsWith(typed));
    const apart = Math.min(distance(typed, known), isPrefix ? 2.5 : Infinity);
    if (apart < bestDistance && apart < typed.length) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const match = nearest(word, candidates);
  return match && `Did you mean "${match}"?`;
}

/** `a`, `a and b`, `a, b and c`; past `most` items, `a, b and 7 more`. */
export function listOf(items: readonly string[], conjunction = 'and', most = 20): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

export const countOf = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;
