import type { Disk } from '../../files/disk.js';
import {
  permissionId,
  ruleId,
  type Dialect,
  type FoundRule,
  type NativeRule,
  type Permission,
} from '../../hosts/permissions/dialect.js';
import { readRules } from '../../hosts/permissions/dialects.js';
import type { PolicyEntry } from '../../policy/effective.js';
import type { HostId } from '../../standard/envelope.js';
import { groupBy } from '../../standard/json.js';
import type { EntryKey } from '../emission.js';
import { keptFiles, keptSpellings, type KeptFile } from './adopted.js';
import { loosens } from './overlap.js';

/** Whether huoban wrote or adopted an entry of a shared file. */
export type Owns = (entry: EntryKey) => boolean;

/** One host's dialect as this project uses it: with what was adopted, and beside the user's own rules. */
export interface NativeRules {
  dialect: Dialect;
  spellings: NativeRule[];
  files: KeptFile[];
  spell(permission: Permission): NativeRule[];
  /** It is in an adopted file. */
  isKept(rule: NativeRule): boolean;
  /** A rule of the user's that leaves no room for this one, or that it would override. */
  obstacle(rule: NativeRule): FoundRule | undefined;
  /** A looser rule of the user's that comes after this one in the file, and so overrides it. */
  overrider(rule: NativeRule): FoundRule | undefined;
}

type Rivals = Pick<NativeRules, 'obstacle' | 'overrider'>;

function rivalsIn(disk: Disk, dialect: Dialect, spellings: readonly NativeRule[], owns: Owns): Rivals {
  if (!('entry' in dialect) || !dialect.scope) return { obstacle: () => undefined, overrider: () => undefined };
  const found = readRules(disk, dialect);
  const ranks = new Map(found.map((rule) => [ruleId(rule), rule.rank]));
  const adopted = new Set(spellings.map(ruleId));
  const foreign = found.filter(
    (rule) => !adopted.has(ruleId(rule)) && !owns({ file: dialect.file, ...dialect.entry(rule) }),
  );
  const takesKey = (other: NativeRule, rule: NativeRule): boolean =>
    other.text === '' ||
    rule.text.startsWith(`${other.text}:`) ||
    (other.text === rule.text && other.effect !== rule.effect);
  return {
    obstacle: (rule) => foreign.find((other) => takesKey(other, rule) || loosens(dialect, rule, other)),
    overrider: (rule) =>
      foreign.find((other) => other.rank! > (ranks.get(ruleId(rule)) ?? Infinity) && loosens(dialect, other, rule)),
  };
}

export function nativeRules(
  host: HostId,
  dialect: Dialect,
  policies: readonly PolicyEntry[],
  disk: Disk,
  owns: Owns,
): NativeRules {
  const spellings = keptSpellings(host, policies);
  const files = keptFiles(host, dialect, policies);
  const kept = new Set(files.flatMap(({ rules }) => rules.map(ruleId)));
  const spelled = groupBy(spellings, (rule) => {
    const permission = 'meaning' in dialect && dialect.meaning(rule);
    return permission && permissionId(permission);
  });
  let rivals: Rivals | undefined;
  const readRivals = (): Rivals => (rivals ??= rivalsIn(disk, dialect, spellings, owns));
  return {
    dialect,
    spellings,
    files,
    spell: (permission) =>
      spelled.get(permissionId(permission)) ??
      dialect.spell(permission).map((text) => ({ effect: permission.effect, text })),
    isKept: (rule) => kept.has(ruleId(rule)),
    obstacle: (rule) => readRivals().obstacle(rule),
    overrider: (rule) => readRivals().overrider(rule),
  };
}
