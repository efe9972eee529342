import { finding, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { effectivePolicy, locateRule, type EffectivePolicy, type PolicyEntry } from '../policy/effective.js';
import { judgeProvider, type Ground, type ProviderFacts, type ProviderVerdict } from '../policy/provider-verdict.js';
import { HOST_IDS } from '../standard/envelope.js';
import { unique } from '../standard/json.js';
import { isAdmitted, recordsOf, reviewOf } from '../workspace/trust.js';
import { idOf, locate, resolveAll, type Entry, type Workspace } from '../workspace/workspace.js';
import { factsOf, partsOf, type Provider } from './providers.js';

/** A provider under the Policies of a Run. */
export interface Judged {
  provider: Provider;
  /** The provider and, for a Skill, its Adapter. */
  parts: Provider[];
  facts: ProviderFacts;
  verdict: ProviderVerdict;
  /** Policies that hold for it alone: those of its Trust records and its Registry. */
  ownPolicies: PolicyEntry[];
}

export interface PoliciesInForce {
  policies: PolicyEntry[];
  policy: EffectivePolicy;
}

function ownPoliciesOf(workspace: Workspace, part: Provider): PolicyEntry[] {
  const ofRegistry = workspace.get('Registry', part.registry ?? '')?.object.spec.trustPolicyRef;
  // A record's restrictions outlast its review, or editing a file would lift them.
  const ofRecords = recordsOf(workspace, part).flatMap(({ object }) => object.spec.policyRefs ?? []);
  return resolveAll(workspace, 'Policy', ofRegistry ? [ofRegistry, ...ofRecords] : ofRecords);
}

/** A synced Policy may restrict at once, but it waves unknown side effects through only after a review. */
function withoutUnreviewedGrant(
  workspace: Workspace,
  policy: EffectivePolicy,
  sources: readonly PolicyEntry[],
): EffectivePolicy {
  const grants = (source: PolicyEntry): boolean =>
    !!source.object.spec.defaults?.unknownSideEffect && isAdmitted(workspace, source);
  return policy.unknownSideEffect !== 'allow' || sources.some(grants)
    ? policy
    : { ...policy, unknownSideEffect: 'requireApproval' };
}

export function judge(workspace: Workspace, provider: Provider, { policies, policy }: PoliciesInForce): Judged {
  const parts = partsOf(workspace, provider);
  const facts = factsOf(workspace, provider);
  const ownPolicies = unique(parts.flatMap((part) => ownPoliciesOf(workspace, part))).filter(
    (own) => !policies.includes(own),
  );
  const sources = [...policies, ...ownPolicies];
  const merged = withoutUnreviewedGrant(workspace, ownPolicies.length > 0 ? effectivePolicy(sources) : policy, sources);
  const verdict = judgeProvider(merged, facts, workspace.loose ? HOST_IDS : workspace.config.hosts);
  return { provider, parts, facts, verdict, ownPolicies };
}

/** Names a rule by its position in its Policy, which a comment does not move. */
export function describeGround({ rule, matched }: Ground): string {
  if (!rule) return 'unknown side effects, by defaults.unknownSideEffect';
  const why = rule.rule.reason ? ` (${rule.rule.reason})` : '';
  return `${listOf(matched)}, by rules[${rule.index}] of ${idOf(rule.entry)}${why}`;
}

/** What stops a provider in a role. `roleAt` is where the Flow has the role. */
export function judgementFindings(
  workspace: Workspace,
  role: string,
  judged: Judged,
  roleAt: () => Location,
): Diagnostic[] {
  const { provider, parts, verdict } = judged;
  const denials = (verdict.effect === 'deny' ? verdict.grounds : []).map((ground) => {
    const message = `${idOf(provider)}, in the role "${role}", is denied: ${describeGround(ground)}.`;
    const hint = ground.rule ? undefined : `Declare the side effects of ${idOf(provider)}.`;
    return finding('plan-denied', message, ground.rule ? locateRule(ground.rule) : roleAt(), hint);
  });
  const unadmitted = parts
    .filter((part) => !isAdmitted(workspace, part))
    .map((part) =>
      finding(
        'provider-unreviewed',
        `${idOf(part)} comes from a Registry and has no current review.`,
        roleAt(),
        howToReview(part),
      ),
    );
  return [...denials, ...unadmitted];
}

export const howToReview = (entry: Entry): string =>
  `Read it, then run \`huoban trust ${idOf(entry)} --reviewer NAME\`.`;

export function expiryFindings(workspace: Workspace, entry: Entry): Diagnostic[] {
  const { state, record } = reviewOf(workspace, entry);
  if (state !== 'expired') return [];
  const message = `${idOf(entry)} has changed since its review, which is now void (TrustExpired).`;
  return [finding('trust-expired', message, locate(record!, ['spec', 'subjectHash']), howToReview(entry))];
}
