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
  const key: unknown = library('yaml').isScalar(pair.key) ? pair.key.value : pair.key;
  // The library holds the key that merges maps as a symbol.
  return typeof key === 'symbol' ? '<<' : String(key);
}

const pairsByKey = new WeakMap<YAMLMap, Map<string, Pair>>();

function pairOf(map: YAMLMap, key: string): Pair | undefined {
  if (!pairsByKey.has(map)) pairsByKey.set(map, new Map(map.items.map((pair) => [keyText(pair), pair])));
  return pairsByKey.get(map)!.get(key);
}

/** A node, and the pair whose value it is. */
type Held = Pick<FoundNode, 'node' | 'pair'>;

function childOf(parent: Node | undefined, key: string | number): Held | undefined {
  const yaml = library('yaml');
  const pair = yaml.isMap(parent) ? (pairOf(parent, String(key)) as FoundNode['pair']) : undefined;
  const node = yaml.isSeq(parent) ? parent.items[Number(key)] : (pair?.value ?? pair?.key);
  return yaml.isNode(node) ? { node, pair } : undefined;
}

export function findNode(document: Document, path: ValuePath, step = childOf): FoundNode {
  let found: FoundNode = { node: document.contents ?? undefined, pair: undefined, parent: undefined, depth: 0 };
  for (const key of path) {
    const child = step(found.node, key);
    if (!child) break;
    found = { ...child, parent: found.node, depth: found.depth + 1 };
  }
  return found;
}

const anchorsByDocument = new WeakMap<Document, Map<unknown, Held>>();

/** What each alias stands for. The library would search the whole document for each. */
function anchorsOf(document: Document): Map<unknown, Held> {
  let byAlias = anchorsByDocument.get(document);
  if (byAlias) return byAlias;
  anchorsByDocument.set(document, (byAlias = new Map()));
  const yaml = library('yaml');
  const byName = new Map<string, Held>();
  yaml.visit(document, {
    Node(key, node, above) {
      const pair = key === 'value' ? (above.at(-1) as FoundNode['pair']) : undefined;
      if (yaml.isAlias(node)) byAlias.set(node, byName.get(node.source)!);
      else if (node.anchor) byName.set(node.anchor, { node, pair });
    },
  });
  return byAlias;
}

/** The same as `findNode`, but through aliases and `<<` to where a value is written. */
export function findWritten(document: Document, path: ValuePath): FoundNode {
  const yaml = library('yaml');
  const written = (held?: Held): Held | undefined =>
    (yaml.isAlias(held?.node) && anchorsOf(document).get(held.node)) || held;
  const step = (parent: Node | undefined, key: string | number): Held | undefined => {
    const own = childOf(parent, key);
    if (own || !yaml.isMap(parent)) return written(own);
    const merged = written(childOf(parent, '<<'))?.node;
    const maps = (yaml.isSeq(merged) ? merged.items : merged ? [merged] : []) as Node[];
    return maps.map((node) => step(written({ node, pair: undefined })?.node, key)).find(Boolean);
  };
  return findNode(document, path, step);
}

export function offsetOf(document: Document, path: ValuePath, part: 'key' | 'value' = 'value'): number {
  const { node, pair, depth } = findWritten(document, path);
  const isEmpty = node?.range?.[0] === node?.range?.[1];
  const isBlock = !library('yaml').isScalar(node) && !(node as YAMLMap | undefined)?.flow;
  const useKey = part === 'key' || depth < path.length || isEmpty || isBlock;
  return ((useKey && pair?.key) || node)?.range?.[0] ?? document.range?.[0] ?? 0;
}
