import type { Node } from 'jsonc-parser';
import { refuse, type Location } from '../diagnostics/diagnostic.js';
import { locator } from '../files/text.js';
import { library } from '../libraries/library.js';
import type { ValuePath } from '../standard/json.js';
import { MAX_NESTING } from '../standard/limits.js';
import { slipHint, refuseNesting, refuseUnhashable, type SourceDocument } from './document.js';
import { editJson } from './json-edit.js';

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

const HINTS: Record<string, string> = {
  InvalidSymbol: 'Put keys and text in double quotes.',
  CommaExpected: 'Add a comma before this.',
};

const words = (code: string): string => code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();

/** A list or a map whose end has not been reached. A map has a key for each value. */
interface Open {
  keys: Set<string>;
  values: unknown[];
}

/** Stops at the first mistake, where the library's own readers would go on collecting them. */
function readValue(text: string, at: (offset: number) => Location): unknown {
  const jsonc = library('jsonc');
  const open: Open[] = [{ keys: new Set(), values: [] }];
  const add = (value: unknown): void => void open.at(-1)!.values.push(value);
  const begin = (offset: number): void => {
    if (open.length > MAX_NESTING) refuseNesting(at(offset));
    open.push({ keys: new Set(), values: [] });
  };
  jsonc.visit(
    text,
    {
      onLiteralValue: add,
      onArrayBegin: begin,
      onArrayEnd: () => add(open.pop()!.values),
      onObjectBegin: begin,
      onObjectProperty(key, offset) {
        const { keys } = open.at(-1)!;
        if (keys.has(key))
          refuse('syntax-error', `The key "${key}" is written twice.`, at(offset), 'Keep one of them.');
        keys.add(key);
      },
      onObjectEnd() {
        const { keys, values } = open.pop()!;
        add(Object.fromEntries([...keys].map((key, index) => [key, values[index]])));
      },
      onError: (code, offset) =>
        refuse(
          'syntax-error',
          `This is not valid JSON: ${words(jsonc.printParseErrorCode(code))}.`,
          at(offset),
          slipHint(text.slice(offset)) ?? HINTS[jsonc.printParseErrorCode(code)],
        ),
    },
    OPTIONS,
  );
  return open[0]!.values[0];
}

// The library's own search goes through a map's keys for each one that is asked for.
const membersByNode = new WeakMap<Node, Map<string, Node | undefined>>();

function memberOf(node: Node, key: string | number): Node | undefined {
  if (node.type !== 'object') return node.children?.[Number(key)];
  if (!membersByNode.has(node)) {
    const pairs = node.children!.map(({ children }) => [children![0]!.value as string, children![1]] as const);
    membersByNode.set(node, new Map(pairs));
  }
  return membersByNode.get(node)!.get(String(key));
}

function offsetOf(tree: Node | undefined, path: ValuePath, part?: 'key' | 'value'): number {
  const node = path.reduce((parent, key) => parent && memberOf(parent, key), tree);
  if (!node) return path.length > 0 ? offsetOf(tree, path.slice(0, -1), 'key') : 0;
  return (part === 'key' && node.parent?.type === 'property' ? node.parent : node).offset;
}

/** Reads JSON, with the comments and trailing commas that hosts' files have. An empty file has no value. */
export function parseJson(file: string, text: string): SourceDocument {
  const at = locator(file, text);
  let tree: Node | undefined;
  const locate: SourceDocument['locate'] = (path, part) =>
    at(offsetOf((tree ??= library('jsonc').parseTree(text, [], OPTIONS)), path, part));
  const document: SourceDocument = {
    value: readValue(text, at),
    locate,
    locateLine: (path) => ({ file, line: locate(path).line }),
    edit: editJson,
  };
  refuseUnhashable(document);
  return document;
}
