import { loosens } from '../../compile/permissions/overlap.js';
import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Dialect, FoundRule } from '../../hosts/permissions/dialect.js';

/** Gives a `problem` to each rule that a Policy cannot say exactly. Such a rule is never approximated. */
export function withProblems(dialect: Dialect, rules: readonly FoundRule[]): FoundRule[] {
  const ranked = dialect.scope ? rules : [];
  const outranks = (rule: FoundRule, other: FoundRule): boolean =>
    rule.rank! >= other.rank! && loosens(dialect, rule, other);
  return rules.map((rule) => {
    const isException = ranked.some((other) => outranks(rule, other) || outranks(other, rule));
    const problem = !rule.permission
      ? 'cannot be said exactly in a Policy'
      : isException
        ? 'is part of an exception to a stricter rule, and in a Policy the strictest rule always wins'
        : undefined;
    return { ...rule, problem: rule.problem ?? problem };
  });
}

/** In a shared file huoban's keys go last, so a rule stays too if it could then override one that stays. */
export function withFollowers(dialect: Dialect, rules: readonly FoundRule[]): FoundRule[] {
  const staying = dialect.scope ? rules.filter(({ problem }) => problem) : [];
  const follows = (rule: FoundRule): boolean => !rule.problem && staying.some((other) => loosens(dialect, rule, other));
  if (!rules.some(follows)) return [...rules];
  const problem = 'has to stay before a stricter rule that is not adopted';
  return withFollowers(
    dialect,
    rules.map((rule) => (follows(rule) ? { ...rule, problem } : rule)),
  );
}

// Hosts save a command that the person approved word for word, with any credential in it.
const shown = (text: string): string =>
  /^[^=@"']{1,80}$/.test(text) && !/[\w-]{24}|token|bearer|secret|passw/i.test(text) ? text : 'The rule here';

export const leftInPlace = ({ text, problem, at }: FoundRule): Diagnostic =>
  finding('rule-not-adopted', `${shown(text)} ${problem}. It stays in ${at.file}, and no other host gets it.`, at);
