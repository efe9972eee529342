import type { HostPlan } from '../../compile/permissions/plan.js';
import { protectionRules } from '../../compile/permissions/protection.js';
import { ruleSet, type HostRule } from '../../compile/permissions/rules.js';
import { collecting, formatLocation, isError, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { CONFIG_FILE, isWithin, parentOf, WORKSPACE } from '../../files/paths.js';
import { settledDisk } from '../../files/transaction.js';
import { cacheState } from '../../guard/cache.js';
import type { GuardRule, GuardState, ReadState } from '../../guard/state.js';
import { ruleId, type Permission } from '../../hosts/permissions/dialect.js';
import { readRules } from '../../hosts/permissions/dialects.js';
import { LAUNCHERS } from '../../hosts/permissions/launchers.js';
import { checkRules } from '../../policy/check.js';
import { policiesInForce } from '../../policy/effective.js';
import { FULL_REACH, listedReach, policySources, type Reach } from '../../policy/sources.js';
import { unique } from '../../standard/json.js';
import { LOCK_FILE, readOwnership } from '../../sync/lock.js';
import { isDataFile, OBJECT_FOLDERS } from '../../workspace/discover.js';
import { loadForPolicies } from '../../workspace/load.js';
import { PINS_FILE, VENDOR } from '../../workspace/pins.js';
import type { Workspace } from '../../workspace/workspace.js';
import { hostPlans } from './plans.js';

const POLICIES = `${WORKSPACE}/policies`;
const PROFILES = `${WORKSPACE}/profiles`;
const REGISTRIES = `${WORKSPACE}/registries`;

/** Whether an error may hide a Policy. One in a skill or in a Profile's prose does not stop an agent. */
function hidesPolicy(disk: Disk, { file }: Diagnostic, isRead: Reach): boolean {
  if (file === undefined || [CONFIG_FILE, PINS_FILE, POLICIES, REGISTRIES].some((place) => isWithin(place, file)))
    return true;
  const isWholeCopy = parentOf(parentOf(file)) === VENDOR;
  if (!isDataFile(file) || !isRead(file)) return isWholeCopy;
  // Without its NULs, UTF-16 is recognised too.
  const text = collecting([], () => disk.bytes(file)?.toString().replaceAll('\0', ''));
  if (text === undefined) return true;
  const mayHold = (kinds: string): boolean => new RegExp(`kind["']?:\\s*["']?(?:${kinds})\\b`).test(text);
  const mayBring = /(?:policyRefs|extends)["']?:/.test(text) && (isWithin(PROFILES, file) || mayHold('Profile'));
  return mayBring || mayHold('Policy|Registry');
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

/** A folder, and the folders and data files below it that the guard reads. */
function watchedIn(disk: Disk, folder: string, isRead: Reach, seen = new Set<string>()): string[] {
  if (!disk.isFolder(folder) || seen.has(disk.resolve(folder))) return [folder];
  seen.add(disk.resolve(folder));
  const children = disk.list(folder).flatMap(([name]) => (name.startsWith('.') ? [] : `${folder}/${name}`));
  const below = (child: string): string[] =>
    disk.isFolder(child) ? watchedIn(disk, child, isRead, seen) : [child].filter(isDataFile);
  return [folder, ...children.filter(isRead).flatMap(below)];
}

/** What decides whether a host's own rule will ask. */
function hostSources(disk: Disk, plan: HostPlan): string[] {
  const dialect = plan.native?.dialect;
  const folder = dialect && 'suffix' in dialect ? parentOf(dialect.file) : [];
  return [rulesFiles(plan), folder, dialect?.neighbours?.(disk) ?? [], LAUNCHERS[plan.host.id]?.file ?? []].flat();
}

function sourcesOf(workspace: Workspace, plans: readonly HostPlan[], isRead: Reach): string[] {
  const { disk } = workspace;
  return unique([
    ...[CONFIG_FILE, PINS_FILE, LOCK_FILE],
    ...[...OBJECT_FOLDERS.keys(), 'vendor'].flatMap((name) => watchedIn(disk, `${WORKSPACE}/${name}`, isRead)),
    ...policySources(workspace).map(({ file }) => file),
    ...plans.flatMap((plan) => hostSources(disk, plan)),
  ]);
}

function toGuardRule({ rule, isOwn, origin }: HostRule): GuardRule {
  const { file, line } = origin.locate(0);
  return { rule, isOwn, policy: origin.object, file, line };
}

function stateOf(disk: Disk, isRead: Reach): ReadState {
  const workspace = loadForPolicies(disk, isRead);
  const policies = policiesInForce(workspace);
  const errors = [
    ...workspace.diagnostics.filter((found) => isError(found) && hidesPolicy(disk, found, isRead)),
    ...policies.flatMap(checkRules).filter(isError),
  ];
  if (errors.length > 0) return brokenBy(errors);
  const set = ruleSet(workspace, policies);
  const all = [...set.rules, ...protectionRules(workspace, set)];
  const rules = all.filter(({ rule }) => rule.effect !== 'allow').map(toGuardRule);
  // A host's file or the lock may be unreadable. The Policies still hold then, and no host is relied on to ask.
  const withAsks = collecting([], () => {
    const plans = hostPlans(workspace, set);
    const asks = plans.flatMap((plan) => (plan.guard ? [[plan.host.id, asksOnDisk(disk, plan)] as const] : []));
    return { state: { rules, asks: Object.fromEntries(asks) }, sources: sourcesOf(workspace, plans, isRead) };
  });
  return withAsks ?? { state: { rules, asks: {} }, sources: [] };
}

function readWithin(disk: Disk, isRead: Reach): ReadState {
  const errors: Diagnostic[] = [];
  return collecting(errors, () => stateOf(disk, isRead)) ?? brokenBy(errors);
}

function readState(disk: Disk): ReadState {
  const listed = collecting([], () => {
    const { guardReads } = readOwnership(disk);
    return guardReads?.every((file) => disk.isFile(file)) ? guardReads : undefined;
  });
  const quick = listed && readWithin(disk, listedReach(listed));
  // With no list to go by, or with a Policy that seems to be missing, any Profile may hold the answer.
  return quick && !quick.state.broken ? quick : readWithin(disk, FULL_REACH);
}

/**
 * Reads what the guard needs from the workspace itself, and caches it. What cannot be read makes the state broken,
 * never empty. `written` are the files that this process has just written.
 */
export function refreshGuardState(root: string, written: string[] = []): GuardState {
  const readAt = Date.now();
  const disk = settledDisk(root);
  const read = readState(disk);
  // The cache only saves time, so a workspace that cannot be written is still guarded.
  collecting([], () => cacheState(disk, read, readAt, written));
  return read.state;
}
