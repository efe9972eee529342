import { collecting } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { gitIgnores } from '../files/gitignore.js';
import { baseName, WORKSPACE } from '../files/paths.js';
import { hashContent } from '../files/text.js';
import { hashBytes, hashValue } from '../standard/hash.js';
import { RUN_FILE } from '../standard/limits.js';

/** The hash of a project's file, or `''` if there is none. */
export function fileHash(disk: Disk, file: string): string {
  const bytes = disk.bytes(file);
  return bytes ? hashContent(bytes) : '';
}

export type ProjectFiles = [path: string, hash: string][];

/** The hash of each file that is the project's own: not git-ignored, installed, or part of the workspace. */
export function projectFiles(disk: Disk): ProjectFiles {
  const ignores = gitIgnores(disk);
  const enters = (folder: string): boolean =>
    folder !== WORKSPACE && baseName(folder) !== 'node_modules' && !ignores(`${folder}/`);
  const hashOf = (file: string): string => {
    // A checkout without symlinks has a file that holds the target, which then has the same hash.
    if (disk.type(file) === 'link') return hashBytes(disk.linkTarget(file));
    const { size } = disk.stat(file);
    return size > RUN_FILE.bytes ? `${size} bytes` : fileHash(disk, file);
  };
  return disk
    .walk('', enters)
    .filter((file) => !ignores(file))
    .map((file) => [file, collecting([], () => hashOf(file)) ?? 'unreadable']);
}

export const projectHash = (disk: Disk): string => hashValue(projectFiles(disk));
