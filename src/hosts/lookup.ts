import { baseName, foldCase, isWithin } from '../files/paths.js';
import type { HostId } from '../standard/envelope.js';
import { PLACE_FEATURES, placesOf, type Host, type HostFeature } from './host.js';
import { HOSTS } from './table.js';

/** Where rules go for the hosts that are only pointed at them. */
export const POINTED_RULES = '.agents/context';

/** The name of the rule file for personal text, for a host with no personal context file. */
export const PERSONAL_RULE = 'huoban.local';

export const isPersonalPath = (file: string): boolean =>
  baseName(file).startsWith(`${PERSONAL_RULE}.`) ||
  HOSTS.some(({ context }) => context.personal && `/${file}`.endsWith(`/${context.personal}`));

/** The rows of these hosts, in the table's order. */
export const hostRows = (ids: readonly HostId[]): Host[] => HOSTS.filter((host) => ids.includes(host.id));

const reads = (host: Host, feature: HostFeature, path: string): boolean =>
  placesOf(host, feature).some((place) => place.path === path);

/** The hosts among `hosts` that read a place. */
export const readersOf = (hosts: readonly Host[], feature: HostFeature, path: string): Host[] =>
  hosts.filter((host) => reads(host, feature, path));

/** The host whose place this is. `agents` owns those that belong to no one maker. */
export const ownerOf = (feature: HostFeature, path: string): Host | undefined =>
  HOSTS.find((host) => reads(host, feature, path));

/** Whether a place is in use with these hosts: its owner is among them or, for a common place, one that counts on it. */
export function isInUse(hosts: readonly Host[], feature: HostFeature, path: string): boolean {
  const owner = ownerOf(feature, path)?.id;
  const countsOnIt = ({ context, mcp }: Host): boolean =>
    feature === 'context'
      ? context.home === path
      : owner === 'agents' || (feature === 'mcp' && mcp?.[0]?.path === path);
  return readersOf(hosts, feature, path).some((host) => host.id === owner || countsOnIt(host));
}

let knownPlaces: { names: Set<string>; paths: string[] } | undefined;

/** Whether some host reads this path. Nothing else is ever deleted. */
export function isHostPath(file: string): boolean {
  knownPlaces ??= {
    names: new Set(HOSTS.flatMap((host) => host.context.reads.map(({ path }) => foldCase(baseName(path))))),
    paths: [
      ...new Set(
        HOSTS.flatMap((host) => PLACE_FEATURES.flatMap((feature) => placesOf(host, feature).map(({ path }) => path))),
      ),
    ],
  };
  if (knownPlaces.names.has(foldCase(baseName(file))) || isWithin(POINTED_RULES, file)) return true;
  return knownPlaces.paths.some((path) => isWithin(path, file) || isWithin(file, path));
}
