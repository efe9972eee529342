import { trustConditions } from '../plan/conditions.js';
import { describeGround, judge } from '../plan/judge.js';
import { chooseProvider } from '../plan/bind.js';
import { partsOf, type Provider } from '../plan/providers.js';
import { rolesOf } from '../plan/roles.js';
import { effectivePolicy, policiesInForce } from '../policy/effective.js';
import { resolveRequirements } from '../preflight/resolve.js';
import { reviewOf, subjectHash } from '../workspace/trust.js';
import { idOf, isEntryOf, type Workspace } from '../workspace/workspace.js';
import { requirementLabel } from './preflight-view.js';
import { conditionSection, facts } from './rows.js';
import { paragraphs, section, type View } from './view.js';

const REVIEW_WORDS = { none: 'none', unpinned: 'pins no hash', expired: 'expired', current: 'current' } as const;

function rolesFilledBy(workspace: Workspace, provider: Provider): { flow: string; role: string }[] {
  return workspace.all('Flow').flatMap((flow) =>
    rolesOf(flow.object.spec).flatMap((role) => {
      const [bound, rival] = chooseProvider(workspace, role, undefined).candidates;
      return bound && !rival && partsOf(workspace, bound).includes(provider)
        ? { flow: idOf(flow), role: role.name }
        : [];
    }),
  );
}

function signatureOf(provider: Provider): Record<string, string | undefined> {
  if (!isEntryOf(provider, 'Skill')) return {};
  const { description, inputs, outputs, profileHints } = provider.object.spec;
  const typed = (name: string, type?: string): string => (type ? `${name} (${type})` : name);
  return {
    Description: description,
    Takes: inputs?.map(({ name, type }) => typed(name, type)).join(', '),
    Gives: outputs?.map(({ name, artifactType }) => typed(name, artifactType)).join(', '),
    'Profile layers': profileHints?.join(', '),
  };
}

/** What a Skill or Adapter can do and needs, and what the workspace's Policy and Trust records say of it. */
export function providerView(workspace: Workspace, provider: Provider): View {
  const policies = policiesInForce(workspace);
  const { parts, facts: known, verdict } = judge(workspace, provider, { policies, policy: effectivePolicy(policies) });
  const { state, record } = reviewOf(workspace, provider);
  const { checkpoint } = provider.object.spec;
  const data = {
    capabilities: known.capabilities,
    sideEffects: known.sideEffects,
    verdict: { effect: verdict.effect, grounds: verdict.grounds.map(describeGround) },
    trust: {
      level: known.trustLevel,
      review: state,
      record: record && idOf(record),
      subjectHash: subjectHash(workspace, provider),
    },
    requirements: resolveRequirements(workspace, parts, false).map(({ resolved }) => resolved),
    roles: rolesFilledBy(workspace, provider),
    conditions: trustConditions(workspace, parts),
  };
  const text = paragraphs(
    facts({
      ...signatureOf(provider),
      'Carried out by': parts[1] && idOf(parts[1]),
      Capabilities: known.capabilities.join(', ') || 'none',
      'Side effects': `${known.sideEffects.join(', ') || 'none'} (declared, not verified)`,
      Policy: [verdict.effect, data.verdict.grounds.join('; ')].filter(Boolean).join(': '),
      Trust: known.trustLevel,
      Review: `${REVIEW_WORDS[state]}${record ? ` (${idOf(record)})` : ''}`,
      Checkpoint: checkpoint?.recommended ? ['recommended', checkpoint.reason].filter(Boolean).join(': ') : undefined,
    }),
    section(
      'Requirements',
      data.requirements.map((one) => [one.type, requirementLabel(one), one.reasons?.join(' ') ?? '']),
    ),
    section(
      'Roles',
      data.roles.map(({ flow, role }) => [flow, role]),
    ),
    conditionSection(data.conditions),
  );
  return { data, text };
}
