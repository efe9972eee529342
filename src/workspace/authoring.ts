import path from 'node:path';
import { findingsOf, Refusal } from '../diagnostics/diagnostic.js';
import { writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { parentOf, WORKSPACE } from '../files/paths.js';
import { decodeExactly, normalizeText, savedLike } from '../files/text.js';
import type { SourceDocument } from '../formats/document.js';
import { formatYaml } from '../formats/yaml.js';
import { groupBy, type ValuePath } from '../standard/json.js';
import type { HuobanObject } from '../standard/objects.js';
import { schemaText } from './schemas.js';

// Editors read these copies, so `$schema` works offline however huoban is installed.
const EDITOR_SCHEMAS = ['config', 'object'] as const;
type EditorSchema = (typeof EDITOR_SCHEMAS)[number];

export const editorSchemaFile = (name: EditorSchema): string => `${WORKSPACE}/schemas/${name}.schema.json`;

function editorSchemaChanges(disk: Disk): Change[] {
  return EDITOR_SCHEMAS.flatMap((name) => {
    const text = normalizeText(schemaText(name));
    const file = editorSchemaFile(name);
    return disk.type(file) === 'file' && normalizeText(disk.bytes(file)!.toString()) === text
      ? []
      : writing(file, text);
  });
}

// `local/` ignores itself once huoban has written there. This covers a fresh clone before that.
const GITIGNORE = `${WORKSPACE}/.gitignore`;

/** The files that every workspace has for git and for editors, where they are missing or from another version. */
export const supportFileChanges = (disk: Disk): Change[] => [
  ...(disk.type(GITIGNORE) ? [] : [writing(GITIGNORE, '/local/\n')]),
  ...editorSchemaChanges(disk),
];

/** The `$schema` value for a YAML file of the project. */
export const schemaReference = (file: string, name: EditorSchema = 'object'): string =>
  path.posix.relative(`/${parentOf(file)}`, `/${editorSchemaFile(name)}`).replace(/^(?!\.\.)/, './');

export const formatObjects = (objects: readonly HuobanObject[], $schema: string): string =>
  objects.map(({ $schema: _old, ...object }) => formatYaml({ $schema, ...object })).join('---\n');

/** Writes objects as a YAML file of the project that names its schema. */
export const writingObjects = (file: string, ...objects: HuobanObject[]): Change =>
  writing(file, formatObjects(objects, schemaReference(file)));

/** Sets one value of a source file, or removes it if `undefined`. */
export interface SourceEdit {
  source: { file: string; document: SourceDocument };
  path: ValuePath;
  value: unknown;
}

function applyEdit(text: string, { source, path: at, value }: SourceEdit): string {
  try {
    return source.document.edit(text, at, value);
  } catch (error) {
    throw new Refusal(findingsOf(error).map((found) => ({ ...source.document.locate(at), ...found })));
  }
}

/** Applies edits in order, keeping each file's comments, layout and line endings. */
export function editingSources(disk: Disk, edits: readonly SourceEdit[]): Change[] {
  return [...groupBy(edits, ({ source }) => source.file)].map(([file, fileEdits]) => {
    const original = decodeExactly(disk.bytes(file)!, file);
    const text = fileEdits.reduce(applyEdit, normalizeText(original));
    return writing(disk.resolve(file), savedLike(original, text));
  });
}
