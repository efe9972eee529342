import { protectionRules } from '../../compile/permissions/protection.js';
import { ruleSet, type HostRule } from '../../compile/permissions/rules.js';
import { collecting, formatLocation, isError, refuseOnErrors, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { Disk } from '../../files/disk.js';
import { CONFIG_FILE, isWithin, parentOf, WORKSPACE } from '../../files/paths.js';
import { settledDisk } from '../../files/transaction.js';
import { cacheState } from '../../guard/cache.js';
import type { GuardRule, GuardState, ReadState } from '../../guard/state.js';
import { checkRules } from '../../policy/check.js';
import { policiesInForce } from '../../policy/effective.js';
import { policySources, reachOf, type Reach } from '../../policy/sources.js';
import { unique } from '../../standard/json.js';
import { LOCK_FILE, readOwnership } from '../../sync/lock.js';
import { isDataFile, OBJECT_FOLDERS } from '../../workspace/discover.js';
import { loadForPolicies } from '../../workspace/load.js';
import { PINS_FILE, VENDOR } from '../../workspace/pins.js';
import type { Workspace } from '../../workspace/workspace.js';
import { hostAsks } from './host-asks.js';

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

/** A folder, and the folders and data files below it that the guard reads. */
function watchedIn(disk: Disk, folder: string, isRead: Reach, seen = new Set<string>()): string[] {
  if (!disk.isFolder(folder) || seen.has(disk.resolve(folder))) return [folder];
  seen.add(disk.resolve(folder));
  const children = disk.list(folder).flatMap(([name]) => (name.startsWith('.') ? [] : `${folder}/${name}`));
  const below = (child: string): string[] =>
    disk.isFolder(child) ? watchedIn(disk, child, isRead, seen) : [child].filter(isDataFile);
  return [folder, ...children.filter(isRead).flatMap(below)];
}

const objectSources = (workspace: Workspace, isRead: Reach): string[] => [
  ...[CONFIG_FILE, PINS_FILE, LOCK_FILE],
  ...[...OBJECT_FOLDERS.keys(), 'vendor'].flatMap((name) => watchedIn(workspace.disk, `${WORKSPACE}/${name}`, isRead)),
  ...policySources(workspace).map(({ file }) => file),
];

function toGuardRule({ rule, isOwn, origin }: HostRule): GuardRule {
  const { file, line } = origin.locate(0);
  return { rule, isOwn, policy: origin.object, file, line };
}

function stateOf(workspace: Workspace, isRead: Reach): ReadState {
  const set = ruleSet(workspace);
  const all = [...set.rules, ...protectionRules(workspace, set)];
  const rules = all.filter(({ rule }) => rule.effect !== 'allow').map(toGuardRule);
  // A host's file or the lock may be unreadable. The Policies still hold then, and no host is relied on to ask.
  const withAsks = collecting([], () => {
    const { asks, sources } = hostAsks(workspace, set);
    return { state: { rules, asks }, sources: unique([...objectSources(workspace, isRead), ...sources]) };
  });
  return withAsks ?? { state: { rules, asks: {} }, sources: [] };
}

function readWithin(disk: Disk, isRead: Reach): ReadState {
  const errors: Diagnostic[] = [];
  const read = collecting(errors, () => {
    const workspace = loadForPolicies(disk, isRead);
    refuseOnErrors([
      ...workspace.diagnostics.filter((found) => isError(found) && hidesPolicy(disk, found, isRead)),
      ...policiesInForce(workspace).flatMap(checkRules).filter(isError),
    ]);
    return stateOf(workspace, isRead);
  });
  return read ?? brokenBy(errors);
}

function readState(disk: Disk): ReadState {
  const listed = collecting([], () => {
    const { guardReads } = readOwnership(disk);
    return guardReads?.every((file) => disk.isFile(file)) ? guardReads : undefined;
  });
  const read = readWithin(disk, reachOf(listed));
  // Where a Policy seems to be missing, a file that is not listed may hold it.
  return listed && read.state.broken ? readWithin(disk, reachOf(undefined)) : read;
}

/** Reads what the guard needs from the workspace, and caches it. What cannot be read makes the state broken, never empty. */
export function refreshGuardState(root: string): GuardState {
  const readAt = Date.now();
  const disk = settledDisk(root);
  const read = readState(disk);
  // The cache only saves time, so a workspace that cannot be written is still guarded.
  collecting([], () => cacheState(disk, read, readAt, []));
  return read.state;
}

export interface Compiled {
  /** When the workspace was loaded. */
  readAt: number;
  /** The lock's `guardReads`. */
  listed: string[] | undefined;
  written: string[];
}

/** Caches the state of a workspace that was just compiled, for the agent's next tool call. */
export function warmGuardCache(workspace: Workspace, { readAt, listed, written }: Compiled): void {
  const disk = new Disk(workspace.disk.root);
  collecting([], () => cacheState(disk, stateOf({ ...workspace, disk }, reachOf(listed)), readAt, written));
}
