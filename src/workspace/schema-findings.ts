import type { ErrorObject } from 'ajv';
import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf, nearest } from '../diagnostics/wording.js';
import type { SourceDocument } from '../formats/document.js';
import { formatPath, groupBy, isMap, unique, valueAt, type JsonMap, type ValuePath } from '../standard/json.js';
import { schemaErrors, type SchemaName } from './schemas.js';

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
  null: 'empty',
};

// What hosts call a field that has another name here.
const HOST_WORDS = new Map([
  ['glob', 'paths'],
  ['globs', 'paths'],
  ['applyTo', 'paths'],
  ['alwaysApply', 'load'],
  ['targets', 'hosts'],
]);

const COMMAND_FIELDS = ['run', 'shell', 'command'];

const typeOf = (value: unknown): string => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

function pathOf(error: ErrorObject, root: unknown): ValuePath {
  const path: (string | number)[] = [];
  for (const token of error.instancePath.split('/').slice(1)) {
    const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(Array.isArray(valueAt(root, path)) ? Number(key) : key);
  }
  return path;
}

function suggestField(key: string, known: string[], written: JsonMap): string | undefined {
  const free = known.filter((field) => !Object.hasOwn(written, field));
  const synonym = HOST_WORDS.get(key) ?? HOST_WORDS.get(nearest(key, HOST_WORDS.keys()) ?? '');
  return nearest(key, free) ?? (synonym && known.includes(synonym) ? synonym : undefined);
}

function wrongValue(errors: ErrorObject[]): [problem: string, hint?: string] | undefined {
  const { data } = errors[0]!;
  const choices = errors.flatMap(({ keyword, params }) =>
    keyword === 'enum' ? (params.allowedValues as unknown[]) : keyword === 'const' ? [params.allowedValue] : [],
  );
  if (choices.length > 0) {
    const names = unique(choices.map(String));
    const isUnquoted = typeof data !== 'string' && names.some((name) => name.toLowerCase() === String(data));
    const hint = isUnquoted
      ? 'Put the value in quotes.'
      : typeof data === 'string'
        ? didYouMean(data, names)
        : undefined;
    return [
      `cannot be ${typeof data === 'object' ? TYPE_WORDS[typeOf(data)] : JSON.stringify(data)}`,
      hint ?? `Use ${listOf(names, 'or')}.`,
    ];
  }
  const error = errors.find(({ keyword }) => keyword !== 'type');
  if (!error) {
    const types = unique(errors.flatMap(({ params }) => params.type as string | string[]));
    const wanted = listOf(
      types.map((type) => TYPE_WORDS[type]!),
      'or',
    );
    const found = typeof data === 'number' && types.includes('integer') ? data : TYPE_WORDS[typeOf(data)];
    if (data === null) return [`must be ${wanted}, not empty`, 'Give it a value, or remove the key.'];
    if (types.includes('string') && typeof data !== 'object')
      return [`must be ${wanted}, not ${found}`, 'Put the value in quotes.'];
    return [
      `must be ${wanted}, not ${found}`,
      types.includes('array') ? 'Write it as a list: [a, b].' : `Write ${wanted} here.`,
    ];
  }
  const limit = error.params.limit as number;
  const form = ((error.parentSchema?.$comment ?? error.parentSchema?.description) as string | undefined)?.replaceAll(
    '\n',
    ' ',
  );
  const problems: Record<string, string> = {
    minimum: `must be at least ${limit}`,
    maximum: `must be at most ${limit}`,
    minLength: 'must not be empty',
    maxLength: `must be at most ${limit} characters long`,
    minItems: `needs at least ${limit} item${limit === 1 ? '' : 's'}`,
    maxItems: `takes at most ${limit} items`,
    minProperties: 'must not be empty',
    maxProperties: `takes at most ${limit} key${limit === 1 ? '' : 's'}`,
    uniqueItems: 'lists an item twice',
  };
  return [problems[error.keyword] ?? 'is not in the right form', form];
}

/** Checks a document against its schema. Each mistake gives one finding. */
export function schemaFindings(schema: SchemaName, document: SourceDocument, label = formatPath): Diagnostic[] {
  const all = schemaErrors(schema, document.value).filter(({ keyword }) => !['anyOf', 'if'].includes(keyword));
  const parents = new Set(
    all.flatMap(({ instancePath }) =>
      [...instancePath.matchAll(/\//g)].map(({ index }) => instancePath.slice(0, index)),
    ),
  );
  return [...groupBy(all, (error) => error.instancePath)].flatMap(([pointer, errors]) => {
    const path = pathOf(errors[0], document.value);
    const subject = label(path) || 'This file';
    const inside = label(path) && ` in ${label(path)}`;
    const findings: Diagnostic[] = [];
    const meant = new Set<string | undefined>();
    for (const error of errors.filter(({ keyword }) => keyword === 'additionalProperties')) {
      const key = error.params.additionalProperty as string;
      const known = Object.keys((error.parentSchema?.properties ?? {}) as JsonMap).filter(
        (field) => field !== '$schema',
      );
      const suggestion = suggestField(key, known, error.data as JsonMap);
      meant.add(suggestion);
      let hint = suggestion ? `Did you mean "${suggestion}"?` : `The fields here are ${listOf(known)}.`;
      if (schema === 'flow' && COMMAND_FIELDS.includes(key))
        hint = 'A Flow holds no commands. Put it in an Adapter, and require its capability.';
      findings.push(
        finding('unknown-field', `Unknown field "${key}"${inside}.`, document.locate([...path, key], 'key'), hint),
      );
    }
    for (const error of errors.filter(({ keyword }) => keyword === 'required')) {
      const key = error.params.missingProperty as string;
      const about = valueAt(error.parentSchema, ['properties', key, 'description']) as string | undefined;
      const hint = `Add "${key}"${about ? `: ${about.replaceAll('\n', ' ')}` : '.'}`;
      if (!meant.has(key))
        findings.push(
          finding('missing-field', `${subject} lacks the field "${key}".`, document.locate(path, 'key'), hint),
        );
    }
    const rest = errors.filter(({ keyword }) => keyword !== 'required' && keyword !== 'additionalProperties');
    // Where a value may have several shapes, the shapes that it does not have at all are no further mistake.
    const isOtherShape =
      findings.length > 0 || (parents.has(pointer) && (isMap(errors[0].data) || Array.isArray(errors[0].data)));
    const wrong = rest.length > 0 && !isOtherShape && wrongValue(rest);
    if (wrong) findings.push(finding('invalid-value', `${subject} ${wrong[0]}.`, document.locate(path), wrong[1]));
    return findings;
  });
}
