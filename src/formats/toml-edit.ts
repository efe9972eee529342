import { collecting, refuse } from '../diagnostics/diagnostic.js';
import { splitLines } from '../files/text.js';
import { library } from '../libraries/library.js';
import { sameValue } from '../standard/hash.js';
import { isMap, valueAt, type JsonMap, type ValuePath } from '../standard/json.js';
import { formatToml, parseToml } from './toml.js';
import { setValueAt } from './values.js';

// The patch library can take the next table's comment along with a value that it adds or removes.
// So whole lines are edited here, and it is left the values inside a line.

/** A header, which the first section lacks, and the lines up to the next one. */
interface Section {
  /** What the header alone declares, such as `{ a: { b: {} } }`. */
  declares: JsonMap;
  lines: string[];
  /** The comments and blank lines after the last key. They belong to what follows. */
  trailer: string[];
}

const HEADER = /^[ \t]*\[/;
const COMMENT_OR_BLANK = /^\s*(?:#|$)/;

const tryParse = (text: string): JsonMap | undefined => collecting([], () => parseToml('', text));
const join = (sections: Section[]): string => sections.flatMap(({ lines, trailer }) => [...lines, ...trailer]).join('');
const endingLine = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

function sectionsOf(text: string): Section[] {
  const sections: Section[] = [{ declares: {}, lines: [], trailer: [] }];
  for (const line of splitLines(text)) {
    const declares = HEADER.test(line) ? tryParse(line) : undefined;
    if (declares) sections.push({ declares, lines: [], trailer: [] });
    const { lines, trailer } = sections.at(-1)!;
    if (COMMENT_OR_BLANK.test(line)) trailer.push(line);
    else lines.push(trailer.splice(0).join('') + line);
  }
  return sections;
}

const sectionAt = (sections: Section[], path: ValuePath): Section | undefined =>
  sections.find(({ declares }) => sameValue(valueAt(declares, path), {}));

/** Adds a key below the others of its table, or a table at the end of the file. */
function add(text: string, path: ValuePath, value: unknown): string {
  const sections = sectionsOf(text);
  const parent = sectionAt(sections, path.slice(0, -1));
  const line = formatToml({ [path.at(-1)!]: value });
  if (parent && !line.startsWith('[')) {
    parent.lines = [endingLine(parent.lines.join('')), line];
    return join(sections);
  }
  const table: JsonMap = {};
  setValueAt(table, path, value);
  return `${text && `${endingLine(text)}\n`}${formatToml(table)}`;
}

/** Cuts out a table and those below it, each with the blank line above it. */
function cutTable(text: string, path: ValuePath): string {
  const sections = sectionsOf(text);
  for (const [index, section] of sections.entries()) {
    if (valueAt(section.declares, path) === undefined) continue;
    section.lines = [];
    const above = sections[index - 1]!.trailer;
    if (above.at(-1) === '\n') above.pop();
  }
  return text.startsWith('\n') ? join(sections) : join(sections).replace(/^\n/, '');
}

/** Cuts out a key that has one line to itself. */
function cutKey(text: string, path: ValuePath): string {
  const sections = sectionsOf(text);
  const parent = sectionAt(sections, path.slice(0, -1));
  const isTheKey = (line: string): boolean => valueAt(tryParse(line), path.slice(-1)) !== undefined;
  if (parent) parent.lines = parent.lines.flatMap(splitLines).filter((line) => !isTheKey(line));
  return join(sections);
}

function patch(text: string, wanted: JsonMap): string {
  try {
    return library('tomlPatch').patch(text, wanted);
  } catch {
    return text; // It does not read as wanted, so the caller goes on.
  }
}

const trailingComments = (text: string): string[] =>
  sectionsOf(text).flatMap(({ trailer }) => trailer.filter((line) => line.includes('#')));

/** Drops the empty tables on the path, since one that only its members implied goes with the last of them. */
function withoutEmptyTables(root: JsonMap, path: ValuePath): JsonMap {
  const pruned = JSON.parse(JSON.stringify(root)) as JsonMap;
  for (let length = path.length - 1; length > 0; length--) {
    if (sameValue(valueAt(pruned, path.slice(0, length)), {})) setValueAt(pruned, path.slice(0, length), undefined);
  }
  return pruned;
}

function* candidates(text: string, path: ValuePath, old: unknown, wanted: JsonMap, value: unknown): Generator<string> {
  if (old === undefined) yield add(text, path, value);
  if (value === undefined) yield* [cutTable(text, path), cutKey(text, path)];
  const patched = patch(text, wanted);
  if (sameValue(trailingComments(patched), trailingComments(text))) yield patched;
  if (isMap(old) && value !== undefined) yield add(cutTable(text, path), path, value);
}

/** Sets or removes one value. Each way to do so is checked by reading its result back. */
export function editToml(file: string, text: string, path: ValuePath, value: unknown): string {
  const wanted = parseToml(file, text);
  const old = valueAt(wanted, path);
  if (sameValue(old, value)) return text;
  setValueAt(wanted, path, value);
  for (const edited of candidates(text, path, old, wanted, value)) {
    const read = tryParse(edited);
    if (read && sameValue(withoutEmptyTables(read, path), withoutEmptyTables(wanted, path))) return edited;
  }
  const message = `${file} is laid out in a way that huoban cannot edit safely.`;
  return refuse('syntax-error', message, { file }, 'Write its tables with [headers].');
}
