import type { Dialect, NativeRule } from '../../hosts/permissions/dialect.js';
import { STRICTNESS } from '../../policy/effective.js';
import { groupBy, unique } from '../../standard/json.js';

export const isStricter = (rule: NativeRule, other: NativeRule): boolean =>
  STRICTNESS[rule.effect] > STRICTNESS[other.effect];

/** Makes a look-up of those of a host's `rules` that may match some call which another matches. They keep their order. */
export function overlapsAmong<Rule extends NativeRule>(
  dialect: Dialect,
  rules: readonly Rule[],
): (rule: NativeRule) => Rule[] {
  if (rules.length === 0) return () => [];
  const scopes = rules.map(({ text }) => dialect.scope(text));
  const positionsBy = (length?: number): Map<string, number[]> =>
    groupBy(scopes.keys(), (at) => scopes[at]!.slice(0, length));
  const byScope = positionsBy();
  const byStart = new Map<number, Map<string, number[]>>();
  const lengths = unique(scopes.map(({ length }) => length));
  return ({ text }) => {
    const scope = dialect.scope(text);
    if (!byStart.has(scope.length)) byStart.set(scope.length, positionsBy(scope.length));
    const narrower = byStart.get(scope.length)!.get(scope) ?? [];
    const wider = lengths.flatMap((length) => (length < scope.length && byScope.get(scope.slice(0, length))) || []);
    return [...wider, ...narrower].sort((a, b) => a - b).map((at) => rules[at]!);
  };
}
