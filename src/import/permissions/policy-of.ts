import { SUBJECTS } from '../../compile/permissions/expand.js';
import type { Permission } from '../../hosts/permissions/dialect.js';
import { API_VERSION, IMPORTED_FROM, type Extensions, type HostId } from '../../standard/envelope.js';
import { compact } from '../../standard/json.js';
import type { Policy, PolicyRule, RuleMatch } from '../../standard/kinds/policy.js';

export interface LimitedPermission extends Permission {
  hosts?: HostId[];
  reason?: string;
}

function matchOf({ type, value }: Permission): RuleMatch {
  const { key, sideEffect } = SUBJECTS[type];
  if (value === '') return type === 'domain' || !sideEffect ? { [key]: ['*'] } : { sideEffects: [sideEffect] };
  return key === 'paths' ? { sideEffects: [sideEffect!], paths: [value] } : { [key]: [value] };
}

/** One rule for each run of like permissions, so that the host's list comes back in its order. */
export function rulesOf(permissions: readonly LimitedPermission[]): PolicyRule[] {
  const rules: PolicyRule[] = [];
  let lastKind: string | undefined;
  for (const permission of permissions) {
    const { effect, type, value, hosts, reason } = permission;
    const kind = JSON.stringify([effect, type, hosts, reason, value === '']);
    if (kind === lastKind) rules.at(-1)!.when[SUBJECTS[type].key]!.push(value);
    else rules.push(compact({ effect, when: matchOf(permission), reason, hosts }));
    lastKind = kind;
  }
  return rules;
}

/** A Policy read from a host's file. It does not install the guard, which would change that file. */
export const importedPolicy = (name: string, from: string, rules: PolicyRule[], extensions?: Extensions): Policy =>
  compact({
    apiVersion: API_VERSION,
    kind: 'Policy',
    metadata: { name, labels: { [IMPORTED_FROM]: from } },
    spec: { guard: false, rules },
    extensions,
  });
