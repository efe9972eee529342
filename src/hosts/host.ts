import type { HostId } from '../standard/envelope.js';
import type { JsonMap } from '../standard/json.js';

/** A file or folder that a host reads, from the project's root. */
export interface Place {
  path: string;
  /** The host may read it, behind a switch or by an unconfirmed rule, so huoban never relies on that. */
  incidental?: true;
  /** The one program of the host that reads it, where the host has several. */
  onlyIn?: string;
}

export interface ContextPlace extends Place {
  /** It is also read in subfolders. */
  nested?: true;
  /** It is skipped when one of these is in the same folder. */
  unless?: string[];
  /** Only some of the host's programs read it, and they follow no import in it. */
  partial?: true;
}

export interface ContextSupport {
  /** In load order. */
  reads: ContextPlace[];
  /** The file for text that every host gets. Without one, that text goes in rule files. */
  home?: string;
  /** The file for text that is limited to this host. Without one, that text goes in a rule file, or else in `home`. */
  own?: string;
  /** The git-ignored file for personal Profiles. */
  personal?: string;
  /** How many `@path` imports deep the host goes. */
  importHops?: number;
  /** An `@word` that names no file is replaced by an error. */
  manglesMentions?: true;
  /** Byte-identical files that are there at the start are sent once. */
  skipsIdentical?: true;
  /** Nested files are read only on the way to the start folder, not when a file below is opened. */
  nestedAtStartOnly?: true;
  /** The bytes of context after which it stops reading. */
  cutsAt?: number;
  /** A setting that names context files. The host reads `lists` only if it is there; without `lists`, it holds the user's own names. */
  setting?: { file: string; otherFiles?: string[]; key: string[]; lists?: string };
}

/** A folder with one file for each item. */
export interface FolderPlace<Dialect extends string> extends Place {
  suffix: string;
  /** Further endings that the host reads there. */
  otherSuffixes?: string[];
  dialect: Dialect;
  /** Subfolders are not read. */
  flat?: true;
}

export type RuleDialectId =
  'claude' | 'copilot' | 'copilotInClaude' | 'cursor' | 'windsurf' | 'paths' | 'kiro' | 'plain';

export interface RulePlace extends FolderPlace<RuleDialectId> {
  /** Subfolders that hold other things. */
  skips?: string[];
  /** The characters of one file after which the host stops reading. */
  cutsAt?: number;
}

export type SkillDialectId = 'claude' | 'standard' | 'copilot';
export type AgentDialectId =
  'claude' | 'claudeInCopilot' | 'codex' | 'gemini' | 'copilot' | 'cursor' | 'opencode' | 'qwen';
export type CommandDialectId = 'claude' | 'gemini' | 'copilot' | 'cursor' | 'opencode' | 'qwen' | 'roo';
export type McpDialectId =
  | 'claude'
  | 'codex'
  | 'gemini'
  | 'vscode'
  | 'cursor'
  | 'opencode'
  | 'windsurf'
  | 'roo'
  | 'kilo'
  | 'untyped'
  | 'literal'
  | 'zed'
  | 'trae';
export type HookDialectId = 'claude' | 'claudeInCopilot' | 'claudeInCursor' | 'codex' | 'gemini' | 'copilot' | 'cursor';

/** A folder with one folder for each skill. */
export interface SkillPlace extends Place {
  dialect: SkillDialectId;
}

/** A settings file that huoban shares with the user. */
export interface SharedPlace<Dialect extends string> extends Place {
  dialect: Dialect;
  /** The key under which the entries are. */
  key: string;
  /** The file that huoban writes, where `path` is a folder of such files. */
  file?: string;
  /** Keys that the host needs in the file. */
  scaffold?: JsonMap;
  /** It is not read when this other file exists. */
  hiddenBy?: string;
}

/** One row of the host table. In each list of places, huoban writes to the first that serves. */
export interface Host {
  id: HostId;
  title: string;
  /** The version of the real program on which the row was checked. */
  ran?: string;
  /** The features that were seen to work on that version. The rest is from the maker's documentation. */
  verified?: HostFeature[];
  /** The maker's pages behind the row. */
  sources: string[];
  context: ContextSupport;
  rules?: RulePlace[];
  skills?: SkillPlace[];
  /** A skill that is in two of its folders is listed twice. Other hosts keep one of each name. */
  repeatsSkills?: true;
  agents?: FolderPlace<AgentDialectId>[];
  commands?: FolderPlace<CommandDialectId>[];
  mcp?: SharedPlace<McpDialectId>[];
  hooks?: SharedPlace<HookDialectId>[];
  /** Where its permission rules and the guard are written. */
  permissions?: Place[];
  /** The host's files and folders that huoban has no dialect for; a name may hold one `*`. `init` names them. */
  leaves?: string[];
}

export const PLACE_FEATURES = ['rules', 'skills', 'agents', 'commands', 'mcp', 'hooks', 'permissions'] as const;

export type HostFeature = 'context' | (typeof PLACE_FEATURES)[number];

/** The features whose places are folders with a file, or a folder, for each item. */
export const FOLDER_FEATURES: readonly HostFeature[] = ['rules', 'skills', 'agents', 'commands'];

/** Whether a host reads this file of a folder with one file for each item. */
export function isFileOf(place: Place & Partial<Omit<RulePlace, 'dialect'>>, file: string): boolean {
  const { path, suffix = '', otherSuffixes = [], flat, skips = [] } = place;
  if (!file.startsWith(`${path}/`)) return false;
  const inner = file.slice(path.length + 1);
  if ((flat && inner.includes('/')) || skips.some((skipped) => inner.startsWith(`${skipped}/`))) return false;
  return [suffix, ...otherSuffixes].some((ending) => inner.toLowerCase().endsWith(ending));
}

export const placesOf = (host: Host, feature: HostFeature): readonly Place[] =>
  feature === 'context' ? host.context.reads : (host[feature] ?? []);
