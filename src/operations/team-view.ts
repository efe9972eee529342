import fs from 'node:fs';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { foldCase, relativePath } from '../files/paths.js';
import { requireRoot } from '../files/root.js';
import { settledDisk } from '../files/transaction.js';
import { formatYaml } from '../formats/yaml.js';
import { HOSTS } from '../hosts/table.js';
import { personalPaths, teamDisk } from '../sync/team-disk.js';
import { looseFiles } from '../workspace/discover.js';
import { loadWorkspace } from '../workspace/load.js';
import { publicObject } from '../workspace/pins.js';
import { idOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { requireEntry, valid } from './open.js';
import { operation, type CommonOptions, type Outcome } from './outcome.js';

export interface ObjectListing {
  /** `Kind/name`. */
  id: string;
  file: string;
}

const listing = (entry: Entry): ObjectListing => ({ id: idOf(entry), file: entry.file });

const loadForTeam = ({ cwd }: CommonOptions): Workspace => loadWorkspace(teamDisk(settledDisk(requireRoot(cwd))));

/** The objects that load, but for personal Profiles. `validate` tells of those that do not. */
export const listObjects = (options: CommonOptions = {}): Outcome<ObjectListing[]> =>
  operation(options, () => ({ result: loadForTeam(options).entries.map(listing) }));

/** One object as YAML, with Markdown expanded. It is never a personal Profile. */
export function readObject(options: CommonOptions & { id: string }): Outcome<ObjectListing & { text: string }> {
  return operation(options, () => {
    const entry = requireEntry(valid(loadForTeam(options)).workspace, options.id);
    return { result: { ...listing(entry), text: formatYaml(publicObject(entry.object)) } };
  });
}

// Agents write the drafts of a Run's outputs there.
const LOCAL_BUT_DRAFTS = /(?:^|\/)\.huoban\/local(?:$|\/(?!drafts\/))/;

const isPersonalName = (file: string): boolean =>
  HOSTS.some(({ context: { personal } }) => personal && `/${file}`.endsWith(`/${foldCase(personal)}`));

function personalTest(disk: Disk): (file: string) => boolean {
  const known = new Set(personalPaths(disk));
  return (file) => LOCAL_BUT_DRAFTS.test(foldCase(file)) || isPersonalName(foldCase(file)) || known.has(file);
}

/** Those of `paths`, each from the project's root, that hold personal text. */
export const personalAmong = (options: CommonOptions & { paths: string[] }): Outcome<string[]> =>
  operation(options, () => ({ result: options.paths.filter(personalTest(settledDisk(requireRoot(options.cwd)))) }));

function problemOf(disk: Disk, real: string, absolute: string): string | undefined {
  // Where the system ignores letter case, it would follow a symlink that Disk did not see.
  if (!disk.type(real) && fs.existsSync(absolute)) return 'is spelt in another letter case than its file';
  if (disk.isRepository(real)) return 'is a nested repository';
  return personalTest(disk)(real) ? 'is personal' : undefined;
}

export interface ProjectPath {
  /** The project's absolute path. */
  root: string;
  /** From the root, with every symlink followed. It need not exist. */
  path: string;
  /** The file itself or, for a folder below the root, the object files in it. */
  files: string[];
}

function filesAt(disk: Disk, real: string): string[] {
  if (!real || !disk.isFolder(real)) return disk.isFile(real) ? [real] : [];
  return looseFiles(disk, [real], []).map(({ file }) => disk.resolve(file));
}

/** Where a path from the project's root leads. It is refused if that is out of the project, or to something personal. */
export function resolveTeamPath(options: CommonOptions & { path: string }): Outcome<ProjectPath> {
  return operation(options, () => {
    const disk = settledDisk(requireRoot(options.cwd));
    const absolute = path.resolve(disk.root, options.path);
    const real = disk.resolve(relativePath(disk.root, absolute));
    const problem = real && problemOf(disk, real, absolute);
    if (problem) refuse('unsafe-path', `${options.path} ${problem}.`, undefined, 'Name a file that the team shares.');
    return { result: { root: disk.root, path: real, files: filesAt(disk, real) } };
  });
}
