import { refuse } from '../diagnostics/diagnostic.js';
import { library } from '../libraries/library.js';
import { isDeeperThan, type JsonMap } from '../standard/json.js';
import { MAX_NESTING } from '../standard/limits.js';
import { refuseNesting } from './document.js';

export const isToml = (file: string): boolean => /\.toml$/i.test(file);

export function parseToml(file: string, text: string): JsonMap {
  const toml = library('toml');
  try {
    const value = toml.parse(text, { integersAsBigInt: false });
    return isDeeperThan(value, MAX_NESTING) ? refuseNesting({ file, line: 1, column: 1 }) : value;
  } catch (error) {
    if (!(error instanceof toml.TomlError)) throw error;
    // The rest of the library's message quotes the file, which may hold a credential.
    const reason = error.message.split('\n')[0]!.replace(/^Invalid TOML document: /, '');
    const at = { file, line: error.line, column: error.column };
    if (reason.includes('nested structures')) refuseNesting(at);
    return refuse('syntax-error', `This is not valid TOML: ${reason}.`, at);
  }
}

export const formatToml = (value: JsonMap): string => `${library('toml').stringify(value).trimEnd()}\n`;
