import { foldCase, isPortablePath, joinPath, normalizePath, parentOf } from '../../files/paths.js';
import { contextPlace, reliesOn, rulePlaceOf, usualRuleFields } from '../../hosts/context-places.js';
import type { ContextPlace, Host, RulePlace } from '../../hosts/host.js';
import { isInUse, ownerOf } from '../../hosts/lookup.js';
import { canExpress, isAlways, RULE_DIALECTS, ruleFields, type RuleScope } from '../../hosts/rules.js';
import { HOSTS } from '../../hosts/table.js';
import type { SpelledHostFile } from '../../standard/host-file.js';
import type { JsonMap } from '../../standard/json.js';
import { toName } from '../../standard/objects.js';
import type { Workspace } from '../../workspace/workspace.js';
import { followLayout } from '../layout.js';
import { ruleScopeOf, type Item } from './items.js';

/** A path under which hosts read a target. */
export interface Address {
  path: string;
  /** For a context file: its place in the host table, and its folder. */
  context?: { place: string; directory: string };
}

export interface Rule {
  place: RulePlace;
  owner: Host;
  scope: RuleScope;
  fields: JsonMap;
}

/** A file that gets context. Symlinks give it more than one address. */
export interface Target {
  addresses: Address[];
  rule?: Rule;
  /** In order, each with the pin that put it here. */
  items: Map<Item, SpelledHostFile | undefined>;
  /** Other targets that it imports, whose items it therefore leaves out. */
  imports: Target[];
  personal?: true;
}

export const fileNameOf = (item: Item): string => {
  const name = toName(item.layer.name, 'rule');
  return isPortablePath(name) ? name : `${name}-rule`;
};

/** The files that context goes to, and who reads each. */
export class Targets {
  readonly workspace: Workspace;
  readonly hosts: readonly Host[];
  readonly #byRealPath = new Map<string, Target>();
  /** The group that has each rule file's path, and the adopted spelling of each context file's. */
  readonly #ruleGroups = new Map<string, number>();
  readonly #spellings = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  readonly #readers = new Map<string, [Host, ContextPlace][]>();

  constructor(workspace: Workspace, hosts: readonly Host[], items: readonly Item[]) {
    this.workspace = workspace;
    this.hosts = hosts;
    for (const { pins, group } of items) {
      for (const { path } of pins) {
        this.#ruleGroups.set(foldCase(path), group);
        this.#spellings.set(foldCase(path), normalizePath(path));
      }
    }
  }

  all(): Target[] {
    return [...this.#byRealPath.values()];
  }

  isPinned(path: string): boolean {
    return this.#spellings.has(foldCase(path));
  }

  realPath(path: string): string {
    return this.workspace.config.layout ? followLayout(this.workspace, path).path : path;
  }

  at(path: string): Target | undefined {
    const target = this.#byRealPath.get(this.realPath(this.#spellings.get(foldCase(path)) ?? path));
    return target?.addresses.some((address) => foldCase(address.path) === foldCase(path)) ? target : undefined;
  }

  contextAddress(place: string, directory: string): Address {
    const path = joinPath(directory, place);
    return { path: this.#spellings.get(foldCase(path)) ?? path, context: { place, directory } };
  }

  /** The hosts that read a context file as a matter of course, or that may; also through the config's symlinks. */
  readers({ path, context }: Address): [Host, ContextPlace][] {
    if (!context) return [];
    let readers = this.#readers.get(path);
    if (!readers) {
      const real = this.realPath(path);
      const isHere = (place: ContextPlace): boolean =>
        place.path === context.place || this.realPath(joinPath(context.directory, place.path)) === real;
      readers = this.hosts.flatMap((host) =>
        host.context.reads
          .filter(
            (place) =>
              contextPlace(host, place.path, context.directory) &&
              (place.incidental || reliesOn(host, place)) &&
              isHere(place),
          )
          .map((place): [Host, ContextPlace] => [host, place]),
      );
      this.#readers.set(path, readers);
    }
    return readers;
  }

  put(address: Address, item: Item, pin?: SpelledHostFile, rule?: Rule): Target {
    const real = this.realPath(address.path);
    const target: Target = this.#byRealPath.get(real) ?? { addresses: [], rule, items: new Map(), imports: [] };
    this.#byRealPath.set(real, target);
    if (!target.addresses.some(({ path }) => path === address.path)) target.addresses.push(address);
    target.items.set(item, target.items.get(item) ?? pin);
    return target;
  }

  /** A path in `folder` that no other layer has. A group's items are placed one after another, and share theirs. */
  freePath(folder: string, suffix: string, item: Item, group = item.group): string {
    const stem = `${folder}/${fileNameOf(item)}`;
    for (let count = this.#counts.get(stem) ?? 1; ; count++) {
      const path = `${stem}${count > 1 ? `-${count}` : ''}${suffix}`;
      if ((this.#ruleGroups.get(path) ?? group) !== group) continue;
      this.#ruleGroups.set(path, group);
      if (count > 1) this.#counts.set(stem, count);
      return path;
    }
  }

  putRule(owner: Host, place: RulePlace, item: Item, pin?: SpelledHostFile): Target {
    const scope = ruleScopeOf(item);
    const usual = usualRuleFields(place, scope, fileNameOf(item), this.hosts);
    const extensions = item.layer.sources.flatMap(({ layer }) => layer.extensions?.[owner.id] ?? []);
    const extra =
      extensions.length > 0
        ? Object.fromEntries(extensions.flatMap((keys) => Object.entries(keys as JsonMap)))
        : undefined;
    const fields = ruleFields(RULE_DIALECTS[place.dialect], usual, scope, { extra, omit: pin?.omit });
    const path = pin ? normalizePath(pin.path) : this.freePath(place.path, place.suffix, item);
    return this.put({ path }, item, pin, { place, owner, scope, fields });
  }

  /** Puts an item where a pin says, unless no host in use reads it there or the file cannot hold its scope. */
  putPinned(item: Item, pin: SpelledHostFile): Target | undefined {
    const path = normalizePath(pin.path);
    const { directory } = item.layer;
    const place = pinnedContextPlace(path, directory);
    const isSymlink = this.#byRealPath.get(this.realPath(path))?.items.has(item);
    if (isSymlink) return this.put({ path, context: place ? { place, directory } : undefined }, item, pin);
    if (place && isAlways(item.scope)) {
      const address = { path, context: { place, directory } };
      const isWanted =
        isInUse(this.hosts, 'context', place) && this.readers(address).some(([host]) => item.audience.has(host));
      return isWanted ? this.put(address, item, pin) : undefined;
    }
    const owner = this.hosts.find((host) => ownerOf('rules', rulePlaceOf(host, path)?.path ?? '')?.id === host.id);
    const rulePlace = owner && item.audience.has(owner) ? rulePlaceOf(owner, path) : undefined;
    return rulePlace && canExpress(RULE_DIALECTS[rulePlace.dialect], ruleScopeOf(item))
      ? this.putRule(owner!, rulePlace, item, pin)
      : undefined;
  }
}

/** The place in the host table of a context file of this directory, in any letter case. */
function pinnedContextPlace(path: string, directory: string): string | undefined {
  if (directory ? parentOf(path) !== directory : path.split('/').length > 2) return undefined;
  const inner = foldCase(directory ? path.slice(directory.length + 1) : path);
  for (const host of HOSTS) {
    const place = host.context.reads.find((each) => each.path.toLowerCase() === inner && (!directory || each.nested));
    if (place) return place.path;
  }
  return undefined;
}
