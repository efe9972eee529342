import { refuse } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { compact, unique, type StringMap } from '../../standard/json.js';
import type { AdapterSource } from '../../standard/kinds/adapter.js';
import type { HookDialectId } from '../host.js';
import { textOf, type Dialect, type Writing } from './dialect.js';
import { commonNames, currentName, CURSOR_TOOLS, GEMINI_TOOLS, hostNames, type ToolNames } from './tools.js';

export const HOOK_FIELDS = ['event', 'matcher', 'command', 'timeout'] as const;

type Hook = Pick<AdapterSource, (typeof HOOK_FIELDS)[number]>;

interface HookHost {
  /** The host's name for each event that it has. The common name is Claude Code's, where Claude Code has one. */
  events: StringMap;
  /** Further names that it takes for those events. */
  aliases?: StringMap;
  /** It has more events than are listed, and gets any that is not another host's own. */
  isOpen?: true;
  tools?: ToolNames;
  /** For these events it compares the whole matcher with one of these values, and knows no `|`. */
  exactMatchers?: Record<string, string[]>;
  /** The keys that may hold the command; the first is written. */
  commandKeys?: string[];
  timeoutKey?: string;
  unitsPerSecond?: number;
  /** The variables for the project's folder that it sets. */
  folderVariables?: string[];
}

const same = (names: string): StringMap => Object.fromEntries(names.split(' ').map((name) => [name, name]));
const lowerFirst = (names: string): StringMap =>
  Object.fromEntries(names.split(' ').map((name) => [name, name[0]!.toLowerCase() + name.slice(1)]));

const USUAL = 'PreToolUse PostToolUse SessionStart SessionEnd SubagentStop PreCompact';
const CODEX_EVENTS = same(`${USUAL} UserPromptSubmit Stop PermissionRequest Interrupt SubagentStart PostCompact`);
const CLAUDE_EVENTS = { ...CODEX_EVENTS, ...same('PostToolUseFailure Notification') };
const GEMINI_OWN = same('BeforeModel AfterModel BeforeToolSelection');
const COPILOT_SHARED = `${USUAL} PostToolUseFailure PermissionRequest SubagentStart Notification`;
const TOOL_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest'];

const claude: HookHost = { events: CLAUDE_EVENTS, isOpen: true, folderVariables: ['CLAUDE'] };

const copilot: HookHost = {
  // With Claude Code's event names, a hook also gets Claude Code's input and tool names.
  events: { ...same(`${COPILOT_SHARED} UserPromptSubmit Stop`), ...same('errorOccurred userPromptTransformed') },
  aliases: { ...lowerFirst(COPILOT_SHARED), UserPromptSubmit: 'userPromptSubmitted', Stop: 'agentStop' },
  commandKeys: ['command', 'bash'],
  timeoutKey: 'timeoutSec',
  folderVariables: ['CLAUDE', 'COPILOT'],
};

const cursor: HookHost = {
  events: {
    ...lowerFirst(`${USUAL} PostToolUseFailure SubagentStart Stop`),
    UserPromptSubmit: 'beforeSubmitPrompt',
    ...same(
      'beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit',
    ),
    ...same('afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit workspaceOpen'),
  },
  tools: CURSOR_TOOLS,
  folderVariables: ['CLAUDE', 'CURSOR'],
};

const gemini: HookHost = {
  events: {
    PreToolUse: 'BeforeTool',
    PostToolUse: 'AfterTool',
    UserPromptSubmit: 'BeforeAgent',
    Stop: 'AfterAgent',
    PreCompact: 'PreCompress',
    ...same('SessionStart SessionEnd Notification'),
    ...GEMINI_OWN,
  },
  tools: GEMINI_TOOLS,
  exactMatchers: {
    SessionStart: ['startup', 'resume', 'clear'],
    SessionEnd: ['exit', 'clear', 'logout', 'prompt_input_exit', 'other'],
    PreCompact: ['auto', 'manual'],
  },
  unitsPerSecond: 1000,
  folderVariables: ['CLAUDE', 'GEMINI'],
};

/** The events that huoban knows some host to have, by their common names. */
export const hookEvents = (): string[] =>
  unique([claude, copilot, cursor, gemini].flatMap(({ events }) => Object.keys(events)));

function hostEvent({ events, isOpen }: HookHost, event: string): string | undefined {
  if (Object.hasOwn(events, event)) return events[event];
  return isOpen && /^[A-Z]/.test(event) && !Object.hasOwn(GEMINI_OWN, event) ? event : undefined;
}

function exactMatcher(values: readonly string[], matcher: string, { lose }: Writing): string | undefined {
  const wanted = values.filter((value) => matcher.split('|').includes(value));
  if (wanted.length === values.length) return undefined;
  if (wanted.length > 1)
    lose('loss-unsupported', `takes one value as a matcher, so it runs the hook only on ${wanted[0]}`);
  return wanted[0] ?? matcher;
}

function writeMatcher(
  { tools, exactMatchers = {} }: HookHost,
  { event = '', matcher }: Hook,
  writing: Writing,
): string | undefined {
  if (matcher && Object.hasOwn(exactMatchers, event)) return exactMatcher(exactMatchers[event]!, matcher, writing);
  if (!tools || !matcher || !TOOL_EVENTS.includes(event)) return matcher;
  const parts = matcher.split('|').map((part) => ({ part, names: hostNames(tools, currentName(part)) }));
  const unknown = parts.flatMap(({ part, names }) => (names.length > 0 || Object.hasOwn(tools, part) ? [] : part));
  if (unknown.length > 0)
    writing.lose(
      'loss-unsupported',
      `names its tools differently, so ${listOf(unknown)} in the matcher may match none`,
    );
  return unique(parts.flatMap(({ part, names }) => (names.length > 0 ? names : part))).join('|');
}

function readMatcher({ tools }: HookHost, event: string, matcher: string | undefined): string | undefined {
  if (!matcher || matcher === '*' || matcher === '.*') return undefined;
  if (!tools || !TOOL_EVENTS.includes(event)) return matcher;
  return unique(
    matcher.split('|').flatMap((part) => (Object.hasOwn(tools, part) ? commonNames(tools, part) : part)),
  ).join('|');
}

// The native form is one handler with its event and its group's keys; hook-lists.ts nests and flattens it.
function dialect(host: HookHost): Dialect {
  const { commandKeys = ['command'], timeoutKey = 'timeout', unitsPerSecond = 1, folderVariables = [] } = host;
  return {
    write(hook: Hook, writing) {
      const event = hostEvent(host, hook.event ?? '');
      if (!event) return writing.lose('loss-unsupported', `has no ${hook.event} event, so it does not get the hook`);
      const [variable, maker] = /\b(CLAUDE|GEMINI|CURSOR|COPILOT)_PROJECT_DIR\b(?!:?-)/.exec(hook.command ?? '') ?? [];
      if (maker && !folderVariables.includes(maker))
        return writing.lose('loss-variable', `does not set $${variable}, so it does not get the hook`);
      return {
        event,
        matcher: writeMatcher(host, { ...hook, matcher: readMatcher(claude, '', hook.matcher) }, writing),
        type: host === cursor ? undefined : 'command',
        [commandKeys[0]!]: hook.command,
        [timeoutKey]: hook.timeout && Math.ceil(hook.timeout * unitsPerSecond),
      };
    },
    read(native) {
      const command = commandKeys.map((key) => textOf(native[key])).find(Boolean);
      if (!command || (native.type ?? 'command') !== 'command')
        refuse('not-adopted', 'It does not run a shell command.', undefined, 'It keeps working where it is.');
      const named = String(native.event);
      const event =
        [host.events, host.aliases ?? {}]
          .flatMap((names) => Object.entries(names))
          .find(([, name]) => name === named)?.[0] ?? named;
      const units = native[timeoutKey];
      const timeout = typeof units === 'number' && units > 0 ? units / unitsPerSecond : undefined;
      return compact({ event, matcher: readMatcher(host, event, textOf(native.matcher)), command, timeout });
    },
  };
}

export const HOOK_DIALECTS: Record<HookDialectId, Dialect> = {
  claude: dialect(claude),
  claudeInCopilot: dialect({ ...claude, isOpen: undefined, events: same(`${COPILOT_SHARED} UserPromptSubmit Stop`) }),
  claudeInCursor: dialect({ ...claude, isOpen: undefined, events: same(`${USUAL} UserPromptSubmit Stop`) }),
  codex: dialect({ events: CODEX_EVENTS }),
  gemini: dialect(gemini),
  copilot: dialect(copilot),
  cursor: dialect(cursor),
};
