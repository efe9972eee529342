import { isError, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { roleConditions, trustConditions } from '../plan/conditions.js';
import { judge, type PoliciesInForce } from '../plan/judge.js';
import type { Plan } from '../plan/plan.js';
import { bindingHash, SNAPSHOT_CURRENT } from '../plan/snapshot.js';
import { effectivePolicy, policiesInForce } from '../policy/effective.js';
import { effectiveProfile } from '../profile/effective.js';
import { profilesInForce } from '../profile/order.js';
import type { Condition } from '../standard/envelope.js';
import { hashValue } from '../standard/hash.js';
import { unique } from '../standard/json.js';
import type { PreflightScope } from '../standard/reports/preflight-report.js';
import { applied, idOf, type Workspace } from '../workspace/workspace.js';
import type { Requester } from './resolve.js';

/** What one report is about. */
export interface Subject extends PoliciesInForce {
  scope: PreflightScope;
  snapshotHash: string;
  requesters: Requester[];
  conditions: Condition[];
  /** The errors of the plan that fall within the scope. */
  errors: Diagnostic[];
}

/** A whole Run, or one stage with the Run's Profiles. */
export function runSubject(workspace: Workspace, plan: Plan, stageId?: string): Subject {
  const stage = plan.stages.find((planned) => planned.stage.id === stageId);
  if (stageId !== undefined && !stage) {
    const ids = plan.stages.map((planned) => planned.stage.id);
    const hint = didYouMean(stageId, ids) ?? `The stages are ${listOf(ids)}.`;
    refuse('usage', `Flow/${plan.flow.metadata.name} has no stage "${stageId}".`, undefined, hint);
  }
  const strayBindings = plan.diagnostics.filter(({ code }) => code === 'unknown-role');
  const currency = plan.run.status!.conditions!.filter(({ type }) => type === SNAPSHOT_CURRENT);
  const roles = stage ? [stage.bound] : plan.roles;
  const diagnostics = stage
    ? [...plan.profile.diagnostics, ...strayBindings, ...stage.bound.diagnostics, ...stage.diagnostics]
    : plan.diagnostics;
  const run = plan.run.metadata.name;
  return {
    scope: stage ? { type: 'stage', run, stage: stageId } : { type: 'run', run },
    snapshotHash: hashValue(plan.run.spec),
    requesters: unique([...plan.profiles, ...roles.flatMap(({ judged }) => judged?.parts ?? [])]),
    conditions: [...roleConditions(workspace, roles), ...currency],
    errors: diagnostics.filter(isError),
    policies: plan.policies,
    policy: plan.policy,
  };
}

/** What applies with no Flow: the Profiles in force, the applied Adapters and the project's own Skills. */
export function workspaceSubject(workspace: Workspace): Subject {
  const profiles = profilesInForce(workspace);
  const policies = policiesInForce(workspace, [], profiles);
  const inForce = { policies, policy: effectivePolicy(policies) };
  const providers = [
    ...workspace.all('Skill').filter(({ origin }) => origin === 'project'),
    ...applied(workspace, 'Adapter'),
  ];
  const bound = providers.map((provider) => [idOf(provider), judge(workspace, provider, inForce)] as const);
  const parts = unique(bound.flatMap(([, judged]) => judged.parts));
  const profile = effectiveProfile(profiles);
  return {
    scope: { type: 'workspace' },
    snapshotHash: hashValue({
      profileSpecHash: profile.hash,
      policySpecHash: inForce.policy.hash,
      skillBindingHash: bindingHash(workspace, bound),
    }),
    requesters: [...profiles, ...parts],
    conditions: trustConditions(workspace, parts),
    errors: profile.diagnostics.filter(isError),
    ...inForce,
  };
}
