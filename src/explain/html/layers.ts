import { countOf } from '../../diagnostics/wording.js';
import { effectiveProfile, type EffectiveProfile } from '../../profile/effective.js';
import { locateIn, type LayerSource } from '../../profile/layer-source.js';
import { leavesOf, locateSetting, type Leaf } from '../../profile/merge-data.js';
import type { MergedLayer } from '../../profile/merge.js';
import type { ProfileEntry } from '../../profile/order.js';
import { locateContent, renderLayer } from '../../profile/render.js';
import { formatPath } from '../../standard/json.js';
import { idOf } from '../../workspace/workspace.js';
import {
  badge,
  card,
  code,
  dataTable,
  markup,
  note,
  place,
  type Content,
  type Markup,
  type Section,
} from './markup.js';

// A longer text starts folded.
const MOST_LINES_OPEN = 8;

const authorOf = ({ entry }: LayerSource): Content => [
  idOf(entry),
  ' ',
  entry.registry && badge(`synced: ${entry.registry}`, 'info'),
];

const valueRow = ({ path, set, overrode }: Leaf): Content[] => [
  code(formatPath(path)),
  [
    code(JSON.stringify(set.value)),
    overrode.map((old) => note(markup`was <s>${code(JSON.stringify(old.value))}</s> at ${place(locateSetting(old))}`)),
  ],
  [authorOf(set.source), note(place(locateSetting(set)))],
];

function texts(layer: MergedLayer): Content {
  const blocks = layer.pieces.length > 0 ? renderLayer(layer, []).blocks : [];
  const standing = blocks.map(({ source, text }) => {
    const lines = text.trimEnd().split('\n').length;
    return markup`<details${lines <= MOST_LINES_OPEN && ' open'}><summary>${countOf(lines, 'line')} from ${authorOf(source)}${place(locateContent(source, 0))}</summary><pre>${text.trimEnd()}</pre></details>`;
  });
  const dropped = layer.overridden.map(
    ({ source, by, whole }) =>
      markup`<details><summary><s>${idOf(source.entry)}</s> ${whole ? 'replaced' : 'overridden'} by ${idOf(by.entry)}${place(locateIn(source))}</summary><pre>${source.layer.content ?? JSON.stringify(source.layer.data)}</pre></details>`,
  );
  return [standing, dropped];
}

function layerCard({ layer, hosts }: EffectiveProfile['layers'][number]): Markup {
  const badges = [
    layer.lockedBy && badge(`locked by ${idOf(layer.lockedBy.entry)}`, 'warn'),
    layer.directory && badge(`in ${layer.directory}/`),
    layer.paths.map((glob) => badge(glob)),
    layer.load === 'onDemand' && badge('on demand'),
    hosts && badge(`for ${hosts.join(', ')}`),
  ];
  const values = dataTable(['Key', 'Value', 'From'], leavesOf(layer.data).map(valueRow));
  return card(layer.name, badges, [note(layer.description), values, texts(layer)]);
}

export function layersSection(profiles: readonly ProfileEntry[]): Section {
  const { layers } = effectiveProfile(profiles);
  const lead = 'The Profiles in force, merged, and where each value and text came from.';
  return { title: 'Layers', lead, count: layers.length, body: layers.map(layerCard) };
}
