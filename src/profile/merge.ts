import { finding, formatLocation, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import type { HostId } from '../standard/envelope.js';
import { formatPath, groupBy, type ValuePath } from '../standard/json.js';
import type { MergeStrategy } from '../standard/kinds/profile.js';
import { directoryOf, locateIn, mergeKey, type LayerSource } from './layer-source.js';
import { locateSetting, mergeData, shapeOf, type DataListener, type DataNode, type Setting } from './merge-data.js';

/** The layers of one name, `paths` and `directory`, merged. */
export interface MergedLayer {
  name: string;
  directory: string;
  paths: string[];
  title?: string;
  description?: string;
  load?: 'always' | 'onDemand';
  data?: DataNode;
  /** The layers whose content stands, in order. */
  pieces: LayerSource[];
  /** The layers that took part since the last `replace`, in order. */
  sources: LayerSource[];
  /** The layers that a later one replaced whole, or whose content it overrode. */
  overridden: { source: LayerSource; by: LayerSource; whole: boolean }[];
  lockedBy?: LayerSource;
}

const SCALAR_FIELDS = ['title', 'description', 'load'] as const;

const strategyOf = ({ entry, layer }: LayerSource): MergeStrategy => layer.merge ?? entry.object.spec.merge ?? 'append';

/** A value, and where it is written. */
interface Placed {
  value: unknown;
  at: Location;
}

function conflict({ layer }: LayerSource, what: string, earlier: Placed, later: Placed): Diagnostic {
  const shown = ({ value, at }: Placed): string => `${JSON.stringify(value)} (${formatLocation(at)})`;
  const message = `Layer "${layer.name}" changes ${what} from ${shown(earlier)} to ${shown(later)}.`;
  return finding('profile-conflict', message, later.at);
}

function mismatch(earlier: Setting, later: Setting): Diagnostic {
  const shown = (set: Setting): string => `a ${shapeOf(set.value)} at ${formatLocation(locateSetting(set))}`;
  const key = formatPath(['data', ...later.path]);
  const message = `In layer "${later.source.layer.name}", ${key} is ${shown(earlier)} and ${shown(later)}.`;
  return finding('merge-type-mismatch', message, locateSetting(later));
}

const asBlock = (content = ''): string => `\n${content.trim()}\n`;

const wholeText = ({ pieces }: MergedLayer): string => pieces.map(({ layer }) => asBlock(layer.content)).join('');

// Searching the whole text for every new piece would be quadratic, so it is searched only if it has all of the piece's lines.
const indexes = new WeakMap<MergedLayer['pieces'], { count: number; lines: Set<string>; blocks: Set<string> }>();

function isAlreadyThere(merged: MergedLayer, block: string): boolean {
  const index = indexes.get(merged.pieces) ?? { count: 0, lines: new Set<string>(), blocks: new Set<string>() };
  indexes.set(merged.pieces, index);
  for (; index.count < merged.pieces.length; index.count++) {
    const known = asBlock(merged.pieces[index.count]!.layer.content);
    index.blocks.add(known);
    for (const line of known.split('\n')) index.lines.add(line);
  }
  return (
    index.blocks.has(block) ||
    (block.split('\n').every((line) => index.lines.has(line)) && wholeText(merged).includes(block))
  );
}

// Each step merges one part of a layer in, and returns the path of the first thing that it changed.
type Step = (merged: MergedLayer, source: LayerSource, diagnostics: Diagnostic[]) => ValuePath | undefined;

/** A change to a locked layer is an error, and needs no warning beside it. */
const warnsOfChanges = (merged: MergedLayer, source: LayerSource): boolean =>
  strategyOf(source) === 'append' && !merged.lockedBy;

const dropReplaced: Step = (merged, source) => {
  if (strategyOf(source) !== 'replace' || merged.sources.length === 0) return undefined;
  for (const earlier of merged.sources) merged.overridden.push({ source: earlier, by: source, whole: true });
  merged.title = merged.description = merged.load = merged.data = undefined;
  merged.pieces = [];
  merged.sources = [];
  return ['name'];
};

const mergeFields: Step = (merged, source, diagnostics) => {
  let changed: ValuePath | undefined;
  for (const field of SCALAR_FIELDS) {
    const later = source.layer[field];
    const earlier = merged[field] ?? (field === 'load' && merged.sources.length > 0 ? 'always' : undefined);
    if (later === undefined || later === earlier) continue;
    changed ??= [field];
    if (earlier !== undefined && warnsOfChanges(merged, source)) {
      const setter = merged.sources.findLast(({ layer }) => layer[field] === earlier) ?? merged.sources[0]!;
      const from = { value: earlier, at: locateIn(setter, field) };
      diagnostics.push(conflict(source, field, from, { value: later, at: locateIn(source, field) }));
    }
    Object.assign(merged, { [field]: later });
  }
  return changed;
};

const mergeValues: Step = (merged, source, diagnostics) => {
  if (!source.layer.data) return undefined;
  let changed: ValuePath | undefined;
  const placed = (set: Setting): Placed => ({ value: set.value, at: locateSetting(set) });
  const listener: DataListener = {
    changed: ({ path }) => void (changed ??= ['data', ...path]),
    scalarReplaced(earlier, later) {
      if (warnsOfChanges(merged, source))
        diagnostics.push(conflict(source, formatPath(['data', ...later.path]), placed(earlier), placed(later)));
    },
    mismatched: (earlier, later) => void diagnostics.push(mismatch(earlier, later)),
  };
  merged.data = mergeData(merged.data, { source, path: [], value: source.layer.data }, listener);
  return changed;
};

const mergeContent: Step = (merged, source) => {
  const { content } = source.layer;
  if (content === undefined) return undefined;
  if (merged.pieces.length > 0 && strategyOf(source) === 'append') {
    if (content.trim() === '' || isAlreadyThere(merged, asBlock(content))) return undefined;
  } else if (merged.pieces.length > 0) {
    const isFilledAlike = merged.pieces.every(({ layer }) => !layer.template === !source.layer.template);
    if (isFilledAlike && wholeText(merged) === asBlock(content)) return undefined;
    for (const piece of merged.pieces) merged.overridden.push({ source: piece, by: source, whole: false });
    merged.pieces = [];
  }
  merged.pieces.push(source);
  return ['content'];
};

/** These decide where and when a host loads the whole merged layer. They are read from its `sources`. */
const noteHostSettings: Step = (_, { layer }) => (layer.extensions ? ['extensions'] : layer.files && ['files']);

const STEPS = [dropReplaced, mergeFields, mergeValues, mergeContent, noteHostSettings];

const isSynced = ({ entry }: LayerSource): boolean => entry.origin === 'vendor';

/** A project decides the order of Profiles, so coming first must be no way round a synced lock. */
const syncedLockFirst = (sources: readonly LayerSource[]): readonly LayerSource[] =>
  sources.some((source) => source.layer.locked && isSynced(source))
    ? [...sources.filter(isSynced), ...sources.filter((source) => !isSynced(source))]
    : sources;

/** Merges layers of one key, in order. */
export function mergeGroup(sources: readonly LayerSource[], diagnostics: Diagnostic[]): MergedLayer {
  const { layer } = sources[0]!;
  const merged: MergedLayer = {
    name: layer.name,
    directory: directoryOf(layer),
    paths: layer.paths ?? [],
    pieces: [],
    sources: [],
    overridden: [],
  };
  for (const source of syncedLockFirst(sources)) {
    const changed = STEPS.map((step) => step(merged, source, diagnostics)).find(Boolean);
    merged.sources.push(source);
    if (changed && merged.lockedBy) {
      const message = `Layer "${layer.name}" is locked at ${formatLocation(locateIn(merged.lockedBy, 'locked'))}, and this changes it.`;
      diagnostics.push(finding('locked-layer', message, locateIn(source, ...changed)));
    }
    if (source.layer.locked) merged.lockedBy ??= source;
  }
  return merged;
}

/** Whether a host gets the layer. With no host, only the layers that every host gets count. */
export const reaches = ({ layer }: LayerSource, host: HostId | undefined): boolean =>
  !layer.hosts || (host !== undefined && layer.hosts.includes(host));

/** A merged layer and the hosts that get it in this form. */
export interface LayerVariant<Host> {
  layer: MergedLayer;
  hosts: Host[];
}

/** For each merge key, in order, the forms that it takes for the given hosts. Hosts that see the same layers share one merge. */
export function mergeForHosts<Host extends HostId | undefined>(
  sources: readonly LayerSource[],
  hosts: readonly Host[],
  diagnostics: Diagnostic[],
): LayerVariant<Host>[][] {
  return [...groupBy(sources, ({ layer }) => mergeKey(layer)).values()].map((group) => {
    if (group.every(({ layer }) => !layer.hosts)) return [{ layer: mergeGroup(group, diagnostics), hosts: [...hosts] }];
    const alike = groupBy(hosts, (host) => group.map((source) => reaches(source, host)).join());
    return [...alike.values()].flatMap((audience) => {
      const seen = group.filter((source) => reaches(source, audience[0]));
      return seen.length > 0 ? { layer: mergeGroup(seen, diagnostics), hosts: audience } : [];
    });
  });
}
