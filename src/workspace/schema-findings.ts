import type { ErrorObject } from 'ajv';
import type { Code } from '../diagnostics/codes.js';
import { finding, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { oneLine } from '../files/text.js';
import type { SourceDocument } from '../formats/document.js';
import { formatPath, groupBy, valueAt, type ValuePath } from '../standard/json.js';
import { fieldLookup, type Schema } from './schema-fields.js';
import { schemaErrors, type SchemaName } from './schemas.js';
import { guessField } from './stray-fields.js';
import { wrongValue } from './wrong-values.js';

function pathOf(error: ErrorObject, root: unknown): ValuePath {
  const path: (string | number)[] = [];
  for (const token of error.instancePath.split('/').slice(1)) {
    const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(Array.isArray(valueAt(root, path)) ? Number(key) : key);
  }
  return path;
}

const keyOf = (path: ValuePath): string => path.join('\0');

/** The keys of these paths, and of everything above them. */
const keysAlong = (paths: ValuePath[]): Set<string> =>
  new Set(paths.flatMap((path) => path.map((_, index) => keyOf(path.slice(0, index + 1)))));

function howToAdd(key: string, { const: only, enum: choices, description }: Schema = {}): string {
  if (only) return `Add "${key}": ${only}.`;
  if (choices) return `Add "${key}": ${listOf(choices, 'or')}.`;
  return description ? `Add "${key}": ${oneLine(description)}` : `Add "${key}".`;
}

/** Checks a document against its schema. Each mistake gives one finding. */
export function schemaFindings(schema: SchemaName, document: SourceDocument, label = formatPath): Diagnostic[] {
  const { value } = document;
  const errors = schemaErrors(schema, value)
    .filter(({ keyword }) => keyword !== 'anyOf' && keyword !== 'if')
    .map((error) => ({ ...error, path: pathOf(error, value) }));
  if (errors.length === 0) return [];
  const fieldsAt = fieldLookup(schema);
  const strays = errors
    .filter(({ keyword }) => keyword === 'additionalProperties')
    .map(({ path, params }) => ({ path, key: params.additionalProperty as string }))
    .map(({ path, key }) => ({ path, key, ...guessField({ schema, value, fieldsAt, label }, path, key) }));
  const absent = errors
    .filter(({ keyword }) => keyword === 'required')
    .map(({ path, params }) => ({ path, key: params.missingProperty as string }));
  const meant = keysAlong(strays.flatMap((stray) => (stray.meant ? [stray.meant] : [])));
  // Where a value may have several shapes, one with a mistake inside has its shape, and the others are beside the point.
  const holding = new Set([
    ...keysAlong(errors.map(({ path }) => path.slice(0, -1))),
    ...[...strays, ...absent].map(({ path }) => keyOf(path)),
  ]);
  const wrong = errors.filter(({ path }) => !holding.has(keyOf(path)) && !meant.has(keyOf(path)));
  const subject = (path: ValuePath): string => label(path) || 'This file';
  const found = new Map<string, Diagnostic>();
  // A mistake inside a YAML anchor has a path for each alias, and one place.
  const report = (code: Code, at: Location, problem: string, message: string, hint: string | undefined): void => {
    const key = [at.line, at.column, problem].join();
    if (!found.has(key)) found.set(key, finding(code, message, at, hint));
  };
  for (const { path, key, hint } of strays) {
    const problem = `Unknown field "${key}"`;
    const message = `${problem}${label(path) && ` in ${label(path)}`}.`;
    report('unknown-field', document.locate([...path, key], 'key'), problem, message, hint);
  }
  for (const { path, key } of absent) {
    if (meant.has(keyOf([...path, key]))) continue;
    const [problem, hint] = [`lacks the field "${key}"`, howToAdd(key, fieldsAt(path).get(key))];
    report('missing-field', document.locate(path, 'key'), problem, `${subject(path)} ${problem}.`, hint);
  }
  for (const group of groupBy(wrong, ({ path }) => keyOf(path)).values()) {
    const { path } = group[0];
    const [problem, hint] = wrongValue(group, [...fieldsAt(path).keys()]);
    report('invalid-value', document.locate(path), problem, `${subject(path)} ${problem}.`, hint);
  }
  return [...found.values()];
}
