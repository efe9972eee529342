import type { HostId } from '../standard/envelope.js';
import type { Effect, RuleMatch } from '../standard/kinds/policy.js';
import type { TrustLevel } from '../standard/kinds/trust.js';
import { toSideEffect, type SideEffect } from '../standard/side-effects.js';
import { stricter, type EffectivePolicy, type SourcedRule } from './effective.js';
import { matchTool } from './evaluate.js';

/** What a Policy can know of a Skill or Adapter before it runs. */
export interface ProviderFacts {
  sideEffects: readonly SideEffect[];
  capabilities: readonly string[];
  trustLevel: TrustLevel;
  /** Its name, if it is an MCP server. */
  server?: string;
}

/** A rule that matches or, with no `rule`, the default for unknown side effects. */
export interface Ground {
  effect: Effect;
  rule?: SourcedRule;
  /** The facts that it matches. */
  matched: string[];
}

export interface ProviderVerdict {
  effect: Effect;
  /** The grounds that have this effect. */
  grounds: Ground[];
}

function matchedFacts(when: RuleMatch, facts: ProviderFacts): string[] | undefined {
  // Commands, paths and domains are known only when a tool is called, so a rule with one of them matches nothing here.
  const known: Partial<Record<string, readonly string[]>> = {
    sideEffects: facts.sideEffects,
    capabilities: facts.capabilities,
    trustLevels: [facts.trustLevel],
  };
  const { server } = facts;
  const byKey = Object.entries(when as Record<string, string[]>).map(([key, values]) => {
    // Only a rule about all of a server's tools is about the server.
    if (key === 'tools') return server && values.some((pattern) => matchTool(pattern, `${server}/*`)) ? [server] : [];
    const wanted: readonly string[] = key === 'sideEffects' ? values.map(toSideEffect) : values;
    return known[key]?.filter((fact) => wanted.includes(fact)) ?? [];
  });
  return byKey.every((matched) => matched.length > 0) ? byKey.flat().sort() : undefined;
}

/** The strictest thing that a Policy says of a provider. A Run may move between `hosts`, so a rule for any of them counts. */
export function judgeProvider(
  policy: EffectivePolicy,
  facts: ProviderFacts,
  hosts: readonly HostId[],
): ProviderVerdict {
  const grounds = policy.rules.flatMap((rule): Ground[] => {
    const isInForce = rule.rule.hosts?.some((host) => hosts.includes(host)) ?? true;
    const matched = isInForce && matchedFacts(rule.rule.when, facts);
    return matched ? [{ effect: rule.rule.effect, rule, matched }] : [];
  });
  if (facts.sideEffects.includes('unknown')) grounds.push({ effect: policy.unknownSideEffect, matched: ['unknown'] });
  const effect = grounds.map((ground) => ground.effect).reduce(stricter, 'allow');
  return { effect, grounds: grounds.filter((ground) => ground.effect === effect) };
}
