import path from 'node:path';
import { collecting, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import { Disk } from '../files/disk.js';
import { foldersAbove, isWithin, pathProblem, relativePath, WORKSPACE } from '../files/paths.js';
import { findRoot, isFolderPath, realPath, requireRoot } from '../files/root.js';
import { settledDisk } from '../files/transaction.js';
import { KINDS, type Kind } from '../standard/objects.js';
import { teamDisk } from '../sync/team-disk.js';
import { isDataFile, workspaceFiles } from '../workspace/discover.js';
import { loadLoose, loadWorkspace } from '../workspace/load.js';
import { idOf, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { checkWorkspace } from './features.js';
import type { CommonOptions, Context } from './outcome.js';

export interface Opened {
  workspace: Workspace;
  /** The warnings about its objects. */
  diagnostics: Diagnostic[];
}

/** Checks a workspace, and refuses if it has an error. */
export function valid(workspace: Workspace): Opened {
  const diagnostics = checkWorkspace(workspace);
  refuseOnErrors(diagnostics);
  return { workspace, diagnostics };
}

const diskToRead = (root: string, { personal }: CommonOptions): Disk =>
  personal === false ? teamDisk(settledDisk(root)) : settledDisk(root);

/** The valid workspace around `cwd`, for reading. To write, load it inside `exclusively`. */
export const openWorkspace = (options: CommonOptions): Opened =>
  valid(loadWorkspace(diskToRead(requireRoot(options.cwd), options)));

export interface Named {
  /** Not yet checked. */
  workspace: Workspace;
  /** The named paths, from the workspace's root. */
  paths: string[];
}

const isInRepositoryBelow = (root: string, folder: string): boolean =>
  folder !== root && (new Disk(folder).isRepository('') || isInRepositoryBelow(root, path.dirname(folder)));

const holdsAll = (root: string, folders: readonly string[]): boolean =>
  folders.every((folder) => !pathProblem(relativePath(root, folder)));

/** The folder from which to read folders that no one workspace holds. */
function looseRoot(cwd: string, folders: readonly string[]): string {
  const first = folders[0]!;
  let root = holdsAll(cwd, folders) ? cwd : first;
  while (!holdsAll(root, folders) && root !== path.dirname(root)) root = path.dirname(root);
  // Files in a repository below `cwd` are read from their own folder, since no read enters a nested repository.
  return folders.every((folder) => folder === first) && isInRepositoryBelow(root, first) ? first : root;
}

const isBesideWorkspace = (file: string): boolean => file !== '' && !isWithin(WORKSPACE, file);

/** A file or folder that the workspace reaches through a symlink is named as the workspace names it. */
function asInWorkspace(disk: Disk, paths: string[]): string[] {
  if (!paths.some(isBesideWorkspace)) return paths;
  const own = workspaceFiles(disk, []).flatMap(({ file }) => [file, ...foldersAbove(file)]);
  const names = new Map(own.map((file) => [collecting([], () => disk.resolve(file)), file]));
  return paths.map((file) => names.get(file) ?? file);
}

/**
 * Loads named files and folders: with the workspace that holds them, or else by themselves.
 * With no names it loads the workspace around `cwd` or, if there is none, the objects in `cwd`.
 */
export function loadNamed(options: CommonOptions, names: readonly string[], context: Context): Named {
  const cwd = realPath(options.cwd ?? '.');
  const absolute = names.map((name) => realPath(name, cwd));
  const folders = names.length > 0 ? absolute.map((file) => (isFolderPath(file) ? file : path.dirname(file))) : [cwd];
  const found = findRoot(folders[0]!);
  const root = found && holdsAll(found, folders) ? found : looseRoot(cwd, folders);
  context.root = root;
  const real = absolute.map((file) => relativePath(root, file));
  if (root !== found) return { workspace: loadLoose(new Disk(root), names.length > 0 ? real : ['']), paths: real };
  const disk = diskToRead(root, options);
  const paths = asInWorkspace(disk, real);
  return { workspace: loadWorkspace(disk, paths.filter(isBesideWorkspace)), paths };
}

/** Whether a word on the command line is an object file rather than a name. */
export const isObjectPath = (word: string): boolean => isDataFile(word);

/** Reads `Kind/name` in any letter case of the kind. */
export function parseObjectId(id: string): { kind: Kind; name: string } | undefined {
  const [, word = '', name] = /^([a-z]+)\/(.+)$/i.exec(id) ?? [];
  const kind = KINDS.find((known) => known.toLowerCase() === word.toLowerCase());
  return kind && name ? { kind, name } : undefined;
}

/** The object that the caller named as `Kind/name`. */
export function requireEntry(workspace: Workspace, id: string): Entry {
  const parsed = parseObjectId(id);
  const personal =
    parsed?.kind === 'Profile' ? workspace.personal.find((entry) => nameOf(entry) === parsed.name) : undefined;
  const entry = parsed && (workspace.get(parsed.kind, parsed.name) ?? personal);
  if (entry) return entry;
  return refuse(
    'unresolved-reference',
    `There is no object ${id}.`,
    undefined,
    didYouMean(id, workspace.entries.map(idOf)),
  );
}
