import { globsBelow } from '../../hosts/globs.js';
import type { Host } from '../../hosts/host.js';
import { isAlways, type RuleScope } from '../../hosts/rules.js';
import type { LayerSource } from '../../profile/layer-source.js';
import { mergeForHosts, type MergedLayer } from '../../profile/merge.js';
import { renderLayer, type Block } from '../../profile/render.js';
import { spelledHostFile, type SpelledHostFile } from '../../standard/host-file.js';
import { idOf } from '../../workspace/workspace.js';
import type { Origin } from '../emission.js';

/** Text that goes to a set of hosts as a whole: one piece of an always-on layer, or all of a scoped one. */
export interface Item {
  layer: MergedLayer;
  /** Equal for the items of one merge key, which may share a heading and a rule file. */
  group: number;
  heading: Block | undefined;
  blocks: Block[];
  /** The scope as the layer states it, without its directory. */
  scope: RuleScope;
  audience: Set<Host>;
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

const pinsOf = (layer: MergedLayer): SpelledHostFile[] =>
  layer.sources.flatMap((source) =>
    source.entry.origin === 'vendor' ? [] : (source.layer.files ?? []).map(spelledHostFile),
  );

/** Merges layers for each host, and gathers the hosts that get the same text. */
export function contextItems(sources: readonly LayerSource[], hosts: readonly Host[]): Item[] {
  const byId = new Map(hosts.map((host) => [host.id, host]));
  const order = new Map(sources.map((source, index) => [source, index]));
  return mergeForHosts(sources, [...byId.keys()], []).flatMap((variants, group) => {
    const items: Item[] = [];
    for (const { layer, hosts: ids } of variants) {
      const { heading, blocks } = renderLayer(layer, []);
      const scope = {
        paths: layer.paths,
        onDemand: layer.load === 'onDemand' && layer.paths.length === 0,
        description: layer.description,
      };
      const parts = isAlways(scope) ? blocks.map((block) => [block]) : blocks.length > 0 ? [blocks] : [];
      const earlier = items.filter((item) => isAlways(item.scope) && isAlways(scope));
      for (const part of parts) {
        const same = earlier.find(
          ({ blocks: [block] }) => block!.source === part[0]!.source && block!.text === part[0]!.text,
        );
        const item = same ?? {
          layer,
          group,
          heading,
          blocks: part,
          scope,
          audience: new Set<Host>(),
          pins: pinsOf(layer),
        };
        for (const id of ids) item.audience.add(byId.get(id)!);
        if (!same) items.push(item);
      }
    }
    return variants.length > 1
      ? items.sort((a, b) => order.get(a.blocks[0]!.source)! - order.get(b.blocks[0]!.source)!)
      : items;
  });
}
