import type { JsonMap } from '../standard/json.js';

// Most front matter is words, quoted ASCII and short lists, which mean the same under every version of YAML.
// Reading and writing those directly spares loading the YAML library.

const KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n)$/i;
const WORDS = /^\p{L}[\p{L}\p{N} _.,/()*'-]*(?<! )$/u;
const QUOTED = '"[ !#-[\\]-~]*"';
const ALSO_JSON = new RegExp(`^(?:true|false|${QUOTED}|\\[(?:${QUOTED}(?:, ?${QUOTED}){0,99})?\\])$`);
const KEY = /^[a-z][\w-]{0,99}$/i;
const ITEM = '  - ';

export const isSimpleKey = (key: string): boolean => KEY.test(key) && !KEYWORD.test(key);

/** The value that the text spells, or `undefined` if it takes a YAML parser to say. */
function readSimpleValue(text: string): unknown {
  if (ALSO_JSON.test(text)) return JSON.parse(text);
  return WORDS.test(text) && !KEYWORD.test(text) ? text : undefined;
}

function readList(lines: string[]): unknown[] | undefined {
  const items = lines.map((line) => (line.startsWith(ITEM) ? readSimpleValue(line.slice(ITEM.length)) : undefined));
  return items.includes(undefined) ? undefined : items;
}

function readValue(afterColon: string): unknown {
  if (afterColon === '') return null;
  if (afterColon.startsWith(' ')) return readSimpleValue(afterColon.slice(1));
  return afterColon.startsWith('\n') ? readList(afterColon.slice(1).split('\n')) : undefined;
}

/** The fields of front matter, or `undefined` if it takes a YAML parser to say. */
export function readSimpleHeader(header: string): JsonMap | undefined {
  const fields: JsonMap = {};
  for (const field of header === '' ? [] : header.slice(0, -1).split(/\n(?! )/)) {
    const colon = field.indexOf(':');
    const key = field.slice(0, colon);
    if (colon < 0 || !isSimpleKey(key) || Object.hasOwn(fields, key)) return undefined;
    fields[key] = readValue(field.slice(colon + 1));
    if (fields[key] === undefined) return undefined;
  }
  return fields;
}

function formatScalar(value: unknown): string | undefined {
  if (typeof value === 'boolean') return String(value);
  if (typeof value !== 'string' || value.includes('---')) return undefined;
  return [value, `"${value}"`].find((text) => readSimpleValue(text) === value);
}

/** A field's lines, or `undefined` if it takes the YAML library to write them. */
export function formatSimpleField(key: string, value: unknown): string | undefined {
  if (!isSimpleKey(key)) return undefined;
  if (value === null) return `${key}:\n`;
  const items = (Array.isArray(value) ? value : [value]).map(formatScalar);
  if (items.length === 0 || items.includes(undefined)) return undefined;
  return Array.isArray(value)
    ? `${key}:\n${items.map((item) => `${ITEM}${item}\n`).join('')}`
    : `${key}: ${items[0]}\n`;
}
