import { contextPlace, ruleScopeFor } from '../../hosts/context-places.js';
import type { Host, RulePlace } from '../../hosts/host.js';
import { POINTED_RULES } from '../../hosts/lookup.js';
import { canExpress, isAlways, RULE_DIALECTS } from '../../hosts/rules.js';
import { groupBy, unique } from '../../standard/json.js';
import { gatherForFirstFound } from './first-found.js';
import { isAdoptedWithLimit, ruleScopeOf, type Item } from './items.js';
import { pointerTo } from './pointers.js';
import { readingsOf } from './readers.js';
import type { Address, Target, Targets } from './targets.js';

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

/** Where a host would have an item: a context file, a rule folder, or neither. */
interface Choice {
  host: Host;
  context?: string;
  rule?: RulePlace;
}

const isHome = ({ host, context }: Choice): number => Number(context !== undefined && context === host.context.home);

/** A host that had an item only as a fallback, as Claude Code has AGENTS.md while there is no CLAUDE.md. */
interface Fallback {
  host: Host;
  item: Item;
  files: Target[];
}

/** Chooses files for items, so that each host gets each text once and limited text has the fewest other readers. */
class Placer {
  readonly #targets: Targets;
  readonly #twins: string[];
  readonly #pointers: [pointer: Item, hosts: Host[]][] = [];
  readonly #fallbacks = new Set<Fallback>();
  readonly #rulePlaces = new Map<Host, RulePlace | undefined>();
  /** The last item that went to context files alone. The next is usually like it, and goes to the same. */
  #last: { item: Item; needing: ReadonlySet<Host>; placed: Target[] } | undefined;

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

  #choose(host: Host, item: Item): Choice {
    const { directory } = item.layer;
    const rule = this.#rulePlace(host, item);
    if (!isAlways(item.scope)) return { host, rule };
    const home = contextPlace(host, host.context.home, directory)?.path;
    if (home && this.#fitsHome(home, item)) return { host, context: home };
    const own = contextPlace(host, host.context.own, directory)?.path;
    return own ? { host, context: own } : rule ? { host, rule } : { host, context: home };
  }

  #point(item: Item, hosts: Host[], placed: readonly Target[]): void {
    const targets = this.#targets;
    const ruleFile = placed.find((target) => target.rule)?.addresses[0]!.path;
    const file = ruleFile ?? targets.freePath(POINTED_RULES, '.md', item, -1 - this.#pointers.length);
    if (!ruleFile) targets.put({ path: file }, item);
    this.#pointers.push([pointerTo(file, item, ruleFile !== undefined), hosts]);
  }

  /** Leaves a host to the adopted file that it falls back on, if there is one, so that adoption adds no file. */
  #fallsBack(host: Host, item: Item, pinned: readonly Target[]): boolean {
    const isFallback = ({ context }: Address): boolean =>
      !!context && !!contextPlace(host, context.place, context.directory)?.unless;
    const files = isAdoptedWithLimit(item) ? pinned.filter(({ addresses }) => addresses.some(isFallback)) : [];
    if (files.length > 0) this.#fallbacks.add({ host, item, files });
    return files.length > 0;
  }

  #placeAfresh(item: Item, needing: ReadonlySet<Host>): Target[] {
    const pinned = item.pins.flatMap((pin) => this.#targets.putPinned(item, pin) ?? []);
    const served = new Set(pinned.flatMap((target) => servedBy(this.#targets, target, true)));
    const rest = [...needing].filter((host) => !served.has(host) && !this.#fallsBack(host, item, pinned));
    return this.#placeFor(rest, item, pinned);
  }

  #placeFor(hosts: readonly Host[], item: Item, placed: Target[]): Target[] {
    const targets = this.#targets;
    const choices = hosts.map((host) => this.#choose(host, item));
    const served = new Set<Host>();
    const unserved: Host[] = [];
    // Home files come first: where one must be written anyway, it serves its other readers too.
    for (const { host, context, rule } of choices.sort((a, b) => isHome(b) - isHome(a))) {
      if (served.has(host)) continue;
      const target = context
        ? targets.put(targets.contextAddress(context, item.layer.directory), item)
        : rule && targets.putRule(host, rule, item);
      if (target) placed.push(target);
      else unserved.push(host);
      if (context) for (const reader of servedBy(targets, target!, false)) served.add(reader);
    }
    if (unserved.length > 0) this.#point(item, unserved, placed);
    return unserved.length > 0 ? [] : placed;
  }

  place(item: Item, needing = item.audience): void {
    const isPlain = item.pins.length === 0 && isAlways(item.scope);
    const last = this.#last;
    const isLikeLast =
      last?.needing === needing &&
      last.item.audience === item.audience &&
      last.item.layer.directory === item.layer.directory;
    if (isPlain && isLikeLast) {
      for (const target of last.placed) target.items.set(item, undefined);
      return;
    }
    const placed = this.#placeAfresh(item, needing);
    if (isPlain && placed.length > 0 && placed.every((target) => !target.rule)) this.#last = { item, needing, placed };
  }

  /** A file that is written now may turn a fallback off. The host then gets that text in a file of its own. */
  placeHiddenFallbacks(): void {
    const hidden = [...this.#fallbacks].filter(
      ({ host, files }) =>
        !files.flatMap((file) => readingsOf(this.#targets, file)).some((reading) => reading.host === host),
    );
    for (const fallback of hidden) {
      this.#fallbacks.delete(fallback);
      this.#placeFor([fallback.host], fallback.item, []);
    }
    if (hidden.length > 0) this.placeHiddenFallbacks();
  }

  placePointers(): Item[] {
    const { hosts } = this.#targets;
    const hasTwinText = this.#twins.filter((home) => this.#targets.at(home)).length > 1;
    const twinHosts = hasTwinText ? hosts.filter((host) => this.#twins.includes(host.context.home ?? '')) : [];
    for (const pointers of groupBy(this.#pointers, ([{ audience }, needing]) =>
      [audience.size, ...needing.map(({ id }) => id)].join(),
    ).values()) {
      const [{ audience }, needing] = pointers[0];
      const reachesTwin = audience.size === hosts.length && needing.some((host) => twinHosts.includes(host));
      const wanted = new Set(
        hosts.filter((host) => needing.includes(host) || (reachesTwin && twinHosts.includes(host))),
      );
      for (const [pointer] of pointers) this.place(pointer, wanted);
    }
    return this.#pointers.map(([pointer]) => pointer);
  }
}

/** Puts every item in its files, with pointers for the hosts that cannot scope it. */
export function placeItems(targets: Targets, items: readonly Item[]): void {
  const placer = new Placer(targets, items);
  for (const item of items) placer.place(item);
  const all = [...items, ...placer.placePointers()];
  placer.placeHiddenFallbacks();
  gatherForFirstFound(targets, all);
  // Pointers are placed by their hosts, and first-found files filled late, so each file is put back in order.
  const order = new Map(all.map((item, index) => [item, index]));
  for (const target of targets.all().filter(({ items: held }) => held.size > 1)) {
    const ranks = [...target.items.keys()].map((item) => order.get(item)!);
    if (ranks.every((rank, index) => index === 0 || ranks[index - 1]! < rank)) continue;
    target.items = new Map([...target.items].sort(([a], [b]) => order.get(a)! - order.get(b)!));
  }
}
