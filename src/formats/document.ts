import { refuse, type Location } from '../diagnostics/diagnostic.js';
import { formatPath, type JsonMap, type ValuePath } from '../standard/json.js';
import { MAX_NESTING } from '../standard/limits.js';

/** A parsed value, with its positions in a side table that is built only when asked for. */
export interface SourceDocument {
  value: unknown;
  /** Where the value at `path` is, or its key; for a path that is not written, its nearest parent. */
  locate(path: ValuePath, part?: 'key' | 'value'): Location;
  /** Where line `offset` (from 0) of the string at `path` is. */
  locateLine(path: ValuePath, offset: number): Location;
  /** The whole file's text with the value at `path` set, or removed if `undefined`. The rest stays as written. */
  edit(text: string, path: ValuePath, value: unknown): string;
}

// A full-width colon or an odd space around a YAML key, or such punctuation where JSON needs its own.
const LOOKALIKE = /^ *(?:- +)?(?:[\w$-]+(?::(?=[\u00a0\u3000])|(?=：)))?([\u00a0\u3000：，“”])/;

const SLIPS: [RegExp, string][] = [
  [/^(?:<{7}|={7}$|>{7})/, "Resolve git's merge conflict: keep one side, and remove the markers."],
  [/^```/, 'Remove the Markdown fence around the text.'],
  [/^ *(?:- +)?[\w$-]+:[^\s/]/, 'Put a space after the colon.'],
  [/^[^'"]*: +\{\{/, 'Put a value that starts with {{ in quotes.'],
];

/** Names the slip at the start of `text`, such as a character that an input method put in place of syntax. */
export function slipHint(text: string): string | undefined {
  const [line] = text.split('\n', 1) as [string];
  const char = LOOKALIKE.exec(line)?.[1];
  if (!char) return SLIPS.find(([pattern]) => pattern.test(line))?.[1];
  return char.trim()
    ? `Type the ASCII character in place of ${char}.`
    : 'Type a plain space in place of the no-break or full-width one.';
}

export function refuseNesting(at: Location): never {
  return refuse(
    'limit-exceeded',
    `Values are nested deeper than the limit of ${MAX_NESTING}.`,
    at,
    'Flatten the data.',
  );
}

/** Refuses what has no canonical JSON, and so no hash. */
export function refuseUnhashable(document: Pick<SourceDocument, 'value' | 'locate'>): void {
  const path: (string | number)[] = [];
  const reject = (what: string): never =>
    refuse(
      'invalid-value',
      `${formatPath(path)} is ${what}.`,
      document.locate(path),
      'Write it as plain, quoted text.',
    );
  const visit = (value: unknown): void => {
    if (typeof value === 'number' && !Number.isFinite(value)) reject('not a finite number');
    if (typeof value === 'string' && !value.isWellFormed()) reject('not well-formed Unicode');
    if (typeof value !== 'object' || value === null) return;
    if (path.length >= MAX_NESTING) refuseNesting(document.locate(path));
    const isList = Array.isArray(value);
    if (!isList && Object.getPrototypeOf(value) !== Object.prototype) reject('of a type that JSON lacks');
    for (const key of Object.keys(value)) {
      path.push(isList ? Number(key) : key);
      visit(key);
      visit((value as JsonMap)[key]);
      path.pop();
    }
  };
  visit(document.value);
}
