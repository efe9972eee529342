import { collecting, finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { gitIgnores } from '../files/gitignore.js';
import { CONFIG_FILE, joinPath, parentOf } from '../files/paths.js';
import { contextPlace, reliesOn } from '../hosts/context-places.js';
import { FOLDER_FEATURES, PLACE_FEATURES, placesOf, type Host } from '../hosts/host.js';
import { isInUse } from '../hosts/lookup.js';
import { HOSTS } from '../hosts/table.js';
import { unique } from '../standard/json.js';
import { isFolderNote } from '../workspace/adapter-sources.js';
import { filesBelow } from '../workspace/discover.js';
import type { SurveyedFile } from './adoption.js';
import { isAtOrBelow } from './claims.js';
import { findHostFiles, projectFolders } from './discover.js';
import { privateAmong } from './private-files.js';

/** Host files in subfolders that hosts started at the root do not read, and that huoban has no place for. */
function nestedSettings(disk: Disk, folders: readonly string[]): string[] {
  const places = HOSTS.flatMap((host) => [
    ...host.context.reads.filter((place) => !place.nested),
    ...PLACE_FEATURES.flatMap((feature) => placesOf(host, feature)),
  ]);
  const paths = unique(places.map(({ path }) => path).filter((path) => path.startsWith('.')));
  const tops = unique(paths.map((path) => path.split('/')[0]!));
  return folders.slice(1).flatMap((folder) => {
    const present = tops.filter((top) => disk.type(joinPath(folder, top)) !== undefined);
    const isThere = (path: string): boolean =>
      present.includes(path) ||
      (present.some((top) => path.startsWith(`${top}/`) && disk.type(joinPath(folder, top)) === 'folder') &&
        disk.type(joinPath(folder, path.split('/', 2).join('/'))) !== undefined);
    return present.length > 0
      ? unique(paths.filter(isThere).map((path) => joinPath(folder, path.split('/', 2).join('/'))))
      : [];
  });
}

/** A note on files that stay as they are, if there are any. `say` is given their names. */
function leftAlone(paths: readonly string[], say: (names: string) => string, hint: string): Diagnostic[] {
  if (paths.length === 0) return [];
  return [{ ...finding('not-adopted', say(listOf(unique(paths), 'and', 50)), undefined, hint), severity: 'info' }];
}

/** The hosts' files and folders that huoban has no dialect for. */
function withoutDialect(disk: Disk): string[] {
  const patterns = HOSTS.flatMap(({ leaves = [] }) => leaves);
  const matches = (pattern: string): string[] => {
    const [start = '', end] = pattern.split('*');
    if (end === undefined) return disk.type(pattern) ? [pattern] : [];
    const folder = parentOf(pattern);
    const paths = disk.list(folder).map(([name]) => joinPath(folder, name));
    return paths.filter((path) => path.startsWith(start) && path.endsWith(end));
  };
  return patterns.flatMap((pattern) => collecting([], () => matches(pattern)) ?? []);
}

/** What lies among rules, skills, subagents and commands, and was not found: a misnamed text, or another repository. */
function strays(disk: Disk, known: ReadonlySet<string>): string[] {
  const places = HOSTS.flatMap((host) => FOLDER_FEATURES.flatMap((feature) => placesOf(host, feature)));
  const inFolder = (folder: string): string[] => [
    ...disk.folders(folder).filter((child) => disk.isRepository(child)),
    ...filesBelow(disk, folder, []).filter((file) => /\.(?:mdc?|txt|toml)$/i.test(file) && !isFolderNote(disk, file)),
  ];
  return unique(places.map(({ path }) => path))
    .flatMap((folder) => collecting([], () => (disk.isFolder(folder) ? inFolder(folder) : [])) ?? [])
    .filter((path) => !isAtOrBelow(known, path));
}

/** Notes on the hosts' files that no command will ever adopt. */
function leftBehind(disk: Disk, files: readonly SurveyedFile[], folders: readonly string[]): Diagnostic[] {
  const unknown = withoutDialect(disk);
  return [
    ...leftAlone(
      nestedSettings(disk, folders),
      (names) => `Below the root only context files such as AGENTS.md are adopted, so these were left alone: ${names}.`,
      'To manage them, make a .huoban folder there and run `huoban init` beside it.',
    ),
    ...leftAlone(
      [...unknown, ...strays(disk, new Set([...unknown, ...files.map(({ path }) => path)]))],
      (names) => `huoban does not manage these, so they were left alone: ${names}.`,
      'Keep them in git, since `huoban compile` cannot bring them back. A rule needs the ending that its host reads, such as `.mdc` for Cursor.',
    ),
  ];
}

/** Every file of every known host, in the whole project. */
export function surveyProject(disk: Disk, diagnostics: Diagnostic[]): SurveyedFile[] {
  const folders = projectFolders(disk, diagnostics);
  const found = findHostFiles(disk, HOSTS, folders, diagnostics);
  // Nothing can be done about these, so only `init` names them.
  if (!disk.type(CONFIG_FILE)) diagnostics.push(...leftBehind(disk, found, folders));
  const isPrivate = privateAmong(disk, found);
  diagnostics.push(
    ...leftAlone(
      found.filter(isPrivate).map(({ path }) => path),
      (names) => `Git is told to pass over ${names}, which is taken to be yours alone and was not adopted.`,
      'If the team should have it, stop ignoring it and run `huoban import`. Personal text goes in .huoban/local/profiles/.',
    ),
  );
  return found.filter((file) => !isPrivate(file));
}

/** Whether one of the hosts counts on a file where it is. Some read AGENTS.md only at the root, or as a fallback. */
export function isUsedBy(hosts: readonly Host[], { feature, place, directory }: SurveyedFile): boolean {
  const countsOnIt = (host: Host): boolean => {
    const read = contextPlace(host, place, directory);
    return !!read && reliesOn(host, read);
  };
  return isInUse(hosts, feature, place) && (feature !== 'context' || hosts.some(countsOnIt));
}

/** The files that these hosts use. The others are named. */
export function filesOfHosts(
  found: readonly SurveyedFile[],
  hosts: readonly Host[],
  diagnostics: Diagnostic[],
): SurveyedFile[] {
  const others = found.filter((file) => !isUsedBy(hosts, file));
  diagnostics.push(
    ...leftAlone(
      others.map(({ path }) => path),
      (names) => `Files of ${listOf(unique(others.map(({ owner }) => owner.id)))} were left alone: ${names}.`,
      'Add the host to `hosts` in .huoban/config.yaml, then run `huoban import`.',
    ),
  );
  return found.filter((file) => isUsedBy(hosts, file));
}

/** A note that text from git-ignored files is now in tracked ones. */
export function ignoredNote(disk: Disk, adopted: readonly string[]): Diagnostic[] {
  const ignored = unique(adopted.flatMap((path) => [path, disk.resolve(path)])).filter(gitIgnores(disk));
  const message = `Git ignores ${listOf(ignored, 'and', 5)}, and the text is now in .huoban, which is tracked.`;
  const hint = 'If it is personal, move its Profile to .huoban/local/profiles/ before you commit.';
  return ignored.length > 0 ? [finding('adoption-note', message, undefined, hint)] : [];
}
