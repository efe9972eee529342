import type { Emission, EntryKey } from '../compile/emission.js';
import type { Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { isText, normalizeText } from '../files/text.js';
import { hashValue } from '../standard/hash.js';
import { readBases, writingBases } from './bases.js';
import { entryId } from './entry-outputs.js';
import { diskFingerprint, plannedFingerprint } from './fingerprint.js';
import { ownershipChanges, recorded, type Ledger, type Ownership } from './lock.js';

/** Host files and entries whose content is now in the workspace. */
export interface Claims {
  files: Iterable<string>;
  entries: readonly EntryKey[];
}

/** The lock as one ledger. Where a git merge left two sides, a file keeps the record that it matches. */
function joinedLock(disk: Disk, { locks }: Ownership): Omit<Ledger, 'generations'> {
  const files = new Map<string, string>();
  for (const [path, like] of locks.flatMap((lock) => [...lock.files]))
    if (!files.has(path) || diskFingerprint(disk, path, like) === like) files.set(path, like);
  return { files, entries: new Map(locks.flatMap((lock) => [...lock.entries])) };
}

/**
 * Records claimed files and entries as huoban's, as they stand. The next compile brings them up to date.
 * The lock and this checkout's record stay apart, since after a branch switch they tell of different outputs.
 */
export function claimingChanges(
  disk: Disk,
  emission: Emission,
  ownership: Ownership,
  claims: Claims,
  generations: Ledger['generations'],
): Change[] {
  const lock: Ledger = { ...joinedLock(disk, ownership), generations };
  const { files, entries } = ownership.written;
  const written: Ledger = { files: new Map(files), entries: new Map(entries), generations };
  const planned = new Map(emission.files.map((file) => [file.path, file]));
  const bases = readBases(disk);
  for (const path of claims.files) {
    const file = planned.get(path);
    const like = file ? plannedFingerprint(file) : (recorded(ownership, 'files', path).at(-1) ?? 'text:');
    const fingerprint = diskFingerprint(disk, path, like);
    if (!fingerprint?.includes(':')) continue;
    const isPersonal = file ? file.personal : files.has(path) && !lock.files.has(path);
    for (const ledger of isPersonal ? [written] : [lock, written]) ledger.files.set(path, fingerprint);
    const bytes = file?.type === 'file' && typeof file.content === 'string' ? disk.bytes(path) : undefined;
    if (bytes && isText(bytes)) bases.set(fingerprint, normalizeText(bytes.toString()));
  }
  for (const entry of claims.entries.filter(({ value }) => value !== undefined))
    for (const ledger of [lock, written]) ledger.entries.set(entryId(entry), hashValue(entry.value));
  const changes = ownershipChanges(ownership, lock, written);
  return changes.length > 0 ? [...changes, writingBases(bases)] : [];
}
