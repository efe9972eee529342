import { refuse } from '../diagnostics/diagnostic.js';
import { library } from '../libraries/library.js';
import type { JsonMap } from '../standard/json.js';

export function parseToml(file: string, text: string): JsonMap {
  const toml = library('toml');
  try {
    return toml.parse(text, { integersAsBigInt: false });
  } catch (error) {
    if (!(error instanceof toml.TomlError)) throw error;
    // The rest of the library's message quotes the file, which may hold a credential.
    const reason = error.message.split('\n')[0]!.replace(/^Invalid TOML document: /, '');
    return refuse('syntax-error', `This is not valid TOML: ${reason}.`, {
      file,
      line: error.line,
      column: error.column,
    });
  }
}

export const formatToml = (value: JsonMap): string => `${library('toml').stringify(value).trimEnd()}\n`;
