import { readCompanions } from '../../compile/adapters/companions.js';
import type { Delivery, Route } from '../../compile/adapters/deliveries.js';
import { rivalKey, type Item } from '../../compile/adapters/items.js';
import type { Disk } from '../../files/disk.js';
import { spellingOf, type Spelling } from '../../hosts/dialects/dialect.js';
import { sameValue } from '../../standard/hash.js';
import { groupBy, withoutKeys } from '../../standard/json.js';
import { sameCompanion } from './companions.js';
import type { Sighting } from './sighting.js';

/** An Adapter as it will be after the import. */
export interface Draft extends Omit<Item, 'entry'> {
  /** Where it goes now; absent if it is new. */
  route?: Route;
  /** The host files that it gains. The first gives a new one its content. */
  sightings: Sighting[];
  /** The places from which it was removed by hand. */
  withdrawn: Delivery[];
  /** The edited text of a host's copy, whose front matter the source may take over as typed. */
  editedText?: string;
}

export function draftOf(route: Route): Draft {
  const { entry: _entry, ...item } = route.item;
  return { ...item, route, sightings: [], withdrawn: [] };
}

/** Records how a host spells the draft at `path`. */
export function setSpelling(
  draft: Draft,
  { venue, path }: Pick<Delivery, 'venue' | 'path'>,
  { keys, omit }: Spelling,
  pins: boolean,
): void {
  const { id } = venue.owner.host;
  draft.extensions =
    Object.keys(keys).length > 0
      ? { ...draft.extensions, [id]: keys }
      : (withoutKeys(draft.extensions, [id]) as Draft['extensions']);
  const pin = { path, ...(omit.length > 0 && { omit: [...omit] }) };
  if (draft.pins.some((other) => other.path === path))
    draft.pins = draft.pins.map((other) => (other.path === path ? pin : other));
  else if (pins || omit.length > 0) draft.pins = [...draft.pins, pin];
}

function hasSameFiles(disk: Disk, draft: Draft, { files }: Sighting): boolean {
  if (!files) return true;
  const own = draft.file
    ? {
        executable: disk.stat(draft.file).executable,
        companions: draft.feature === 'skills' ? readCompanions(disk, draft.file) : [],
      }
    : draft.sightings[0]?.files;
  return (
    own?.executable === files.executable &&
    own.companions.length === files.companions.length &&
    own.companions.every((one, index) => sameCompanion(one, files.companions[index]!))
  );
}

/** The spelling with which a sighting is one more copy of the draft, if it is one. */
export function spellingAsCopy(disk: Disk, draft: Draft, sighting: Sighting): Spelling | undefined {
  const { venue, path, name, native } = sighting;
  if (
    (draft.route && draft.route.item.entry.origin !== 'project') ||
    draft.sightings.some((other) => other.path === path)
  )
    return undefined;
  const spelling = spellingOf(venue.owner.dialect, draft.common, name, native);
  if (!spelling || !hasSameFiles(disk, draft, sighting)) return undefined;
  // A host has one entry under `extensions`, for all of its places.
  const { host } = venue.owner;
  const hasOther = [...draft.sightings, ...(draft.route?.deliveries ?? [])].some(
    (other) => other.venue.owner.host === host && other.path !== path,
  );
  return !hasOther || sameValue(draft.extensions[host.id] ?? {}, spelling.keys) ? spelling : undefined;
}

/** Adds each sighting to the draft that it is a copy of, or else to a new one. Returns old and new drafts in order. */
export function mergeSightings(disk: Disk, existing: readonly Draft[], sightings: readonly Sighting[]): Draft[] {
  const positions = new Map(existing.map((draft, index) => [draft, index]));
  const versions: Map<string, Draft[]> = groupBy(existing, rivalKey);
  const byRealFile = new Map<string | undefined, Draft>();
  const lastInList = new Map<string, number>();
  for (const sighting of sightings) {
    const { venue, path, name, common, files } = sighting;
    const linked = files && byRealFile.get(files.real);
    if (linked?.feature === venue.feature) {
      linked.sightings.push(sighting);
      linked.pins.push({ ...linked.pins[0], path });
      continue;
    }
    const fresh: Draft = {
      feature: venue.feature,
      name,
      common,
      pins: [],
      extensions: {},
      sightings: [],
      withdrawn: [],
    };
    const rivals = versions.get(rivalKey(fresh)) ?? [];
    // Hooks are written in the order of their Adapters, which must therefore be each host's order.
    const list = `${path}#${name}`;
    const inOrder = rivals.filter(
      (rival) => venue.feature !== 'hooks' || positions.get(rival)! > (lastInList.get(list) ?? -1),
    );
    const copy = inOrder
      .map((draft) => ({ draft, spelling: spellingAsCopy(disk, draft, sighting) }))
      .find(({ spelling }) => spelling);
    const draft = copy?.draft ?? fresh;
    if (!copy) {
      positions.set(draft, positions.size);
      versions.set(rivalKey(draft), [...rivals, draft]);
    }
    draft.sightings.push(sighting);
    setSpelling(
      draft,
      sighting,
      copy?.spelling ?? sighting.spelling,
      !draft.route?.deliveries.some((delivery) => delivery.path === path),
    );
    lastInList.set(list, positions.get(draft)!);
    byRealFile.set(files?.real, draft);
  }
  return [...positions.keys()];
}
