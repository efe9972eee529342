import type { HostPlan } from '../../compile/permissions/plan.js';
import { policySources, protectionRules } from '../../compile/permissions/protection.js';
import { ruleSet, type HostRule } from '../../compile/permissions/rules.js';
import { collecting, formatLocation, isError, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { CONFIG_FILE, isWithin, WORKSPACE } from '../../files/paths.js';
import type { GuardRule, GuardState } from '../../guard/state.js';
import { ruleId, type Permission } from '../../hosts/permissions/dialect.js';
import { readRules } from '../../hosts/permissions/dialects.js';
import { checkRules } from '../../policy/check.js';
import { policiesInForce } from '../../policy/effective.js';
import { unique } from '../../standard/json.js';
import { LOCK_FILE } from '../../sync/lock.js';
import { isDataFile } from '../../workspace/discover.js';
import { loadWorkspace } from '../../workspace/load.js';
import type { Workspace } from '../../workspace/workspace.js';
import { hostPlans } from './plans.js';

const POLICIES = `${WORKSPACE}/policies`;
const PROFILES = `${WORKSPACE}/profiles`;
const PINS = `${WORKSPACE}/pins.json`;
const OTHER_FOLDERS = ['policies', 'adapters', 'flows', 'registries', 'trust'].map((name) => `${WORKSPACE}/${name}`);
/** Up to this many Profiles, looking at each of them costs less than a millisecond or two. */
const MOST_WATCHED_PROFILES = 200;

export interface ReadState {
  state: GuardState;
  /** The files and folders whose change may change the state. */
  sources: string[];
}

/** Whether an error may hide a Policy. One in a skill or in a Profile's prose does not stop an agent. */
function hidesPolicy(disk: Disk, { file }: Diagnostic): boolean {
  if (file === undefined || file === CONFIG_FILE || file === PINS || isWithin(POLICIES, file)) return true;
  const text = collecting([], () => disk.bytes(file)?.toString());
  if (text === undefined) return isDataFile(file);
  const mayHold = (kind: string): boolean => isDataFile(file) && new RegExp(`kind["']?:\\s*["']?${kind}\\b`).test(text);
  return mayHold('Policy') || (/policyRefs["']?:/.test(text) && (isWithin(PROFILES, file) || mayHold('Profile')));
}

function brokenBy(errors: readonly Diagnostic[]): ReadState {
  const { message, file, line } = errors[0]!;
  const problem = file ? `${formatLocation({ file, line })}: ${message}` : message;
  const files = unique([POLICIES, ...errors.flatMap((error) => error.file ?? [])]);
  return { state: { rules: [], asks: {}, broken: { problem, files } }, sources: [] };
}

const rulesFiles = ({ native }: HostPlan): string[] =>
  native ? unique([native.dialect.file, ...native.files.map(({ path }) => path)]) : [];

/** The asks that were compiled, and that the host's files still hold. */
function asksOnDisk(disk: Disk, plan: HostPlan): Permission[] {
  const dialect = plan.native?.dialect;
  const found = rulesFiles(plan).flatMap(
    (file) => collecting([], () => (dialect!.ignores?.(disk, file) ? [] : readRules(disk, dialect!, file))) ?? [],
  );
  const present = new Set(found.map(ruleId));
  return plan.placed.flatMap(({ piece, natives, problem }) =>
    piece.effect === 'requireApproval' && !problem && natives.every((rule) => present.has(ruleId(rule))) ? piece : [],
  );
}

function treeOf(disk: Disk, folder: string, seen = new Set<string>()): { folders: string[]; files: string[] } {
  const tree = { folders: [folder], files: [] as string[] };
  if (!disk.isFolder(folder) || seen.has(disk.resolve(folder))) return tree;
  seen.add(disk.resolve(folder));
  for (const [name] of disk.list(folder).filter(([name]) => !name.startsWith('.'))) {
    const child = `${folder}/${name}`;
    const below = disk.isFolder(child) ? treeOf(disk, child, seen) : { folders: [], files: [child] };
    for (const key of ['folders', 'files'] as const) for (const found of below[key]) tree[key].push(found);
  }
  return tree;
}

function sourcesOf(workspace: Workspace, plans: readonly HostPlan[], watchesProfiles: boolean): string[] {
  const { disk } = workspace;
  const others = OTHER_FOLDERS.map((folder) => treeOf(disk, folder));
  const profiles = treeOf(disk, PROFILES);

  return unique([
    ...[CONFIG_FILE, PINS, LOCK_FILE, ...policySources(workspace), ...profiles.folders],
    ...others.flatMap(({ folders, files }) => [...folders, ...files.filter(isDataFile)]),
    ...(watchesProfiles ? profiles.files : []),
    ...plans.flatMap((plan) => [...rulesFiles(plan), ...(plan.host.id === 'gemini' ? ['.gemini/settings.json'] : [])]),
  ]);
}

function toGuardRule({ rule, isOwn, origin }: HostRule): GuardRule {
  const { file, line } = origin.locate(0);
  return { rule, isOwn, policy: origin.object, file, line };
}

const guardRules = (rules: readonly HostRule[]): GuardRule[] =>
  rules.filter(({ rule }) => rule.effect !== 'allow').map(toGuardRule);

function stateOf(disk: Disk): ReadState {
  const workspace = loadWorkspace(disk);
  const policies = policiesInForce(workspace);
  const errors = [
    ...workspace.diagnostics.filter((found) => isError(found) && hidesPolicy(disk, found)),
    ...policies.flatMap(checkRules),
  ];
  if (errors.length > 0) return brokenBy(errors);
  const set = ruleSet(workspace, policies);
  const plans = hostPlans(workspace, set);
  const rules = [...set.rules, ...protectionRules(workspace, plans)];
  const asks = plans.flatMap((plan) => (plan.guard ? [[plan.host.id, asksOnDisk(disk, plan)] as const] : []));
  const watchesProfiles = workspace.all('Profile').length <= MOST_WATCHED_PROFILES;
  const others = watchesProfiles ? [] : workspace.all('Policy').filter((entry) => !policies.includes(entry));
  const dormant = ruleSet(workspace, others).rules.filter(({ written }) => written);
  const state = { rules: guardRules(rules), dormant: guardRules(dormant), asks: Object.fromEntries(asks) };
  return { state, sources: sourcesOf(workspace, plans, watchesProfiles) };
}

/** What the guard needs, from the workspace itself. What cannot be read makes the state broken, never empty. */
export function readGuardState(disk: Disk): ReadState {
  const errors: Diagnostic[] = [];
  return collecting(errors, () => stateOf(disk)) ?? brokenBy(errors);
}
