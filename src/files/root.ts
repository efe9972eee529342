import fs from 'node:fs';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';
import { relativePath, WORKSPACE } from './paths.js';

/** The real path of something that the caller named. */
export function realPath(named: string, cwd = '.'): string {
  const absolute = path.resolve(cwd, named);
  if (!fs.existsSync(absolute)) refuse('io-error', `${named} does not exist.`, undefined, 'Check the path.');
  return fs.realpathSync.native(absolute);
}

export const isFolderPath = (absolute: string): boolean => fs.statSync(absolute).isDirectory();

/** The nearest folder at or above `start` that has a workspace. The search does not leave a repository. */
export function findRoot(start: string): string | undefined {
  for (let folder = start; ; folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, WORKSPACE))) return folder;
    if (fs.existsSync(path.join(folder, '.git')) || folder === path.dirname(folder)) return undefined;
  }
}

export const requireRoot = (cwd = '.'): string =>
  findRoot(realPath(cwd)) ?? refuse('no-workspace', 'There is no huoban workspace here or in a folder above.');

/** A path as the caller typed it, from the project's root. */
export const typedPath = (root: string, cwd: string | undefined, typed: string): string =>
  relativePath(root, path.resolve(realPath(cwd ?? '.'), typed));
