import { API_VERSION, condition } from '../standard/envelope.js';
import { hashValue } from '../standard/hash.js';
import { compact } from '../standard/json.js';
import type { PlannedHandler, PlannedRole, RunPlan } from '../standard/kinds/run-plan.js';
import type { Run, RunSpec } from '../standard/kinds/run.js';
import { idOf, type Workspace } from '../workspace/workspace.js';
import { MOST_CANDIDATES } from './bind.js';
import { planConditions, roleConditions } from './conditions.js';
import type { BoundRole, HandlerPlan, PlanRequest, Resolved } from './plan-types.js';
import { bindingTo, pinnedRef } from './providers.js';
import { bindingHash, policyHash } from './snapshot.js';

const DEFAULT_TIMEOUT_SECONDS = 60;

/** It stays within the 253 characters of a name. */
export const dryRunName = (flow: string): string => `${flow.slice(0, 245)}-dry-run`;

function plannedRole({ role, choice, judged }: BoundRole): PlannedRole {
  if (!judged) return { role: role.name, candidates: choice.candidates.slice(0, MOST_CANDIDATES).map(idOf) };
  return {
    role: role.name,
    provider: idOf(judged.provider),
    boundBy: choice.boundBy,
    sideEffects: [...judged.facts.sideEffects],
    trust: judged.facts.trustLevel,
    effect: judged.verdict.effect,
  };
}

function plannedHandler({ handler, bound }: HandlerPlan): PlannedHandler {
  const { event, delivery, retry, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = handler;
  const maxAttempts = retry?.maxAttempts ?? 1;
  return {
    event,
    ...plannedRole(bound),
    delivery: delivery ?? (maxAttempts > 1 ? 'atLeastOnce' : 'atMostOnce'),
    timeoutSeconds,
    maxAttempts,
  };
}

function toRunPlan({ stages, handlers }: Resolved): RunPlan {
  return {
    stages: stages.map(({ stage, bound }) =>
      compact({ id: stage.id, capability: stage.requires?.capability, ...plannedRole(bound) }),
    ),
    checkpoints: [...stages, ...handlers].flatMap(({ checkpoints }) => checkpoints),
    artifacts: stages.flatMap(({ stage }) =>
      (stage.outputs ?? []).map(({ name, artifactType }) => compact({ stage: stage.id, name, type: artifactType })),
    ),
    handlers: handlers.map(plannedHandler),
  };
}

function toSpec(
  workspace: Workspace,
  { flow, inputs = {}, mode = 'dryRun' }: PlanRequest,
  resolved: Resolved,
): RunSpec {
  const bound = resolved.roles.flatMap(({ role, judged }) => (judged ? [[role.name, judged] as const] : []));
  return {
    flowRef: pinnedRef(flow),
    mode,
    profileRefs: resolved.profiles.map(pinnedRef),
    policyRefs: resolved.policies.map(pinnedRef),
    bindings: Object.fromEntries(bound.map(([role, { provider }]) => [role, bindingTo(provider)])),
    ...(Object.keys(inputs).length > 0 && { inputs }),
    snapshot: {
      flowSpecHash: hashValue(resolved.flow.spec),
      profileSpecHash: resolved.profile.hash,
      policySpecHash: policyHash(
        resolved.policy,
        bound.map(([, judged]) => judged),
      ),
      skillBindingHash: bindingHash(workspace, bound),
    },
  };
}

/** A plan as a Run, with every reference pinned to its generation. */
export function toRun(workspace: Workspace, request: PlanRequest, resolved: Resolved): Run {
  const plan = toRunPlan(resolved);
  const conditions = [
    condition('FlowValidated', true, 'FlowIsValid'),
    ...(resolved.profile.object.status?.conditions ?? []),
    ...roleConditions(workspace, resolved.roles),
    ...planConditions(plan.checkpoints, resolved.diagnostics),
  ];
  return {
    apiVersion: API_VERSION,
    kind: 'Run',
    metadata: { name: request.name ?? dryRunName(resolved.flow.metadata.name) },
    spec: toSpec(workspace, request, resolved),
    status: { phase: 'Planned', observedGeneration: 1, conditions, plan },
  };
}
