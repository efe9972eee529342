import type { Emission, EntryKey } from '../compile/emission.js';
import type { Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { isText, normalizeText } from '../files/text.js';
import { hashValue } from '../standard/hash.js';
import { readBases } from './bases.js';
import { entryId } from './entry-outputs.js';
import { diskFingerprint, plannedFingerprint } from './fingerprint.js';
import { recorded, type Ledger, type Ownership } from './lock.js';
import { recordingChanges } from './reconcile.js';

/** Host files and entries whose content is now in the workspace. */
export interface Claims {
  files: Iterable<string>;
  entries: readonly EntryKey[];
}

const joined = (ledgers: readonly Ledger[], section: keyof Ledger): Map<string, string> =>
  new Map(ledgers.flatMap((ledger) => [...ledger[section]]));

/** Records claimed files and entries as huoban's, as they stand. The next compile brings them up to date. */
export function claimingChanges(
  disk: Disk,
  emission: Emission,
  ownership: Ownership,
  claims: Claims,
  generations: Ledger['generations'],
): Change[] {
  const ledgers = [...ownership.locks, ownership.written];
  const written: Ledger = { files: joined(ledgers, 'files'), entries: joined(ledgers, 'entries'), generations };
  for (const path of written.files.keys()) {
    const present = recorded(ownership, 'files', path).find(
      (like, _, all) => new Set(all).size > 1 && diskFingerprint(disk, path, like) === like,
    );
    if (present) written.files.set(path, present);
  }
  const planned = new Map(emission.files.map((file) => [file.path, file]));
  const bases = readBases(disk);
  for (const path of claims.files) {
    const file = planned.get(path);
    const fingerprint = diskFingerprint(
      disk,
      path,
      file ? plannedFingerprint(file) : (written.files.get(path) ?? 'text:'),
    );
    if (!fingerprint?.includes(':')) continue;
    written.files.set(path, fingerprint);
    const bytes = file?.type === 'file' && typeof file.content === 'string' ? disk.bytes(path) : undefined;
    if (bytes && isText(bytes)) bases.set(fingerprint, normalizeText(bytes.toString()));
  }
  for (const entry of claims.entries)
    if (entry.value !== undefined) written.entries.set(entryId(entry), hashValue(entry.value));
  const wasPersonal = (path: string): boolean =>
    ownership.written.files.has(path) && !ownership.locks.some((lock) => lock.files.has(path));
  const personal = new Set(
    [...written.files.keys()].filter((path) => (planned.has(path) ? planned.get(path)!.personal : wasPersonal(path))),
  );
  return recordingChanges(ownership, { written, bases, personal });
}
