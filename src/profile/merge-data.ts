import type { Location } from '../diagnostics/diagnostic.js';
import { canonicalJson, sameValue } from '../standard/hash.js';
import { compareText, isMap, type ValuePath } from '../standard/json.js';
import { locateIn, type LayerSource } from './layer-source.js';

/** Who wrote a value. `path` is inside that layer's `data`. */
export interface Setting {
  source: LayerSource;
  path: ValuePath;
  value: unknown;
}

export const locateSetting = ({ source, path }: Setting): Location => locateIn(source, 'data', ...path);

/** Merged data, with the origin of every value. */
export type DataNode =
  | { type: 'map'; set: Setting; members: Map<string, DataNode> }
  | { type: 'list'; set: Setting; items: Map<string, Setting> }
  | { type: 'scalar'; set: Setting; overrode: Setting[] };

export interface DataListener {
  /** A value was added or changed. */
  changed(later: Setting): void;
  scalarReplaced(earlier: Setting, later: Setting): void;
  mismatched(earlier: Setting, later: Setting): void;
}

export const shapeOf = (value: unknown): DataNode['type'] =>
  Array.isArray(value) ? 'list' : isMap(value) ? 'map' : 'scalar';

/** Merges a value into `node`, in place where it can, and returns the result. */
export function mergeData(node: DataNode | undefined, set: Setting, listener: DataListener): DataNode {
  const { source, path, value } = set;
  const type = shapeOf(value);
  if (node && node.type !== type) {
    listener.mismatched(node.set, set);
    return node;
  }
  if (!node && path.length > 0) listener.changed(set);
  if (Array.isArray(value)) {
    const list = node?.type === 'list' ? node : { type: 'list' as const, set, items: new Map<string, Setting>() };
    for (const [index, item] of (value as unknown[]).entries()) {
      // An author's own repeats stand, as in `[-v, -v]`; only what an earlier layer listed is skipped.
      const key = canonicalJson(item);
      if (node && list.items.has(key)) continue;
      const added = { source, path: [...path, index], value: item };
      list.items.set(list.items.has(key) ? `${index}:${key}` : key, added);
      listener.changed(added);
    }
    return list;
  }
  if (isMap(value)) {
    const map = node?.type === 'map' ? node : { type: 'map' as const, set, members: new Map<string, DataNode>() };
    for (const [key, member] of Object.entries(value)) {
      map.members.set(key, mergeData(map.members.get(key), { source, path: [...path, key], value: member }, listener));
    }
    return map;
  }
  if (node?.type !== 'scalar') return { type: 'scalar', set, overrode: [] };
  if (sameValue(node.set.value, value)) return node;
  listener.changed(set);
  listener.scalarReplaced(node.set, set);
  node.overrode.push(node.set);
  return { type: 'scalar', set, overrode: node.overrode };
}

/** A map's members in key order, since the order in which keys were typed has no meaning. */
export const membersOf = (node: DataNode & { type: 'map' }): [string, DataNode][] =>
  [...node.members].sort(([a], [b]) => compareText(a, b));

export function dataValue(node: DataNode): unknown {
  if (node.type === 'map') return Object.fromEntries(membersOf(node).map(([key, member]) => [key, dataValue(member)]));
  return node.type === 'list' ? [...node.items.values()].map((item) => item.value) : node.set.value;
}

/** A scalar or an item of a list, at its path in the merged data. */
export interface Leaf {
  path: ValuePath;
  set: Setting;
  overrode: Setting[];
}

export function leavesOf(node: DataNode | undefined, path: ValuePath = []): Leaf[] {
  if (!node) return [];
  if (node.type === 'map') return membersOf(node).flatMap(([key, member]) => leavesOf(member, [...path, key]));
  if (node.type === 'scalar') return [{ path, set: node.set, overrode: node.overrode }];
  return [...node.items.values()].map((set, index) => ({ path: [...path, index], set, overrode: [] }));
}
