import type { ErrorObject } from 'ajv';
import { countOf, didYouMean, listOf } from '../diagnostics/wording.js';
import { oneLine } from '../files/text.js';
import { isMap, unique } from '../standard/json.js';

/** What follows the field's name in the message, and the hint. */
type Wording = [problem: string, hint: string | undefined];

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
  null: 'empty',
};

const QUOTE_IT = 'Put the value in quotes.';

const typeWord = (value: unknown): string =>
  TYPE_WORDS[value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value]!;

function wrongChoice(data: unknown, choices: string[]): Wording {
  const all = `Use ${listOf(choices, 'or')}.`;
  if (typeof data === 'object') return [`cannot be ${typeWord(data)}`, all];
  const written = JSON.stringify(data);
  if (typeof data === 'string') return [`cannot be ${written}`, didYouMean(data, choices) ?? all];
  return [`cannot be ${written}`, choices.some((choice) => choice.toLowerCase() === written) ? QUOTE_IT : all];
}

function typeHint(data: unknown, types: string[], fields: string[]): string | undefined {
  if (data === null) return 'Give it a value, or remove the key if it is optional.';
  if (types.includes('string')) return typeof data === 'object' ? undefined : QUOTE_IT;
  if (types.includes('array')) return isMap(data) ? 'Start each item with "- ".' : 'Write it as a list: [a, b].';
  if (typeof data === 'string' && types.includes('object') && /^[\w-]+:\S/.test(data))
    return 'Put a space after the colon.';
  if (types.includes('boolean')) return 'Write true or false, without quotes.';
  if (types.includes('number') || types.includes('integer')) return 'Write the number alone, without quotes or a unit.';
  return fields.length > 0 ? `Its fields are ${listOf(fields)}.` : 'Write it as a map: { key: value }.';
}

function wrongType(data: unknown, types: string[], fields: string[]): Wording {
  const wanted = listOf(
    types.map((type) => TYPE_WORDS[type]!),
    'or',
  );
  const found = typeof data === 'number' && types.includes('integer') ? data : typeWord(data);
  return [`must be ${wanted}, not ${found}`, typeHint(data, types, fields) ?? `Write ${wanted} here.`];
}

function wrongForm({ keyword, params, parentSchema }: ErrorObject): Wording {
  const limit = params.limit as number;
  const problems: Record<string, string> = {
    minimum: `must be at least ${limit}`,
    maximum: `must be at most ${limit}`,
    minLength: 'must not be empty',
    maxLength: `must be at most ${limit} characters long`,
    minItems: `needs at least ${countOf(limit, 'item')}`,
    maxItems: `takes at most ${countOf(limit, 'item')}`,
    minProperties: 'must not be empty',
    maxProperties: `takes at most ${countOf(limit, 'key')}`,
    uniqueItems: 'lists an item twice',
  };
  const form = (parentSchema?.$comment ?? parentSchema?.description) as string | undefined;
  return [problems[keyword] ?? 'is not in the right form', form && oneLine(form)];
}

/** Words Ajv's errors about one value as one mistake. `fields` are those that the value would have as a map. */
export function wrongValue(errors: ErrorObject[], fields: string[]): Wording {
  const { data } = errors[0]!;
  const choices = errors.flatMap(({ keyword, params }) =>
    keyword === 'enum' ? (params.allowedValues as unknown[]) : keyword === 'const' ? [params.allowedValue] : [],
  );
  if (choices.length > 0) return wrongChoice(data, unique(choices.map(String)));
  const error = errors.find(({ keyword }) => keyword !== 'type');
  if (error) return wrongForm(error);
  return wrongType(data, unique(errors.flatMap(({ params }) => params.type as string | string[])), fields);
}
