import type { Owns } from '../../compile/permissions/native.js';
import { planHosts, type HostPlan } from '../../compile/permissions/plan.js';
import { ruleSet, type RuleSet } from '../../compile/permissions/rules.js';
import { tableOf, type EnforcementTable } from '../../compile/permissions/table.js';
import { hostRows } from '../../hosts/lookup.js';
import { policiesInForce, type PolicyEntry } from '../../policy/effective.js';
import type { HostId } from '../../standard/envelope.js';
import { unique } from '../../standard/json.js';
import { entryId } from '../../sync/entry-outputs.js';
import { readOwnership, recorded, type Ownership } from '../../sync/lock.js';
import type { Workspace } from '../../workspace/workspace.js';

/** How each host, by default those of the config, enforces the rules. */
export function hostPlans(workspace: Workspace, set: RuleSet, hosts: HostId[] = workspace.config.hosts): HostPlan[] {
  let ownership: Ownership | undefined;
  const owns: Owns = (entry) =>
    recorded((ownership ??= readOwnership(workspace.disk)), 'entries', entryId(entry)).length > 0;
  return planHosts(hostRows(hosts), set, workspace.disk, owns);
}

/** Rule by host, for the rules in force or for those of one Policy as if it were in force. */
export function enforcementTable(workspace: Workspace, entry?: PolicyEntry): EnforcementTable {
  const set = ruleSet(workspace, unique([...policiesInForce(workspace), ...(entry ? [entry] : [])]));
  const rules = set.rules.filter(({ written }) => !entry || written?.entry === entry);
  return tableOf(rules, hostPlans(workspace, set));
}
