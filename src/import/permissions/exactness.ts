import { isStricter, overlapsAmong } from '../../compile/permissions/scopes.js';
import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Dialect, FoundRule } from '../../hosts/permissions/dialect.js';

function whyUnsaid(dialect: Dialect, rule: FoundRule): string {
  const text = rule.text.replace(/(?<=\w)\*(?=\)?$)/, ' *');
  return 'meaning' in dialect && dialect.meaning({ ...rule, text })?.type === 'command'
    ? 'also matches longer words, which a Policy cannot say (a space before the `*` would do)'
    : 'cannot be said exactly in a Policy';
}

/** A rule stays too if, without one that stays, it would grant more: on another host, or as the last key of its file. */
function withFollowers(dialect: Dialect, rules: readonly FoundRule[]): readonly FoundRule[] {
  // A file of rules is owned whole or not at all.
  const leftFiles = new Set('suffix' in dialect ? rules.flatMap(({ problem, at }) => (problem ? at.file : [])) : []);
  const stays = ({ problem, at }: FoundRule): boolean => !!problem || leftFiles.has(at.file);
  const staying = overlapsAmong(
    dialect,
    rules.filter((rule) => stays(rule) && !rule.isIdle),
  );
  const followers = rules.map((rule) => {
    const mayGrant = !stays(rule) && (rule.effect === 'allow' || dialect.isRanked);
    const limit = mayGrant && staying(rule).find((other) => isStricter(other, rule));
    return limit ? { ...rule, problem: `is limited by ${shown(limit.text, 'a rule')}, which is not adopted` } : rule;
  });
  return followers.every((rule, at) => rule === rules[at]) ? rules : withFollowers(dialect, followers);
}

/** Gives a `problem` to each of some rules, among `all`, that a Policy cannot say exactly. None is approximated. */
export function withProblems(dialect: Dialect, rules: readonly FoundRule[], all = rules): readonly FoundRule[] {
  const overlapping = overlapsAmong(dialect, dialect.isRanked && rules.length > 0 ? all : []);
  const isException = (rule: FoundRule, to: FoundRule): boolean => rule.rank! >= to.rank! && isStricter(to, rule);
  const withProblem = (rule: FoundRule): FoundRule => {
    if (rule.problem) return rule;
    if (!rule.permission) return { ...rule, problem: whyUnsaid(dialect, rule) };
    return overlapping(rule).some((other) => isException(rule, other) || isException(other, rule))
      ? {
          ...rule,
          problem: 'is part of an exception to a stricter rule, and in a Policy the strictest rule always wins',
        }
      : rule;
  };
  return withFollowers(dialect, rules.map(withProblem));
}

// Hosts save a command that the person approved word for word, with any credential in it.
const shown = (text: string, otherwise: string): string =>
  /^[^=@"']{1,80}$/.test(text) && !/[\w-]{24}|token|bearer|secret|passw/i.test(text) ? text : otherwise;

export function leftInPlace({ text, problem, at }: FoundRule): Diagnostic {
  const message = `${shown(text, 'The rule here')} ${problem}. It stays in ${at.file}, and no other host gets it.`;
  return finding('rule-not-adopted', message, at);
}
