import { distinctFindings, isError, type Diagnostic } from '../diagnostics/diagnostic.js';
import { API_VERSION, condition, HOST_IDS, refName, type HostId } from '../standard/envelope.js';
import { canonicalJson, hashValue } from '../standard/hash.js';
import { compact, unique, type JsonMap } from '../standard/json.js';
import type { Layer, Profile } from '../standard/kinds/profile.js';
import type { Requirement } from '../standard/requirement.js';
import { layerSources } from './layer-source.js';
import { dataValue } from './merge-data.js';
import { mergeForHosts, type MergedLayer } from './merge.js';
import type { ProfileEntry } from './order.js';
import { joinBlocks, renderLayer, scopeNote } from './render.js';

export interface EffectiveProfile {
  /** The merge as one valid Profile. A layer that differs by host appears once for each form, with `hosts`. */
  object: Profile;
  /** The hash of its spec. */
  hash: string;
  /** The same layers, with the origin of every value. `hosts` is absent where every host gets the layer. */
  layers: { layer: MergedLayer; hosts: HostId[] | undefined }[];
  diagnostics: Diagnostic[];
}

function toLayer(layer: MergedLayer, hosts: HostId[] | undefined, diagnostics: Diagnostic[]): Layer {
  const { blocks } = renderLayer(layer, diagnostics);
  return compact({
    name: layer.name,
    title: layer.title,
    description: layer.description,
    directory: layer.directory || undefined,
    paths: layer.paths.length > 0 ? layer.paths : undefined,
    load: layer.load === 'onDemand' ? layer.load : undefined,
    hosts,
    locked: layer.lockedBy ? true : undefined,
    data: layer.data && (dataValue(layer.data) as JsonMap),
    content: layer.pieces.length > 0 ? joinBlocks(blocks) : undefined,
  });
}

/** Merges Profiles, already in order, into one. */
export function effectiveProfile(profiles: readonly ProfileEntry[], name = 'effective'): EffectiveProfile {
  const found: Diagnostic[] = [];
  const layers = mergeForHosts(layerSources(profiles), HOST_IDS, found)
    .flat()
    .map(({ layer, hosts }) => ({
      layer,
      hosts: hosts.length < HOST_IDS.length ? hosts : undefined,
    }));
  const policies = unique(profiles.flatMap(({ object }) => object.spec.policyRefs ?? []).map(refName));
  const requirements = unique(profiles.flatMap(({ object }) => object.spec.requirements ?? []).map(canonicalJson));
  const spec = compact({
    layers: layers.map(({ layer, hosts }) => toLayer(layer, hosts, found)),
    policyRefs: policies.length > 0 ? policies.map((policy) => ({ name: policy })) : undefined,
    requirements: requirements.length > 0 ? requirements.map((text) => JSON.parse(text) as Requirement) : undefined,
  });
  const diagnostics = distinctFindings(found);
  const isResolved = !diagnostics.some(isError);
  const conditions = [
    condition('ProfileResolved', isResolved, isResolved ? 'LayersMerged' : 'MergeFailed'),
    ...diagnostics
      .filter(({ code }) => code === 'profile-conflict')
      .map(({ message }) => condition('ProfileConflictDetected', true, 'ScalarChanged', message)),
  ];
  const object: Profile = {
    apiVersion: API_VERSION,
    kind: 'Profile',
    metadata: { name },
    spec,
    status: { conditions },
  };
  return { object, hash: hashValue(spec), layers, diagnostics };
}

/** Profiles as one readable Markdown text. With no host, every layer is shown, and one with limits says what they are. */
export function profilesMarkdown(profiles: readonly ProfileEntry[], host?: HostId): string {
  const variants = mergeForHosts(layerSources(profiles), host ? [host] : HOST_IDS, []).flat();
  return joinBlocks(
    variants.flatMap(({ layer, hosts }) => {
      const { heading, blocks } = renderLayer(layer, []);
      const note =
        blocks.length > 0 &&
        scopeNote({ ...layer, data: undefined, hosts: host || hosts.length === HOST_IDS.length ? undefined : hosts });
      return [...(heading ? [heading] : []), ...(note ? [{ text: note }] : []), ...blocks];
    }),
  );
}

/** The same for an effective Profile that was stored. */
export const contextMarkdown = (effective: Profile, host?: HostId): string =>
  profilesMarkdown([{ object: effective } as ProfileEntry], host);
