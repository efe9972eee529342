import { collecting, refuse } from '../diagnostics/diagnostic.js';
import { splitLines } from '../files/text.js';
import { library } from '../libraries/library.js';
import { sameValue } from '../standard/hash.js';
import { valueAt, type JsonMap, type ValuePath } from '../standard/json.js';
import { formatToml, parseToml } from './toml.js';
import { setValueAt } from './values.js';

const HEADER = /^[ \t]*\[.*\][ \t]*(?:#.*)?$/m;
const COMMENT_OR_BLANK = /^\s*(?:#|$)/;

/** Adds a value at the end, which serves for a new table. A blank line goes above a header. */
function appendTable(text: string, path: ValuePath, value: unknown): string {
  const table: JsonMap = {};
  setValueAt(table, path, value);
  const added = formatToml(table);
  if (text === '') return added;
  return `${text}${text.endsWith('\n') ? '' : '\n'}${added.startsWith('[') ? '\n' : ''}${added}`;
}

/** Cuts out a table and those below it, each with the blank line above it. Comments after its last key stay. */
function cutTable(file: string, text: string, path: ValuePath): string {
  const kept: string[] = [];
  let trailing: string[] | undefined;
  for (const line of splitLines(text)) {
    const header = HEADER.test(line) ? collecting([], () => parseToml(file, line)) : undefined;
    if (header) {
      for (const comment of trailing ?? []) kept.push(comment);
      trailing = valueAt(header, path) === undefined ? undefined : [];
      if (trailing && kept.at(-1) === '\n') kept.pop();
    }
    if (!trailing) kept.push(line);
    else if (COMMENT_OR_BLANK.test(line)) trailing.push(line);
    else trailing = [];
  }
  const cut = [...kept, ...(trailing ?? [])].join('');
  return text.startsWith('\n') ? cut : cut.replace(/^\n/, '');
}

function patch(text: string, wanted: JsonMap): string | undefined {
  try {
    return library('tomlPatch').patch(text, wanted).replace(/^\n$/, '');
  } catch {
    return undefined; // The caller refuses, with a finding.
  }
}

/** Drops the tables on the path that are empty, since one that only its members implied goes with the last of them. */
function withoutEmptyTables(root: JsonMap, path: ValuePath): JsonMap {
  const pruned = JSON.parse(JSON.stringify(root)) as JsonMap;
  for (let length = path.length - 1; length > 0; length--) {
    if (sameValue(valueAt(pruned, path.slice(0, length)), {})) setValueAt(pruned, path.slice(0, length), undefined);
  }
  return pruned;
}

/** Sets or removes one value. Each way to do so is checked by reading its result back. */
export function editToml(file: string, text: string, path: ValuePath, value: unknown): string {
  const wanted = parseToml(file, text);
  const old = valueAt(wanted, path);
  if (old === undefined && value === undefined) return text;
  setValueAt(wanted, path, value);
  const ways = [
    () => (old === undefined ? appendTable(text, path, value) : undefined),
    () => (value === undefined && typeof old === 'object' ? cutTable(file, text, path) : undefined),
    () => patch(text, wanted),
  ];
  for (const way of ways) {
    const edited = way();
    const read = edited === undefined ? undefined : collecting([], () => parseToml(file, edited));
    if (read && sameValue(withoutEmptyTables(read, path), withoutEmptyTables(wanted, path))) return edited!;
  }
  const message = `${file} is laid out in a way that huoban cannot edit safely.`;
  return refuse('syntax-error', message, { file }, 'Write its tables with [headers].');
}
