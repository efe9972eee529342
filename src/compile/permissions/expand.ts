import type { Permission } from '../../hosts/permissions/dialect.js';
import { library } from '../../libraries/library.js';
import { catalogued } from '../../policy/catalogue.js';
import { concernsCalls, restrictedEffects } from '../../policy/evaluate.js';
import { whyIdle } from '../../policy/idle.js';
import { joinCommand, splitCommand } from '../../policy/shell/words.js';
import type { PolicyRule } from '../../standard/kinds/policy.js';

/** For each type of permission, the key of `when` that lists it and the side effect that it always has. */
export const SUBJECTS = {
  command: { key: 'commands', sideEffect: 'executeCommand' },
  exactCommand: { key: 'exactCommands', sideEffect: 'executeCommand' },
  read: { key: 'paths', sideEffect: 'readFile' },
  write: { key: 'paths', sideEffect: 'writeFile' },
  domain: { key: 'domains', sideEffect: 'networkAccess' },
  tool: { key: 'tools', sideEffect: undefined },
} as const;

type Type = Permission['type'];
const TYPES = Object.keys(SUBJECTS) as Type[];
const MOST_BRACES = 4;

export interface Piece extends Permission {
  /** Its position in the rule's own list, unless it comes from a side effect. */
  index?: number;
}

export interface Expansion {
  pieces: Piece[];
  /** The pieces say exactly what the rule says. If not, they say more, and no host is given them. */
  isExact: boolean;
}

function valuesOf(type: Type, written: string): string[] {
  if (type === 'command' || type === 'exactCommand') return [joinCommand(splitCommand(written) ?? [written])];
  if (type === 'domain' || type === 'tool') return [written === '*' ? '' : written.replace(/\/\*$/, '')];
  const braces = written.split('{').length - 1;
  const isExpanded = braces > 0 && braces <= MOST_BRACES && !written.includes('..');
  return isExpanded ? library('braces').braces.expand(written) : [written];
}

function piecesOfSideEffect({ effect }: PolicyRule, name: string): Piece[] {
  const whole = TYPES.find((type) => SUBJECTS[type].sideEffect === name);
  return [
    ...(whole ? [{ effect, type: whole, value: '' }] : []),
    ...catalogued(name, 'commands').map((value): Piece => ({ effect, type: 'command', value })),
    ...catalogued(name, 'paths').map((value): Piece => ({ effect, type: 'read', value })),
  ];
}

/** Breaks a rule into permissions. One that is about Skills and Adapters, or never matches, has none. */
export function expandRule(rule: PolicyRule): Expansion {
  const { effect, when } = rule;
  if (!concernsCalls(rule) || whyIdle(when)) return { pieces: [], isExact: true };
  const sideEffects = effect === 'allow' ? when.sideEffects : restrictedEffects(when);
  const named = TYPES.filter((type) => when[SUBJECTS[type].key]);
  if (named.length === 0)
    return { pieces: (sideEffects ?? []).flatMap((name) => piecesOfSideEffect(rule, name)), isExact: true };
  const isImplied = (type: Type): boolean => sideEffects?.includes(SUBJECTS[type].sideEffect ?? '') ?? true;
  const saysNoMore = (name: string): boolean =>
    named.some((type) => SUBJECTS[type].sideEffect === name) || (name === 'deleteFile' && isImplied('write'));
  const isExact = new Set(named.map((type) => SUBJECTS[type].key)).size === 1 && (sideEffects ?? []).every(saysNoMore);
  const pieces = (isExact ? named.filter(isImplied) : named).flatMap((type) =>
    when[SUBJECTS[type].key]!.flatMap((written, index) =>
      valuesOf(type, written).map((value): Piece => ({ effect, type, value, index })),
    ),
  );
  return { pieces, isExact };
}
