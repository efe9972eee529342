import { collecting } from '../diagnostics/diagnostic.js';
import { removing } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { personalFiles } from '../workspace/discover.js';
import { readOwnership } from './lock.js';

/** The personal Profiles' files, and the host files written from them, which only this checkout has a record of. */
export function personalPaths(disk: Disk): string[] {
  const { locks = [], written } = collecting([], () => readOwnership(disk)) ?? {};
  const outputs = [...(written?.files.keys() ?? [])].filter((file) => !locks.some(({ files }) => files.has(file)));
  return [...personalFiles(disk, []).map(({ file }) => file), ...outputs];
}

/** The project as the rest of the team has it. It is for reading only. */
export function teamDisk(disk: Disk): Disk {
  const hidden = personalPaths(disk).flatMap((file) => collecting([], () => removing(disk.place(file))) ?? []);
  return hidden.length > 0 ? disk.with(hidden) : disk;
}
