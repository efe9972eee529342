import { distance } from 'fastest-levenshtein';

// Comparing against every name of a huge workspace for every bad reference would be quadratic.
export const MOST_CANDIDATES = 2000;

const lastWord = (text: string): string => text.slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf(' ')) + 1);

const lettersOf = (text: string): string => text.split('').sort().join('');

/** How many slips of the hand lie between two words. `most` is the number that still counts as a likeness. */
function slipsBetween(typed: string, known: string, most: number): number {
  const edits = distance(typed, known);
  if (edits === 0) return 0;
  // `start` for `run start`, or `Profile/base` for `base`.
  if (lastWord(typed) === lastWord(known)) return 0.5;
  if (edits === 2 && lettersOf(typed) === lettersOf(known)) return 1;
  const isPrefix = Math.min(typed.length, known.length) > 3 && (typed.startsWith(known) || known.startsWith(typed));
  return isPrefix ? Math.min(edits, most + 0.5, 2.5) : edits;
}

/** The candidate that `word` is most likely a misspelling of. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  const most = typed.length < 2 ? 0 : Math.max(1, Math.floor(lastWord(typed).length / 3));
  let best: string | undefined;
  let fewest = most + 1;
  let seen = 0;
  for (const candidate of candidates) {
    if (++seen > MOST_CANDIDATES) break;
    const slips = slipsBetween(typed, candidate.toLowerCase(), most);
    if (slips < fewest) [best, fewest] = [candidate, slips];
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
