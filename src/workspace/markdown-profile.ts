import { refuse, type Location } from '../diagnostics/diagnostic.js';
import type { SourceDocument } from '../formats/document.js';
import { headerFields, readMarkdown, writeMarkdown } from '../formats/front-matter.js';
import { toList } from '../formats/lists.js';
import { setValueAt } from '../formats/values.js';
import { editYaml } from '../formats/yaml-edit.js';
import { parseYaml } from '../formats/yaml.js';
import { API_VERSION } from '../standard/envelope.js';
import type { JsonMap, ValuePath } from '../standard/json.js';

/** A Markdown Profile's only layer. */
export const LAYER_PATH: ValuePath = ['spec', 'layers', 0];

// Front matter that opens and never closes, or starts below line 1, would silently become always-on prose.
const MISPLACED =
  /^(\s*(?:<!--[^]*?-->\s*)?)---[ \t]*\n(?:name|paths|hosts|load|directory|description|title|locked|merge|globs?):/;

function editMarkdown(file: string, text: string, path: ValuePath, value: unknown): string {
  const { header, body, fields, loose } = readMarkdown(file, text);
  const key = String(path[0]);
  if (key === 'content') {
    return header === undefined ? writeMarkdown({}, value as string) : `---\n${header}---\n${value as string}`;
  }
  const changed = structuredClone(fields);
  setValueAt(changed, path, value);
  if (header === undefined) return writeMarkdown(changed, body);
  let edited: string;
  if (loose) {
    const old = headerFields(header).find((field) => field.key === key)?.text;
    const line = changed[key] === undefined ? '' : writeMarkdown({ [key]: changed[key] }, '').slice(4, -4);
    edited = old ? header.replace(old, () => line) : header + line;
  } else edited = editYaml(header, 0, path, value);
  const isEmptied = Object.keys(changed).length === 0 && edited.trim() === '';
  return isEmptied ? writeMarkdown({}, body) : `---\n${edited}---\n${body}`;
}

function layerOf(name: string, fields: JsonMap, body: string): JsonMap {
  const given = Object.entries(fields).filter(([key, value]) => value !== null && key !== '$schema');
  const layer: JsonMap = Object.fromEntries([['name', name], ...given]);
  for (const key of ['paths', 'hosts']) if (typeof layer[key] === 'string') layer[key] = toList(layer[key]);
  if (!fields.data || body.trim() !== '') layer.content = body;
  return layer;
}

/** Expands Markdown to a Profile of one layer: the front matter is the layer's fields, the body its content. */
export function markdownProfile(file: string, text: string, name: string): SourceDocument {
  const { fields, header, body, bodyLine, loose } = readMarkdown(file, text);
  const misplaced = header === undefined && MISPLACED.exec(text);
  if (misplaced) {
    const at = { file, line: misplaced[1]!.split('\n').length, column: 1 };
    if (misplaced[1]) refuse('syntax-error', 'Front matter must start on line 1.', at, 'Remove what is above it.');
    refuse('syntax-error', 'The front matter never closes.', at, 'End it with a line of three hyphens.');
  }
  if ('content' in fields) {
    refuse(
      'unknown-field',
      'The content of a Markdown Profile is its body.',
      { file, line: 1, column: 1 },
      'Move the text below the front matter.',
    );
  }
  const layer = layerOf(name, fields, body);
  const locate = (path: ValuePath, part?: 'key' | 'value'): Location => {
    const inner = path.slice(LAYER_PATH.length);
    if (inner[0] === 'content') return { file, line: bodyLine, column: 1 };
    if (!header || !Object.hasOwn(fields, inner[0] ?? '')) return { file, line: 1, column: 1 };
    if (!loose) return parseYaml(file, header, { firstLine: 2 })[0]!.locate(inner, part);
    return { file, line: headerFields(header).find(({ key }) => key === inner[0])?.line ?? 1, column: 1 };
  };
  return {
    value: { apiVersion: API_VERSION, kind: 'Profile', metadata: { name }, spec: { layers: [layer] } },
    locate,
    locateLine: (path, offset) => ({ file, line: locate(path).line! + (path.at(-1) === 'content' ? offset : 0) }),
    edit: (current, path, value) => editMarkdown(file, current, path.slice(LAYER_PATH.length), value),
  };
}
