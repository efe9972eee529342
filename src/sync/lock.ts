import { refuse } from '../diagnostics/diagnostic.js';
import { formatJson, writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { LOCAL, normalizePath, pathProblem, WORKSPACE } from '../files/paths.js';
import { compareText, isMap } from '../standard/json.js';

export const LOCK_FILE = `${WORKSPACE}/lock.json`;
const WRITTEN_FILE = `${LOCAL}/state/written.json`;
const LOCK_VERSION = 1;

const SECTIONS = ['files', 'entries', 'generations'] as const;

/**
 * What `compile` owns. `files` maps a path to its fingerprint, `entries` an entry's id to the hash of its value,
 * and `generations` an object to `<generation> <hash of its spec>`. Each record is one line, so git can merge them.
 */
export type Ledger = Record<(typeof SECTIONS)[number], Map<string, string>>;

export const emptyLedger = (): Ledger => ({ files: new Map(), entries: new Map(), generations: new Map() });

export interface Ownership {
  /** The lock; or its two sides, after a git merge that left conflict markers. */
  locks: Ledger[];
  /** What was last written in this checkout. An output that matches it is merely old, whatever the lock says. */
  written: Ledger;
  /** The files in `profiles/` and `vendor/` that bear on the Policies. Without a list, the guard reads them all. */
  guardReads: string[] | undefined;
  /** The lock's text, and that of the record of what was written. */
  texts: { lock: string | undefined; written: string | undefined };
}

const CONFLICT = /^<{7}.*\n([^]*?)(?:^\|{7}.*\n[^]*?)?^={7}\n([^]*?)^>{7}.*\n?/gm;

/** The two sides of text with git's conflict markers, or the text alone. */
export const conflictSides = (text: string): string[] =>
  /^<{7}/m.test(text) && /^>{7}/m.test(text) ? ['$1', '$2'].map((side) => text.replace(CONFLICT, side)) : [text];

const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

function parseLedger(text: string, isMerged: boolean): (Ledger & Pick<Ownership, 'guardReads'>) | string {
  let value: unknown;
  try {
    // Taking one side of each conflict can leave a comma too many or too few.
    value = JSON.parse(isMerged ? text.replace(/",?\n(?=\s*")/g, '",\n').replace(/,(?=\s*\n\s*[}\]])/g, '') : text);
  } catch {
    return 'is not valid JSON';
  }
  if (!isMap(value) || typeof value.version !== 'number') return 'has no format version';
  if (value.version > LOCK_VERSION)
    return `has format version ${value.version}, and this huoban reads up to ${LOCK_VERSION}`;
  const { guardReads } = value;
  if (guardReads !== undefined && !isTextList(guardReads)) return 'has a "guardReads" that is not a list of files';
  const ledger = { ...emptyLedger(), guardReads };
  for (const section of SECTIONS) {
    const records = value[section] ?? {};
    if (!isMap(records)) return `has a "${section}" that is not a map`;
    for (const key of Object.keys(records)) {
      if (typeof records[key] !== 'string') return `has a record for "${key}" that is not text`;
      ledger[section].set(key, records[key]);
    }
  }
  return ledger;
}

export function readOwnership(disk: Disk): Ownership {
  const texts = { lock: disk.text(LOCK_FILE), written: disk.bytes(WRITTEN_FILE)?.toString() };
  const sides = texts.lock === undefined ? [] : conflictSides(texts.lock);
  const locks = sides.map((side) => {
    const at = { file: LOCK_FILE, line: 1, column: 1 };
    const ledger = parseLedger(side, sides.length > 1);
    if (typeof ledger === 'string') return refuse('lock-invalid', `The lock ${ledger}.`, at);
    for (const path of ledger.files.keys()) {
      const problem =
        pathProblem(path) ??
        (/(?:^|\/)\.?(?:\/|$)|\\/.test(path) && normalizePath(path) !== path && 'is not in its plain form');
      if (problem)
        refuse('unsafe-path', `The lock names ${path}, which ${problem}.`, at, 'Remove that line from the lock.');
    }
    return ledger;
  });
  const written = texts.written === texts.lock ? locks[0] : texts.written && parseLedger(texts.written, false);
  // After a merge, neither side's list is known to be whole.
  const guardReads = locks.length === 1 ? locks[0]!.guardReads : undefined;
  return { locks, written: typeof written === 'object' ? written : emptyLedger(), guardReads, texts };
}

/** Every value that the lock or this checkout has for a record. */
export const recorded = ({ locks, written }: Ownership, section: keyof Ledger, key: string): string[] =>
  [...locks, written].flatMap((ledger) => ledger[section].get(key) ?? []);

export const recordedKeys = ({ locks, written }: Ownership, section: keyof Ledger): Set<string> =>
  new Set([...locks, written].flatMap((ledger) => [...ledger[section].keys()]));

function formatLedger(ledger: Ledger, guardReads: Ownership['guardReads']): string {
  const sorted = (records: Map<string, string>): object =>
    Object.fromEntries([...records].sort(([a], [b]) => compareText(a, b)));
  return formatJson({
    version: LOCK_VERSION,
    guardReads: guardReads?.toSorted(compareText),
    ...Object.fromEntries(SECTIONS.map((section) => [section, sorted(ledger[section])])),
  });
}

/** Writes the lock and the record of this checkout, where they differ from what is there. */
export function ownershipChanges({ texts, guardReads }: Ownership, lock: Ledger, written: Ledger): Change[] {
  const lockText = formatLedger(lock, guardReads);
  const writtenText = written === lock ? lockText : formatLedger(written, guardReads);
  return [
    ...(lockText === texts.lock ? [] : [writing(LOCK_FILE, lockText)]),
    ...(writtenText === texts.written ? [] : [writing(WRITTEN_FILE, writtenText)]),
  ];
}
