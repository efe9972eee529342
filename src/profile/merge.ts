import { finding, formatLocation, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { HostId } from '../standard/envelope.js';
import { formatPath, type ValuePath } from '../standard/json.js';
import type { MergeStrategy } from '../standard/kinds/profile.js';
import { directoryOf, locateIn, mergeKey, type LayerSource } from './layer-source.js';
import { mergeData, shapeOf, type DataNode, type Setting } from './merge-data.js';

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

const placeOf = ({ source, path }: Setting): string => formatLocation(locateIn(source, 'data', ...path));

function conflict(
  name: string,
  what: string,
  earlier: [unknown, string],
  later: [unknown, LayerSource, ValuePath],
): Diagnostic {
  const at = locateIn(later[1], ...later[2]);
  const [from, to] = [earlier[0], later[0]].map((value) => JSON.stringify(value));
  return finding(
    'profile-conflict',
    `Layer "${name}" changes ${what} from ${from} (${earlier[1]}) to ${to} (${formatLocation(at)}).`,
    at,
  );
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

/** Adds the layer's content, and says whether that changed anything. */
function mergeContent(merged: MergedLayer, source: LayerSource, strategy: MergeStrategy): boolean {
  const { content } = source.layer;
  if (content === undefined) return false;
  if (merged.pieces.length > 0 && strategy === 'append') {
    if (content.trim() === '' || isAlreadyThere(merged, asBlock(content))) return false;
  } else if (merged.pieces.length > 0) {
    const isFilledAlike = merged.pieces.every(({ layer }) => !layer.template === !source.layer.template);
    if (isFilledAlike && wholeText(merged) === asBlock(content)) return false;
    for (const piece of merged.pieces) merged.overridden.push({ source: piece, by: source, whole: false });
    merged.pieces = [];
  }
  merged.pieces.push(source);
  return true;
}

/** Merges one layer in, and returns the path of the first thing that it changed. */
function mergeLayer(merged: MergedLayer, source: LayerSource, diagnostics: Diagnostic[]): ValuePath | undefined {
  const { layer } = source;
  const strategy = strategyOf(source);
  const warns = strategy === 'append' && !merged.lockedBy;
  let changed: ValuePath | undefined;
  if (strategy === 'replace' && merged.sources.length > 0) {
    for (const earlier of merged.sources) merged.overridden.push({ source: earlier, by: source, whole: true });
    Object.assign(merged, {
      title: undefined,
      description: undefined,
      load: undefined,
      data: undefined,
      pieces: [],
      sources: [],
    });
    changed = ['name'];
  }
  for (const field of SCALAR_FIELDS) {
    const [earlier, later] = [
      merged[field] ?? (field === 'load' && merged.sources.length > 0 ? 'always' : undefined),
      layer[field],
    ];
    if (later === undefined || later === earlier) continue;
    changed ??= [field];
    if (earlier !== undefined && warns) {
      const setter = merged.sources.findLast((candidate) => candidate.layer[field] === earlier) ?? merged.sources[0]!;
      diagnostics.push(
        conflict(layer.name, field, [earlier, formatLocation(locateIn(setter, field))], [later, source, [field]]),
      );
    }
    Object.assign(merged, { [field]: later });
  }
  if (layer.data) {
    merged.data = mergeData(
      merged.data,
      { source, path: [], value: layer.data },
      {
        changed: ({ path }) => void (changed ??= ['data', ...path]),
        scalarReplaced(earlier, later) {
          if (!warns) return;
          const path = ['data', ...later.path];
          diagnostics.push(
            conflict(layer.name, formatPath(path), [earlier.value, placeOf(earlier)], [later.value, source, path]),
          );
        },
        mismatched(earlier, later) {
          const shapes = `a ${shapeOf(earlier.value)} at ${placeOf(earlier)} and a ${shapeOf(later.value)} at ${placeOf(later)}`;
          const message = `In layer "${layer.name}", ${formatPath(['data', ...later.path])} is ${shapes}.`;
          diagnostics.push(finding('merge-type-mismatch', message, locateIn(source, 'data', ...later.path)));
        },
      },
    );
  }
  if (mergeContent(merged, source, strategy)) changed ??= ['content'];
  merged.sources.push(source);
  return changed;
}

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
  for (const source of sources) {
    const changed = mergeLayer(merged, source, diagnostics);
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
  const groups = new Map<string, LayerSource[]>();
  for (const source of sources) {
    const key = mergeKey(source.layer);
    if (!groups.get(key)?.push(source)) groups.set(key, [source]);
  }
  return [...groups.values()].map((group) => {
    if (group.every(({ layer }) => !layer.hosts)) return [{ layer: mergeGroup(group, diagnostics), hosts: [...hosts] }];
    const variants = new Map<string, LayerVariant<Host>>();
    for (const host of hosts) {
      const signature = group.map((source) => Number(reaches(source, host))).join('');
      if (!signature.includes('1') || variants.get(signature)?.hosts.push(host)) continue;
      variants.set(signature, {
        layer: mergeGroup(
          group.filter((source) => reaches(source, host)),
          diagnostics,
        ),
        hosts: [host],
      });
    }
    return [...variants.values()];
  });
}
