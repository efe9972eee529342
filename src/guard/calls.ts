import path from 'node:path';
import { patchedFiles } from '../policy/shell/patch.js';
import { fromPowerShell } from '../policy/shell/powershell.js';
import { UNKNOWN } from '../policy/shell/words.js';
import type { Action } from '../policy/steps.js';
import type { HostId } from '../standard/envelope.js';
import { isMap, type JsonMap } from '../standard/json.js';

/** A tool call as a host's pre-tool hook is told of it. */
export interface ToolCall {
  name: string;
  input: JsonMap;
  /** The whole message. */
  payload: JsonMap;
}

// A tool is known by its name in snake case. An MCP server's tools are known by the words in theirs.
const SHELL_TOOL = /^(?:bash|shell|power_?shell|monitor|(?:exec|shell|run_shell)_command|run_in_terminal)$/;
const RUNS = /(?:^|_)(?:bash|shell|terminal|exec|execute|run|process|command)(?:_|$)/;
const FETCHES = /(?:^|_)(?:(?:web)?fetch|navigate|scrape|crawl|download)(?:_|$)/;
const TALKING_TOOL =
  /^(?:ask_user(?:_question)?|question|request_user_input|report_intent|todo_?write|update_plan|write_todos)$/;
const FILE_TOOL =
  /^(?:(?:multi)?edit|read|view|grep|rg|write|create|replace|delete)$|file|notebook|multi_edit|view_image|grep_search|str_replace/;
const ACCESSES = [
  ['delete', /delete|remove/],
  ['write', /write|edit|create|replace|insert|move|update|append/],
  ['read', /read|view|grep|^rg$|content/],
] as const;
const PATH_KEY = /^(?:(?:file|notebook|absolute|relative|dir)_?)?paths?$|^(?:files|source|destination|target_file)$/i;
const FILTER_KEY = /^(?:include(?:_?pattern)?|glob)$/i;
/** The tools that a host's own rules for commands, files and domains bind. Its other tools, and MCP servers', pass them. */
const RULED_TOOL =
  /^(?:bash|shell|power_?shell|(?:exec|shell|run_shell)_command|(?:read|write)(?:_file)?|(?:multi)?edit|replace|(?:apply_)?patch|web_?fetch)$/;
const OPENCODE_OWN = /^(?:apply_patch|plan_enter|plan_exit)$/;

export const textsOf = (...values: unknown[]): string[] => values.flat().filter((value) => typeof value === 'string');

/** Reads a hook's input in any host's shape. It throws if that is not a tool call. */
export function parseCall(text: string): ToolCall {
  const payload: unknown = JSON.parse(text.trim());
  if (!isMap(payload)) throw new SyntaxError('it is not a JSON object');
  const [name] = textsOf(payload.tool_name, payload.toolName);
  // Cursor's shell event has the command beside the other fields.
  if (name === undefined && typeof payload.command === 'string') return { name: 'shell', input: payload, payload };
  if (name === undefined) throw new SyntaxError('it names no tool');
  const given = payload.tool_input ?? payload.toolArgs;
  const input: unknown = typeof given === 'string' && given.trimStart().startsWith('{') ? JSON.parse(given) : given;
  return { name, input: isMap(input) ? input : { command: input }, payload };
}

const flatten = (name: string): string => name.replace(/[^a-z\d]+/gi, '_').toLowerCase();

const snakeCase = (name: string): string => flatten(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));

/** Whether a call only speaks to the person, or keeps the agent's own notes. */
export const isTalk = ({ name }: ToolCall): boolean => TALKING_TOOL.test(snakeCase(name));

export const isRuledByHost = ({ name, payload }: ToolCall): boolean =>
  RULED_TOOL.test(snakeCase(name)) && !isMap(payload.mcp_context);

/** The folder that a call is made from, or that it tells the shell to start in. */
export function folderOf({ payload, input }: ToolCall): string {
  const [workdir = ''] = 'command' in input || 'cmd' in input ? textsOf(input.workdir, input.dir_path) : [];
  return path.resolve(textsOf(payload.cwd)[0] ?? '.', workdir);
}

/** The tool that a call's name stands for, as `server/tool`, if a rule's pattern could have given that name. */
function toolNamed(name: string, pattern: string): string | undefined {
  const [server = '', tool = '*'] = pattern.split('/');
  if (server === '*') return name;
  const called = flatten(name.replace(/^mcp_+/, ''));
  if (tool !== '*') return called === flatten(pattern) ? pattern : undefined;
  const prefix = `${flatten(server)}_`;
  const statedServer = /^mcp__(.+?)__/.exec(name)?.[1];
  const isServer = statedServer ? flatten(statedServer) === flatten(server) : called.startsWith(prefix);
  return isServer ? `${server}/${called.slice(prefix.length)}` : undefined;
}

/** Hosts join a server's name to its tool's in ways that cannot be undone, so the rules' own names are tried. */
function mcpTools(
  { name, payload: { mcp_context: context } }: ToolCall,
  host: HostId,
  patterns: readonly string[],
): string[] {
  const stated = isMap(context) ? textsOf(context.server_name, context.tool_name) : [];
  if (stated.length === 2) return [stated.join('/')];
  const isMcp = /^mcp_|-/.test(name) || (host === 'opencode' && name.includes('_') && !OPENCODE_OWN.test(name));
  return isMcp ? patterns.flatMap((pattern) => toolNamed(name, pattern) ?? []) : [];
}

/** The files in a tool's input, also in a list of edits. A search's filter names the files that it reads. */
const pathsIn = (input: JsonMap): string[] =>
  Object.entries(input).flatMap(([key, value]) => {
    const edits = Array.isArray(value) ? value.filter(isMap).flatMap(pathsIn) : [];
    if (PATH_KEY.test(key)) return [...textsOf(value), ...edits];
    return FILTER_KEY.test(key)
      ? textsOf(value).flatMap((glob) => /^(?:\*\*\/)?([^!].*)/s.exec(glob)?.[1] ?? [])
      : edits;
  });

function commandAction(name: string, { command, cmd }: JsonMap, host: HostId): Action {
  const given = command ?? cmd ?? UNKNOWN;
  if (typeof given !== 'string') return { type: 'command', command: textsOf(given) };
  // On Windows these hosts use PowerShell whatever they call their tool, and only Bash has here-documents.
  const isUsual = process.platform === 'win32' && /^(?:codex|gemini|cursor)$/.test(host) && !given.includes('<<');
  const isPowerShell = name.startsWith('power') || isUsual;
  return { type: 'command', command: isPowerShell ? fromPowerShell(given) : given };
}

function ownActions({ name: called, input }: ToolCall, host: HostId): Action[] {
  const name = input.command === 'view' ? 'view' : snakeCase(called.replace(/^mcp__.+?__/, ''));
  if (name === 'apply_patch' || name === 'patch') return textsOf(Object.values(input)).flatMap(patchedFiles);
  if (SHELL_TOOL.test(name) || (RUNS.test(name) && typeof input.command === 'string'))
    return [commandAction(name, input, host)];
  if (FETCHES.test(name)) {
    const inPrompt = input.url
      ? []
      : textsOf(input.prompt).flatMap((prompt) => prompt.match(/https?:\/\/[^\s"'<>),]+/gi) ?? []);
    return [...textsOf(input.url, input.urls), ...inPrompt].map((domain) => ({ type: 'fetch', domain }));
  }
  const type = FILE_TOOL.test(name) && ACCESSES.find(([, words]) => words.test(name))?.[0];
  return type ? pathsIn(input).map((file) => ({ type, path: file.replaceAll('\\', '/') })) : [];
}

/** What a call would do. `tools` are the MCP tools that the rules name. */
export const actionsOf = (call: ToolCall, host: HostId, tools: readonly string[]): Action[] => [
  ...mcpTools(call, host, tools).map((tool): Action => ({ type: 'tool', tool })),
  ...ownActions(call, host),
];
