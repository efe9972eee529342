import type { Node } from 'jsonc-parser';
import { library } from '../libraries/library.js';
import type { ValuePath } from '../standard/json.js';
import { wrap } from './values.js';

// The library's own `modify` reformats the neighbours of an edit and drops their comments, so only its tree is used.

const endOf = (node: Node): number => node.offset + node.length;
const lastLine = (text: string): string => text.slice(text.lastIndexOf('\n') + 1);
const indentAt = (text: string, offset: number): string => /^[ \t]*/.exec(lastLine(text.slice(0, offset)))![0];
const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const isMinified = (text: string): boolean => !text.trim().includes('\n');
const withoutCharAt = (text: string, offset: number): string => text.slice(0, offset) + text.slice(offset + 1);

/** A value on lines of its own, of which the first is already indented by `indent`. */
const render = (text: string, value: unknown, indent: string): string =>
  JSON.stringify(value, undefined, indentUnit(text)).replaceAll('\n', `\n${indent}`);

/** The offset of the comma that follows a node, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = library('jsonc').createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function append(text: string, parent: Node, key: string | number, value: unknown): string {
  const label = parent.type === 'object' ? `${JSON.stringify(key)}: ` : '';
  const onNewLine = (indent: string): string => `\n${indent}${label}${render(text, value, indent)}`;
  const inline = label + JSON.stringify(value);
  // What is inside the brackets, comments included, ends here.
  const end = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const [head, tail] = [text.slice(0, end), text.slice(end)];
  const isOneLine = !text.slice(parent.offset, endOf(parent)).includes('\n');

  const last = parent.children!.at(-1);
  if (!last) {
    if (parent.parent && isMinified(text)) return head + inline + tail;
    const indent = indentAt(text, parent.offset);
    return head + onNewLine(indent + indentUnit(text)) + (/^\s*\n/.test(tail) ? '' : `\n${indent}`) + tail;
  }
  const member = isOneLine ? ` ${inline}` : onNewLine(indentAt(text, last.offset));
  if (commaAfter(text, last) !== undefined) return `${head}${member},${tail}`;
  return `${head.slice(0, endOf(last))},${head.slice(endOf(last))}${member}${tail}`;
}

/** Joins the text on both sides of a removed member, without the blanks that set it apart. */
function closeGap(head: string, tail: string): string {
  const content = head.trimEnd();
  const endsLine = /^[ \t]*\n/.test(tail);
  const endsParent = /^[ \t]*[\]}]/.test(tail);
  if (/[[{]$/.test(content) && /^\s*[\]}]/.test(tail) && !lastLine(content).includes('//'))
    return content + tail.trimStart();
  if (endsLine) return content + head.slice(content.length).replace(/\n?[ \t]*$/, '') + tail;
  // Joining lines could put the bracket inside a comment.
  const mayJoin = !head.slice(content.length).includes('\n') || !lastLine(content).includes('//');
  return endsParent && mayJoin ? content + tail : head + tail.replace(/^[ \t]*/, '');
}

function remove(text: string, member: Node): string {
  const siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  let [head, tail] = [text.slice(0, member.offset), text.slice(endOf(member))];
  if (ownComma !== undefined) tail = withoutCharAt(tail, ownComma - endOf(member));
  else if (previous) head = withoutCharAt(head, commaAfter(text, previous)!);
  return closeGap(head, tail);
}

/** Sets or removes one value and leaves every other byte. A list position past the end appends. */
export function editJson(text: string, path: ValuePath, value: unknown): string {
  const jsonc = library('jsonc');
  const tree = jsonc.parseTree(text, [], { allowTrailingComma: true });
  if (!tree) return value === undefined ? text : editJson(`${text.trim() && `${text.trimEnd()}\n`}{}\n`, path, value);
  const node = jsonc.findNodeAtLocation(tree, [...path]);
  if (value === undefined) return node ? remove(text, node.parent?.type === 'property' ? node.parent : node) : text;
  if (node) {
    const rendered = isMinified(text) ? JSON.stringify(value) : render(text, value, indentAt(text, node.offset));
    return text.slice(0, node.offset) + rendered + text.slice(endOf(node));
  }
  const [key, parentPath] = [path.at(-1)!, path.slice(0, -1)];
  const parent = jsonc.findNodeAtLocation(tree, parentPath);
  return parent?.children ? append(text, parent, key, value) : editJson(text, parentPath, wrap(key, value));
}
