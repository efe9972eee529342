import { writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { LOCAL } from '../files/paths.js';

export interface Backup {
  /** Absent if none of the paths exists. */
  folder?: string;
  changes: Change[];
}

/** Copies files that are about to be replaced into a new folder of `local/backups`. */
export function backingUp(disk: Disk, paths: readonly string[]): Backup {
  if (paths.length === 0) return { changes: [] };
  const folder = `${LOCAL}/backups/${new Date().toISOString().replace(/[:.]/g, '-')}`;
  const changes = paths.flatMap((path): Change[] => {
    if (disk.type(path) === 'link' && !disk.isFile(path)) return [writing(`${folder}/${path}`, disk.linkTarget(path))];
    const content = disk.bytes(path);
    return content ? [{ type: 'write', path: `${folder}/${path}`, content, private: true }] : [];
  });
  return { folder: changes.length > 0 ? folder : undefined, changes };
}
