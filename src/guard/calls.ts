import { patchedFiles } from '../policy/shell/patch.js';
import { UNKNOWN } from '../policy/shell/words.js';
import type { Action } from '../policy/steps.js';
import { isMap, type JsonMap } from '../standard/json.js';

/** A tool call as a host's pre-tool hook is told of it. */
export interface ToolCall {
  name: string;
  input: JsonMap;
  /** The whole message. */
  payload: JsonMap;
}

const namesOf = (names: string): Set<string> => new Set(names.split(' '));

/** The hosts' own tools, in lower case. */
const SHELL_TOOLS = namesOf('bash shell powershell monitor exec_command run_shell_command run_in_terminal');
const FETCH_TOOLS = namesOf('webfetch web_fetch fetch_webpage');
const TALKING_TOOLS = namesOf(
  'askuserquestion ask_user question request_user_input report_intent todowrite update_plan write_todos',
);
const FILE_TOOLS = {
  read: namesOf('read view view_image read_file read_many_files notebookread grep grep_search search_file_content rg'),
  write: namesOf(
    'write edit multiedit notebookedit create replace write_file create_file str_replace_editor replace_string_in_file insert_edit_into_file',
  ),
  delete: namesOf('delete'),
};
const PATH_KEYS = [
  'file_path',
  'filePath',
  'path',
  'paths',
  'notebook_path',
  'absolute_path',
  'dir_path',
  'include',
  'glob',
];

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

/** Whether a call only speaks to the person, or keeps the agent's own notes. */
export const isTalk = ({ name }: ToolCall): boolean => TALKING_TOOLS.has(name.toLowerCase());

const flatten = (name: string): string => name.replace(/[^a-z\d]+/gi, '_').toLowerCase();

/** Hosts join a server's name to its tool's in ways that cannot be undone, so the rules' own names are tried. */
function toolActions({ name, payload }: ToolCall, patterns: readonly string[]): Action[] {
  const context = isMap(payload.mcp_context)
    ? textsOf(payload.mcp_context.server_name, payload.mcp_context.tool_name)
    : [];
  if (context.length === 2) return [{ type: 'tool', tool: context.join('/') }];
  const called = flatten(name.replace(/^mcp_+/, ''));
  const ownServer = /^mcp__(.+?)__/.exec(name)?.[1];
  return patterns.flatMap((pattern): Action | [] => {
    const [server = '', tool = '*'] = pattern.split('/');
    if (server === '*') return /^mcp_|-/.test(name) ? { type: 'tool', tool: name } : [];
    const isServer = ownServer ? flatten(ownServer) === flatten(server) : called.startsWith(`${flatten(server)}_`);
    if (tool === '*')
      return isServer ? { type: 'tool', tool: `${server}/${called.slice(flatten(server).length + 1)}` } : [];
    return called === flatten(pattern) ? { type: 'tool', tool: pattern } : [];
  });
}

/** What a call would do. `tools` are the MCP tools that the rules name. */
export function actionsOf(call: ToolCall, tools: readonly string[]): Action[] {
  const { input } = call;
  const name = input.command === 'view' && call.name === 'str_replace_editor' ? 'view' : call.name.toLowerCase();
  if (name === 'apply_patch' || name === 'patch') return textsOf(Object.values(input)).flatMap(patchedFiles);
  if (SHELL_TOOLS.has(name)) {
    const command = input.command ?? input.cmd ?? UNKNOWN;
    return [{ type: 'command', command: typeof command === 'string' ? command : textsOf(command) }];
  }
  if (FETCH_TOOLS.has(name)) {
    const inPrompt = input.url
      ? []
      : textsOf(input.prompt).flatMap((prompt) => prompt.match(/https?:\/\/[^\s"'<>),]+/gi) ?? []);
    return [...textsOf(input.url, input.urls), ...inPrompt].map((domain) => ({ type: 'fetch', domain }));
  }
  const type = (['read', 'write', 'delete'] as const).find((access) => FILE_TOOLS[access].has(name));
  if (!type) return toolActions(call, tools);
  return PATH_KEYS.flatMap((key) => textsOf(input[key])).map((path) => ({ type, path }));
}
