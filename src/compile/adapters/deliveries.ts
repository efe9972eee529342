import {
  adapterPlaces,
  defaultPath,
  holds,
  venuesOf,
  type AdapterFeature,
  type Reader,
  type Venue,
} from '../../hosts/adapter-places.js';
import { translate, type Translation } from '../../hosts/dialects/dialect.js';
import type { Host } from '../../hosts/host.js';
import { readersOf } from '../../hosts/lookup.js';
import { HOSTS } from '../../hosts/table.js';
import type { SpelledHostFile } from '../../standard/host-file.js';
import { groupBy, type JsonMap } from '../../standard/json.js';
import { rivalKey, type Item } from './items.js';

/** An item in one place. */
export interface Delivery {
  item: Item;
  venue: Venue;
  /** Its file, skill folder or settings file. */
  path: string;
  pin?: SpelledHostFile;
  native: JsonMap;
}

/** Where an item goes, and for whom. */
export interface Route {
  item: Item;
  /** The hosts that it is meant for, less those that have their own version of it. */
  audience: Host[];
  deliveries: Delivery[];
}

type Content = Pick<Item, 'name' | 'common' | 'extensions'>;

/** The item as one reader of a place understands it. */
export function understood(item: Content, venue: Venue, reader: Reader, pin?: SpelledHostFile): Translation {
  const spelling = { keys: item.extensions[venue.owner.host.id] ?? {}, omit: pin?.omit ?? [] };
  return translate(
    reader.dialect,
    item.common,
    item.name,
    reader.dialect === venue.owner.dialect ? spelling : undefined,
  );
}

/** The hosts that are sure to get what is delivered. */
export const receiversOf = ({ item, venue, pin }: { item: Content } & Pick<Delivery, 'venue' | 'pin'>): Host[] =>
  venue.readers.flatMap((reader) =>
    !reader.place.incidental && (reader.dialect === venue.owner.dialect || understood(item, venue, reader, pin).native)
      ? reader.host
      : [],
  );

/** Whether a host that is given one thing in two places uses it twice. */
export const repeats = (host: Host, feature: AdapterFeature): boolean =>
  feature === 'hooks' || (feature === 'skills' && !!host.repeatsSkills);

/** The host under whose name the item is switched off. Hosts that were not told so must not start it. */
export const switchedOffBy = ({ extensions }: Item): string | undefined =>
  Object.keys(extensions).find(
    (id) => extensions[id]!.enabled === false || extensions[id]!.disabled === true || extensions[id]!.disable === true,
  );

function deliver(item: Item, venue: Venue, pin?: SpelledHostFile): Delivery[] {
  const { native } = understood(item, venue, venue.owner, pin);
  if (!native || (!pin && switchedOffBy(item) && !item.extensions[venue.owner.host.id])) return [];
  return [{ item, venue, path: pin?.path ?? defaultPath(venue, item.name), pin, native }];
}

const audienceOf = ({ hosts }: Item, all: readonly Host[]): Host[] =>
  all.filter(({ id }) => !hosts || hosts.includes(id));

function pinned(item: Item, hosts: readonly Host[], venues: readonly Venue[]): Delivery[] {
  const audience = audienceOf(item, hosts);
  return item.pins.flatMap((pin) => {
    const venue = venues.find(({ owner }) => holds(item.feature, owner.place, pin.path));
    return venue?.readers.some(({ host, place }) => !place.incidental && audience.includes(host))
      ? deliver(item, venue, pin)
      : [];
  });
}

const compareCosts = (a: readonly number[], b: readonly number[]): number =>
  a.map((cost, index) => cost - b[index]!).find((difference) => difference !== 0) ?? 0;

/** Adds the fewest places that reach the rest of the audience, and as few other hosts as can be. */
function complete({ item, audience, deliveries }: Route, venues: readonly Venue[]): void {
  const reached = new Set(deliveries.flatMap(receiversOf));
  if (audience.every((host) => reached.has(host))) return;
  const options = venues
    .flatMap((venue) => deliver(item, venue))
    .map((delivery) => ({ delivery, receivers: receiversOf(delivery) }));
  const optionsOf = (host: Host): typeof options => options.filter(({ receivers }) => receivers.includes(host));
  const costs = (host: Host, { delivery: { venue }, receivers }: (typeof options)[number]): number[] => [
    receivers.filter((other) => !audience.includes(other)).length,
    receivers.filter((other) => reached.has(other) && repeats(other, item.feature)).length,
    -receivers.filter((other) => !reached.has(other)).length,
    venue.owner.place.onlyIn ? 1 : 0,
    item.hosts ? readersOf(HOSTS, item.feature, venue.path).length : 0,
    adapterPlaces(host, item.feature).findIndex(({ path }) => path === venue.path),
  ];
  // A host with no choice goes first, since its place may serve the others too.
  for (const host of audience.toSorted((a, b) => optionsOf(a).length - optionsOf(b).length)) {
    if (reached.has(host)) continue;
    const [best] = optionsOf(host).sort((a, b) => compareCosts(costs(host, a), costs(host, b)));
    if (!best) continue;
    deliveries.push(best.delivery);
    for (const receiver of best.receivers) reached.add(receiver);
  }
}

/** Routes the versions of one thing. A host keeps the version that is pinned or limited to it. */
function routeVersions(versions: readonly Item[], hosts: readonly Host[], venues: readonly Venue[]): Route[] {
  const routes = versions.map((item) => ({
    item,
    audience: audienceOf(item, hosts),
    deliveries: pinned(item, hosts, venues),
  }));
  const claimed = routes.flatMap(({ deliveries }) => deliveries);
  for (const route of routes.toSorted((a, b) => Number(!a.item.hosts) - Number(!b.item.hosts))) {
    const rivals = claimed.filter(({ item }) => item !== route.item);
    const own = route.deliveries.flatMap(receiversOf);
    const served = rivals.flatMap((rival) => audienceOf(rival.item, receiversOf(rival)));
    route.audience = route.audience.filter((host) => own.includes(host) || !served.includes(host));
    complete(
      route,
      venues.filter((venue) => !rivals.some((rival) => rival.venue === venue)),
    );
    if (route.item.hosts || route.item.feature === 'hooks') claimed.push(...route.deliveries.filter(({ pin }) => !pin));
  }
  return routes;
}

/** Decides where each item goes. The routes are in the order of the items. */
export function routeItems(items: readonly Item[], hosts: readonly Host[]): Route[] {
  const routes = new Map<Item, Route>();
  for (const [feature, ofFeature] of groupBy(items, (item) => item.feature)) {
    const venues = venuesOf(hosts, feature);
    for (const versions of groupBy(ofFeature, rivalKey).values()) {
      for (const route of routeVersions(versions, hosts, venues)) routes.set(route.item, route);
    }
  }
  return items.map((item) => routes.get(item)!);
}
