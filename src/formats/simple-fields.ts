// Most front matter is words, quoted ASCII and lists of them, which mean the same under every version of YAML.
// Writing those directly spares loading the YAML library.

const KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n)$/i;
const ASCII_WORDS = /^[a-z][\w .,/()*'-]*(?<! )$/i;
const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;
const KEY = /^[a-z][\w-]{0,99}$/i;

export const isSimpleKey = (key: string): boolean => KEY.test(key) && !KEYWORD.test(key);

// A pattern with Unicode classes takes a millisecond to make, so it is made only for text that needs it.
const isWords = (text: string): boolean =>
  NEEDS_NO_ESCAPE.test(text) ? ASCII_WORDS.test(text) : /^\p{L}[\p{L}\p{N} _.,/()*'-]*(?<! )$/u.test(text);

function formatScalar(value: unknown): string | undefined {
  if (typeof value === 'boolean') return String(value);
  if (typeof value !== 'string' || value.includes('---')) return undefined;
  if (isWords(value) && !KEYWORD.test(value)) return value;
  return NEEDS_NO_ESCAPE.test(value) ? `"${value}"` : undefined;
}

/** A field's lines, or `undefined` if it takes the YAML library to write them. */
export function formatSimpleField(key: string, value: unknown): string | undefined {
  if (!isSimpleKey(key)) return undefined;
  if (value === null) return `${key}:\n`;
  const items = (Array.isArray(value) ? value : [value]).map(formatScalar);
  if (items.length === 0 || items.includes(undefined)) return undefined;
  return Array.isArray(value) ? `${key}:\n${items.map((item) => `  - ${item}\n`).join('')}` : `${key}: ${items[0]}\n`;
}
