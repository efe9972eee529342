import { layerSources } from '../profile/layer-source.js';
import type { HostId } from '../standard/envelope.js';
import type { ValuePath } from '../standard/json.js';
import type { Layer } from '../standard/kinds/profile.js';
import type { Entry, Workspace } from '../workspace/workspace.js';

/** A layer, Adapter or Policy rule of the project's own that only some hosts get. */
export interface HostLimit {
  entry: Entry;
  /** Where the part that has `hosts` is. */
  path: ValuePath;
  hosts: HostId[];
  layer?: Layer;
}

export function hostLimits(workspace: Workspace): HostLimit[] {
  const layers = layerSources(workspace.all('Profile')).map(({ entry, path, layer }) => ({
    entry,
    path,
    layer,
    hosts: layer.hosts,
  }));
  const adapters = workspace.all('Adapter').map((entry) => ({ entry, path: ['spec'], hosts: entry.object.spec.hosts }));
  const rules = workspace
    .all('Policy')
    .flatMap((entry) =>
      (entry.object.spec.rules ?? []).map(({ hosts }, index) => ({ entry, path: ['spec', 'rules', index], hosts })),
    );
  return [...layers, ...adapters, ...rules].flatMap(({ hosts, ...part }) =>
    hosts && part.entry.origin === 'project' ? { ...part, hosts } : [],
  );
}
