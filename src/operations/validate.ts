import { collecting, isError, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { isWithin, WORKSPACE } from '../files/paths.js';
import { findRoot, realPath } from '../files/root.js';
import { commit, exclusively } from '../files/transaction.js';
import { compareText, groupBy } from '../standard/json.js';
import { generationEdits, generationFindings, trackGenerations } from '../sync/generations.js';
import { ownershipChanges, readOwnership } from '../sync/lock.js';
import { editingSources } from '../workspace/authoring.js';
import { loadWorkspace } from '../workspace/load.js';
import { idOf, type Workspace } from '../workspace/workspace.js';
import { checkWorkspace, emitWorkspace } from './features.js';
import { loadNamed } from './open.js';
import { operation, type CommonOptions, type Outcome } from './outcome.js';

export interface ValidateOptions extends CommonOptions {
  /** Files and folders to check. The default is the whole workspace. */
  paths?: string[];
  /** Raises each stated generation that did not rise with its spec. */
  fix?: boolean;
}

export interface ValidateResult {
  /** The valid objects, as `Kind/name`. */
  objects: string[];
  /** The objects that `fix` changed. */
  fixed: string[];
}

function raiseGenerations(root: string, isNamed: (file: string) => boolean): string[] {
  return exclusively(root, (disk) => {
    const ownership = readOwnership(disk);
    const generations = trackGenerations(loadWorkspace(disk), ownership);
    const owed = generations.owed.filter(({ entry }) => isNamed(entry.file));
    if (owed.length === 0) return [];
    const edits = editingSources(disk, generationEdits({ ...generations, owed }));
    const { records } = trackGenerations(loadWorkspace(disk.with(edits)), ownership);
    const [lock, ...conflicting] = ownership.locks;
    const raised = { ...lock!, generations: new Map([...lock!.generations, ...records]) };
    commit(root, [...edits, ...(conflicting.length > 0 ? [] : ownershipChanges(ownership, raised, ownership.written))]);
    return owed.map(({ entry }) => idOf(entry));
  });
}

function allFindings(workspace: Workspace): Diagnostic[] {
  const diagnostics = checkWorkspace(workspace);
  if (workspace.loose) return diagnostics;
  const emitted = diagnostics.some(isError)
    ? []
    : collecting(diagnostics, () => emitWorkspace(workspace).diagnostics.filter(isError));
  const owed = collecting(diagnostics, () =>
    generationFindings(trackGenerations(workspace, readOwnership(workspace.disk))),
  );
  return [...diagnostics, ...(emitted ?? []), ...(owed ?? [])];
}

const byPosition = (a: Diagnostic, b: Diagnostic): number =>
  compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);

/** Checks what is named in one workspace, or in none. */
function validateTogether(options: ValidateOptions, names: string[]): Outcome<ValidateResult> {
  return operation(options, (context) => {
    let { workspace, paths } = loadNamed(options, names, context);
    const isNamed = (file: string): boolean => paths.length === 0 || paths.some((named) => isWithin(named, file));
    const fixed = options.fix && !workspace.loose ? raiseGenerations(workspace.disk.root, isNamed) : [];
    if (fixed.length > 0) ({ workspace, paths } = loadNamed(options, names, context));
    const diagnostics = allFindings(workspace).filter(({ file }) => file === undefined || isNamed(file));
    const objects = [...workspace.entries, ...workspace.personal].filter(({ file }) => isNamed(file)).map(idOf);
    if (workspace.loose && objects.length + diagnostics.length === 0) {
      if (names.length === 0) refuse('no-workspace', `There is no ${WORKSPACE} folder here or above, and no object.`);
      refuse('usage', `There is no object in ${listOf(names, 'or')}.`, undefined, 'Name files or folders of objects.');
    }
    return { result: { objects, fixed }, diagnostics: diagnostics.sort(byPosition) };
  });
}

/** Checks schemas, references and meaning, and gives every finding in one go. */
export function validate(options: ValidateOptions = {}): Outcome<ValidateResult> {
  const { cwd, paths = [] } = options;
  // Each path is checked with the workspace that holds it, and one repository may have several.
  const groups = [...groupBy(paths, (named) => collecting([], () => findRoot(realPath(named, cwd)))).values()];
  if (groups.length < 2) return validateTogether(options, paths);
  const outcomes = groups.map((names) => validateTogether(options, names));
  return {
    ok: outcomes.every(({ ok }) => ok),
    diagnostics: outcomes.flatMap(({ diagnostics }) => diagnostics),
    result: {
      objects: outcomes.flatMap(({ result }) => result?.objects ?? []),
      fixed: outcomes.flatMap(({ result }) => result?.fixed ?? []),
    },
  };
}
