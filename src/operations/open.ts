import path from 'node:path';
import { refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import { Disk } from '../files/disk.js';
import { isWithin, pathProblem, relativePath, WORKSPACE } from '../files/paths.js';
import { findRoot, isFolderPath, realPath, requireRoot } from '../files/root.js';
import { settledDisk } from '../files/transaction.js';
import { isKind, KINDS, type Kind } from '../standard/objects.js';
import { teamDisk } from '../sync/team-disk.js';
import { isDataFile } from '../workspace/discover.js';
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

/**
 * Loads named files and folders: with the workspace that holds them, or else by themselves.
 * With no names it loads the workspace around `cwd` or, if there is none, the objects in `cwd`.
 */
export function loadNamed(options: CommonOptions, names: readonly string[], context: Context): Named {
  const cwd = realPath(options.cwd ?? '.');
  const absolute = names.map((name) => realPath(name, cwd));
  const folders = (absolute.length > 0 ? absolute : [cwd]).map((file) =>
    isFolderPath(file) ? file : path.dirname(file),
  );
  const holdsAll = (root: string): boolean => folders.every((folder) => !pathProblem(relativePath(root, folder)));
  const found = findRoot(folders[0]!);
  let root = found && holdsAll(found) ? found : holdsAll(cwd) ? cwd : folders[0]!;
  while (!holdsAll(root) && root !== path.dirname(root)) root = path.dirname(root);
  // Files in a repository below `cwd` are read from their own folder, since no read enters a nested repository.
  if (root !== found && folders.every((folder) => folder === folders[0]) && isInRepositoryBelow(root, folders[0]!))
    root = folders[0]!;
  context.root = root;
  const paths = absolute.map((file) => relativePath(root, file));
  if (root !== found) return { workspace: loadLoose(new Disk(root), paths.length > 0 ? paths : ['']), paths };
  const extra = paths.filter((file) => file !== '' && !isWithin(WORKSPACE, file));
  return { workspace: loadWorkspace(diskToRead(root, options), extra), paths };
}

function isInRepositoryBelow(root: string, folder: string): boolean {
  return folder !== root && (new Disk(folder).isRepository('') || isInRepositoryBelow(root, path.dirname(folder)));
}

/** Whether a word on the command line is an object file rather than a name. */
export const isObjectPath = (word: string): boolean => isDataFile(word);

/** Reads `Kind/name` in any letter case of the kind. */
export function parseObjectId(id: string): { kind: Kind; name: string } | undefined {
  const [, word = '', name] = /^([a-z]+)\/(.+)$/i.exec(id) ?? [];
  const kind = KINDS.find((known) => known.toLowerCase() === word.toLowerCase());
  return isKind(kind) && name ? { kind, name } : undefined;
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
