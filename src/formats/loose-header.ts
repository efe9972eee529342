import { Refusal, refuse } from '../diagnostics/diagnostic.js';
import { splitLines } from '../files/text.js';
import { sameValue } from '../standard/hash.js';
import { isMap, type JsonMap } from '../standard/json.js';
import { splitList, unquote } from './lists.js';
import { parseYaml } from './yaml.js';

// Hosts accept front matter that is not YAML, such as `globs: *.ts` or a description that holds `: `.
// It is read one key at a time: as YAML where that works, and otherwise as the text that was typed.

/** One top-level key of the front matter, with the lines under it. */
export interface HeaderField {
  key: string;
  text: string;
  line: number;
}

// Unicode classes take a millisecond to make, so this one waits until front matter is loose.
const keyPattern = (): RegExp => /^(["']?)([\p{L}_$][\p{L}\p{N}_$.-]*)\1[ \t]*[:：](?!\/\/)[\t\p{Zs}]*/u;
const BLANK_OR_COMMENT = /^\s*(?:#|$)/;
const BULLET = /^\s*- /;
const NEVER_CLOSED = /^\[[^\]]*$|^"[^"]*$/;
const BRACKETED = /^\[[^[\]]*\]$/;

/** The two usual mistakes, a glob that reads as an alias and `: ` in plain text. A parser is slow to reject them. */
const isPlainlyLoose = (header: string): boolean =>
  /^[\w-]+:/.test(header) &&
  (/^[\w-]+: +[a-z][^#\n]*?: /im.test(header) || (/^[\w-]+: +\*/m.test(header) && !header.includes('&')));

/** The fields of front matter, or `undefined` if it is not one YAML map. */
export function readYamlHeader(file: string, header: string, firstLine: number): JsonMap | undefined {
  if (isPlainlyLoose(header)) return undefined;
  try {
    const documents = parseYaml(file, header, { firstLine });
    const value = documents[0]?.value ?? {};
    return documents.length <= 1 && isMap(value) ? value : undefined;
  } catch (error) {
    if (error instanceof Refusal && error.diagnostics[0]?.code === 'syntax-error') return undefined;
    throw error;
  }
}

/** Cuts front matter at its keys. There are none if it starts with prose. */
export function headerFields(header: string): HeaderField[] {
  const fields: HeaderField[] = [];
  // In a description, a line of an example such as `user: …` is not a key.
  let exampleEnd = -1;
  const lastExampleEnd = header.lastIndexOf('</example>');
  let offset = 0;
  for (const [index, text] of splitLines(header).entries()) {
    const key = offset > exampleEnd ? keyPattern().exec(text)?.[2] : undefined;
    if (key !== undefined) fields.push({ key, text: '', line: index + 2 });
    const field = fields.at(-1);
    if (field) field.text += text;
    else if (!BLANK_OR_COMMENT.test(text)) return [];
    const opening = field?.key === 'description' ? text.lastIndexOf('<example>') : -1;
    if (opening >= 0 && offset + opening > exampleEnd && offset + opening < lastExampleEnd) {
      exampleEnd = header.indexOf('</example>', offset + opening);
    }
    offset += text.length;
  }
  return fields;
}

function readField(file: string, { key, text, line }: HeaderField): unknown {
  const written = text.replace(keyPattern(), '');
  const asYaml = readYamlHeader(file, `value: ${written.replace(/^\t+/gm, '  ')}`, line);
  if (asYaml && Object.keys(asYaml).length === 1) return asYaml.value;

  const lines = written.split('\n').filter((part) => !part.startsWith('#'));
  const raw = lines.join('\n').trim();
  if (NEVER_CLOSED.test(raw)) {
    refuse('syntax-error', `The value of "${key}" opens with ${raw[0]} and never closes.`, { file, line, column: 1 });
  }
  const items = lines.filter((part) => !BLANK_OR_COMMENT.test(part));
  if (!lines[0]?.trim() && items.every((item) => BULLET.test(item))) {
    return items.map((item) => unquote(item.replace(BULLET, '').trim()));
  }
  return BRACKETED.test(raw) ? splitList(raw.slice(1, -1)) : raw;
}

export function readLooseFields(file: string, written: readonly HeaderField[]): JsonMap {
  const fields = new Map<string, unknown>();
  for (const field of written) {
    const value = readField(file, field);
    if (fields.has(field.key) && !sameValue(fields.get(field.key), value)) {
      const message = `The key "${field.key}" is written twice, with different values.`;
      refuse('syntax-error', message, { file, line: field.line, column: 1 }, 'Keep one of them.');
    }
    fields.set(field.key, value);
  }
  return Object.fromEntries(fields);
}
