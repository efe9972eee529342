import { listOf } from '../diagnostics/wording.js';
import type { Choice, Predicate, Selection } from '../standard/kinds/predicate.js';
import { selectionOf } from './predicate.js';
import { asList, textOf } from './values.js';

const either = (choice: Choice): string => listOf(asList(choice).map(textOf), 'or');

const describeSelection = ({ of, where = {} }: Selection): string =>
  [of, ...Object.entries(where).map(([column, choice]) => `with ${column} ${either(choice) || 'empty'}`)].join(' ');

/** A condition in words. */
export function describePredicate(predicate: Predicate): string {
  const { of, where, is, mentions: words, atLeast, atMost, covers, numbered, all = [], any, not } = predicate;
  const tests = [
    is !== undefined && `is ${either(is)}`,
    words && `mentions ${either(words)}`,
    atLeast !== undefined && `counts at least ${atLeast}`,
    atMost !== undefined && `counts at most ${atMost}`,
    covers && `covers ${describeSelection(selectionOf(covers))}`,
    numbered && `is numbered from ${numbered}1`,
  ].filter(Boolean);
  return [
    of && `${describeSelection({ of, where })} ${tests.join(' and ') || 'has a value'}`,
    ...all.map(describePredicate),
    any && `(${any.map(describePredicate).join(', or ')})`,
    not && `not (${describePredicate(not)})`,
  ]
    .filter(Boolean)
    .join(' and ');
}
