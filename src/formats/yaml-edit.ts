import type { Document, Node, Pair, YAMLMap, YAMLSeq } from 'yaml';
import { refuse } from '../diagnostics/diagnostic.js';
import { library } from '../libraries/library.js';
import { sameValue } from '../standard/hash.js';
import { valueAt, type JsonMap, type ValuePath } from '../standard/json.js';
import { setValueAt, wrap } from './values.js';
import { findNode, YAML_OPTIONS } from './yaml-nodes.js';
import { formatYaml, YAML_STYLE, yamlNode } from './yaml-write.js';

// The library reprints a whole document in its own layout, so an edit prints one member and splices it in.

type Collection = YAMLMap | YAMLSeq;

/** A pair of a map, or an item of a list. */
interface Member {
  start: number;
  end: number;
}

/** Sets the member at `position`, which is past the end for a new one, or removes it. */
interface Edit {
  members: Member[];
  position: number;
  /** The new member, as a collection of one. */
  printed: string | undefined;
}

const lineStart = (text: string, offset: number): number => (offset ? text.lastIndexOf('\n', offset - 1) + 1 : 0);
const lineEnd = (text: string, offset: number): number => text.indexOf('\n', offset - 1) + 1 || text.length;
const splice = (text: string, start: number, end: number, inserted = ''): string =>
  text.slice(0, start) + inserted + text.slice(end);

/** Where an item's own text ends. A block collection's range would take in the comments below it. */
function endOf(item: unknown): number {
  const yaml = library('yaml');
  if (yaml.isPair(item)) return endOf(item.value ?? item.key);
  return yaml.isCollection(item) && !item.flow ? endOf(item.items.at(-1)) : (item as Node).range![1];
}

function membersOf(text: string, collection: Collection): Member[] {
  return collection.items.map((item) => {
    const isPair = library('yaml').isPair(item);
    const [start] = (isPair ? (item as Pair<Node>).key : (item as Node)).range!;
    return { start: isPair || collection.flow ? start : text.lastIndexOf('-', start - 1), end: endOf(item) };
  });
}

function editBlock(text: string, { members, position, printed }: Edit): string {
  const [member, next] = [members[position], members[position + 1]];
  const indent = ' '.repeat(members[0]!.start - lineStart(text, members[0]!.start));
  const lines = printed?.replace(/\n(?=[^\n])/g, `\n${indent}`);
  if (!member) {
    const end = lineEnd(text, members.at(-1)!.end);
    return splice(text, end, end, `${text[end - 1] === '\n' ? '' : '\n'}${indent}${lines}`);
  }
  const end = lineEnd(text, member.end);
  if (lines !== undefined) return splice(text, member.start, end, lines);
  const start = lineStart(text, member.start);
  const followsDash = text.slice(start, member.start).trim() !== '';
  return followsDash && next ? splice(text, member.start, next.start) : splice(text, start, end);
}

function editFlow(text: string, { members, position, printed }: Edit): string {
  const [previous, member, next] = [members[position - 1], members[position], members[position + 1]];
  const inline = printed?.slice(1, -2);
  if (!member) return splice(text, previous!.end, previous!.end, `, ${inline}`);
  if (inline !== undefined) return splice(text, member.start, member.end, inline);
  const [start, end] = next ? [member.start, next.start] : [previous?.end ?? member.start, member.end];
  const comments = text.slice(start, member.start) + text.slice(member.end, end);
  return splice(text, start, end, comments.includes('#') ? comments.replace(',', '') : '');
}

/** Prints a member in the style of its collection, and of the value that it replaces. */
function printMember(parent: Collection, key: string | number, value: unknown, old: Node | undefined): string {
  const yaml = library('yaml');
  const holder = yamlNode(wrap(yaml.isSeq(parent) ? 0 : String(key), value)) as Collection;
  const item = holder.items[0];
  const node = (yaml.isPair(item) ? item.value : item) as Node;
  holder.flow = parent.flow;
  yaml.visit(holder, {
    Scalar(_, scalar) {
      // Such text would take in the blank lines below it, or break the line of its brackets.
      const spills = parent.flow ? /\n/ : /\n\s*\n$/;
      if (typeof scalar.value === 'string' && spills.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  if (yaml.isCollection(node) && yaml.isCollection(old)) node.flow = old.flow && old.items.length > 0;
  if (old && !parent.flow) {
    const isOnOneLine = yaml.isScalar(node) || (node as Collection).flow;
    const endsItsLine = yaml.isScalar(old) || (old as Collection).flow;
    if (endsItsLine && old.comment) node[isOnOneLine ? 'comment' : 'commentBefore'] = old.comment.split('\n')[0];
  }
  return new yaml.Document(holder).toString(YAML_STYLE);
}

/** The text with the member at `path` rewritten, if its collection is written out and has members to go by. */
function editMember(text: string, document: Document, path: ValuePath, value: unknown): string | undefined {
  const found = findNode(document, path);
  const exists = found.depth === path.length;
  const parent = exists ? found.parent : found.node;
  if (found.depth < path.length - 1 || !library('yaml').isCollection(parent) || parent.items.length === 0) return;
  if (!exists && value === undefined) return;
  const edit = {
    members: membersOf(text, parent),
    position: exists ? (parent.items as unknown[]).indexOf(found.pair ?? found.node) : parent.items.length,
    printed:
      value === undefined ? undefined : printMember(parent, path.at(-1)!, value, exists ? found.node : undefined),
  };
  return parent.flow ? editFlow(text, edit) : editBlock(text, edit);
}

/** Edits from the narrowest to the widest. A wider one serves when the member's parent is missing or left empty. */
function* candidates(
  text: string,
  document: Document | undefined,
  path: ValuePath,
  wanted: JsonMap,
  value: unknown,
): Generator<string | undefined> {
  if (document) {
    yield editMember(text, document, path, value);
    for (let length = path.length - 1; length > 0; length--) {
      yield editMember(text, document, path.slice(0, length), valueAt(wanted, path.slice(0, length)));
    }
  }
  const [start = text.length, end = text.length] = document?.contents?.range ?? [];
  const isLineStart = lineStart(text, start) === start;
  yield splice(text, start, end, `${isLineStart ? '' : '\n'}${formatYaml(wanted)}`);
}

const isAnchored = (document: Document, path: ValuePath): boolean =>
  path.some((_, index) => findNode(document, path.slice(0, index + 1)).node?.anchor);

/** Sets or removes one value, and keeps the comments and the layout of the rest. */
export function editYaml(text: string, index: number, path: ValuePath, value: unknown): string {
  const parse = (source: string): Document | undefined =>
    library('yaml').parseAllDocuments(source, YAML_OPTIONS)[index];
  const document = parse(text);
  // Through JSON, so that an anchor and its aliases become separate values.
  const wanted = JSON.parse(JSON.stringify(document?.toJS() ?? {})) as JsonMap;
  if (value === undefined && valueAt(wanted, path) === undefined) return text;
  setValueAt(wanted, path, value);
  const readsAsWanted = (edited: Document | undefined): boolean => {
    try {
      return !edited?.errors.length && sameValue(edited?.toJS() ?? {}, wanted);
    } catch {
      return false; // The edit took away an anchor.
    }
  };
  for (const candidate of candidates(text, document, path, wanted, value)) {
    if (candidate === undefined) continue;
    if (readsAsWanted(parse(candidate))) return candidate;
    // A wider edit would write the aliases out, and drop the comments among them.
    if (document && isAnchored(document, path)) break;
  }
  return refuse(
    'syntax-error',
    'This YAML shares the value through an alias, so huoban cannot edit it alone.',
    undefined,
    'Write the value out in place of the alias.',
  );
}
