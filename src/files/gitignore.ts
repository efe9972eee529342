import fs from 'node:fs';
import path from 'node:path';
import { library } from '../libraries/library.js';
import type { Disk } from './disk.js';
import { joinPath, parentOf } from './paths.js';

interface Rules {
  test(path: string): { ignored: boolean; unignored: boolean };
}

const rulesOf = (text: string | undefined): Rules | undefined =>
  text && /^[^#\s]/m.test(text)
    ? library('ignore').ignore({ allowRelativePaths: true, ignorecase: false }).add(text)
    : undefined;

const textAt = (file: string): string | undefined =>
  fs.existsSync(file) && fs.statSync(file).isFile() ? fs.readFileSync(file, 'utf8') : undefined;

/** In a submodule or a linked worktree, `.git` is a file that names the real folder. */
function gitFolder(root: string): string {
  const own = path.resolve(
    root,
    textAt(path.join(root, '.git'))
      ?.replace(/^gitdir:/, '')
      .trim() ?? '.git',
  );
  return path.resolve(own, textAt(path.join(own, 'commondir'))?.trim() ?? '.');
}

/** Makes a test of whether `.git/info/exclude`, where people list their own files, names a path. */
export function gitExcludes(disk: Disk): (file: string) => boolean {
  const rules = rulesOf(textAt(path.join(gitFolder(disk.root), 'info', 'exclude')));
  return (candidate) => rules?.test(candidate).ignored ?? false;
}

/** Makes a test of whether git ignores a path, by the repository's own lists. End a folder's path with `/`. */
export function gitIgnores(disk: Disk): (file: string) => boolean {
  const known = new Map<string, Rules | undefined>();
  let excludes: ReturnType<typeof gitExcludes> | undefined;
  const rulesIn = (folder: string): Rules | undefined => {
    if (!known.has(folder)) {
      const file = joinPath(folder, '.gitignore');
      known.set(folder, rulesOf(disk.type(file) === 'file' ? disk.bytes(file)?.toString() : undefined));
    }
    return known.get(folder);
  };
  return (file) => {
    for (let folder = parentOf(file.replace(/\/$/, '')); ; folder = parentOf(folder)) {
      const verdict = rulesIn(folder)?.test(folder ? file.slice(folder.length + 1) : file);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      if (!folder) return (excludes ??= gitExcludes(disk))(file);
    }
  };
}
