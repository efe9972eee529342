import type { EntryKey } from '../compile/emission.js';
import type { Disk } from '../files/disk.js';
import { entryId } from './entry-outputs.js';
import { readOwnership, recorded, type Ownership } from './lock.js';

/** Whether huoban wrote or adopted the file, even if its source is gone. */
export const ownsFile = (ownership: Ownership, path: string): boolean => recorded(ownership, 'files', path).length > 0;

/** The same as a test of paths, which reads the lock only if it is asked. */
export function ownedOn(disk: Disk): (path: string) => boolean {
  let ownership: Ownership | undefined;
  return (path) => ownsFile((ownership ??= readOwnership(disk)), path);
}

export const ownsEntry = (ownership: Ownership, entry: EntryKey): boolean =>
  recorded(ownership, 'entries', entryId(entry)).length > 0;

/** Whether the lock and this checkout's record both have this fingerprint for a file. */
export const isRecordedAs = ({ locks, written }: Ownership, path: string, fingerprint: string): boolean =>
  locks.length > 0 && [...locks, written].every((ledger) => ledger.files.get(path) === fingerprint);
