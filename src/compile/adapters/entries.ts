import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { groupKeysOf, HOOK_GROUP, hookItem } from '../../hosts/dialects/hook-lists.js';
import { canonicalJson, sameValue } from '../../standard/hash.js';
import { groupBy } from '../../standard/json.js';
import type { Workspace } from '../../workspace/workspace.js';
import { loss, type EntryKey, type PlannedEntry } from '../emission.js';
import { followLayout } from '../layout.js';
import type { Delivery } from './deliveries.js';
import { originOf } from './origins.js';

/** An entry of a settings file, with the server or the hooks that it holds. */
export interface HeldEntry extends EntryKey {
  deliveries: [Delivery, ...Delivery[]];
}

/** The entries for these deliveries of servers and hooks. */
export function heldEntries(deliveries: readonly Delivery[]): HeldEntry[] {
  const groups = groupBy(deliveries, (delivery) => {
    const { item, path, native } = delivery;
    if (item.feature !== 'hooks' || native[HOOK_GROUP] === undefined) return delivery;
    return canonicalJson([path, native.event, native[HOOK_GROUP], groupKeysOf(native)]);
  });
  return [...groups.values()].map((group) => {
    const { item, venue, path: file, native } = group[0];
    const { key = '', dialect } = venue.owner.place;
    if (item.feature === 'mcp') return { file, key: [key, item.name], value: native, deliveries: group };
    const value = hookItem(
      dialect,
      group.map((delivery) => delivery.native),
    );
    return { file, key: [key, String(native.event)], value, item: true, deliveries: group };
  });
}

/** Settings files that are one file, by a symlink, hold one spelling: that of the real file's host. */
export function throughLinks(
  workspace: Workspace,
  deliveries: readonly Delivery[],
  diagnostics: Diagnostic[],
): Delivery[] {
  const slotOf = ({ path, venue }: Delivery): string =>
    `${followLayout(workspace, path).path}#${venue.owner.place.key}`;
  const slots = groupBy(deliveries, slotOf);
  return deliveries.map((delivery) => {
    const twins = slots.get(slotOf(delivery))!;
    const real = twins.find(({ path }) => followLayout(workspace, path).path === path) ?? twins[0];
    if (sameValue(real.native, delivery.native)) return delivery;
    const effect = `gets the spelling of ${real.path}, because ${delivery.path} is the same file`;
    diagnostics.push(
      loss(
        'loss-unsupported',
        originOf(delivery.item),
        delivery.venue.owner.host,
        effect,
        'Remove the symlink, and its entry in the `layout` of the config.',
      ),
    );
    return { ...delivery, native: real.native };
  });
}

export function plannedEntries(deliveries: readonly Delivery[]): PlannedEntry[] {
  return [...groupBy(heldEntries(deliveries), ({ file }) => file).values()].flatMap((held) => {
    const entries = held.map(({ deliveries: [{ item }], ...entry }) => ({
      ...entry,
      feature: item.feature,
      origin: originOf(item),
    }));
    const { file, feature, origin } = entries[0]!;
    const needed = Object.entries(held[0].deliveries[0].venue.owner.place.scaffold ?? {});
    return [
      ...needed.map(([key, value]) => ({ file, key: [key], value, feature, origin, scaffold: true })),
      ...entries,
    ];
  });
}
