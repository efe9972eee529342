import os from 'node:os';
import { refuse } from '../diagnostics/diagnostic.js';
import { evaluate } from '../policy/evaluate.js';
import type { Action } from '../policy/steps.js';
import type { PolicyRule } from '../standard/kinds/policy.js';

export const denied = (what: string, { reason }: PolicyRule): never =>
  refuse('run-denied', `The Policy denies ${what}${reason ? `: ${reason}` : '.'}`);

/** Refuses an action that a rule for any host denies. Gives the rule that asks about it, if there is one. */
export function askingRule(
  rules: readonly PolicyRule[],
  action: Action,
  what: string,
  folders: { root: string; cwd?: string },
): PolicyRule | undefined {
  const sources = rules.map((rule) => ({ rule }));
  const { effect, hits } = evaluate(sources, action, { ...folders, home: os.homedir() });
  if (effect === 'deny') denied(what, hits[0]!.source.rule);
  return effect === 'requireApproval' ? hits[0]!.source.rule : undefined;
}
