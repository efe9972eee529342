import type { Node, ParseError } from 'jsonc-parser';
import { refuse } from '../diagnostics/diagnostic.js';
import { locator } from '../files/text.js';
import { library } from '../libraries/library.js';
import type { ValuePath } from '../standard/json.js';
import { MAX_NESTING } from '../standard/limits.js';
import { refuseNesting, refuseUnhashable, type SourceDocument } from './document.js';
import { editJson } from './json-edit.js';

const words = (code: string): string => code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();

/** Reads JSON, with the comments and trailing commas that hosts' files have. An empty file has no value. */
export function parseJson(file: string, text: string): SourceDocument {
  const jsonc = library('jsonc');
  let locate: ReturnType<typeof locator> | undefined;
  const at = (offset: number): ReturnType<ReturnType<typeof locator>> => (locate ??= locator(file, text))(offset);
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    refuseNesting(at(0));
  }
  const [error] = errors;
  if (error)
    refuse(
      'syntax-error',
      `This is not valid JSON: ${words(jsonc.printParseErrorCode(error.error))}.`,
      at(error.offset),
    );

  const valueOf = (node: Node, depth: number): unknown => {
    if (depth > MAX_NESTING) refuseNesting(at(node.offset));
    if (node.type === 'array') return node.children!.map((child) => valueOf(child, depth + 1));
    if (node.type !== 'object') return node.value;
    const members = new Map<string, unknown>();
    for (const [key, value] of node.children!.map((property) => property.children as [Node, Node])) {
      const name = key.value as string;
      if (members.has(name))
        refuse('syntax-error', `The key "${name}" is written twice.`, at(key.offset), 'Keep one of them.');
      members.set(name, valueOf(value, depth + 1));
    }
    return Object.fromEntries(members);
  };

  const find = (path: ValuePath, part?: 'key' | 'value'): ReturnType<typeof at> => {
    const node = tree && jsonc.findNodeAtLocation(tree, [...path]);
    if (!node) return path.length ? find(path.slice(0, -1), 'key') : at(0);
    return at((part === 'key' && node.parent?.type === 'property' ? node.parent : node).offset);
  };
  const document: SourceDocument = {
    value: tree && valueOf(tree, 0),
    locate: find,
    locateLine: (path) => ({ file, line: find(path).line }),
    edit: editJson,
  };
  refuseUnhashable(document);
  return document;
}
