import { listOf, nearest } from '../diagnostics/wording.js';
import { isMap, valueAt, type ValuePath } from '../standard/json.js';
import type { FieldsAt } from './schema-fields.js';
import type { SchemaName } from './schemas.js';

/** A document that fails its schema. */
export interface Subject {
  schema: SchemaName;
  value: unknown;
  fieldsAt: FieldsAt;
  /** A path as its author would name it; `''` for the top. */
  label(path: ValuePath): string;
}

export interface Guess {
  hint: string;
  /** Where the field was meant to be. Its absence from there is no second mistake. */
  meant?: ValuePath;
}

// What hosts call a field that has another name here.
const HOST_WORDS = new Map([
  ['glob', 'paths'],
  ['globs', 'paths'],
  ['applyTo', 'paths'],
  ['alwaysApply', 'load'],
  ['targets', 'hosts'],
]);

// Fields that the standard keeps for another kind, as `schema/field`.
const OTHER_KINDS: [RegExp, string][] = [
  [/^flow\/(?:run|shell|command)$/, 'A Flow holds no commands. Put it in an Adapter, and require its capability.'],
  [/^profile\/(?:rules|permissions)$/, 'Permission rules go in a Policy, and prose in the `content` of a layer.'],
  [/^(?:flow|run|policy)\/requirements$/, 'Requirements go in the Skill, Profile or Adapter that has them.'],
];

/** The places one level in or out where a field of this name could be, and is not. */
function placesFor({ value, fieldsAt, label }: Subject, parent: ValuePath, key: string): ValuePath[] {
  const inner = [...fieldsAt(parent).keys()].map((field) => {
    const held = valueAt(value, [...parent, field]);
    return Array.isArray(held) && held.length > 0 ? [...parent, field, held.length - 1] : [...parent, field];
  });
  const step = parent.findLastIndex((name) => typeof name === 'string');
  const outer = step < 0 ? [] : [parent.slice(0, step)];
  return [...inner, ...outer].filter((place) => {
    const held = valueAt(value, place) ?? {};
    return label(place) !== label(parent) && fieldsAt(place).has(key) && isMap(held) && !Object.hasOwn(held, key);
  });
}

/** What the author most likely meant by a field that the schema lacks: another spelling, level or kind. */
export function guessField(subject: Subject, parent: ValuePath, key: string): Guess {
  const { schema, value, fieldsAt, label } = subject;
  const otherKind = OTHER_KINDS.find(([pattern]) => pattern.test(`${schema}/${key}`));
  if (otherKind) return { hint: otherKind[1] };
  const known = [...fieldsAt(parent).keys()];
  const free = known.filter((field) => valueAt(value, [...parent, field]) === undefined);
  const synonym = HOST_WORDS.get(nearest(key, HOST_WORDS.keys()) ?? '');
  const spelling = nearest(key, free) ?? free.find((field) => field === synonym);
  const places = placesFor(subject, parent, key);
  // A key with nothing under it is the surest sign that its fields lost their indentation.
  const emptied = places.find((place) => valueAt(value, place) === null);
  const place = emptied ?? (spelling ? undefined : places[0]);
  if (place) {
    const how = place.length > parent.length ? 'Indent it' : 'Indent it less';
    return {
      hint: `${how}: it belongs ${label(place) ? `in ${label(place)}` : 'at the top'}.`,
      meant: [...place, key],
    };
  }
  if (spelling) return { hint: `Did you mean "${spelling}"?`, meant: [...parent, spelling] };
  return { hint: `The fields here are ${listOf(known)}.` };
}
