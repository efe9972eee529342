import path from 'node:path';

export const WORKSPACE = '.huoban';
export const LOCAL = `${WORKSPACE}/local`;
export const CONFIG_FILE = `${WORKSPACE}/config.yaml`;

/** Joins project paths, which use `/` everywhere. The root is `''`. */
export const joinPath = (folder: string, name: string): string =>
  folder && name ? `${folder}/${name}` : folder || name;

export const parentOf = (file: string): string => file.slice(0, Math.max(0, file.lastIndexOf('/')));

/** The folders that hold a path, from the nearest up, without the root. */
export function foldersAbove(file: string): string[] {
  const folders: string[] = [];
  for (let folder = parentOf(file); folder; folder = parentOf(folder)) folders.push(folder);
  return folders;
}

export const baseName = (file: string): string => file.slice(file.lastIndexOf('/') + 1);

export const isWithin = (folder: string, file: string): boolean =>
  folder === '' || file === folder || file.startsWith(`${folder}/`);

/** A typed path in its one spelling: `/` for `\`, and no `.`, `..` or trailing `/` that can be resolved. */
export function normalizePath(typed: string): string {
  const normal = path.posix.normalize(typed.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
  return normal === '.' ? '' : normal;
}

/** `from` and `to` are absolute; the result uses `/`. */
export const relativePath = (from: string, to: string): string => path.relative(from, to).replaceAll(path.sep, '/');

const LEAVES_PROJECT = /^(?:[\\/]|[a-z]:)|(?:^|[\\/])\.\.(?:[\\/]|$)/i;
// Windows also reaches `.git` through trailing dots and spaces, and its short name.
const ENTERS_GIT = /(?:^|[\\/])(?:\.git[. ]*|git~1)(?:[\\/:]|$)/i;
// oxlint-disable-next-line no-control-regex
const NOT_ON_WINDOWS = /[<>:"|?*\\\0-\x1f]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)/i;

/** Why the spelling of a normalised path is unsafe, if it is. */
export function pathProblem(file: string): string | undefined {
  if (LEAVES_PROJECT.test(file)) return 'leads out of the project';
  if (ENTERS_GIT.test(file)) return 'leads into .git';
  if (file.includes('\0')) return 'holds a NUL character';
  return undefined;
}

export const isPortablePath = (file: string): boolean => !NOT_ON_WINDOWS.test(file);

/** Paths that fold to the same text name one file on macOS and Windows. */
export const foldCase = (file: string): string => file.normalize('NFC').toLowerCase();
