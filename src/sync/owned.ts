import type { EntryKey } from '../compile/emission.js';
import { entryId } from './entry-outputs.js';
import { recorded, type Ownership } from './lock.js';

/** Whether huoban wrote or adopted the file, even if its source is gone. */
export const ownsFile = (ownership: Ownership, path: string): boolean => recorded(ownership, 'files', path).length > 0;

export const ownsEntry = (ownership: Ownership, entry: EntryKey): boolean =>
  recorded(ownership, 'entries', entryId(entry)).length > 0;
