import { formatLocation } from '../diagnostics/diagnostic.js';
import { countOf } from '../diagnostics/wording.js';
import type { EffectiveProfile } from '../profile/effective.js';
import { locateIn, type LayerSource } from '../profile/layer-source.js';
import { leavesOf, type Leaf, type Setting } from '../profile/merge-data.js';
import type { MergedLayer } from '../profile/merge.js';
import type { ProfileEntry } from '../profile/order.js';
import { locateContent } from '../profile/render.js';
import type { HostId } from '../standard/envelope.js';
import { formatPath, type ValuePath } from '../standard/json.js';
import { idOf } from '../workspace/workspace.js';
import { paragraphs, table, type View } from './view.js';

/** An object and the place in it. */
export interface Provenance {
  object: string;
  at: string;
}

export interface ExplainedValue {
  path: string;
  value: unknown;
  setBy: Provenance;
  overrode: (Provenance & { value: unknown })[];
}

export interface ExplainedLayer {
  name: string;
  /** Its limits in words; `''` if it has none. */
  scope: string;
  values: ExplainedValue[];
  content: (Provenance & { lines: number })[];
  /** The layers that were dropped whole, or whose content was. */
  overridden: (Provenance & { by: Provenance; whole: boolean })[];
}

const whereIs = (source: LayerSource, ...path: ValuePath): Provenance => ({
  object: idOf(source.entry),
  at: formatLocation(locateIn(source, ...path)),
});

const settingAt = ({ source, path }: Setting): Provenance => whereIs(source, 'data', ...path);

const explainValue = ({ path, set, overrode }: Leaf): ExplainedValue => ({
  path: formatPath(path),
  value: set.value,
  setBy: settingAt(set),
  overrode: overrode.map((old) => ({ ...settingAt(old), value: old.value })),
});

export function explainLayer(layer: MergedLayer, hosts: readonly HostId[] | undefined): ExplainedLayer {
  const scope = [
    layer.directory && `in ${layer.directory}/`,
    layer.paths.length > 0 && `paths ${layer.paths.join(', ')}`,
    layer.load === 'onDemand' && 'on demand',
    hosts && (hosts.length > 9 ? `${hosts.length} hosts` : `hosts ${hosts.join(', ')}`),
    layer.lockedBy && 'locked',
  ];
  return {
    name: layer.name,
    scope: scope.filter(Boolean).join('; '),
    values: leavesOf(layer.data).map(explainValue),
    content: layer.pieces.map((piece) => ({
      object: idOf(piece.entry),
      at: formatLocation(locateContent(piece, 0)),
      lines: piece.layer.content!.trimEnd().split('\n').length,
    })),
    overridden: layer.overridden.map(({ source, by, whole }) => ({
      ...whereIs(source, whole ? 'name' : 'content'),
      by: whereIs(by, 'name'),
      whole,
    })),
  };
}

function layerText({ name, scope, values, content, overridden }: ExplainedLayer): string {
  const rows = [
    ...values.flatMap(({ path, value, setBy, overrode }) => [
      [`${path} = ${JSON.stringify(value)}`, `set by ${setBy.object}`, setBy.at],
      ...overrode.toReversed().map((old) => [`  was ${JSON.stringify(old.value)}`, `set by ${old.object}`, old.at]),
    ]),
    ...content.map(({ lines, object, at }) => [`content, ${countOf(lines, 'line')}`, `from ${object}`, at]),
    ...overridden.map(({ object, at, by, whole }) => [
      `  ${whole ? 'layer replaced' : 'content overridden'} by ${by.object}`,
      `from ${object}`,
      at,
    ]),
  ];
  return `Layer ${name}${scope && ` (${scope})`}\n${table(rows)}`;
}

/** The merged layers that a Profile or what it extends takes part in, with who set and who overrode each value. */
export function profileView(
  effective: EffectiveProfile,
  order: readonly ProfileEntry[],
  own: readonly ProfileEntry[],
): View {
  const isOwn = new Set(own);
  const touched = effective.layers.flatMap(({ layer, hosts }, index) => {
    const sources = [...layer.sources, ...layer.overridden.map(({ source }) => source)];
    return sources.some(({ entry }) => isOwn.has(entry))
      ? { index, sources, explained: explainLayer(layer, hosts) }
      : [];
  });
  const involved = new Set([...own, ...touched.flatMap(({ sources }) => sources.map(({ entry }) => entry))]);
  const merged = order.filter((entry) => involved.has(entry)).map(idOf);
  const layers = touched.map(({ explained }) => explained);
  const conditions = effective.object.status?.conditions ?? [];
  const spec = { ...effective.object.spec, layers: touched.map(({ index }) => effective.object.spec.layers[index]!) };
  return {
    data: { order: merged, layers, effective: { ...effective.object, spec }, conditions },
    text: paragraphs(
      merged.length > 1 ? `Merged in order: ${merged.join(', ')}` : '',
      ...layers.map(layerText),
      table(
        conditions.map(({ type, status, message = '' }) => [`${type}=${status}`, message]),
        '',
      ),
    ),
  };
}
