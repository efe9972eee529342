import os from 'node:os';
import path from 'node:path';
import { protectionRules } from '../../compile/permissions/protection.js';
import { ruleSet } from '../../compile/permissions/rules.js';
import { refuse } from '../../diagnostics/diagnostic.js';
import { isWithin } from '../../files/paths.js';
import { withRealPaths } from '../../guard/real-paths.js';
import { policiesInForce } from '../../policy/effective.js';
import { judge, type Judged } from '../../policy/evaluate.js';
import { stepsOf, withSlashes, type Action, type Folders, type Step } from '../../policy/steps.js';
import type { Ledger } from '../../run/ledger.js';
import { DRAFTS } from '../../run/names.js';
import { lockedRules } from '../../run/state.js';
import type { PolicyRule } from '../../standard/kinds/policy.js';
import { personalPaths } from '../../sync/team-disk.js';
import { loadWorkspace } from '../../workspace/load.js';
import { valid } from '../open.js';
import { hostRestrictions } from './host-rules.js';

const foldersOf = ({ disk }: Ledger, cwd?: string): Folders => ({ root: disk.root, cwd, home: os.homedir() });

const realSteps = (actions: readonly Action[], folders: Folders): Step[] =>
  withRealPaths(actions.flatMap((action) => stepsOf(action, folders)));

/** The Run's own rules and today's: a Policy that was tightened after the start holds too. */
function rulesNow({ disk, state }: Ledger): Judged[] {
  const { workspace } = valid(loadWorkspace(disk));
  const added = workspace.get('Flow', state.locked.run.spec.flowRef)?.object.spec.policyRefs;
  const set = ruleSet(workspace, policiesInForce(workspace, added));
  // The rule that no Policy wrote is about a person's decisions, which are never made from here.
  const today = set.rules.map((source): Judged =>
    source.written ? source : { ...source, rule: { ...source.rule, effect: 'deny' } },
  );
  const locked = lockedRules(state).map((rule) => ({ rule }));
  return [...locked, ...today, ...protectionRules(workspace, set)];
}

export interface Attempt {
  actions: Action[];
  /** The actions in a few words, with no credential in them. */
  what: string;
  /** The huoban command that takes them. */
  caller: string;
  cwd?: string;
}

/** Refuses what a Policy or a host's own rule denies, on any host. If one asks, gives its reason, which may be empty. */
export function reasonToAsk(ledger: Ledger, { actions, what, caller, cwd }: Attempt): string | undefined {
  const folders = foldersOf(ledger, cwd);
  const steps = realSteps(actions, folders);
  const { effect, hits } = judge(rulesNow(ledger), steps, folders);
  const reason = hits[0]?.source.rule.reason ?? '';
  if (effect === 'deny') refuse('run-denied', `The Policy denies ${what}. ${reason}`.trim());
  const ofHosts = hostRestrictions(ledger.disk, steps, folders, caller);
  const denial = ofHosts.find((restriction) => restriction.effect === 'deny');
  if (denial) refuse('run-denied', `A host denies ${what}: ${denial.reason}`, undefined, 'Do the work another way.');
  return effect === 'requireApproval' ? reason : ofHosts[0]?.reason;
}

/** The part of a rule that keeps certain files from being read. */
function hidingPart(rule: PolicyRule): Judged | [] {
  if (rule.effect === 'deny' && rule.when.paths) return { rule };
  if (rule.effect === 'allow' || !rule.when.sideEffects?.includes('accessSecret')) return [];
  return { rule: { ...rule, when: { ...rule.when, sideEffects: ['accessSecret'] } } };
}

/** A Run is tracked and is shown to agents, so it takes nothing from a personal file or one that its Policy hides. */
export function refusePrivateFiles(ledger: Ledger, files: readonly string[]): void {
  const { disk, state } = ledger;
  const absolute = (file: string): string => withSlashes(path.resolve(disk.root, file));
  const folders = foldersOf(ledger);
  const hiding = lockedRules(state).flatMap(hidingPart);
  let personal: Set<string> | undefined;
  for (const file of files) {
    const steps = realSteps([{ type: 'read', path: absolute(file) }], folders);
    if (steps.every((step) => isWithin(absolute(DRAFTS), step.path!))) continue;
    personal ??= new Set(personalPaths(disk).map(absolute));
    const refuseFile = (why: string): never =>
      refuse('run-denied', `${file} ${why}, so it cannot enter a Run.`, undefined, 'Use another file.');
    if (steps.some((step) => personal!.has(step.path!))) refuseFile('holds a personal Profile');
    if (steps.some((step) => isWithin(absolute('.git'), step.path!))) refuseFile("is one of git's own files");
    if (judge(hiding, steps, folders).effect !== 'none') refuseFile('is a file that the Policy keeps from agents');
  }
}
