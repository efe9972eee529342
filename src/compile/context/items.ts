import { globsBelow } from '../../hosts/globs.js';
import type { Host } from '../../hosts/host.js';
import { findMentions, type Mention } from '../../hosts/mentions.js';
import { isAlways, type RuleScope } from '../../hosts/rules.js';
import type { LayerSource } from '../../profile/layer-source.js';
import { mergeForHosts, type MergedLayer } from '../../profile/merge.js';
import { renderLayer, type Block } from '../../profile/render.js';
import type { HostId } from '../../standard/envelope.js';
import { spelledHostFile, type SpelledHostFile } from '../../standard/host-file.js';
import { groupBy } from '../../standard/json.js';
import { idOf } from '../../workspace/workspace.js';
import type { Origin } from '../emission.js';
import { quoteMentions } from './quote-mentions.js';

/** Text that goes to a set of hosts as a whole: one piece of an always-on layer, or all of a scoped one. */
export interface Item {
  layer: MergedLayer;
  /** Equal for the items of one merge key, which may share a heading and a rule file. */
  group: number;
  heading: Block | undefined;
  blocks: Block[];
  /** The scope as the layer states it, without its directory. */
  scope: RuleScope;
  audience: ReadonlySet<Host>;
  pins: SpelledHostFile[];
  /** A line that tells the agent which file to read. */
  isPointer?: true;
}

export const originOf = (block: Block): Origin => ({
  object: idOf(block.source.entry),
  locate: (offset) => block.locate(offset),
});

/** The item's scope for a rule file, which has no directory of its own. */
export const ruleScopeOf = ({ scope, layer }: Item): RuleScope =>
  layer.directory && !scope.onDemand ? { ...scope, paths: globsBelow(layer.directory, scope.paths) } : scope;

export const isAdoptedWithLimit = ({ pins, blocks }: Item): boolean =>
  pins.length > 0 && !!blocks[0]!.source.layer.hosts;

const pinsOf = (layer: MergedLayer): SpelledHostFile[] =>
  layer.sources.flatMap((source) =>
    source.entry.origin === 'vendor' ? [] : (source.layer.files ?? []).map(spelledHostFile),
  );

/** A synced Profile needs no review, so it must not make a host import a file of the project, such as `.env`. */
function withoutSyncedImports(block: Block, { sources }: MergedLayer): Block {
  if (!sources.some(({ entry }) => entry.origin === 'vendor')) return block;
  // Its data also reaches the project's own text, through a template or a list.
  const isOwn = ({ line, path }: Mention): boolean =>
    block.source.entry.origin !== 'vendor' &&
    block.literal &&
    findMentions(block.computed?.get(line) ?? `@${path}`).some((written) => written.path === path);
  const synced = findMentions(block.text).filter((mention) => !isOwn(mention));
  return synced.length > 0 ? quoteMentions(block, synced) : block;
}

function itemsOf(layer: MergedLayer, group: number, audience: Item['audience']): Item[] {
  const rendered = renderLayer(layer, []);
  const [heading, blocks] = [
    rendered.heading && withoutSyncedImports(rendered.heading, layer),
    rendered.blocks.map((block) => withoutSyncedImports(block, layer)),
  ];
  const { paths, description } = layer;
  const scope = { paths, onDemand: layer.load === 'onDemand' && paths.length === 0, description };
  const parts = isAlways(scope) ? blocks.map((block) => [block]) : blocks.length > 0 ? [blocks] : [];
  const pins = pinsOf(layer);
  return parts.map((part) => ({ layer, group, heading, blocks: part, scope, audience, pins }));
}

/** Merges layers for each host, and gathers the hosts that get the same text. Equal audiences are one set. */
export function contextItems(sources: readonly LayerSource[], hosts: readonly Host[]): Item[] {
  const audiences = new Map<string, Item['audience']>();
  const audienceOf = (ids: readonly HostId[]): Item['audience'] => {
    const key = ids.toSorted().join();
    if (!audiences.has(key)) audiences.set(key, new Set(hosts.filter(({ id }) => ids.includes(id))));
    return audiences.get(key)!;
  };
  let order: Map<LayerSource, number> | undefined;
  const rank = ({ blocks }: Item): number =>
    (order ??= new Map(sources.map((source, index) => [source, index]))).get(blocks[0]!.source)!;
  return mergeForHosts(
    sources,
    hosts.map(({ id }) => id),
    [],
  ).flatMap((variants, group) => {
    const items = variants.flatMap(({ layer, hosts: ids }) => itemsOf(layer, group, audienceOf(ids)));
    if (variants.length === 1) return items;
    const alike = groupBy(items, (item) => (isAlways(item.scope) ? `${rank(item)} ${item.blocks[0]!.text}` : item));
    for (const same of alike.values())
      same[0].audience = audienceOf(same.flatMap(({ audience }) => [...audience].map(({ id }) => id)));
    return [...alike.values()].map(([first]) => first).sort((a, b) => rank(a) - rank(b));
  });
}
