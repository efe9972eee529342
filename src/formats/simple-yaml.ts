import { countLineBreaks } from '../files/text.js';
import { valueAt, type JsonMap, type ValuePath } from '../standard/json.js';

// Loading and warming the YAML library takes as long as starting Node, and most files use little of YAML: block maps
// and lists, literal text, and scalars and brackets on one line. Those are read here. Anything else, and every
// mistake, is left to the library. A property test holds the two to the same values and positions.

const NOT_SIMPLE = new Error('This takes the YAML library.');

function giveUp(): never {
  throw NOT_SIMPLE;
}

const MOST_DEPTH = 32;
// oxlint-disable-next-line no-control-regex
const UNUSUAL_CHARACTER = /[\0-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff](?<![\t\n])/;
const BLANK_OR_COMMENT = /^ *(?:#|$)/;
const KEY = /^([a-z_$][\w$./-]{0,99}):(?: +|$)/i;
const KEYWORD = /^(?:true|false|null)$/i;
const ALSO_JSON = /^(?:true|false|null|0|[1-9]\d{0,14})$/;
const STARTS_AS_TEXT = /^(?:[a-z_$/\u00a1-\uffff]|\.+\/|\.(?!inf|nan)[a-z])/i;
const QUOTED = /^(?:"([^"\\]*)"|'([^']*)')/;
const PLAIN_IN_BRACKETS = /^[^,[\]{}#]*/;

function plainValue(written: string): unknown {
  const text = written.trimEnd();
  // To YAML, no other white space is blank.
  if (/[^ ]/.test(written.slice(text.length))) giveUp();
  if (ALSO_JSON.test(text)) return JSON.parse(text);
  const isText = STARTS_AS_TEXT.test(text) && !KEYWORD.test(text) && !/:(?: |$)/.test(text);
  return isText ? text : giveUp();
}

function setOnce(map: JsonMap, key: string, value: unknown): void {
  if (key === '__proto__' || KEYWORD.test(key) || Object.hasOwn(map, key)) giveUp();
  map[key] = value;
}

/** A value in quotes or brackets, which ends on the line where it starts. */
class LineReader {
  rest: string;

  constructor(text: string) {
    this.rest = text;
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.rest);
    if (match) this.rest = this.rest.slice(match[0].length);
    return match;
  }

  #eachMember(closing: RegExp, read: () => void): void {
    if (this.#take(closing)) return;
    do read();
    while (this.#take(/^ *, */));
    if (!this.#take(closing)) giveUp();
  }

  value(depth: number): unknown {
    if (depth > MOST_DEPTH) giveUp();
    if (this.#take(/^\[ */)) {
      const list: unknown[] = [];
      this.#eachMember(/^ *\]/, () => list.push(this.value(depth + 1)));
      return list;
    }
    if (this.#take(/^\{ */)) {
      const map: JsonMap = {};
      this.#eachMember(/^ *\}/, () => setOnce(map, this.#take(KEY)?.[1] ?? giveUp(), this.value(depth + 1)));
      return map;
    }
    const quoted = this.#take(QUOTED);
    return quoted ? (quoted[1] ?? quoted[2]) : plainValue(this.#take(PLAIN_IN_BRACKETS)![0]);
  }
}

function inlineValue(text: string, depth: number): unknown {
  if (text.includes('\t')) giveUp();
  if (!/^["'[{]/.test(text)) return plainValue(text.split(' #', 1)[0]!);
  const reader = new LineReader(text);
  const value = reader.value(depth);
  return /^(?: +#| *$)/.test(reader.rest) ? value : giveUp();
}

/** Where a member of a block map or list starts, from 0. A finding about a block points at its key. */
interface Mark {
  line: number;
  key: number;
  value: number;
}

/** The marks of each block map and list, by key or position. */
type Marks = Map<unknown, Map<string | number, Mark>>;

/** One document. A line that no map or list takes is left over at the end. */
class BlockReader {
  readonly #lines: string[];
  readonly #marks: Marks | undefined;
  #at = 0;

  constructor(text: string, marks?: Marks) {
    this.#lines = text.split('\n');
    this.#marks = marks;
  }

  #mark(collection: object, name: string | number, key: number, value = key): void {
    if (this.#marks && !this.#marks.has(collection)) this.#marks.set(collection, new Map());
    this.#marks?.get(collection)!.set(name, { line: this.#at, key, value });
  }

  /** Moves to the next line with content and gives its indentation, or -1 at the end. */
  #indent(): number {
    while (this.#at < this.#lines.length && BLANK_OR_COMMENT.test(this.#lines[this.#at]!)) this.#at++;
    return this.#lines[this.#at]?.search(/[^ ]/) ?? -1;
  }

  #isItem(indent: number): boolean {
    return this.#indent() === indent && this.#lines[this.#at]!.startsWith('- ', indent);
  }

  #literal(parentIndent: number, ending: string): string {
    const indent = this.#lines[this.#at]?.search(/[^ ]/) ?? -1;
    if (indent <= parentIndent) giveUp();
    const margin = ' '.repeat(indent);
    const lines: string[] = [];
    for (let line; (line = this.#lines[this.#at]) !== undefined; this.#at++) {
      if (line !== '' && line.trim() === '') giveUp();
      if (line !== '' && !line.startsWith(margin)) break;
      lines.push(line.slice(indent));
    }
    while (lines.at(-1) === '') lines.pop();
    return lines.join('\n') + ending;
  }

  #value(text: string, indent: number, depth: number): unknown {
    if (text === '|' || text === '|-') return this.#literal(indent, text === '|' ? '\n' : '');
    if (!BLANK_OR_COMMENT.test(text)) return inlineValue(text, depth);
    return this.#indent() > indent || this.#isItem(indent) ? this.#collection(this.#indent(), depth) : null;
  }

  #map(indent: number, depth: number): JsonMap {
    const map: JsonMap = {};
    while (this.#indent() === indent) {
      const [label, key] = KEY.exec(this.#lines[this.#at]!.slice(indent)) ?? giveUp();
      const text = this.#lines[this.#at]!.slice(indent + label.length);
      this.#mark(map, key!, indent, BLANK_OR_COMMENT.test(text) ? indent : indent + label.length);
      this.#at++;
      setOnce(map, key!, this.#value(text, indent, depth + 1));
    }
    return map;
  }

  #item(indent: number, depth: number): unknown {
    const text = this.#lines[this.#at]!.slice(indent + 2);
    if (KEY.test(text)) {
      this.#lines[this.#at] = ' '.repeat(indent + 2) + text;
      return this.#map(indent + 2, depth);
    }
    this.#at++;
    return BLANK_OR_COMMENT.test(text) ? giveUp() : this.#value(text, indent, depth);
  }

  #collection(indent: number, depth: number): unknown {
    if (depth > MOST_DEPTH) giveUp();
    if (!this.#isItem(indent)) return this.#map(indent, depth);
    const list: unknown[] = [];
    while (this.#isItem(indent)) {
      this.#mark(list, list.length, indent + 2);
      list.push(this.#item(indent, depth + 1));
    }
    return list;
  }

  document(): unknown {
    const value = this.#indent() === 0 ? this.#collection(0, 0) : giveUp();
    return this.#indent() < 0 ? value : giveUp();
  }
}

const documentTexts = (text: string): string[] => text.replace(/^---\n/, '').split('\n---\n');

/** The value of each document, or `undefined` if it takes the YAML library to say. */
export function readSimpleYaml(text: string): unknown[] | undefined {
  if (UNUSUAL_CHARACTER.test(text) || !text.isWellFormed()) return undefined;
  try {
    return documentTexts(text).map((document) => new BlockReader(document).document());
  } catch (error) {
    if (error === NOT_SIMPLE) return undefined;
    throw error;
  }
}

export type SimpleLocator = (
  index: number,
  path: ValuePath,
  part?: 'key' | 'value',
) => { line: number; column: number } | undefined;

/** Finds the members of block maps and lists in text that `readSimpleYaml` reads. Lines count from 0, columns from 1. */
export function simpleLocator(text: string): SimpleLocator {
  const marks: Marks = new Map();
  let nextLine = text.startsWith('---\n') ? 1 : 0;
  const documents = documentTexts(text).map((document) => {
    const firstLine = nextLine;
    nextLine += countLineBreaks(document) + 2;
    return { firstLine, value: new BlockReader(document, marks).document() };
  });
  return (index, path, part = 'value') => {
    const { firstLine, value } = documents[index]!;
    const mark = marks.get(valueAt(value, path.slice(0, -1)))?.get(path.at(-1)!);
    return mark && { line: firstLine + mark.line, column: mark[part] + 1 };
  };
}
