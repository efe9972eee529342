import type { Delivery } from '../../compile/adapters/deliveries.js';
import { mainPath } from '../../compile/adapters/files.js';
import { rivalKey } from '../../compile/adapters/items.js';
import { isWithin, WORKSPACE } from '../../files/paths.js';
import { defaultPath, isEntryFeature, type Venue } from '../../hosts/adapter-places.js';
import { groupBy } from '../../standard/json.js';
import type { ImportInput } from '../adoption.js';
import { spellingAsCopy, type Draft } from './drafts.js';
import type { Sighting } from './sighting.js';

/** The draft under the name of a sighting, in all of its places. */
function renamed(draft: Draft, sighting: Sighting): Draft {
  const { name, common } = sighting;
  const { deliveries } = draft.route!;
  const newPath = (venue: Venue): string =>
    venue.path === sighting.venue.path ? sighting.path : defaultPath(venue, name);
  const pins = draft.pins.flatMap((pin) =>
    deliveries.flatMap(({ path, venue }) => (path === pin.path ? { ...pin, path: newPath(venue) } : [])),
  );
  const isNamed = draft.common.name !== undefined && common.name !== undefined;
  return {
    ...draft,
    name,
    pins,
    withdrawn: [],
    common: isNamed ? { ...draft.common, name: common.name } : draft.common,
  };
}

/** Where a thing has left a place and the same has appeared there under a new name, gives its draft that name. */
export function carryRenames(input: ImportInput, drafts: readonly Draft[], sightings: readonly Sighting[]): void {
  const { disk } = input.workspace;
  const hasLeft = (draft: Draft, delivery: Delivery): boolean =>
    isEntryFeature(draft.feature)
      ? draft.withdrawn.includes(delivery)
      : isWithin(WORKSPACE, draft.file!) && !disk.type(delivery.path) && input.ownsFile(mainPath(delivery));
  const vacancies = groupBy(
    drafts
      .filter(({ feature }) => feature !== 'hooks')
      .flatMap((draft) =>
        draft.route!.deliveries.flatMap((delivery) => (hasLeft(draft, delivery) ? { draft, delivery } : [])),
      ),
    ({ delivery }) => delivery.venue.path,
  );
  const names = new Set(drafts.map(rivalKey));
  for (const sighting of sightings) {
    const key = rivalKey({ ...sighting, feature: sighting.venue.feature });
    const vacancy = vacancies
      .get(sighting.venue.path)
      ?.find(
        ({ draft, delivery }) =>
          !names.has(key) &&
          draft.name === delivery.item.name &&
          spellingAsCopy(disk, renamed(draft, sighting), sighting),
      );
    if (!vacancy) continue;
    Object.assign(vacancy.draft, renamed(vacancy.draft, sighting));
    names.add(key);
  }
}
