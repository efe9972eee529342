import type { HostPlan } from '../../compile/permissions/plan.js';
import type { RuleSet } from '../../compile/permissions/rules.js';
import { collecting } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { parentOf } from '../../files/paths.js';
import type { GuardState } from '../../guard/state.js';
import { ruleId, type Permission } from '../../hosts/permissions/dialect.js';
import { readRules } from '../../hosts/permissions/dialects.js';
import { LAUNCHERS } from '../../hosts/permissions/launchers.js';
import type { HostId } from '../../standard/envelope.js';
import { unique } from '../../standard/json.js';
import type { Workspace } from '../../workspace/workspace.js';
import { hostPlans } from './plans.js';

const rulesFiles = ({ native }: HostPlan): string[] =>
  native ? unique([native.dialect.file, ...native.files.map(({ path }) => path)]) : [];

/** The asks that were compiled, and that the host's files still hold. */
function asksOnDisk(disk: Disk, plan: HostPlan): Permission[] {
  const asks = plan.placed.filter(({ problem }) => !problem);
  if (asks.length === 0) return [];
  const { dialect } = plan.native!;
  const found = rulesFiles(plan).flatMap(
    (file) => collecting([], () => (dialect.ignores?.(disk, file) ? [] : readRules(disk, dialect, file))) ?? [],
  );
  const present = new Set(found.map(ruleId));
  return asks.filter(({ natives }) => natives.every((rule) => present.has(ruleId(rule)))).map(({ piece }) => piece);
}

function decidingFiles(disk: Disk, plan: HostPlan): string[] {
  const dialect = plan.native?.dialect;
  const folder = dialect && 'suffix' in dialect ? parentOf(dialect.file) : [];
  return [rulesFiles(plan), folder, dialect?.neighbours?.(disk) ?? [], LAUNCHERS[plan.host.id]!.file].flat();
}

const mayNotAsk = (host: HostId): boolean => LAUNCHERS[host]?.asksAbout.includes('write') === false;

/** What the hosts whose hook cannot always ask will ask about themselves, and the files that decide it. */
export function hostAsks(workspace: Workspace, set: RuleSet): { asks: GuardState['asks']; sources: string[] } {
  const { disk, config } = workspace;
  const rules = set.rules.filter(({ rule }) => rule.effect === 'requireApproval');
  const plans = hostPlans(workspace, { ...set, rules }, config.hosts.filter(mayNotAsk));
  return {
    asks: Object.fromEntries(plans.filter(({ guard }) => guard).map((plan) => [plan.host.id, asksOnDisk(disk, plan)])),
    sources: plans.flatMap((plan) => decidingFiles(disk, plan)),
  };
}
