import { collecting, finding, isError, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { gitIgnores } from '../files/gitignore.js';
import { isWithin, WORKSPACE } from '../files/paths.js';
import { requireRoot } from '../files/root.js';
import { commit, exclusively, settledDisk } from '../files/transaction.js';
import { fetchSource, type Fetched, type Wanted } from '../registry/fetch.js';
import { canSync, declaredSources, locateSource, sourceFindings, type DeclaredSource } from '../registry/sources.js';
import { pinChanges, planCopies, type CopyPlan } from '../registry/vendor.js';
import { sameValue } from '../standard/hash.js';
import { compact, groupBy } from '../standard/json.js';
import { backingUp } from '../sync/backups.js';
import { changeDiff } from '../sync/diff.js';
import { loadWorkspace } from '../workspace/load.js';
import { pinFolder, PINS_FILE, readPins, sourceLabel, type Pin } from '../workspace/pins.js';
import { driftOf } from '../workspace/vendored.js';
import { idOf, type Workspace } from '../workspace/workspace.js';
import { checkWorkspace } from './features.js';
import { asyncOperation, type CommonOptions, type Outcome, type Report } from './outcome.js';

export interface RegistrySyncOptions extends CommonOptions {
  /** Moves each pin to what its source holds now. */
  update?: boolean;
  /** Called before each source is reached. */
  onProgress?: (progress: { source: string; number: number; total: number }) => void;
}

export interface SyncedSource {
  registry: string;
  /** Its address, without credentials. */
  source: string;
  /** Where its copy is. */
  folder: string;
  state: 'added' | 'updated' | 'restored' | 'current' | 'removed';
  commit?: string;
  /** The commit that the pin moved from. */
  previousCommit?: string;
  /** What it provides, as `Kind/name`. */
  objects: string[];
  /** The files of the copy that changed. An update gives their diffs. */
  files: { path: string; state: 'create' | 'update' | 'remove'; diff?: string }[];
}

export interface RegistrySyncResult {
  sources: SyncedSource[];
  /** The folder with the vendored files that had been edited by hand. */
  backup?: string;
}

function sourcesToSync(disk: Disk, pins: readonly Pin[], diagnostics: Diagnostic[]): DeclaredSource[] {
  const workspace = loadWorkspace(disk);
  const declared = declaredSources(workspace, pins);
  const syncable = declared.filter(canSync);
  for (const found of declared.flatMap(sourceFindings)) {
    diagnostics.push(
      syncable.length === 0 && found.code === 'source-unsupported' ? { ...found, severity: 'error' } : found,
    );
  }
  // A Registry that failed to load would look removed, and lose its pins.
  const isPinnedBroken = pins.some(
    ({ registry }) => workspace.isBroken('Registry', registry) && !workspace.get('Registry', registry),
  );
  const mayHideRegistry = ({ code, file = '' }: Diagnostic): boolean =>
    code === 'io-error' ||
    (code !== 'unresolved-reference' && (isPinnedBroken || isWithin(`${WORKSPACE}/registries`, file)));
  refuseOnErrors([
    ...workspace.diagnostics.filter((found) => isError(found) && mayHideRegistry(found)),
    ...diagnostics,
  ]);
  return syncable;
}

/**
 * The findings about the workspace as it would be. An error in a source stops the sync, and is told at the
 * source's place in its Registry. One in the project is the project's to mend afterwards.
 */
function findingsAfter(workspace: Workspace, plans: readonly CopyPlan[]): Diagnostic[] {
  return checkWorkspace(workspace).flatMap((found): Diagnostic[] => {
    const plan = plans.find(({ after }) => after && isWithin(pinFolder(after), found.file ?? ''));
    if (!isError(found)) return found.code === 'not-trusted' ? [found] : [];
    if (!plan || plan.changes.length === 0) return [plan ? found : { ...found, severity: 'warning' }];
    const place = [found.file!.slice(pinFolder(plan.after!).length + 1), found.line].filter(Boolean).join(':');
    const message = `Cannot sync ${plan.declared!.label}, because of its ${place}: ${found.message}`;
    const hint =
      found.code === 'unresolved-reference' ? 'Mend the source, or list the one that it needs too.' : found.hint;
    return [{ ...found, message, hint, ...locateSource(plan.declared!) }];
  });
}

/** Many projects ignore every folder named `vendor`, without meaning this one. */
function ignoredFindings(disk: Disk, { after, changes }: CopyPlan): Diagnostic[] {
  if (!after || changes.length === 0) return [];
  const ignored = changes.flatMap(({ type, path }) => (type === 'write' ? path : [])).filter(gitIgnores(disk));
  return ignored.length > 0 ? [finding('vendor-ignored', `Git ignores ${listOf(ignored, 'and', 2)}.`)] : [];
}

function stateOf({ before, after, changes }: CopyPlan): SyncedSource['state'] {
  if (!before || !after) return after ? 'added' : 'removed';
  if (!sameValue(before, after)) return 'updated';
  return changes.length > 0 ? 'restored' : 'current';
}

function describe(disk: Disk, plan: CopyPlan, objects: string[]): SyncedSource {
  const pin = (plan.after ?? plan.before)!;
  const state = stateOf(plan);
  return compact({
    registry: pin.registry,
    source: sourceLabel(pin.source),
    folder: pinFolder(pin),
    state,
    commit: pin.commit,
    previousCommit: plan.before?.commit === pin.commit ? undefined : plan.before?.commit,
    objects,
    files: plan.changes.map((change) => ({
      path: change.path,
      state: change.type === 'remove' ? 'remove' : collecting([], () => disk.type(change.path)) ? 'update' : 'create',
      ...(state === 'updated' && { diff: changeDiff(disk, change) }),
    })),
  });
}

function vendor(disk: Disk, plans: CopyPlan[], earlier: Diagnostic[]): Report<RegistrySyncResult> {
  const changes = [...plans.flatMap((plan) => plan.changes), ...pinChanges(disk, plans)];
  const workspace = loadWorkspace(disk.with(changes));
  const diagnostics = [
    ...earlier,
    ...findingsAfter(workspace, plans),
    ...plans.flatMap((plan) => ignoredFindings(disk, plan)),
  ];
  refuseOnErrors(diagnostics);
  const provided = groupBy(workspace.entries, ({ base }) => base);
  const sources = plans.map((plan) =>
    describe(disk, plan, (plan.after && provided.get(pinFolder(plan.after))?.map(idOf)) ?? []),
  );
  for (const [index, { declared }] of plans.entries()) {
    if (declared && sources[index]!.objects.length === 0)
      diagnostics.push(finding('source-empty', `${declared.label} provides nothing.`, locateSource(declared)));
  }
  const { folder: backup, changes: copies } = backingUp(
    disk,
    plans.flatMap((plan) => plan.handEdits),
  );
  commit(disk.root, [...copies, ...changes]);
  return { result: compact({ sources, backup }), diagnostics };
}

function wantedOf(disk: Disk, { pin }: DeclaredSource, update = false): Wanted {
  if (update || !pin) return 'latest';
  return driftOf(disk, pin).length > 0 ? 'pinned' : 'nothing';
}

/** Copies every Registry's sources into `.huoban/vendor` and pins them, all or none. Nothing fetched is run. */
export function registrySync(options: RegistrySyncOptions = {}): Promise<Outcome<RegistrySyncResult>> {
  return asyncOperation(options, async () => {
    const disk = settledDisk(requireRoot(options.cwd));
    const pins = readPins(disk);
    const diagnostics: Diagnostic[] = [];
    const sources = sourcesToSync(disk, pins, diagnostics);
    const fetched = new Map<DeclaredSource, Fetched | undefined>();
    for (const [index, declared] of sources.entries()) {
      options.onProgress?.({ source: declared.label, number: index + 1, total: sources.length });
      fetched.set(
        declared,
        await fetchSource(disk.root, declared, wantedOf(disk, declared, options.update), diagnostics),
      );
    }
    refuseOnErrors(diagnostics);
    // Fetching can take minutes, so other writers are kept out only from here on.
    return exclusively(disk.root, (settled) => {
      if (!sameValue(readPins(settled), pins)) refuse('workspace-busy', `${PINS_FILE} changed during the sync.`);
      return vendor(settled, planCopies(settled, pins, fetched), diagnostics);
    });
  });
}
