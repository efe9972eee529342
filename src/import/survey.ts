import { collecting, finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { gitExcludes, gitIgnores } from '../files/gitignore.js';
import { CONFIG_FILE, joinPath } from '../files/paths.js';
import { PLACE_FEATURES, placesOf, type Host } from '../hosts/host.js';
import { isInUse, isPersonalPath } from '../hosts/lookup.js';
import { HOSTS } from '../hosts/table.js';
import { unique } from '../standard/json.js';
import { filesBelow } from '../workspace/discover.js';
import type { FoundFile } from './adoption.js';
import { findHostFiles, projectFolders } from './discover.js';

export type SurveyedFile = Omit<FoundFile, 'owned'>;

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

/** A note on the hosts' files that huoban has no dialect for. */
function leftBehind(disk: Disk): Diagnostic[] {
  const isThere = (pattern: string): boolean => {
    const [path = '', ending] = pattern.split('/*');
    return ending ? filesBelow(disk, path, []).some((file) => file.endsWith(ending)) : disk.type(path) !== undefined;
  };
  const left = HOSTS.flatMap(({ leaves = [] }) => leaves).filter((pattern) => collecting([], () => isThere(pattern)));
  if (left.length === 0) return [];
  const message = `huoban does not manage these, so they were left alone: ${listOf(left, 'and', 50)}.`;
  const hint = 'They keep working as they are. Keep them in git, since `huoban compile` cannot bring them back.';
  return [{ ...finding('not-adopted', message, undefined, hint), severity: 'info' }];
}

/** What only this checkout hides from git is one person's, and must not enter the tracked workspace. */
function withoutPrivate(disk: Disk, found: SurveyedFile[], diagnostics: Diagnostic[]): SurveyedFile[] {
  const isExcluded = gitExcludes(disk);
  const isPrivate = ({ path, feature }: SurveyedFile): boolean =>
    isExcluded(feature === 'skills' ? `${path}/` : path) && !(feature === 'context' && isPersonalPath(path));
  const names = unique(found.filter(isPrivate).map(({ path }) => path));
  if (names.length > 0) {
    const message = `.git/info/exclude marks ${listOf(names, 'and', 5)} as yours alone, so nothing was adopted from there.`;
    diagnostics.push({
      ...finding(
        'not-adopted',
        message,
        undefined,
        'To keep personal text in huoban, put it in .huoban/local/profiles/.',
      ),
      severity: 'info',
    });
  }
  return found.filter((file) => !isPrivate(file));
}

/** Every file of every known host, in the whole project. */
export function surveyProject(disk: Disk, diagnostics: Diagnostic[]): SurveyedFile[] {
  const folders = projectFolders(disk, diagnostics);
  const nested = nestedSettings(disk, folders);
  if (nested.length > 0) {
    const message = `Below the root only context files such as AGENTS.md are adopted, so these were left alone: ${listOf(nested, 'and', 50)}.`;
    diagnostics.push({
      ...finding(
        'not-adopted',
        message,
        undefined,
        'To manage them, make a .huoban folder there and run `huoban init` beside it.',
      ),
      severity: 'info',
    });
  }
  // Nothing can be done about these, so only `init` names them.
  if (!disk.type(CONFIG_FILE)) diagnostics.push(...leftBehind(disk));
  return withoutPrivate(disk, findHostFiles(disk, HOSTS, folders, diagnostics), diagnostics);
}

/** The files that these hosts use. The others are named. */
export function filesOfHosts(
  found: readonly SurveyedFile[],
  hosts: readonly Host[],
  diagnostics: Diagnostic[],
): SurveyedFile[] {
  const others = found.filter(({ feature, place }) => !isInUse(hosts, feature, place));
  if (others.length > 0) {
    const message = `Files of ${listOf(unique(others.map(({ owner }) => owner.id)))} were left alone: ${listOf(unique(others.map(({ path }) => path)), 'and', 5)}.`;
    diagnostics.push({
      ...finding(
        'not-adopted',
        message,
        undefined,
        'Add the host to `hosts` in .huoban/config.yaml, then run `huoban import`.',
      ),
      severity: 'info',
    });
  }
  return found.filter(({ feature, place }) => isInUse(hosts, feature, place));
}

/** A note that text from git-ignored files is now in tracked ones. */
export function ignoredNote(disk: Disk, adopted: readonly string[]): Diagnostic[] {
  const ignored = adopted.filter(gitIgnores(disk));
  const message = `Git ignores ${listOf(ignored, 'and', 5)}, and the text is now in .huoban, which is tracked.`;
  return ignored.length > 0
    ? [
        finding(
          'adoption-note',
          message,
          undefined,
          'If it is personal, move its Profile to .huoban/local/profiles/ before you commit.',
        ),
      ]
    : [];
}
