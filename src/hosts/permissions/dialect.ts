import type { Location } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import type { Effect } from '../../standard/kinds/policy.js';

/** The smallest piece of a rule that a host may be able to say. */
export interface Permission {
  effect: Effect;
  type: 'command' | 'exactCommand' | 'read' | 'write' | 'domain' | 'tool';
  /** As in a Policy; `''` is everything of the type. */
  value: string;
}

/** A rule in a host's own words. `text` says what it matches. */
export interface NativeRule {
  effect: Effect;
  text: string;
}

export interface WrittenRule extends NativeRule {
  reason?: string;
}

export interface FoundRule extends WrittenRule {
  at: Location;
  /** What it means, if a Policy can say that exactly. */
  permission?: Permission;
  /** Why it is not adopted, going on from its text. */
  problem?: string;
  /** It matches nothing, so it limits no other rule. */
  isIdle?: boolean;
  /** Its rank, on a host that ranks its rules. */
  rank?: number;
}

export interface SettingsEntry {
  key: readonly string[];
  value: unknown;
  item?: boolean;
  ordered?: boolean;
  scaffold?: boolean;
}

interface Common {
  /** Where huoban writes. */
  file: string;
  /** The texts that say a permission together; none if the host cannot say it. */
  spell(permission: Permission): string[];
  /** The rules in one of the host's files. */
  read(file: string, text: string): FoundRule[];
  /** Two rules can match one call only if the scope of one starts with that of the other. */
  scope(text: string): string;
  /** Of the rules that match, the host obeys the one of highest rank, and not the strictest. */
  isRanked?: true;
  /** The other files whose rules the host ranks together with those that huoban writes. */
  neighbours?(disk: Disk): string[];
  /** The rank of what huoban writes. Without it, a neighbour's rule may come before or after. */
  ranks?: Readonly<Record<Effect, number>>;
  /** The host runs what no rule matches, and does not ask. */
  runsUnlisted?: true;
  /** An allow does more than spare a question; this says what. */
  allowRisk?: string;
  /** The maker's docs leave it open whether the rule works. */
  isUnconfirmed?(permission: Permission): boolean;
  /** Why the host, as the project is set up, does not obey a file. */
  ignores?(disk: Disk, file: string): string | undefined;
}

/** The rules are entries of a settings file that huoban shares with the user. */
export interface EntryDialect extends Common {
  entry(rule: NativeRule): SettingsEntry;
  /** What one text means. */
  meaning(rule: NativeRule): Permission | undefined;
  scaffolds?: SettingsEntry[];
}

/** The rules are whole files in a folder. */
export interface FileDialect extends Common {
  suffix: string;
  format(rules: readonly WrittenRule[]): string;
  /** The entries of a settings file that make the host load these files. */
  loading?: { file: string; entries(disk: Disk, files: readonly string[]): SettingsEntry[] };
}

export type Dialect = EntryDialect | FileDialect;

export const ruleId = ({ effect, text }: NativeRule): string => `${effect} ${text}`;

export const permissionId = ({ effect, type, value }: Permission): string => `${effect} ${type} ${value}`;

/** Whether a command is words that every host reads alike: no quotes, wildcards, operators or leading assignment. */
export const isPlainCommand = (text: string): boolean =>
  /^[^\s*?'"\\$`|&;<>(){}#]+(?: [^\s*?'"\\$`|&;<>(){}#]+)*$/.test(text) && !/^\w+=/.test(text);

export const isPlainPath = (text: string): boolean =>
  /^[^!\s]/.test(text) && !/[{}\\\n]|(?:^|\/)\.\.(?:\/|$)/.test(text);

/** Whether a glob may name a folder, whose files some hosts match only by a second rule. */
export const mayBeFolder = (glob: string): boolean => !/[^/]\.\w{2,}$|\*[^/]*$/.test(glob);

export const isPlainDomain = (text: string): boolean => /^(?:\*\.)?[a-z\d_-]+(?:\.[a-z\d_-]+)*$/i.test(text);

/** The effect for which a host has this word. */
export const effectNamed = (names: Partial<Record<Effect, string>>, name: unknown): Effect | undefined =>
  (Object.keys(names) as Effect[]).find((effect) => names[effect] === name);
