import { emitContext } from '../compile/context/emit.js';
import type { EntryKey } from '../compile/emission.js';
import { finding, formatLocation, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { requireRoot } from '../files/root.js';
import { commit, exclusively } from '../files/transaction.js';
import { hostRows } from '../hosts/lookup.js';
import { isAlways } from '../hosts/rules.js';
import { adapterRivalKey, hostsWithOwnServer } from '../import/adapters/rivals.js';
import { layerRivals, pointsAtContext } from '../import/context/rivals.js';
import { hostLimits, type HostLimit } from '../import/limits.js';
import { layerSources } from '../profile/layer-source.js';
import { HOST_IDS, type HostId } from '../standard/envelope.js';
import { spelledHostFile } from '../standard/host-file.js';
import { groupBy, unique } from '../standard/json.js';
import { readOwnership, type Ownership } from '../sync/lock.js';
import { ownsEntry } from '../sync/owned.js';
import type { SourceEdit } from '../workspace/authoring.js';
import { loadWorkspace } from '../workspace/load.js';
import { idOf, isEntryOf, locate, type Workspace } from '../workspace/workspace.js';
import { afterEdits } from './source-edits.js';
import { requireEntry, valid } from './open.js';
import { operation, type CommonOptions, type Outcome, type Report } from './outcome.js';

export interface ShareOptions extends CommonOptions {
  /** Objects as `Kind/name`, or one layer as `Profile/name#layer`. The default is every limited object. */
  objects?: string[];
}

export interface ShareResult {
  /** The objects that more hosts get now. */
  shared: string[];
  /** The objects that stay limited, because they have rival versions. */
  kept: string[];
}

type Rival = Pick<HostLimit, 'entry' | 'path' | 'layer'> & { hosts: HostLimit['hosts'] | undefined };

const labelOf = ({ entry, layer }: Rival): string =>
  layer && isEntryOf(entry, 'Profile') && entry.object.spec.layers.length > 1
    ? `${idOf(entry)}#${layer.name}`
    : idOf(entry);

function rivalFinder(workspace: Workspace): (limit: HostLimit) => Rival[] {
  const layers = layerRivals(layerSources(workspace.all('Profile')));
  const adapters = groupBy(workspace.all('Adapter'), adapterRivalKey);
  return ({ entry, layer }) => {
    if (layer) return [...layers.get(layer)!].map((source) => ({ ...source, hosts: source.layer.hosts }));
    const others = isEntryOf(entry, 'Adapter')
      ? adapters.get(adapterRivalKey(entry))!.filter((other) => other !== entry)
      : [];
    return others.map((other) => ({ entry: other, path: ['spec'], hosts: other.object.spec.hosts }));
  };
}

function chosenLimits(workspace: Workspace, names: readonly string[]): HostLimit[] {
  const limits = hostLimits(workspace);
  if (names.length === 0) return limits;
  return unique(
    names.flatMap((name) => {
      const [id = '', layer] = name.split('#');
      const entry = requireEntry(workspace, id);
      const own = limits.filter(
        (limit) => limit.entry === entry && (layer === undefined || limit.layer?.name === layer),
      );
      if (layer !== undefined && own.length === 0)
        refuse('unresolved-reference', `${id} has no limited layer "${layer}".`, locate(entry));
      return own;
    }),
  );
}

/** Once text is shared, a host's own always-on copy would reach it beside the common file, so that copy is given up. */
function duplicatePinEdits(workspace: Workspace, shared: ReadonlySet<string>): SourceEdit[] {
  const hosts = hostRows(workspace.config.hosts);
  const isHome = (path: string): boolean =>
    hosts.some(({ context: { home } }) => `/${path}`.endsWith(`/${home}`) && !path.startsWith('.'));
  const faults = emitContext({ workspace, hosts }).faults.filter(
    ({ code, item }) => code === 'loss-duplicate' && isAlways(item.scope),
  );
  return [...groupBy(faults, ({ item }) => item.blocks[0]!.source)].flatMap(([{ entry, path, layer }, found]) => {
    const spare = new Set(
      found.flatMap(({ files }) => (files.some(isHome) ? files.filter((file) => !isHome(file)) : [])),
    );
    const files = (layer.files ?? []).filter((file) => !spare.has(spelledHostFile(file).path));
    const isChanged = shared.has(`${idOf(entry)}#${layer.name}`) && files.length < (layer.files?.length ?? 0);
    return isChanged ? { source: entry, path: [...path, 'files'], value: files.length > 0 ? files : undefined } : [];
  });
}

function rivalFinding(limit: HostLimit, rivals: readonly Rival[]): Diagnostic {
  const versions = [limit, ...rivals].map(
    (rival) => `${labelOf(rival)} (${formatLocation(locate(rival.entry, [...rival.path, 'hosts']))})`,
  );
  const hint = `Merge them into one, or run \`huoban share ${labelOf(limit)}\` to give that version to the hosts that have none.`;
  return finding(
    'rival-versions',
    `${listOf(versions, 'and', 5)} are versions of one text, so each stays with its hosts.`,
    undefined,
    hint,
  );
}

function stubFinding(limit: HostLimit): Diagnostic {
  const message = `${labelOf(limit)} points at another context file, so it stays with its hosts.`;
  const hint = 'Take that line out, or name the object to share it anyway.';
  return finding('adoption-note', message, locate(limit.entry, limit.path), hint);
}

/** The limits that can be widened, each with the hosts that have no other version. */
function widenedLimits(
  workspace: Workspace,
  ownership: Ownership,
  limits: readonly HostLimit[],
  areNamed: boolean,
  diagnostics: Diagnostic[],
): Map<HostLimit, HostId[]> {
  const chosen = new Set(limits.map(labelOf));
  const rivalsOf = rivalFinder(workspace);
  const reported = new Set<string>();
  const owns = (entry: EntryKey): boolean => ownsEntry(ownership, entry);
  const widened = new Map<HostLimit, HostId[]>();
  for (const limit of limits) {
    if (!areNamed && limit.layer && pointsAtContext(limit.layer)) {
      diagnostics.push(stubFinding(limit));
      continue;
    }
    const rivals = rivalsOf(limit);
    if (rivals.some((rival) => !rival.hosts || chosen.has(labelOf(rival)))) {
      if (!reported.has(labelOf(limit))) diagnostics.push(rivalFinding(limit, rivals));
      for (const rival of rivals) reported.add(labelOf(rival));
      continue;
    }
    const served = [
      ...rivals.flatMap(({ hosts = [] }) => hosts),
      ...(isEntryOf(limit.entry, 'Adapter') ? hostsWithOwnServer(workspace, limit.entry, owns) : []),
    ];
    const hosts = HOST_IDS.filter((id) => limit.hosts.includes(id) || !served.includes(id));
    if (served.length === 0 || hosts.some((id) => !limit.hosts.includes(id))) widened.set(limit, hosts);
  }
  return widened;
}

function shareIn(disk: Disk, names: readonly string[]): Report<ShareResult> {
  const { workspace } = valid(loadWorkspace(disk));
  const ownership = readOwnership(disk);
  const limits = chosenLimits(workspace, names);
  const diagnostics: Diagnostic[] = [];
  const widened = widenedLimits(workspace, ownership, limits, names.length > 0, diagnostics);
  const edits = [...widened].map(([{ entry, path }, hosts]) => ({
    source: entry,
    path: [...path, 'hosts'],
    value: hosts.length < HOST_IDS.length ? hosts : undefined,
  }));
  const first = afterEdits(disk, [], edits, ownership);
  const layers = new Set([...widened.keys()].map(({ entry, layer }) => `${idOf(entry)}#${layer?.name}`));
  const pins = duplicatePinEdits(valid(first.workspace).workspace, layers);
  commit(disk.root, afterEdits(first.workspace.disk, first.changes, pins, ownership).changes);
  const ids = (isWidened: boolean): string[] =>
    unique(limits.filter((limit) => widened.has(limit) === isWidened).map(({ entry }) => idOf(entry)));
  return { result: { shared: ids(true), kept: ids(false) }, diagnostics };
}

/** Gives host-limited objects to every host. It never picks between rival versions, unless one of them is named. */
export function share(options: ShareOptions = {}): Outcome<ShareResult> {
  return operation(options, () =>
    exclusively(requireRoot(options.cwd), (disk) => shareIn(disk, options.objects ?? [])),
  );
}
