import type { HostId } from '../../standard/envelope.js';
import type { Effect, RuleMatch } from '../../standard/kinds/policy.js';
import { enforcementOf, placedByRule, type Enforcement } from './enforcement.js';
import type { HostPlan } from './plan.js';
import type { HostRule } from './rules.js';

export interface RuleSummary {
  /** The object that the rule is in, as `Kind/name`. */
  policy: string;
  effect: Effect;
  when: RuleMatch;
  /** `when` in one line. */
  text: string;
  reason?: string;
  file: string;
  line?: number;
}

export interface EnforcementTable {
  hosts: HostId[];
  rows: (RuleSummary & { hosts: Partial<Record<HostId, Enforcement>> })[];
}

export function summaryOf({ rule: { effect, when, reason }, origin }: Pick<HostRule, 'rule' | 'origin'>): RuleSummary {
  const { file, line } = origin.locate(0);
  const text = (Object.entries(when) as [string, string[]][]).map(([key, values]) => `${key}: ${values.join(', ')}`);
  return { policy: origin.object, effect, when, text: text.join('; '), reason, file, line };
}

const excluded = ({ pieces }: HostRule): Enforcement => ({
  status: 'excluded',
  why: pieces.length > 0 ? "is not among the rule's hosts" : 'is not concerned, as the rule is about no tool call',
});

/** Rule by host. */
export function tableOf(rules: readonly HostRule[], plans: readonly HostPlan[]): EnforcementTable {
  const columns = plans.map((plan) => ({ plan, byRule: placedByRule(plan) }));
  const rows = rules.map((rule) => {
    const cells = columns.map(({ plan, byRule }): [HostId, Enforcement] => {
      const placed = byRule.get(rule);
      return [plan.host.id, placed ? enforcementOf(plan, placed) : excluded(rule)];
    });
    return { ...summaryOf(rule), hosts: Object.fromEntries(cells) };
  });
  return { hosts: plans.map(({ host }) => host.id), rows };
}
