import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import type { ReadObjects } from './object-files.js';

/** Adds the objects of the synced Registry sources to `read`. */
export function readVendored(_disk: Disk, _read: ReadObjects): Diagnostic[] {
  return [];
}
