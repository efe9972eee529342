import type { Document, Scalar, YAMLMap } from 'yaml';
import { library } from '../libraries/library.js';
import { sameValue } from '../standard/hash.js';
import type { ValuePath } from '../standard/json.js';
import { findNode, YAML_OPTIONS } from './yaml-nodes.js';

const STYLE = { lineWidth: 0, blockQuote: 'literal', flowCollectionPadding: false } as const;

const lineStart = (text: string, offset: number): number => (offset ? text.lastIndexOf('\n', offset - 1) + 1 : 0);
const lineEnd = (text: string, offset: number): number => text.indexOf('\n', offset - 1) + 1 || text.length;

/** Rewrites only the lines of one key of a block map. */
function splice(text: string, document: Document, path: ValuePath, value: unknown): string | undefined {
  const yaml = library('yaml');
  const found = findNode(document, path);
  const exists = found.depth === path.length;
  const map = exists ? found.parent : found.node;
  if (found.depth < path.length - 1 || !yaml.isMap(map) || map.flow || !map.range) return undefined;
  const start = exists ? found.pair!.key.range![0] : lineEnd(text, map.range[1]);
  const end = exists ? lineEnd(text, found.node!.range![1]) : start;
  if (value === undefined) return text.slice(0, lineStart(text, start)) + text.slice(end);
  const replacement = new yaml.Document({ [path.at(-1)!]: value });
  const node = (replacement.contents as YAMLMap).items[0]!.value as Scalar & YAMLMap;
  if (exists && Array.isArray(value)) node.flow = (found.node as YAMLMap).flow;
  const comment = exists ? /^[^#\n]*?( +#[^\n]*)/.exec(text.slice(start, end))?.[1] : undefined;
  const indent = ' '.repeat(map.range[0] - lineStart(text, map.range[0]));
  const rendered = replacement
    .toString(STYLE)
    .replace(/\n(?=[^\n])/g, `\n${indent}`)
    .replace('\n', () => `${comment && found.node?.comment ? comment : ''}\n`);
  const lead = exists ? '' : `${text[start - 1] === '\n' ? '' : '\n'}${indent}`;
  return text.slice(0, start) + lead + rendered + text.slice(end);
}

/** Sets or removes one value, and keeps the comments. Where it can, it leaves every other byte too. */
export function editYaml(text: string, index: number, path: ValuePath, value: unknown): string {
  const yaml = library('yaml');
  const document: Document =
    yaml.parseAllDocuments(text, YAML_OPTIONS)[index] ?? yaml.parseDocument(text, YAML_OPTIONS);
  const spliced = splice(text, document, path, value);
  if (value !== undefined) document.setIn(path, value);
  else if (document.hasIn(path)) document.deleteIn(path);
  else return text;
  const check = spliced === undefined ? undefined : yaml.parseAllDocuments(spliced, YAML_OPTIONS)[index];
  if (check?.errors.length === 0 && sameValue(check.toJS(), document.toJS())) return spliced!;
  const start = index === 0 ? 0 : document.range![0];
  const rest = text.slice(document.range![2]);
  return text.slice(0, start) + document.toString(STYLE) + rest;
}
