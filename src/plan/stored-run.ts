import { finding, refuse } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { condition, refName } from '../standard/envelope.js';
import { withoutKeys } from '../standard/json.js';
import type { Bindings } from '../standard/kinds/run.js';
import { idOf, locate, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { strayBindings } from './bind.js';
import { planRun, type Plan, type PlanRequest } from './plan.js';
import { rolesOf } from './roles.js';
import { changedSince, SNAPSHOT_CURRENT } from './snapshot.js';

export function flowOfRun(workspace: Workspace, stored: Entry<'Run'>): Entry<'Flow'> {
  const { flowRef } = stored.object.spec;
  return (
    workspace.get('Flow', flowRef) ??
    refuse('unresolved-reference', `There is no Flow named "${refName(flowRef)}".`, locate(stored, ['spec', 'flowRef']))
  );
}

/** Plans a stored Run against today's objects, and says which of its inputs have changed since its snapshot. */
export function replanRun(
  workspace: Workspace,
  stored: Entry<'Run'>,
  { bindings: rebound = {}, ...changes }: Omit<PlanRequest, 'flow'> = {},
): Plan {
  const { snapshot, bindings = {}, ...request } = stored.object.spec;
  const flow = flowOfRun(workspace, stored);
  const roles = rolesOf(flow.object.spec);
  const stray = strayBindings(roles, bindings);
  // A new binding by capability must not lose to a stored one by role.
  const replaced = roles.filter(({ capabilities }) => capabilities.some((one) => Object.hasOwn(rebound, one)));
  const kept = withoutKeys(bindings, [...stray.map(([key]) => key), ...replaced.map(({ name }) => name)]) as Bindings;
  const plan = planRun(workspace, {
    ...request,
    flow,
    name: nameOf(stored),
    ...changes,
    bindings: { ...kept, ...rebound },
  });
  for (const [key, hint] of stray) {
    const at = locate(stored, ['spec', 'bindings', key], 'key');
    plan.diagnostics.push({
      ...finding('unknown-role', `${idOf(flow)} has no role or capability "${key}".`, at, hint),
      severity: 'warning',
    });
  }
  if (!snapshot) return plan;
  const changed = changedSince(snapshot, plan.run.spec.snapshot!);
  for (const [field, subject] of changed) {
    const message = `${subject} has changed since the snapshot of ${idOf(stored)} (${field}).`;
    plan.diagnostics.push(finding('snapshot-changed', message, locate(stored, ['spec', 'snapshot', field])));
  }
  const fields = listOf(changed.map(([field]) => field));
  plan.run.status!.conditions!.push(
    condition(SNAPSHOT_CURRENT, !fields, fields ? 'InputsChanged' : 'InputsUnchanged', fields),
  );
  return plan;
}
