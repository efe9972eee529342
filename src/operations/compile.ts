import type { Emission } from '../compile/emission.js';
import { installsGuard } from '../compile/permissions/emit.js';
import { CODES } from '../diagnostics/codes.js';
import { finding, isError, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { requireRoot, typedPath } from '../files/root.js';
import { commit, exclusively, settledDisk } from '../files/transaction.js';
import { hostRows } from '../hosts/lookup.js';
import { unmanagedFiles } from '../import/discover.js';
import { guardReads, isBulky } from '../policy/sources.js';
import { generationFindings, trackGenerations } from '../sync/generations.js';
import { LOCK_FILE, readOwnership, recordedKeys, type Ownership } from '../sync/lock.js';
import { isBlocked, type Output, type OutputState } from '../sync/output.js';
import { blockedFinding, outputDiff, reconcile, staleFinding, syncChanges } from '../sync/reconcile.js';
import { supportFileChanges } from '../workspace/authoring.js';
import { loadWorkspace } from '../workspace/load.js';
import type { Workspace } from '../workspace/workspace.js';
import { evidenceOutputs } from './evidence.js';
import { emitWorkspace } from './features.js';
import { valid } from './open.js';
import { operation, type CommonOptions, type Outcome, type Report } from './outcome.js';
import { warmGuardCache } from './policy/guard-state.js';

export interface CompileOptions extends CommonOptions {
  /** Writes nothing, and fails if a host file is not up to date. */
  check?: boolean;
  /** Writes nothing, and gives the diff of each file that would change. */
  diff?: boolean;
  /** Fails on any loss, and then writes nothing. */
  strict?: boolean;
  /** Replaces edited and unadopted files, and keeps a backup. */
  force?: boolean;
  /** A folder of the project for the effective Profile and Policy, and each Flow's dry run and Preflight report. */
  evidence?: string;
}

export interface CompileResult {
  /** Whether the changes were made. */
  written: boolean;
  files: { path: string; state: OutputState; diff?: string }[];
  /** The folder with copies of what `force` replaced. */
  backup?: string;
}

/** Host files that are not in the workspace, and symlinks that git checked out as files. */
function checkoutWarnings(
  { disk, config }: Workspace,
  emission: Emission,
  outputs: readonly Output[],
  ownership: Ownership,
): Diagnostic[] {
  const known = new Set([...outputs.map((output) => output.path), ...recordedKeys(ownership, 'files')]);
  const links = new Set(emission.files.filter(({ type }) => type === 'link').map((link) => link.path));
  const flattened = outputs.filter(
    (output) => output.state === 'current' && links.has(output.path) && disk.type(output.path) === 'file',
  );
  return [
    ...unmanagedFiles(disk, hostRows(config.hosts), known).map((file) =>
      finding('unmanaged-file', `${file} is read by a host, and is not in the workspace.`, { file }),
    ),
    ...flattened.map(({ path: file }) =>
      finding('symlink-as-file', `${file} should be a symlink, and this checkout has only its target's name.`, {
        file,
      }),
    ),
  ];
}

/** The files that bear on a Policy, and that the lock's list keeps the guard from reading. */
function unlistedFindings(workspace: Workspace, { guardReads: listed }: Ownership): Diagnostic[] {
  const unlisted = listed ? guardReads(workspace).filter((file) => !listed.includes(file)) : [];
  return unlisted.map((file) =>
    finding('output-stale', `${LOCK_FILE} does not list ${file} for the guard to read.`, { file: LOCK_FILE }),
  );
}

function compileIn(disk: Disk, options: CompileOptions): Report<CompileResult> {
  const readAt = Date.now();
  const { workspace, diagnostics: warnings } = valid(loadWorkspace(disk));
  const emission = emitWorkspace(workspace);
  const ownership = readOwnership(disk);
  const generations = trackGenerations(workspace, ownership);
  const diagnostics: Diagnostic[] = [
    ...warnings,
    ...generationFindings(generations).map((owed): Diagnostic => ({ ...owed, severity: 'warning' })),
    ...emission.diagnostics.map((found): Diagnostic =>
      options.strict && CODES[found.code].loss ? { ...found, severity: 'error' } : found,
    ),
  ];
  if (emission.diagnostics.some(isError)) refuseOnErrors(diagnostics);

  const state = reconcile(disk, emission, ownership, generations.records);
  if (options.evidence !== undefined) {
    const folder = typedPath(disk.root, options.cwd, options.evidence);
    state.outputs.push(...evidenceOutputs(workspace, disk.resolve(folder)));
  }
  for (const found of checkoutWarnings(workspace, emission, state.outputs, ownership)) diagnostics.push(found);
  const isDryRun = options.check || options.diff;
  for (const output of state.outputs) {
    if (isBlocked(output) && (!options.force || options.check)) diagnostics.push(blockedFinding(disk, output));
    else if (options.check && output.state !== 'current') diagnostics.push(staleFinding(output));
  }
  if (options.check) diagnostics.push(...unlistedFindings(workspace, ownership));
  const files = state.outputs.map((output) => ({
    path: output.path,
    state: output.state,
    ...(options.diff && output.state !== 'current' && { diff: outputDiff(disk, output) }),
  }));
  if (isDryRun || diagnostics.some(isError)) return { result: { written: false, files }, diagnostics };

  const isGuarded = installsGuard(emission);
  const listed = isGuarded && isBulky(workspace) ? guardReads(workspace) : undefined;
  const { changes, backup } = syncChanges(disk, state, { ...ownership, guardReads: listed });
  commit(disk.root, [...changes, ...supportFileChanges(disk)]);
  if (isGuarded && changes.length > 0)
    warmGuardCache(workspace, { readAt, listed, written: changes.map(({ path }) => path) });
  return { result: { written: true, files, backup }, diagnostics };
}

/** Writes each host's files, all or none. It never replaces something of the user's without `force`. */
export function compile(options: CompileOptions = {}): Outcome<CompileResult> {
  return operation(options, () => {
    const root = requireRoot(options.cwd);
    return options.check || options.diff
      ? compileIn(settledDisk(root), options)
      : exclusively(root, (disk) => compileIn(disk, options));
  });
}
