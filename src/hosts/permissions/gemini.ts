import type { Location } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { normalizePath, parentOf } from '../../files/paths.js';
import { locator } from '../../files/text.js';
import { parseSettings } from '../../formats/settings.js';
import { formatToml, parseToml } from '../../formats/toml.js';
import { canonicalJson, sameValue } from '../../standard/hash.js';
import { compact, isMap, valueAt, type JsonMap } from '../../standard/json.js';
import type { Effect } from '../../standard/kinds/policy.js';
import { parsePathPattern } from '../../standard/path-pattern.js';
import {
  effectNamed,
  isPlainCommand,
  type FileDialect,
  type FoundRule,
  type Permission,
  type SettingsEntry,
  type WrittenRule,
} from './dialect.js';
import { splitCall } from './lists.js';
import { settingAt } from './settings.js';

const FOLDER = '.gemini/policies';
const SETTINGS = '.gemini/settings.json';
const SHELL = 'run_shell_command';
const DECISIONS = { allow: 'allow', requireApproval: 'ask_user', deny: 'deny' } as const;
// The lowest priorities for what lets a call through, so that a stricter rule of the user's own still wins.
const PRIORITIES = { allow: 0, requireApproval: 1, deny: 999 } as const;
const TOOLS_ALLOWED_PRIORITY = 300;
const FILE_TOOLS = { read: ['read_file'], write: ['write_file', 'replace'] } as const;

const escaped = (text: string): string => text.replace(/[.+^$()|[\]]/g, '\\$&');

/** The project's root is not known to a rule, so only a restriction that holds in any folder can be written. */
function pathCondition({ effect, value }: Permission): JsonMap | undefined {
  if (value === '') return {};
  const { anchor, glob } = parsePathPattern(value);
  if (effect === 'allow' || anchor !== 'anywhere' || /[?[{(\\"]/.test(glob)) return undefined;
  // Gemini drops a rule whose pattern has a repeat inside an optional group, so the folders are an alternative.
  return { argsPattern: `"file_path":"(?:|[^"]*[/\\\\])${escaped(glob).replace(/\*+/g, '[^"/]*')}["/\\\\]` };
}

function conditionsOf(permission: Permission): JsonMap[] {
  const { type, value } = permission;
  if (type === 'domain') return value === '' ? [{ toolName: 'web_fetch' }] : [];
  if (type === 'tool') return [{ mcpName: value.split('/')[0] || '*', toolName: value.split('/')[1] ?? '*' }];
  if (type === 'read' || type === 'write') {
    const condition = pathCondition(permission);
    return condition ? FILE_TOOLS[type].map((toolName) => ({ toolName, ...condition })) : [];
  }
  if (value === '') return [{ toolName: SHELL }];
  if (!isPlainCommand(value)) return [];
  return [
    { toolName: SHELL, ...(type === 'command' ? { commandPrefix: value } : { commandRegex: `${escaped(value)}"` }) },
  ];
}

function meaning(effect: Effect, condition: JsonMap): Permission | undefined {
  const { commandPrefix, mcpName, toolName } = condition;
  const tool = [mcpName, toolName].filter((name) => typeof name === 'string' && name !== '*').join('/');
  const candidates: Permission[] = [
    { effect, type: 'command', value: typeof commandPrefix === 'string' ? commandPrefix : '' },
    { effect, type: 'domain', value: '' },
    { effect, type: 'read', value: '' },
    { effect, type: 'tool', value: tool },
  ];
  return candidates.find((permission) => sameValue(conditionsOf(permission), [condition]));
}

/** The older `tools.allowed` of the settings, which Gemini turns into rules. */
function readAllowedTools(content: string): FoundRule[] {
  if (!content.includes('allowed')) return [];
  const settings = parseSettings(SETTINGS, content);
  return [valueAt(settings.value, ['tools', 'allowed'])].flat().flatMap((entry: unknown, index): FoundRule | [] => {
    if (typeof entry !== 'string') return [];
    const { tool, argument } = splitCall(entry);
    const text = canonicalJson(compact({ toolName: tool === 'ShellTool' ? SHELL : tool, commandPrefix: argument }));
    return { effect: 'allow', text, at: settings.locate(['tools', 'allowed', index]), rank: TOOLS_ALLOWED_PRIORITY };
  });
}

/** One `[[rule]]` is a rule for each of its tools and prefixes. */
function rulesInTable(table: JsonMap, at: Location): FoundRule[] {
  const { decision, priority, denyMessage, toolName = '*', commandPrefix, ...rest } = table;
  const effect = effectNamed(DECISIONS, decision);
  const conditions = [toolName]
    .flat()
    .flatMap((name: unknown) =>
      [commandPrefix].flat().map((prefix: unknown) => compact({ ...rest, toolName: name, commandPrefix: prefix })),
    );
  return conditions.map((condition) => ({
    effect: effect ?? 'deny',
    text: canonicalJson(condition),
    at,
    rank: Number(priority),
    reason: typeof denyMessage === 'string' ? denyMessage : undefined,
    permission: effect && typeof priority === 'number' ? meaning(effect, condition) : undefined,
  }));
}

function read(file: string, content: string): FoundRule[] {
  if (file === SETTINGS) return readAllowedTools(content);
  const { rule: tables = [], ...others } = parseToml(file, content);
  const starts = [...content.matchAll(/^[ \t]*\[\[rule\]\]/gm)].map(({ index }) => index).map(locator(file, content));
  const found = [tables]
    .flat()
    .flatMap((table: unknown, at) => rulesInTable(isMap(table) ? table : {}, starts[at] ?? { file }));
  const unknown = Object.keys(others).map((text): FoundRule => ({ effect: 'deny', text, at: { file } }));
  return [...found, ...unknown];
}

function scope(text: string): string {
  const { toolName, commandPrefix, mcpName } = (text.startsWith('{') ? JSON.parse(text) : {}) as Record<string, string>;
  const name = `${mcpName ? `mcp_${mcpName}_` : ''}${toolName ?? '*'}:${commandPrefix ? `${commandPrefix} ` : ''}`;
  return name.split('*')[0]!;
}

function formatRule({ effect, text, reason }: WrittenRule): JsonMap {
  const condition = JSON.parse(text) as JsonMap;
  const outcome = { decision: DECISIONS[effect], priority: PRIORITIES[effect] };
  return compact({
    toolName: condition.toolName,
    ...condition,
    ...outcome,
    denyMessage: effect === 'deny' ? reason : undefined,
  });
}

const listedPaths = (disk: Disk): string[] =>
  [settingAt(disk, SETTINGS, ['policyPaths'])].flat().flatMap((path) => (typeof path === 'string' ? path : []));

const isLoaded = (disk: Disk, file: string): boolean =>
  listedPaths(disk).some((path) => [file, parentOf(file)].includes(normalizePath(path)));

const policyFiles = (disk: Disk): string[] =>
  disk.list(FOLDER).flatMap(([name]) => (name.endsWith('.toml') ? `${FOLDER}/${name}` : []));

function loadingEntries(disk: Disk, files: readonly string[]): SettingsEntry[] {
  // Listing the folder would wake a file there that Gemini has not been loading.
  const wakesOthers = policyFiles(disk).some((file) => !files.includes(file) && !isLoaded(disk, file));
  // With any path listed, Gemini stops loading the user's own folder, and the denies in it.
  const own = files.includes(gemini.file) ? ['~/.gemini/policies'] : [];
  const listed = listedPaths(disk).filter((path) => files.some((file) => [file, FOLDER].includes(normalizePath(path))));
  const isAdoptedAsListed = own.length === 0 && files.every((file) => isLoaded(disk, file));
  const paths = isAdoptedAsListed ? listed : wakesOthers ? files : [FOLDER];
  return [...paths, ...own].map((value) => ({ key: ['policyPaths'], value, item: true }));
}

export const gemini: FileDialect = {
  file: `${FOLDER}/huoban.toml`,
  suffix: '.toml',
  spell: (permission) => conditionsOf(permission).map(canonicalJson),
  read,
  scope,
  isRanked: true,
  neighbours: (disk) => [SETTINGS, ...policyFiles(disk).filter((file) => file !== gemini.file && isLoaded(disk, file))],
  ranks: PRIORITIES,
  format: (rules) => formatToml({ rule: rules.map(formatRule) }),
  loading: { file: SETTINGS, entries: loadingEntries },
  ignores: (disk, file) =>
    isLoaded(disk, file) ? undefined : `does not load ${file}, as policyPaths does not list it`,
};
