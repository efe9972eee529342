import { startsWith } from '../../policy/match-command.js';
import { policiesInForce, type PolicyEntry } from '../../policy/effective.js';
import { appliesTo, type Judged } from '../../policy/evaluate.js';
import { IMPORTED_FROM, type HostId } from '../../standard/envelope.js';
import type { PolicyRule } from '../../standard/kinds/policy.js';
import { isAdmitted } from '../../workspace/trust.js';
import { idOf, locate, type Entry, type Workspace } from '../../workspace/workspace.js';
import type { Origin } from '../emission.js';
import { expandRule, type Expansion, type Piece } from './expand.js';

/** A rule that hosts are to enforce. */
export interface HostRule extends Expansion, Judged {
  origin: Origin;
  /** The Policy and the place in its rules. A rule of huoban's own has none. */
  written?: { entry: PolicyEntry; index: number };
}

export interface RuleSet {
  policies: PolicyEntry[];
  rules: HostRule[];
  /** The rule on whose account a host gets the guard, if there is one. */
  guardedFor(host: HostId): HostRule | undefined;
}

const DECISIONS = [
  ...['approve', 'request-changes', 'reject', 'answer'].map((verb) => `checkpoint ${verb}`),
  'run apply',
  'trust',
];
const LAUNCHED_BY = ['', 'npx', 'pnpm', 'pnpm exec', 'npm exec', 'yarn', 'bunx'];

export const ownRule = (rule: PolicyRule, origin: Origin): HostRule => ({
  rule,
  origin,
  isOwn: true,
  ...expandRule(rule),
});

/** An agent may not take a person's decisions. The guard also knows the other ways to call huoban. */
function decidingRule(flow: Entry): HostRule {
  const commands = ['huoban', 'npx huoban'].flatMap((program) => DECISIONS.map((words) => `${program} ${words}`));
  const rule: PolicyRule = { effect: 'requireApproval', when: { commands }, reason: 'This decision is for a person.' };
  return ownRule(rule, { object: idOf(flow), locate: () => locate(flow) });
}

/** The ways to call `huoban run exec` that an allow covers. Each would run any command unasked. */
export const coveredExecs = ({ type, value }: Piece): string[] =>
  LAUNCHED_BY.map((launcher) => `${launcher} huoban run exec`.trim()).filter(
    (exec) => type === 'command' && (value === '' || startsWith(exec.split(' '), value.split(' '))),
  );

export function execRule(commands: string[], origin: Origin): HostRule {
  return ownRule({ effect: 'requireApproval', when: { commands }, reason: 'It runs another command.' }, origin);
}

function rulesOf(workspace: Workspace, entry: PolicyEntry): HostRule[] {
  const mayGrant = isAdmitted(workspace, entry);
  return (entry.object.spec.rules ?? []).flatMap((rule, index) => {
    const origin = { object: idOf(entry), locate: () => locate(entry, ['spec', 'rules', index]) };
    return rule.effect === 'allow' && !mayGrant ? [] : { rule, origin, ...expandRule(rule), written: { entry, index } };
  });
}

/** The rules of some Policies, by default those in force, and the rule that a workspace with a Flow adds. */
export function ruleSet(workspace: Workspace, policies = policiesInForce(workspace)): RuleSet {
  const written = policies.flatMap((entry) => rulesOf(workspace, entry));
  const flow = workspace.all('Flow')[0];
  const deciding = flow && decidingRule(flow);
  const guarded = written.filter(
    ({ rule, pieces, written }) =>
      rule.effect !== 'allow' && pieces.length > 0 && written!.entry.object.spec.guard !== false,
  );
  const isDeclined = policies.some(
    ({ origin, object: { spec, metadata } }) =>
      spec.guard === false && origin === 'project' && !metadata.labels?.[IMPORTED_FROM],
  );
  return {
    policies,
    rules: deciding ? [...written, deciding] : written,
    guardedFor: (host) => guarded.find(({ rule }) => appliesTo(rule, host)) ?? (isDeclined ? undefined : deciding),
  };
}
