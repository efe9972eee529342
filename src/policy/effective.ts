import type { Location } from '../diagnostics/diagnostic.js';
import { profilesInForce, type ProfileEntry } from '../profile/order.js';
import { API_VERSION, type Ref } from '../standard/envelope.js';
import { canonicalJson, hashValue } from '../standard/hash.js';
import type { Effect, Policy, PolicyRule } from '../standard/kinds/policy.js';
import { applied, locate, resolveAll, type Entry, type Workspace } from '../workspace/workspace.js';

export type PolicyEntry = Entry<'Policy'>;

/** A rule and where it is written. */
export interface SourcedRule {
  rule: PolicyRule;
  entry: PolicyEntry;
  index: number;
}

export interface EffectivePolicy {
  /** The merge as one valid Policy. */
  object: Policy;
  /** The hash of its spec. */
  hash: string;
  rules: SourcedRule[];
  unknownSideEffect: Effect;
}

export const STRICTNESS: Readonly<Record<Effect, number>> = { allow: 0, requireApproval: 1, deny: 2 };

export const stricter = (a: Effect, b: Effect): Effect => (STRICTNESS[b] > STRICTNESS[a] ? b : a);

export const locateRule = ({ entry, index }: SourcedRule): Location => locate(entry, ['spec', 'rules', index]);

/** The Policies in force: the workspace's, those of the Profiles in force, and those that a Flow or Run adds. */
export function policiesInForce(
  workspace: Workspace,
  added: readonly Ref[] = [],
  profiles: readonly ProfileEntry[] = profilesInForce(workspace),
): PolicyEntry[] {
  const refs = [...profiles.flatMap(({ object }) => object.spec.policyRefs ?? []), ...added];
  return [...new Set([...applied(workspace, 'Policy'), ...resolveAll(workspace, 'Policy', refs)])];
}

/** Merges Policies. Every rule stands and the strictest default counts, so none can loosen another. */
export function effectivePolicy(policies: readonly PolicyEntry[], name = 'effective'): EffectivePolicy {
  const rules = policies.flatMap((entry) =>
    (entry.object.spec.rules ?? []).map((rule, index) => ({ rule, entry, index })),
  );
  const stated = policies.flatMap(({ object }) => object.spec.defaults?.unknownSideEffect ?? []);
  const unknownSideEffect = stated.reduce(stricter, stated[0] ?? 'requireApproval');
  const distinct = [...new Set(rules.map(({ rule }) => canonicalJson(rule)))];
  const spec = { defaults: { unknownSideEffect }, rules: distinct.map((text) => JSON.parse(text) as PolicyRule) };
  const object: Policy = { apiVersion: API_VERSION, kind: 'Policy', metadata: { name }, spec };
  return { object, hash: hashValue(spec), rules, unknownSideEffect };
}
