import type { Location } from '../diagnostics/diagnostic.js';
import { normalizePath } from '../files/paths.js';
import { unique, type ValuePath } from '../standard/json.js';
import type { Layer } from '../standard/kinds/profile.js';
import type { ProfileEntry } from './order.js';

/** One layer as its author wrote it. */
export interface LayerSource {
  entry: ProfileEntry;
  layer: Layer;
  /** Where it is in its Profile. */
  path: ValuePath;
}

export const layerSources = (profiles: readonly ProfileEntry[]): LayerSource[] =>
  profiles.flatMap((entry) =>
    entry.object.spec.layers.map((layer, index) => ({ entry, layer, path: ['spec', 'layers', index] })),
  );

export const locateIn = (source: LayerSource, ...path: ValuePath): Location =>
  source.entry.document.locate([...source.path, ...path]);

export const directoryOf = (layer: Layer): string => (layer.directory ? normalizePath(layer.directory) : '');

/** Layers with the same key merge. */
export const mergeKey = (layer: Layer): string =>
  [layer.name, directoryOf(layer), ...unique(layer.paths ?? []).sort()].join('\0');
