import type { Document, Node, Pair, YAMLMap } from 'yaml';
import { library } from '../libraries/library.js';
import type { ValuePath } from '../standard/json.js';

// Keys are checked in one pass of our own, since the library's check is quadratic in a map's size.
export const YAML_OPTIONS = {
  uniqueKeys: false,
  merge: true,
  prettyErrors: false,
  resolveKnownTags: false,
  logLevel: 'error',
} as const;

export interface FoundNode {
  /** The node at the path, or at as much of it as is written. */
  node: Node | undefined;
  pair: Pair<Node, Node | null> | undefined;
  /** The map or list that holds it. */
  parent: Node | undefined;
  /** How many steps of the path were found. */
  depth: number;
}

export function keyText(pair: Pair): string {
  return String(library('yaml').isScalar(pair.key) ? pair.key.value : pair.key);
}

const pairsByKey = new WeakMap<YAMLMap, Map<string, Pair>>();

function pairOf(map: YAMLMap, key: string): Pair | undefined {
  if (!pairsByKey.has(map)) pairsByKey.set(map, new Map(map.items.map((pair) => [keyText(pair), pair])));
  return pairsByKey.get(map)!.get(key);
}

export function findNode(document: Document, path: ValuePath): FoundNode {
  const yaml = library('yaml');
  let found: FoundNode = { node: document.contents ?? undefined, pair: undefined, parent: undefined, depth: 0 };
  for (const key of path) {
    const parent = found.node;
    const pair = yaml.isMap(parent) ? (pairOf(parent, String(key)) as FoundNode['pair']) : undefined;
    const node = yaml.isSeq(parent) ? parent.items[Number(key)] : (pair?.value ?? pair?.key);
    if (!yaml.isNode(node)) break;
    found = { node, pair, parent, depth: found.depth + 1 };
  }
  return found;
}

export function offsetOf(document: Document, path: ValuePath, part: 'key' | 'value' = 'value'): number {
  const { node, pair, depth } = findNode(document, path);
  const isEmpty = node?.range?.[0] === node?.range?.[1];
  const isBlock = !library('yaml').isScalar(node) && !(node as YAMLMap | undefined)?.flow;
  const useKey = part === 'key' || depth < path.length || isEmpty || isBlock;
  return ((useKey && pair?.key) || node)?.range?.[0] ?? document.range?.[0] ?? 0;
}
