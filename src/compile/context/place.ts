import { joinPath } from '../../files/paths.js';
import { contextPlace, isShadowed, ruleScopeFor } from '../../hosts/context-places.js';
import type { Host, RulePlace } from '../../hosts/host.js';
import { POINTED_RULES } from '../../hosts/lookup.js';
import { canExpress, isAlways, RULE_DIALECTS } from '../../hosts/rules.js';
import { groupBy, unique } from '../../standard/json.js';
import { ruleScopeOf, type Item } from './items.js';
import { pointerTo } from './pointers.js';
import type { Target, Targets } from './targets.js';

/** The home files that one host reads side by side. It gets their text once only while they are identical. */
export function twinHomes({ hosts }: Targets): string[] {
  const homes = unique(hosts.flatMap((host) => host.context.home ?? []));
  const twins = homes.filter((home) =>
    hosts.some((host) => host.context.skipsIdentical && contextPlace(host, home, '')),
  );
  return twins.length > 1 ? twins : [];
}

/** The hosts that get an item from a target. Nothing new is left to a file that only some of a host's programs read. */
function servedBy(targets: Targets, target: Target, isPinned: boolean): Host[] {
  return target.addresses.flatMap((address) =>
    address.context
      ? targets.readers(address).flatMap(([host, { path, incidental, partial }]) => {
          const isOwnAddress = path === address.context!.place;
          return isOwnAddress && !incidental && (isPinned || !partial) ? host : [];
        })
      : targets.hosts.filter((host) => ruleScopeFor(host, address.path, target.rule?.fields ?? {})),
  );
}

/** Chooses files for items, so that each host gets each text once and limited text has the fewest other readers. */
class Placer {
  readonly #targets: Targets;
  readonly #twins: string[];
  readonly #pointers: [pointer: Item, hosts: Host[]][] = [];
  readonly #rulePlaces = new Map<Host, RulePlace | undefined>();

  constructor(targets: Targets, items: readonly Item[]) {
    this.#targets = targets;
    this.#twins = twinHomes(targets);
    // A rule folder cannot be made where a legacy file of the same name is kept.
    const pinned = new Set(items.flatMap((item) => item.pins.map(({ path }) => path)));
    for (const host of targets.hosts) {
      const own = host.rules?.filter(({ path, dialect }) => !pinned.has(path) && dialect !== 'copilotInClaude') ?? [];
      this.#rulePlaces.set(
        host,
        own.find(({ path }) => [...pinned].some((file) => file.startsWith(`${path}/`))) ?? own[0],
      );
    }
  }

  #rulePlace(host: Host, item: Item): RulePlace | undefined {
    const place = this.#rulePlaces.get(host);
    return place && canExpress(RULE_DIALECTS[place.dialect], ruleScopeOf(item)) ? place : undefined;
  }

  /** Whether the host's home file would reach no host that the item is not for, and would stay like its twins. */
  #fitsHome(home: string, { audience, layer }: Item): boolean {
    if (audience.size === this.#targets.hosts.length) return true;
    const readers = this.#targets.readers(this.#targets.contextAddress(home, layer.directory));
    return !this.#twins.includes(home) && readers.every(([reader]) => audience.has(reader));
  }

  #choose(host: Host, item: Item): { context?: string; rule?: RulePlace } {
    const { directory } = item.layer;
    const rule = this.#rulePlace(host, item);
    if (!isAlways(item.scope)) return { rule };
    const home = contextPlace(host, host.context.home, directory)?.path;
    if (home && this.#fitsHome(home, item)) return { context: home };
    const own = contextPlace(host, host.context.own, directory)?.path;
    return own ? { context: own } : rule ? { rule } : { context: home };
  }

  #point(item: Item, hosts: Host[], placed: readonly Target[]): void {
    const targets = this.#targets;
    const ruleFile = placed.find((target) => target.rule)?.addresses[0]!.path;
    const file = ruleFile ?? targets.freePath(POINTED_RULES, '.md', item, -1 - this.#pointers.length);
    if (!ruleFile) targets.put({ path: file }, item);
    this.#pointers.push([pointerTo(file, item), hosts]);
  }

  place(item: Item, needing: Iterable<Host> = item.audience): void {
    const targets = this.#targets;
    const placed = item.pins.flatMap((pin) => targets.putPinned(item, pin) ?? []);
    const served = new Set(placed.flatMap((target) => servedBy(targets, target, true)));
    const choices = [...needing]
      .filter((host) => !served.has(host))
      .map((host) => ({ host, ...this.#choose(host, item) }));
    // Home files come first: where one must be written anyway, it serves its other readers too.
    const isHome = ({ host, context }: (typeof choices)[number]): number =>
      Number(context !== undefined && context === host.context.home);
    const unserved: Host[] = [];
    for (const { host, context, rule } of choices.sort((a, b) => isHome(b) - isHome(a))) {
      if (served.has(host)) continue;
      const target = context
        ? targets.put(targets.contextAddress(context, item.layer.directory), item)
        : rule && targets.putRule(host, rule, item);
      if (!target) unserved.push(host);
      else {
        placed.push(target);
        for (const reader of rule ? [] : servedBy(targets, target, false)) served.add(reader);
      }
    }
    if (unserved.length > 0) this.#point(item, unserved, placed);
  }

  placePointers(): Item[] {
    const { hosts } = this.#targets;
    const hasTwinText = this.#twins.filter((home) => this.#targets.at(home)).length > 1;
    const twinHosts = hasTwinText ? hosts.filter((host) => this.#twins.includes(host.context.home ?? '')) : [];
    for (const [pointer, needing] of this.#pointers) {
      const reachesTwin = pointer.audience.size === hosts.length && needing.some((host) => twinHosts.includes(host));
      this.place(
        pointer,
        reachesTwin ? hosts.filter((host) => needing.includes(host) || twinHosts.includes(host)) : needing,
      );
    }
    return this.#pointers.map(([pointer]) => pointer);
  }
}

/** A host that reads only the first file it finds gets all of its text in its own, once any file hides its home. */
function gatherForFirstFound(targets: Targets, items: readonly Item[]): void {
  const byDirectory = groupBy(
    items.filter((item) => isAlways(item.scope)),
    (item) => item.layer.directory,
  );
  const exists = (path: string): boolean => targets.at(path) !== undefined;
  for (const host of targets.hosts) {
    for (const [directory, here] of byDirectory) {
      const [home, own] = [host.context.home, host.context.own].map((path) => contextPlace(host, path, directory));
      if (!own || !home?.unless?.includes(own.path)) continue;
      const loaded = host.context.reads.find(
        (place) => exists(joinPath(directory, place.path)) && !isShadowed(host, place, directory, exists),
      );
      const wanted = here.filter(
        (item) =>
          item.audience.has(host) &&
          (item.isPointer ? isInFileOf(targets, host, item) : !wasAdoptedHidden(targets, host, item)),
      );
      if (wanted.every((item) => loaded && targets.at(joinPath(directory, loaded.path))!.items.has(item))) continue;
      for (const item of wanted) targets.put(targets.contextAddress(own.path, directory), item);
    }
  }
}

const isInFileOf = (targets: Targets, host: Host, item: Item): boolean =>
  host.context.reads.some((place) => targets.at(joinPath(item.layer.directory, place.path))?.items.has(item));

/** Limited text that was adopted from a file which the host skips stays as it was. */
const wasAdoptedHidden = (targets: Targets, host: Host, item: Item): boolean =>
  item.pins.length > 0 && !!item.blocks[0]!.source.layer.hosts && isInFileOf(targets, host, item);

/** Puts every item in its files, with pointers for the hosts that cannot scope it. */
export function placeItems(targets: Targets, items: readonly Item[]): void {
  const placer = new Placer(targets, items);
  for (const item of items) placer.place(item);
  const all = [...items, ...placer.placePointers()];
  gatherForFirstFound(targets, all);
  const order = new Map(all.map((item, index) => [item, index]));
  for (const target of targets.all()) {
    if (target.items.size > 1)
      target.items = new Map([...target.items].sort(([a], [b]) => order.get(a)! - order.get(b)!));
  }
}
