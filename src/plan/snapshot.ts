import type { EffectivePolicy } from '../policy/effective.js';
import { hashValue } from '../standard/hash.js';
import type { Snapshot } from '../standard/kinds/run.js';
import { specHash } from '../standard/shorthand.js';
import { subjectHash } from '../workspace/trust.js';
import { idOf, type Workspace } from '../workspace/workspace.js';
import type { Judged } from './judge.js';

/** Covers which provider fills each role, its spec, its Adapter's, and the files that they point at. */
export function bindingHash(workspace: Workspace, bound: readonly (readonly [role: string, judged: Judged])[]): string {
  const pinned = ({ parts }: Judged): object =>
    Object.fromEntries(parts.map((part) => [idOf(part), subjectHash(workspace, part)]));
  return hashValue(Object.fromEntries(bound.map(([role, judged]) => [role, pinned(judged)])));
}

/** The hash of the effective Policy's spec, widened by any Policies that hold for one provider alone. */
export function policyHash(policy: EffectivePolicy, providers: readonly Judged[]): string {
  const own = providers
    .filter(({ ownPolicies }) => ownPolicies.length > 0)
    .map(({ provider, ownPolicies }) => [idOf(provider), ownPolicies.map(({ object }) => specHash(object))] as const);
  return own.length > 0 ? hashValue({ effective: policy.hash, providers: Object.fromEntries(own) }) : policy.hash;
}

/** The condition that says whether a stored Run's snapshot still holds. */
export const SNAPSHOT_CURRENT = 'SnapshotCurrent';

const INPUTS: Readonly<Record<keyof Snapshot, string>> = {
  flowSpecHash: 'The Flow',
  profileSpecHash: 'The effective Profile',
  policySpecHash: 'The effective Policy',
  skillBindingHash: 'A bound provider, or a file that it points at,',
};

/** The hashes that a stored snapshot records and that are different now, each with what it covers. */
export const changedSince = (stored: Snapshot, now: Snapshot): [field: keyof Snapshot, subject: string][] =>
  (Object.entries(INPUTS) as [keyof Snapshot, string][]).filter(
    ([field]) => stored[field] !== undefined && stored[field] !== now[field],
  );
