import type { Disk } from '../../files/disk.js';
import {
  permissionId,
  ruleId,
  type Dialect,
  type FoundRule,
  type NativeRule,
  type Permission,
} from '../../hosts/permissions/dialect.js';
import { readNeighbours, readRules } from '../../hosts/permissions/dialects.js';
import type { PolicyEntry } from '../../policy/effective.js';
import type { HostId } from '../../standard/envelope.js';
import { groupBy } from '../../standard/json.js';
import type { EntryKey } from '../emission.js';
import { keptFiles, keptSpellings, type KeptFile } from './adopted.js';
import { isStricter, overlapsAmong } from './scopes.js';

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
  /** A looser rule of the user's that outranks this one, and so overrides it. */
  overrider(rule: NativeRule): FoundRule | undefined;
}

type Rivals = Pick<NativeRules, 'obstacle' | 'overrider'>;

function rivalsInFile(disk: Disk, dialect: Dialect, spellings: readonly NativeRule[], owns: Owns): Rivals {
  if (!('entry' in dialect) || !dialect.isRanked) return { obstacle: () => undefined, overrider: () => undefined };
  const found = readRules(disk, dialect);
  const ranks = new Map(found.map((rule) => [ruleId(rule), rule.rank]));
  const adopted = new Set(spellings.map(ruleId));
  const foreign = found.filter(
    (rule) => !adopted.has(ruleId(rule)) && !owns({ file: dialect.file, ...dialect.entry(rule) }),
  );
  const overlapping = overlapsAmong(dialect, foreign);
  const takesKey = (other: NativeRule, rule: NativeRule): boolean =>
    other.text === '' ||
    rule.text.startsWith(`${other.text}:`) ||
    (other.text === rule.text && other.effect !== rule.effect);
  const comesAfter = (other: FoundRule, rule: NativeRule): boolean =>
    other.rank! > (ranks.get(ruleId(rule)) ?? Infinity);
  return {
    obstacle: (rule) => overlapping(rule).find((other) => takesKey(other, rule) || isStricter(other, rule)),
    overrider: (rule) => overlapping(rule).find((other) => comesAfter(other, rule) && isStricter(rule, other)),
  };
}

function rivalsBeside(disk: Disk, dialect: Dialect, files: readonly KeptFile[]): Rivals {
  const foreign = readNeighbours(disk, dialect).filter(({ at }) => !files.some(({ path }) => path === at.file));
  const overlapping = overlapsAmong(dialect, foreign);
  const leadOf = (rule: NativeRule, other: FoundRule): number =>
    dialect.ranks ? dialect.ranks[rule.effect] - other.rank! : 0;
  return {
    obstacle: (rule) => overlapping(rule).find((other) => leadOf(rule, other) >= 0 && isStricter(other, rule)),
    overrider: (rule) => overlapping(rule).find((other) => leadOf(rule, other) <= 0 && isStricter(rule, other)),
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
  const adopted = new Set([...kept, ...spellings.map(ruleId)]);
  let rivals: [inFile: Rivals, beside: Rivals] | undefined;
  const rival = (kind: keyof Rivals, rule: NativeRule): FoundRule | undefined => {
    const [inFile, beside] = (rivals ??= [
      rivalsInFile(disk, dialect, spellings, owns),
      rivalsBeside(disk, dialect, files),
    ]);
    // An adopted rule stands to the other files as it always did.
    return inFile[kind](rule) ?? (adopted.has(ruleId(rule)) ? undefined : beside[kind](rule));
  };
  return {
    dialect,
    spellings,
    files,
    spell: (permission) =>
      spelled.get(permissionId(permission)) ??
      dialect.spell(permission).map((text) => ({ effect: permission.effect, text })),
    isKept: (rule) => kept.has(ruleId(rule)),
    obstacle: (rule) => rival('obstacle', rule),
    overrider: (rule) => rival('overrider', rule),
  };
}
