import { refuse } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { isMap, type JsonMap, type ValuePath } from '../standard/json.js';
import { HOST_CONFIG_FILE } from '../standard/limits.js';
import type { SourceDocument } from './document.js';
import { editJson } from './json-edit.js';
import { parseJson } from './json.js';
import { editToml } from './toml-edit.js';
import { isToml, parseToml } from './toml.js';
import { editYaml } from './yaml-edit.js';
import { parseYaml } from './yaml.js';

export { setValueAt } from './values.js';

/** A host's JSON, TOML or YAML settings file. */
export interface Settings extends Pick<SourceDocument, 'locate'> {
  value: JsonMap;
}

const isYaml = (file: string): boolean => /\.ya?ml$/i.test(file);

export function parseSettings(file: string, text: string): Settings {
  const start = (): ReturnType<Settings['locate']> => ({ file, line: 1, column: 1 });
  if (isToml(file)) return { value: parseToml(file, text), locate: start };
  const document = isYaml(file) ? parseYaml(file, text)[0] : parseJson(file, text);
  const value = document?.value ?? {};
  if (!isMap(value)) refuse('syntax-error', `${file} must hold a map of settings.`, start());
  return { value, locate: (path, part) => document?.locate(path, part) ?? start() };
}

/** `undefined` if there is no such file. One that does not parse is refused, never taken as empty. */
export function readSettings(disk: Disk, file: string): Settings | undefined {
  const text = disk.text(file, HOST_CONFIG_FILE);
  return text === undefined ? undefined : parseSettings(file, text);
}

/** Sets or removes one value and keeps the file's other keys, comments and layout. */
export function editSettings(file: string, text: string, path: ValuePath, value: unknown): string {
  if (isToml(file)) return editToml(file, text, path, value);
  return isYaml(file) ? editYaml(text, 0, path, value) : editJson(text, path, value);
}
