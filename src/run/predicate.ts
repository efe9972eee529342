import { listOf } from '../diagnostics/wording.js';
import { isMap, valueAt, type JsonMap } from '../standard/json.js';
import type { Choice, Predicate, RowFilter, Selection } from '../standard/kinds/predicate.js';
import { asList, folded, idsIn, saysNothing, textOf } from './values.js';

const isOneOf = (value: unknown, choice: Choice): boolean =>
  asList(choice).some((allowed) =>
    allowed === '' ? saysNothing(textOf(value ?? '')) : folded(allowed) === folded(value ?? ''),
  );

const matches = (row: unknown, filter: RowFilter): boolean =>
  Object.entries(filter).every(([column, choice]) => isOneOf(valueAt(row, [column]), choice));

/** The fact at a dotted path. A step into a table gives that column. */
export function factAt(facts: JsonMap, { of, where = {} }: Selection): unknown {
  const step = (value: unknown, key: string): unknown => {
    if (Array.isArray(value)) return value.map((row) => valueAt(row, [key]) ?? '');
    const inner = valueAt(value, [key]);
    return Array.isArray(inner) ? inner.filter((row) => matches(row, where)) : inner;
  };
  return of.split('.').reduce(step, facts) ?? undefined;
}

export const selectionOf = (fact: string | Selection): Selection => (typeof fact === 'string' ? { of: fact } : fact);

function mentions(text: string, word: string): boolean {
  const stem = word.replace(/\*$/, '').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // Only Latin letters bound a word, since Chinese and Japanese have no spaces between theirs.
  const [start, end] = [/^[a-z]/i.test(word) ? '(?<![a-z])' : '', /[a-z]$/i.test(word) ? '(?![a-z])' : ''];
  return new RegExp(start + stem + end, 'i').test(text);
}

const shown = (value: unknown): string => (isMap(value) ? textOf(Object.values(value)[0]) : `"${textOf(value)}"`);

function amountProblem({ atLeast = -Infinity, atMost = Infinity }: Predicate, value: unknown): string | undefined {
  const amount = Array.isArray(value) ? value.length : Number(value);
  if (amount >= atLeast && amount <= atMost) return undefined;
  if (!Array.isArray(value)) return `it is ${shown(value)}`;
  return amount > atMost ? `found ${listOf(value.map(shown))}` : `found ${amount}`;
}

function factProblem(predicate: Predicate, value: unknown, facts: JsonMap): string | undefined {
  const { is, mentions: words, atLeast, atMost, covers, numbered } = predicate;
  const values = asList(value);
  if ([is, words, atLeast, atMost, covers, numbered].every((test) => test === undefined)) {
    return value === '' || value === false || values.length === 0 ? 'there is none' : undefined;
  }
  const strangers = is === undefined ? [] : values.filter((each) => !isOneOf(each, is));
  if (strangers.length > 0) return `found ${listOf(strangers.map(shown))}`;
  if (words && !words.some((word) => mentions(textOf(value), word))) return 'it is not mentioned';
  const own = new Set(idsIn(value).map(folded));
  const missing =
    covers === undefined ? [] : idsIn(factAt(facts, selectionOf(covers))).filter((id) => !own.has(folded(id)));
  if (missing.length > 0) return `missing ${listOf(missing)}`;
  const gap = numbered === undefined ? -1 : values.findIndex((id, index) => !isOneOf(id, `${numbered}${index + 1}`));
  if (gap >= 0) return `found ${shown(values[gap])} in place of ${numbered}${gap + 1}`;
  return (atLeast ?? atMost) === undefined ? undefined : amountProblem(predicate, value);
}

/** Why a condition does not hold, in a few words that may be empty; `undefined` if it holds. */
export function problemWith(predicate: Predicate, facts: JsonMap): string | undefined {
  const { of, where, all = [], any, not } = predicate;
  if (not && holds(not, facts)) return '';
  if (any && !any.some((each) => holds(each, facts))) return '';
  const inner = all.map((each) => problemWith(each, facts)).find((problem) => problem !== undefined);
  if (inner !== undefined || of === undefined) return inner;
  const value = factAt(facts, { of, where });
  // To cover nothing takes nothing, so `covers` counts an absent fact as empty.
  if (value === undefined && predicate.covers === undefined) return 'there is none';
  return factProblem(predicate, value ?? [], facts);
}

/** An absent condition holds. */
export const holds = (predicate: Predicate | undefined, facts: JsonMap): boolean =>
  !predicate || problemWith(predicate, facts) === undefined;

/** The paths of the facts that a condition reads. */
export const factsRead = ({ of, covers, all = [], any = [], not }: Predicate): string[] => [
  ...[of, covers && selectionOf(covers).of].filter((path) => path !== undefined),
  ...[...all, ...any, ...(not ? [not] : [])].flatMap(factsRead),
];

/** The labels of the evidence that a condition reads. */
export const evidenceRead = (predicate: Predicate): string[] =>
  factsRead(predicate).flatMap((path) => /^evidence\.(.+)/.exec(path)?.[1] ?? []);
