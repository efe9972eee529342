import { countLineBreaks } from '../files/text.js';
import type { JsonMap } from '../standard/json.js';
import { headerFields, readLooseFields, readYamlHeader } from './loose-header.js';
import { formatSimpleField, isSimpleKey } from './simple-fields.js';
import { formatYaml } from './yaml.js';

export { headerFields } from './loose-header.js';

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

const FENCED = /^---[ \t]*\n([^]*?)(?<=\n)---[ \t]*(?:\n|$)/;

/** Splits normalised Markdown into its front matter and its body. Front matter need not be valid YAML. */
export function readMarkdown(file: string, text: string): MarkdownDocument {
  const withoutHeader = { fields: {}, header: undefined, body: text, bodyLine: 1, loose: false };
  const [fenced, header] = FENCED.exec(text) ?? [];
  if (fenced === undefined || header === undefined) return withoutHeader;
  const strict = readYamlHeader(file, header, 2);
  const fields = strict ?? readLooseFields(file, headerFields(header));
  // Prose or a heading between two rules is not front matter.
  if (Object.keys(fields).length === 0 && header.trim() !== '') return withoutHeader;
  return { fields, header, body: text.slice(fenced.length), bodyLine: countLineBreaks(header) + 3, loose: !strict };
}

// Some hosts end the front matter at any `---`, and read no block scalars, so text stays on one line.
const NEEDS_ESCAPE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/g;
const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
const asJsonLine = (value: unknown): string => JSON.stringify(value).replace(NEEDS_ESCAPE, escaped);

function formatField(key: string, value: unknown): string {
  if (isSimpleKey(key) && typeof value === 'object') return formatYaml({ [key]: value });
  return `${isSimpleKey(key) ? key : asJsonLine(key)}: ${asJsonLine(value)}\n`;
}

// oxlint-disable-next-line no-control-regex
const NEEDS_QUOTES = /[\0-\x1f\x7f-\x9f\u2028\u2029#:]|\s$|---/;
const startsBare = (text: string): boolean => /^[a-z*./_]/i.test(text) || /^\p{L}/u.test(text);

/** Text that would come back as another value, such as `true`, is never written bare. */
function formatBareField(key: string, value: unknown): string | undefined {
  if (typeof value !== 'string' || !startsBare(value) || NEEDS_QUOTES.test(value)) return undefined;
  return /^(?:true|false|null|\.inf|\.nan|\.\d[\de+-]*)$/i.test(value) ? undefined : `${key}: ${value}\n`;
}

/** Whether a reader could take the start of the text for front matter. */
function looksFenced(body: string): boolean {
  const header = FENCED.exec(body)?.[1];
  return header !== undefined && (header.trim() === '' || /[:：?{]/.test(header));
}

/** Markdown with valid YAML front matter. Keys in `unquoted` are written bare, for hosts that do not parse YAML. */
export function writeMarkdown(fields: JsonMap, body: string, unquoted: readonly string[] = []): string {
  const lines = Object.entries(fields).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const bare = unquoted.includes(key) ? formatBareField(key, value) : undefined;
    return bare ?? formatSimpleField(key, value) ?? formatField(key, value);
  });
  return lines.length > 0 || looksFenced(body) ? `---\n${lines.join('')}---\n${body}` : body;
}
