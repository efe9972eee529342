import type { Node } from 'jsonc-parser';
import { library } from '../libraries/library.js';
import type { ValuePath } from '../standard/json.js';

// The library's own `modify` reformats the neighbours of an edit and drops their comments, so only its tree is used.

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset + 1))![0];

const endOf = (node: Node): number => node.offset + node.length;

function render(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return JSON.stringify(value, undefined, unit).replaceAll('\n', `\n${indent}`);
}

/** The offset of the comma that follows a node, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = library('jsonc').createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function append(text: string, parent: Node, key: string | number, value: unknown): string {
  const last = parent.children!.at(-1);
  const close = endOf(parent) - 1;
  const isOneLine =
    !text.slice(parent.offset, close).includes('\n') && (!!last || (!text.trim().includes('\n') && !!parent.parent));
  const outer = indentAt(text, parent.offset);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const indent = isOneLine ? undefined : last ? indentAt(text, last.offset) : outer + unit;
  const member = (parent.type === 'object' ? `${JSON.stringify(key)}: ` : '') + render(text, value, indent);
  const body = text.slice(0, close).trimEnd();
  const gap = text.slice(body.length, close);
  const hasTrailingComma = !!last && commaAfter(text, last) !== undefined;
  const head = last && !hasTrailingComma ? `${body.slice(0, endOf(last))},${body.slice(endOf(last))}` : body;
  const before = isOneLine ? (last ? ' ' : '') : `\n${indent}`;
  const after = isOneLine || last || gap.includes('\n') ? gap : `\n${outer}`;
  return head + before + member + (hasTrailingComma ? ',' : '') + after + text.slice(close);
}

function remove(text: string, member: Node): string {
  const parent = member.parent!;
  const previous = parent.children![parent.children!.indexOf(member) - 1];
  const comma = commaAfter(text, member);
  const head = text.slice(0, member.offset);
  const between =
    comma === undefined ? '' : text.slice(endOf(member), comma).trim() && text.slice(endOf(member), comma);
  const tail = between + text.slice(comma === undefined ? endOf(member) : comma + 1);
  const endsLine = /^[ \t]*\n/.test(tail);
  const startsLine = head.at(-1 - indentAt(text, member.offset).length) === '\n';
  let joined: string;
  if (endsLine) joined = head.replace(/\n?[ \t]*$/, '') + tail.replace(/^[ \t]*/, '');
  else if (comma === undefined && !startsLine) joined = head.replace(/[ \t]*$/, '') + tail;
  else joined = head + tail.replace(/^[ \t]*/, '');
  if (previous && comma === undefined) {
    const orphan = commaAfter(text, previous)!;
    return joined.slice(0, orphan) + joined.slice(orphan + 1);
  }
  return joined.slice(0, parent.offset) + joined.slice(parent.offset).replace(/^([[{])\s+([\]}])/, '$1$2');
}

/** Sets or removes one value and leaves every other byte. A list position past the end appends. */
export function editJson(text: string, path: ValuePath, value: unknown): string {
  const jsonc = library('jsonc');
  const tree = jsonc.parseTree(text, [], { allowTrailingComma: true });
  if (!tree) return value === undefined ? text : editJson(`${text.trim() && `${text.trimEnd()}\n`}{}\n`, path, value);
  const node = jsonc.findNodeAtLocation(tree, [...path]);
  if (value === undefined) return node ? remove(text, node.parent?.type === 'property' ? node.parent : node) : text;
  if (node) {
    const indent = text.trim().includes('\n') ? indentAt(text, node.offset) : undefined;
    return text.slice(0, node.offset) + render(text, value, indent) + text.slice(endOf(node));
  }
  const key = path.at(-1)!;
  const parent = jsonc.findNodeAtLocation(tree, path.slice(0, -1));
  if (parent?.children) return append(text, parent, key, value);
  return editJson(text, path.slice(0, -1), typeof key === 'number' ? [value] : { [key]: value });
}
