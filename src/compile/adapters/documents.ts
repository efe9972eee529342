import type { Disk } from '../../files/disk.js';
import { readMarkdown, writeMarkdown, type MarkdownDocument } from '../../formats/front-matter.js';
import { formatToml, isToml, parseToml } from '../../formats/toml.js';
import { BODY, bodyOf } from '../../hosts/dialects/dialect.js';
import { sameValue } from '../../standard/hash.js';
import { withoutKeys, type JsonMap } from '../../standard/json.js';
import { OBJECT_FILE } from '../../standard/limits.js';
import type { Entry } from '../../workspace/workspace.js';

/** A skill, subagent or command in Markdown. */
export interface ItemDocument extends MarkdownDocument {
  text: string;
  /** The front matter's keys, and the body under `BODY`. */
  values: JsonMap;
}

export function readDocument(file: string, text: string): ItemDocument {
  const markdown = readMarkdown(file, text);
  return { ...markdown, text, values: { ...markdown.fields, [BODY]: markdown.body } };
}

const sources = new WeakMap<Entry, ItemDocument>();

/** An Adapter's Markdown file. It is read once for checking and compiling. */
export function sourceDocument(disk: Disk, entry: Entry, file: string): ItemDocument {
  if (!sources.has(entry)) sources.set(entry, readDocument(file, disk.text(file, OBJECT_FILE)!));
  return sources.get(entry)!;
}

/** The values of a host's Markdown or TOML file. */
export const readValues = (file: string, text: string): JsonMap =>
  isToml(file) ? (JSON.parse(JSON.stringify(parseToml(file, text))) as JsonMap) : readDocument(file, text).values;

/** Markdown for these values. While they are the same, the valid front matter of `like` stays as it was typed. */
export function writeDocument(values: JsonMap, like?: ItemDocument): string {
  const fields = withoutKeys(values, [BODY]);
  const body = bodyOf(values);
  const typed = like && !like.loose && sameValue(fields, like.fields) ? like : undefined;
  if (body === typed?.body) return typed.text;
  return typed?.header === undefined ? writeMarkdown(fields, body) : `---\n${typed.header}---\n${body}`;
}

/** TOML in which prose keeps its lines, so that people can read and edit it. */
export function writeToml(values: JsonMap): string {
  const prose = Object.entries(values).filter(
    (pair): pair is [string, string] =>
      /^[\w-]+$/.test(pair[0]) &&
      typeof pair[1] === 'string' &&
      pair[1].includes('\n') &&
      !/'''|'$|[^\P{Cc}\n\t]/u.test(pair[1]),
  );
  const rest = formatToml(
    withoutKeys(
      values,
      prose.map(([key]) => key),
    ),
  ).trimStart();
  const tables = /^\[/m.exec(rest)?.index ?? rest.length;
  return rest.slice(0, tables) + prose.map(([key, text]) => `${key} = '''\n${text}'''\n`).join('') + rest.slice(tables);
}
