import fc from 'fast-check';
import { Refusal } from '../../src/diagnostics/diagnostic.js';

/** Checks a property on the same inputs every time. FUZZ_RUNS asks for a longer search. */
export const holds = (...property) =>
  fc.assert(fc.property(...property), { seed: 20_270_102, numRuns: Number(process.env.FUZZ_RUNS ?? 200) });

export const joined = (pieces, maxLength = 8) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));

const SYNTAX = [
  ...'\n\n  \t"\'#:,-*&!|>[]{}?%@`\\/='.split(''),
  ': ',
  ' #',
  '- ',
  '---',
  '...',
  '<<',
  '//',
  '/*',
  '"""',
];
const WORDS = ['a', 'word', '中文', '：', '😀', 'true', 'no', 'null', '~', '1', '.5', '0x1f', '__proto__', '$&'];
const UNUSUAL = ['\r', '\0', '\u001b', '\u007f', '\u0085', '\u00a0', '\u2028', '\ufeff'];

/** Text made of what means something in YAML, JSON or TOML. */
export const awkwardText = joined([...SYNTAX, ...WORDS, ...UNUSUAL]);

const mapOf = (values) => fc.array(fc.tuple(awkwardText, values), { maxLength: 3 }).map(Object.fromEntries);

function nested(leaf) {
  const level = (inner) => fc.oneof(leaf, fc.array(inner, { maxLength: 3 }), mapOf(inner));
  return level(level(leaf));
}

const scalar = fc.oneof({ arbitrary: awkwardText, weight: 3 }, fc.boolean(), fc.integer());
export const jsonValue = nested(fc.oneof({ arbitrary: scalar, weight: 8 }, fc.constant(null)));
export const tomlValue = nested(scalar);
export const jsonMap = mapOf(jsonValue);

/** The first finding with which `work` refuses. Any other exception fails the test. */
export function refusalOf(work) {
  try {
    work();
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.diagnostics[0];
  }
}

export function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return [path, ...keys.flatMap((key) => pathsIn(value[key], [...path, key]))];
}
