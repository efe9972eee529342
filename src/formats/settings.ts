import { refuse } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { library } from '../libraries/library.js';
import { sameValue } from '../standard/hash.js';
import { isMap, valueAt, type JsonMap, type ValuePath } from '../standard/json.js';
import { HOST_CONFIG_FILE } from '../standard/limits.js';
import type { SourceDocument } from './document.js';
import { editJson } from './json-edit.js';
import { parseJson } from './json.js';
import { formatToml, parseToml } from './toml.js';
import { editYaml } from './yaml-edit.js';
import { parseYaml } from './yaml.js';

/** A host's JSON, TOML or YAML settings file. */
export interface Settings extends Pick<SourceDocument, 'locate'> {
  value: JsonMap;
}

export function parseSettings(file: string, text: string): Settings {
  const start = (): ReturnType<Settings['locate']> => ({ file, line: 1, column: 1 });
  if (file.endsWith('.toml')) return { value: parseToml(file, text), locate: start };
  const document = /\.ya?ml$/.test(file) ? parseYaml(file, text)[0] : parseJson(file, text);
  const value = document?.value ?? {};
  if (!isMap(value)) refuse('syntax-error', `${file} must hold a map of settings.`, start());
  return { value, locate: (path, part) => document?.locate(path, part) ?? start() };
}

/** `undefined` if there is no such file. One that does not parse is refused, never taken as empty. */
export function readSettings(disk: Disk, file: string): Settings | undefined {
  const text = disk.text(file, HOST_CONFIG_FILE);
  return text === undefined ? undefined : parseSettings(file, text);
}

/** Sets a value in place, making the maps and lists on the way; `undefined` removes it. */
export function setValueAt(root: JsonMap, path: ValuePath, value: unknown): void {
  const key = path.at(-1)!;
  if (value !== undefined && valueAt(root, path.slice(0, -1)) === undefined)
    setValueAt(root, path.slice(0, -1), typeof key === 'number' ? [] : {});
  const parent = valueAt(root, path.slice(0, -1)) as object | undefined;
  if (value !== undefined)
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else if (parent) Reflect.deleteProperty(parent, key);
}

function editToml(file: string, text: string, path: ValuePath, value: unknown): string {
  const wanted = parseToml(file, text);
  const isNewTable = isMap(value) && valueAt(wanted, path) === undefined;
  setValueAt(wanted, path, value);
  const reads = (candidate: string): boolean => {
    try {
      return sameValue(parseToml(file, candidate), wanted);
    } catch {
      return false;
    }
  };
  if (isNewTable || text.trim() === '') {
    const table: JsonMap = {};
    setValueAt(table, path, value);
    const appended = `${text}${text === '' || text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n'}${formatToml(table)}`;
    if (reads(appended)) return appended;
  }
  const patched = library('tomlPatch').patch(text, wanted);
  if (reads(patched)) return patched;
  // A table that only its members implied goes with the last of them.
  if (value === undefined && path.length > 1) setValueAt(wanted, path.slice(0, -1), undefined);
  if (value === undefined && reads(patched)) return patched;
  return refuse(
    'syntax-error',
    `${file} is laid out in a way that huoban cannot edit safely.`,
    { file },
    'Write its tables with [headers].',
  );
}

/** Sets or removes one value and keeps the file's other keys, comments and layout. */
export function editSettings(file: string, text: string, path: ValuePath, value: unknown): string {
  if (file.endsWith('.toml')) return editToml(file, text, path, value);
  return /\.ya?ml$/.test(file) ? editYaml(text, 0, path, value) : editJson(text, path, value);
}
