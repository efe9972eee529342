import { finding, type Location } from '../diagnostics/diagnostic.js';
import { effectivePolicy, policiesInForce } from '../policy/effective.js';
import { effectiveProfile } from '../profile/effective.js';
import { profilesInForce } from '../profile/order.js';
import { groupBy } from '../standard/json.js';
import type { Flow } from '../standard/kinds/flow.js';
import { expand } from '../standard/shorthand.js';
import { idOf, locate, type Entry, type Workspace } from '../workspace/workspace.js';
import { capabilityFindings, chooseProvider, strayBindings, unboundFinding } from './bind.js';
import { checkpointsAfter, checkpointsBefore } from './checkpoints.js';
import { indexStages, typeFindings } from './flow-checks.js';
import { judge, judgementFindings, type PoliciesInForce } from './judge.js';
import type { BoundRole, Plan, PlanRequest } from './plan-types.js';
import { roleOf, rolesOf, type Role } from './roles.js';
import { toRun } from './run-object.js';

export type * from './plan-types.js';

function bindRole(
  workspace: Workspace,
  { flow, bindings }: PlanRequest,
  role: Role,
  inForce: PoliciesInForce,
): BoundRole {
  const choice = chooseProvider(workspace, role, bindings);
  const at = (): Location => locate(flow, role.path);
  const [provider, rival] = choice.candidates;
  if (!provider || rival) return { role, choice, diagnostics: [unboundFinding(workspace, role, choice, at())] };
  const judged = judge(workspace, provider, inForce);
  const diagnostics = [
    ...capabilityFindings(flow, role, provider),
    ...judgementFindings(workspace, role.name, judged, at),
  ];
  return { role, choice, judged, diagnostics };
}

function planStages(entry: Entry<'Flow'>, flow: Flow, roles: ReadonlyMap<string, BoundRole>): Plan['stages'] {
  const written = groupBy(flow.spec.checkpoints ?? [], ({ after }) => after);
  const byId = indexStages(flow.spec.stages);
  return flow.spec.stages.map((stage, index) => {
    const bound = roles.get(roleOf(stage))!;
    const checkpoints = [
      ...checkpointsBefore({ stage: stage.id }, bound.role.name, bound.judged),
      ...checkpointsAfter(stage, written.get(stage.id) ?? [], bound.judged),
    ];
    const diagnostics = bound.judged ? typeFindings(entry, index, byId, bound.judged.provider) : [];
    return { stage, bound, checkpoints, diagnostics };
  });
}

function planHandlers(flow: Flow, roles: ReadonlyMap<string, BoundRole>): Plan['handlers'] {
  return (flow.spec.lifecycle?.handlers ?? []).map((handler) => {
    const bound = roles.get(handler.role)!;
    return { handler, bound, checkpoints: checkpointsBefore({ event: handler.event }, handler.role, bound.judged) };
  });
}

/**
 * Binds a Flow of a valid workspace, merges its Profiles and Policies, and hashes the result.
 * There is always a schema-valid Run; it may start only if `diagnostics` holds no error.
 */
export function planRun(workspace: Workspace, request: PlanRequest): Plan {
  const flow = expand(request.flow.object);
  const profiles = profilesInForce(workspace, [...(flow.spec.profileRefs ?? []), ...(request.profileRefs ?? [])]);
  const policies = policiesInForce(
    workspace,
    [...(flow.spec.policyRefs ?? []), ...(request.policyRefs ?? [])],
    profiles,
  );
  const [profile, policy] = [effectiveProfile(profiles), effectivePolicy(policies)];
  const written = rolesOf(flow.spec);
  const roles = new Map(written.map((role) => [role.name, bindRole(workspace, request, role, { policies, policy })]));
  const stages = planStages(request.flow, flow, roles);
  const diagnostics = [
    ...profile.diagnostics,
    ...strayBindings(written, request.bindings).map(([key, hint]) =>
      finding('unknown-role', `${idOf(request.flow)} has no role or capability "${key}".`, undefined, hint),
    ),
    ...[...roles.values(), ...stages].flatMap((part) => part.diagnostics),
  ];
  const resolved = {
    flow,
    profiles,
    profile,
    policies,
    policy,
    roles: [...roles.values()],
    stages,
    handlers: planHandlers(flow, roles),
    diagnostics,
  };
  return { ...resolved, run: toRun(workspace, request, resolved) };
}
