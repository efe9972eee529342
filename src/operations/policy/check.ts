import os from 'node:os';
import { enforcementOf, type Enforcement } from '../../compile/permissions/enforcement.js';
import type { HostPlan } from '../../compile/permissions/plan.js';
import { protectionRules } from '../../compile/permissions/protection.js';
import { ruleSet, type HostRule } from '../../compile/permissions/rules.js';
import { summaryOf, type RuleSummary } from '../../compile/permissions/table.js';
import { refuse } from '../../diagnostics/diagnostic.js';
import { realPath } from '../../files/root.js';
import { hookCanAsk } from '../../guard/guard.js';
import { withRealPaths } from '../../guard/real-paths.js';
import { matchesNatively } from '../../guard/native-match.js';
import { judge, type Verdict } from '../../policy/evaluate.js';
import { joinCommand } from '../../policy/shell/words.js';
import { stepsOf, type Action, type Folders } from '../../policy/steps.js';
import type { HostId } from '../../standard/envelope.js';
import type { Effect } from '../../standard/kinds/policy.js';
import { toHostId } from '../init.js';
import { openWorkspace } from '../open.js';
import { operation, type CommonOptions, type Outcome } from '../outcome.js';
import { hostPlans } from './plans.js';

export interface CheckPolicyOptions extends CommonOptions {
  /** A shell script, or the words of one command. */
  command?: string | string[];
  /** A file to read. */
  read?: string;
  /** A file to write. */
  write?: string;
  /** A domain or URL to fetch. */
  domain?: string;
  /** An MCP tool to call, as `server/tool`. */
  tool?: string;
  /** Leaves out the rules that are limited to other hosts. */
  host?: string;
}

export interface HostVerdict extends Enforcement {
  host: HostId;
  verdict: Effect | 'none';
}

export interface CheckPolicyResult {
  /** `none` means that no rule decides, and the host does. */
  verdict: Effect | 'none';
  /** The part of the call that decided. */
  subject?: string;
  /** The rule only may match, depending on what is known when the command runs. */
  undecided?: boolean;
  rule?: RuleSummary;
  hosts: HostVerdict[];
}

// A word that is only an operator or a variable was quoted to get past the caller's own shell.
const SHELL_SYNTAX = /^(?:\d*[<>&|;()]+\d*|\$\{?\w+\}?)$/;

function actionsOf({ command = [], read, write, domain, tool }: CheckPolicyOptions): Action[] {
  const words = [command].flat();
  const isScript = words.length === 1 || /^[^/\\]*\s/.test(words[0] ?? '');
  const script = words.map((word) => (isScript || SHELL_SYNTAX.test(word) ? word : joinCommand([word]))).join(' ');
  const actions: (Action | '' | undefined)[] = [
    script && { type: 'command', command: script },
    read && { type: 'read', path: read },
    write && { type: 'write', path: write },
    domain && { type: 'fetch', domain },
    tool && { type: 'tool', tool: tool.replace(/^mcp__(.+?)__/, '$1/') },
  ];
  return actions.filter((action) => !!action);
}

function enforcementOfCall(plan: HostPlan, { effect, hits }: Verdict<HostRule>, folders: Folders): Enforcement {
  if (effect === 'none') return { status: 'excluded', why: 'decides for itself' };
  if (plan.ignored) return enforcementOf(plan, []);
  const matching = hits.map(({ source, step }) =>
    plan.placed.filter((placed) => placed.source === source && matchesNatively(placed.piece, step, folders)),
  );
  const working = matching.map((placed) => placed.find(({ problem }) => !problem));
  const failed = matching.flat().filter(({ problem }) => problem);
  if (effect === 'allow' ? working.every(Boolean) : working.some(Boolean))
    return { status: 'native', why: 'has its own rule' };
  if (failed.length > 0) return enforcementOf(plan, failed.slice(0, 1));
  const why = plan.native ? 'has no rule that is sure to match this call' : 'reads no permission rules from a project';
  if (!plan.guard || effect === 'allow') return { status: 'lost', why };
  const blocks = effect === 'requireApproval' && !hookCanAsk(plan.host.id, hits[0]!.step);
  return { status: 'guarded', why: blocks ? `${why}; its hook cannot ask, so it blocks` : why };
}

/** The verdict of the Policies in force on a call, the rule behind it, and how each host would enforce it. It runs nothing. */
export function checkPolicy(options: CheckPolicyOptions): Outcome<CheckPolicyResult> {
  return operation(options, () => {
    const actions = actionsOf(options);
    if (actions.length === 0)
      refuse(
        'usage',
        'There is nothing to check.',
        undefined,
        'Give `-- COMMAND`, --read, --write, --domain or --tool.',
      );
    const host = options.host === undefined ? undefined : toHostId(options.host);
    const { workspace, diagnostics } = openWorkspace(options);
    const folders = { root: workspace.disk.root, cwd: realPath(options.cwd ?? '.'), home: os.homedir() };
    const set = ruleSet(workspace);
    const plans = hostPlans(workspace, set);
    const rules = [...set.rules, ...protectionRules(workspace, set)];
    const steps = withRealPaths(actions.flatMap((action) => stepsOf(action, folders)));
    const { effect, hits } = judge(rules, steps, { ...folders, host });
    const hosts = plans
      .filter((plan) => !host || plan.host.id === host)
      .map((plan): HostVerdict => {
        const verdict = judge(rules, steps, { ...folders, host: plan.host.id });
        return { host: plan.host.id, verdict: verdict.effect, ...enforcementOfCall(plan, verdict, folders) };
      });
    const decided = hits[0] && {
      subject: hits[0].step.text,
      undecided: hits[0].isUndecided,
      rule: { ...summaryOf(hits[0].source), ...(hits[0].source.isOwn && { text: 'a rule that huoban adds for it' }) },
    };
    return { result: { verdict: effect, ...decided, hosts }, diagnostics, ok: effect === 'allow' || effect === 'none' };
  });
}
