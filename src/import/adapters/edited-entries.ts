import type { Delivery } from '../../compile/adapters/deliveries.js';
import { heldEntries, type HeldEntry } from '../../compile/adapters/entries.js';
import type { EntryKey } from '../../compile/emission.js';
import { collecting } from '../../diagnostics/diagnostic.js';
import { isEntryFeature } from '../../hosts/adapter-places.js';
import { canonicalJson } from '../../standard/hash.js';
import { groupBy } from '../../standard/json.js';
import type { Adoption, ImportInput } from '../adoption.js';
import { carryBack, refuseUnlessEditable } from './carry-back.js';
import type { Draft } from './drafts.js';
import { sightEntry } from './found-entries.js';
import type { Sighting } from './sighting.js';

const slotOf = ({ file, key }: EntryKey): string => canonicalJson([file, key]);
const identityOf = (entry: EntryKey): string => slotOf(entry) + canonicalJson(entry.value);

/**
 * An edited hook shows as one item gone and one new. The two are paired by their command or, if as many are
 * left on both sides, by their order.
 */
function pairHooks(gone: readonly Delivery[], added: readonly Sighting[]): Map<Delivery, Sighting> {
  const pairs = new Map<Delivery, Sighting>();
  const free = new Set(added);
  for (const delivery of gone) {
    const same = [...free].find(({ common }) => common.command === delivery.item.common.command);
    if (same && free.delete(same)) pairs.set(delivery, same);
  }
  const rest = gone.filter((delivery) => !pairs.has(delivery));
  if (rest.length === free.size) for (const [index, sighting] of [...free].entries()) pairs.set(rest[index]!, sighting);
  return pairs;
}

/**
 * Carries edited and removed servers and hooks into their drafts. `leftAlone` are the new entries that could not
 * be adopted. Returns the sightings that were no edits, and so are new.
 */
export function carryEntries(
  input: ImportInput,
  drafts: readonly Draft[],
  sightings: readonly Sighting[],
  leftAlone: readonly EntryKey[],
  adoption: Adoption,
): Sighting[] {
  const values = new Map(input.editedEntries.map(({ planned, value }) => [identityOf(planned), value]));
  const draftsByItem = new Map(drafts.map((draft) => [draft.route!.item, draft]));
  const deliveries = drafts.flatMap(({ feature, route }) => (isEntryFeature(feature) ? route!.deliveries : []));
  const edited = heldEntries(deliveries).filter((entry) => values.has(identityOf(entry)));
  const unread = new Set(leftAlone.map(slotOf));
  const unused = new Set(sightings);
  const carry = (delivery: Delivery, sighting: Sighting | undefined): void => {
    const draft = draftsByItem.get(delivery.item)!;
    refuseUnlessEditable(delivery.item, delivery.path);
    if (!sighting) return void draft.withdrawn.push(delivery);
    carryBack(draft, delivery, sighting.native);
    unused.delete(sighting);
    adoption.entries.push(sighting.entry!);
  };
  const carryServer = ({ file, key, deliveries: [delivery] }: HeldEntry, value: unknown): void => {
    if (value === undefined) return carry(delivery, undefined);
    const [sighting] = sightEntry(delivery.venue, { file, key, value, locate: () => ({ file }) }, adoption.diagnostics);
    if (sighting) carry(delivery, sighting);
  };
  for (const [slot, held] of groupBy(edited, slotOf)) {
    collecting(adoption.diagnostics, () => {
      if (!held[0].item) return carryServer(held[0], values.get(identityOf(held[0])));
      const gone = held.flatMap((entry) => entry.deliveries);
      const pairs = pairHooks(
        gone,
        sightings.filter(({ entry }) => entry && slotOf(entry) === slot),
      );
      // What looks removed may have been edited into something that cannot be adopted.
      for (const delivery of gone) if (pairs.has(delivery) || !unread.has(slot)) carry(delivery, pairs.get(delivery));
    });
  }
  return [...unused];
}
