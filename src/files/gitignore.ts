import { library } from '../libraries/library.js';
import type { Disk } from './disk.js';
import { joinPath, parentOf } from './paths.js';

interface Rules {
  test(path: string): { ignored: boolean; unignored: boolean };
}

/** Makes a test of whether the project's `.gitignore` files ignore a path. End a folder's path with `/`. */
export function gitIgnores(disk: Disk): (file: string) => boolean {
  const known = new Map<string, Rules | undefined>();
  const rulesIn = (folder: string): Rules | undefined => {
    if (!known.has(folder)) {
      const file = joinPath(folder, '.gitignore');
      const text = disk.type(file) === 'file' ? disk.bytes(file)?.toString() : undefined;
      known.set(
        folder,
        text ? library('ignore').ignore({ allowRelativePaths: true, ignorecase: false }).add(text) : undefined,
      );
    }
    return known.get(folder);
  };
  return (file) => {
    for (let folder = parentOf(file.replace(/\/$/, '')); ; folder = parentOf(folder)) {
      const verdict = rulesIn(folder)?.test(folder ? file.slice(folder.length + 1) : file);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      if (!folder) return false;
    }
  };
}
