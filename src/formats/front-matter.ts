import { Refusal, refuse } from '../diagnostics/diagnostic.js';
import { countLineBreaks } from '../files/text.js';
import { sameValue } from '../standard/hash.js';
import { isMap, type JsonMap } from '../standard/json.js';
import { splitList } from './lists.js';
import { formatYaml, parseYaml } from './yaml.js';

export interface MarkdownDocument {
  fields: JsonMap;
  /** The text between the two `---` lines; `undefined` if there is no front matter. */
  header: string | undefined;
  /** Everything after the closing `---` line, exactly. */
  body: string;
  /** The line on which the body starts. */
  bodyLine: number;
  /** The front matter is not valid YAML, and was read as hosts read it. */
  loose: boolean;
}

/** One top-level key of the front matter, with the lines under it. */
export interface HeaderField {
  key: string;
  text: string;
  line: number;
}

const OPENING = /^---[ \t]*\n/;
const CLOSING = /^---[ \t]*(?:\n|(?![^]))/m;
const KEY = /^(["']?)([\p{L}_$][\p{L}\p{N}_$.-]*)\1[ \t]*(?::|：)(?!\/\/)[ \t]*/u;
// Values that read the same under YAML as they look, so that most files need no YAML parser.
const PLAIN = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)\p{L}(?:[\p{L}\p{N} _.,/()*'-]*[\p{L}\p{N}_./)*-])?$/iu;
const QUOTED = /^(?:true|false|"[ !#-[\]-~]*"|\[(?:"[ !#-[\]-~]*"(?:, ?"[ !#-[\]-~]*")*)?\])$/;

function simpleValue(text: string): unknown {
  return QUOTED.test(text) ? JSON.parse(text) : PLAIN.test(text) ? text : undefined;
}

function readSimple(header: string): JsonMap | undefined {
  const fields = new Map<string, unknown>();
  let list: unknown[] | undefined;
  for (const line of header.split('\n').slice(0, -1)) {
    const [, key, text] = /^(?:([a-z][\w-]*):| {2}-)(?: (.+))?$/i.exec(line) ?? [];
    const value = text === undefined ? undefined : simpleValue(text);
    if (key === undefined ? !list || value === undefined : list?.length === 0 || fields.has(key) || !PLAIN.test(key))
      return undefined;
    if (key === undefined) list!.push(value);
    else if (text === undefined) fields.set(key, (list = []));
    else if (value === undefined) return undefined;
    else [list] = [undefined, fields.set(key, value)];
  }
  return list?.length === 0 ? undefined : Object.fromEntries(fields);
}

function readStrict(file: string, text: string, firstLine: number): JsonMap | undefined {
  try {
    const value = parseYaml(file, text, { firstLine })[0]?.value ?? {};
    return isMap(value) ? value : undefined;
  } catch (error) {
    if (error instanceof Refusal && error.diagnostics[0]?.code === 'syntax-error') return undefined;
    throw error;
  }
}

export function headerFields(header: string): HeaderField[] {
  const fields: HeaderField[] = [];
  for (const [index, line] of header.split('\n').slice(0, -1).entries()) {
    const key = KEY.exec(line)?.[2];
    // An example inside a description, such as `user: …`, is not a key.
    const last = fields.at(-1);
    const isExample =
      last?.key === 'description' && last.text.lastIndexOf('<example>') > last.text.lastIndexOf('</example>');
    if (key !== undefined && !isExample) fields.push({ key, text: `${line}\n`, line: index + 2 });
    else if (last) last.text += `${line}\n`;
    else if (!/^\s*(?:#|$)/.test(line)) return [];
  }
  return fields;
}

function readLooseField(file: string, { key, text, line }: HeaderField): unknown {
  const written = text.replace(KEY, '');
  const strict = readStrict(file, `value: ${written.replace(/^\t+/gm, '  ')}`, line);
  if (strict && Object.keys(strict).length === 1) return strict.value;
  const lines = written.split('\n').filter((part) => !part.startsWith('#'));
  const raw = lines.join('\n').trim();
  if (/^\[[^\]]*$|^"[^"]*$/.test(raw)) {
    refuse('syntax-error', `The value of "${key}" opens with ${raw[0]} and never closes.`, { file, line, column: 1 });
  }
  const items = lines.filter((part) => part.trim());
  if (!lines[0]?.trim() && items.every((part) => /^\s*- /.test(part))) {
    return items.map((part) =>
      part
        .replace(/^\s*- /, '')
        .trim()
        .replace(/^(["'])(.*)\1$/, '$2'),
    );
  }
  return /^\[[^[\]]*\]$/.test(raw) ? splitList(raw.slice(1, -1)) : raw;
}

function readLoose(file: string, written: HeaderField[]): JsonMap {
  const fields = new Map<string, unknown>();
  for (const field of written) {
    const value = readLooseField(file, field);
    if (fields.has(field.key) && !sameValue(fields.get(field.key), value)) {
      const at = { file, line: field.line, column: 1 };
      refuse(
        'syntax-error',
        `The key "${field.key}" is written twice, with different values.`,
        at,
        'Keep one of them.',
      );
    }
    fields.set(field.key, value);
  }
  return Object.fromEntries(fields);
}

/** Splits normalised Markdown into its front matter and its body. Front matter need not be valid YAML. */
export function readMarkdown(file: string, text: string): MarkdownDocument {
  const plain = { fields: {}, header: undefined, body: text, bodyLine: 1, loose: false };
  const start = OPENING.exec(text)?.[0].length;
  const closing = start && CLOSING.exec(text.slice(start));
  if (!start || !closing) return plain;
  const header = text.slice(start, start + closing.index);
  const strict = readSimple(header) ?? readStrict(file, header, 2);
  const written = strict ? [] : headerFields(header);
  // Prose or a heading between two rules is not front matter.
  if (strict ? header.includes('#') && Object.keys(strict).length === 0 : written.length === 0) return plain;
  return {
    fields: strict ?? readLoose(file, written),
    header,
    body: text.slice(start + closing.index + closing[0].length),
    bodyLine: countLineBreaks(header) + 3,
    loose: !strict,
  };
}

function formatField(key: string, value: unknown): string {
  const scalar = (item: unknown): string | undefined => {
    const text = typeof item === 'string' && PLAIN.test(item) ? item : JSON.stringify(item);
    return typeof item !== 'object' && simpleValue(text) === item ? text : undefined;
  };
  if (PLAIN.test(key) && /^[\w-]+$/.test(key)) {
    if (value === null) return `${key}:\n`;
    const items = (Array.isArray(value) ? value : [value]).map(scalar);
    if (items.length > 0 && !items.includes(undefined)) {
      return Array.isArray(value)
        ? `${key}:\n${items.map((item) => `  - ${item}\n`).join('')}`
        : `${key}: ${items[0]}\n`;
    }
  }
  // Some hosts end the front matter at any `---`, and read no block scalars, so text stays on one line.
  return typeof value === 'string'
    ? formatYaml({ [key]: 0 }).replace(/0\n$/, () => `${quoted(value)}\n`)
    : formatYaml({ [key]: value });
}

const quoted = (text: string): string =>
  JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff]|(?<=--)-/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Markdown with valid YAML front matter. Keys in `unquoted` are written bare, for hosts that do not parse YAML. */
export function writeMarkdown(fields: JsonMap, body: string, unquoted: readonly string[] = []): string {
  const lines = Object.entries(fields).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const isBare = unquoted.includes(key) && typeof value === 'string' && /^[\p{L}*./_][^\n#:]*(?<! )$/u.test(value);
    return isBare ? `${key}: ${value}\n` : formatField(key, value);
  });
  return lines.length > 0 || OPENING.test(body) ? `---\n${lines.join('')}---\n${body}` : body;
}
