import { linkDestination } from '../compile/layout.js';
import { collecting, finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { gitIgnores } from '../files/gitignore.js';
import { baseName, joinPath, parentOf } from '../files/paths.js';
import {
  FOLDER_FEATURES,
  isFileOf,
  PLACE_FEATURES,
  placesOf,
  type Host,
  type HostFeature,
  type Place,
} from '../hosts/host.js';
import { isInUse, ownerOf } from '../hosts/lookup.js';
import type { StringMap } from '../standard/json.js';
import { isFolderNote, isSkillFile, skillFolders } from '../workspace/adapter-sources.js';
import { filesBelow } from '../workspace/discover.js';
import type { SurveyedFile } from './adoption.js';
import { privateAmong } from './private-files.js';

const ITEM_FEATURES: readonly HostFeature[] = ['context', ...FOLDER_FEATURES];
const NEVER_SEARCHED = /^(?:\..*|node_modules|__pycache__|site-packages)$/;

/** The symlinks that reading `path` goes through, with their targets. */
function linksTo(disk: Disk, path: string, links: StringMap = {}): StringMap {
  for (let part = path; part; part = parentOf(part)) {
    const placed = disk.place(part);
    if (Object.hasOwn(links, placed) || disk.type(placed) !== 'link') continue;
    links[placed] = disk.linkTarget(placed);
    if (!links[placed].startsWith('/')) linksTo(disk, linkDestination(placed, links[placed]), links);
  }
  return links;
}

function pathsIn(disk: Disk, feature: HostFeature, place: Place, diagnostics: Diagnostic[]): string[] {
  if (!ITEM_FEATURES.includes(feature) && disk.isFile(place.path)) return [place.path];
  if (!disk.isFolder(place.path)) return [];
  const files = filesBelow(disk, place.path, diagnostics);
  if (feature === 'skills')
    return skillFolders(files.filter((file) => isSkillFile(file) && parentOf(file) !== place.path));
  return files.filter((file) => isFileOf(place, file));
}

function placesInUse(hosts: readonly Host[], feature: HostFeature): Place[] {
  const places = new Map<string, Place>();
  for (const place of hosts.flatMap((host) => placesOf(host, feature))) {
    if (!places.has(place.path) && isInUse(hosts, feature, place.path)) places.set(place.path, place);
  }
  return [...places.values()];
}

/** Every folder in which a nested context file may be: not hidden, not git-ignored and not another repository. */
export function projectFolders(disk: Disk, diagnostics: Diagnostic[]): string[] {
  const isIgnored = gitIgnores(disk);
  const folders = [''];
  for (const folder of folders) {
    for (const child of disk.folders(folder)) {
      if (NEVER_SEARCHED.test(baseName(child)) || isIgnored(`${child}/`)) continue;
      const problems: Diagnostic[] = [];
      if (collecting(problems, () => disk.isRepository(child) || disk.type(`${child}/.huoban`) !== undefined) === false)
        folders.push(child);
      for (const { message } of problems)
        diagnostics.push(finding('not-adopted', `${child} was not searched: ${message}`, { file: child }));
    }
  }
  return folders;
}

/** The files that these hosts read at the root, and their context files in `folders`. */
export function findHostFiles(
  disk: Disk,
  hosts: readonly Host[],
  folders: readonly string[],
  diagnostics: Diagnostic[],
): SurveyedFile[] {
  const found: SurveyedFile[] = [];
  const problems: Diagnostic[] = [];
  const add = (path: string, feature: HostFeature, place: string, directory = ''): void =>
    void found.push({
      path,
      feature,
      place,
      owner: ownerOf(feature, place)!,
      directory,
      links: linksTo(disk, feature === 'skills' ? `${path}/SKILL.md` : path),
    });
  const nested = new Set(
    hosts.flatMap((host) => host.context.reads.filter((place) => place.nested).map(({ path }) => path)),
  );
  for (const place of placesInUse(hosts, 'context')) {
    for (const directory of nested.has(place.path) ? folders : ['']) {
      collecting(problems, () => {
        const exact = joinPath(directory, place.path);
        // A nested `agents.md` is far more often a page about agents than a misspelt AGENTS.md.
        const twin = directory === '' && !place.path.includes('/') ? disk.caseTwin(exact) : undefined;
        const path = twin ?? exact;
        if (disk.isFile(path)) add(path, 'context', place.path, directory);
        else if (disk.type(path) === 'link' && !disk.isFolder(path))
          problems.push(finding('not-adopted', `${path} is a symlink to nothing.`, { file: path }));
      });
    }
  }
  for (const feature of PLACE_FEATURES) {
    for (const place of placesInUse(hosts, feature)) {
      for (const path of collecting(problems, () => pathsIn(disk, feature, place, problems)) ?? []) {
        collecting(problems, () => add(path, feature, place.path));
      }
    }
  }
  diagnostics.push(...problems.map(notAdopted));
  return found;
}

/** Turns what stopped the reading of a host file into a warning that it was left alone. */
export const notAdopted = ({ message, file, line, column, hint }: Diagnostic): Diagnostic =>
  finding(
    'not-adopted',
    `${file && !message.includes(file) ? `${file}: ` : ''}${message} It was left alone.`,
    file ? { file, line, column } : undefined,
    hint,
  );

/** Whether a found file, or for a skill its SKILL.md, is among `paths`. */
export function isAmong(disk: Disk, { path, feature }: SurveyedFile, paths: ReadonlySet<string>): boolean {
  const file = feature === 'skills' ? (disk.caseTwin(`${path}/SKILL.md`) ?? `${path}/SKILL.md`) : path;
  return (
    paths.has(file) || paths.has(disk.place(file)) || (disk.type(file) !== 'link' && paths.has(disk.resolve(file)))
  );
}

/** The host files at the root that huoban knows nothing of. Nested folders are not searched, so that this stays quick. */
export function unmanagedFiles(disk: Disk, hosts: readonly Host[], known: ReadonlySet<string>): string[] {
  const personal = new Set(hosts.map((host) => host.context.personal));
  const found = findHostFiles(disk, hosts, [''], []);
  const unknown = found
    .filter((file) => ITEM_FEATURES.includes(file.feature) && !personal.has(file.place) && !isAmong(disk, file, known))
    .filter(({ feature, path }) => !((feature === 'agents' || feature === 'commands') && isFolderNote(disk, path)));
  if (unknown.length === 0) return [];
  const isPrivate = privateAmong(disk, found);
  return unknown.filter((file) => !isPrivate(file)).map(({ path }) => path);
}
