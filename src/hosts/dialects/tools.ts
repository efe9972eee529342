import { listOf } from '../../diagnostics/wording.js';
import { toList } from '../../formats/lists.js';
import { unique, type JsonMap } from '../../standard/json.js';
import type { Writing } from './dialect.js';

/** A host's tools, each with the tools of Claude Code that it stands for. Claude's names are the common form. */
export type ToolNames = Readonly<Record<string, readonly string[]>>;

// Qwen Code began as a fork of Gemini CLI.
const GEMINI_AND_QWEN_TOOLS: ToolNames = {
  run_shell_command: ['Bash'],
  read_file: ['Read'],
  read_many_files: ['Read'],
  list_directory: ['Glob'],
  glob: ['Glob'],
  grep_search: ['Grep'],
};

export const QWEN_TOOLS: ToolNames = { ...GEMINI_AND_QWEN_TOOLS, edit: ['Edit'], write_file: ['Write'] };

export const GEMINI_TOOLS: ToolNames = {
  ...GEMINI_AND_QWEN_TOOLS,
  replace: ['Edit'],
  write_file: ['Write'],
  web_fetch: ['WebFetch'],
  google_web_search: ['WebSearch'],
  write_todos: ['TodoWrite'],
  ask_user: ['AskUserQuestion'],
  activate_skill: ['Skill'],
};

export const COPILOT_TOOLS: ToolNames = {
  execute: ['Bash'],
  read: ['Read'],
  edit: ['Edit', 'Write'],
  search: ['Grep', 'Glob'],
  agent: ['Agent'],
  web: ['WebFetch', 'WebSearch'],
  todo: ['TodoWrite'],
};

/** Single tools of Copilot's groups and their older names, in lower case and without the `group/` before them. */
export const COPILOT_SINGLE_TOOLS: ToolNames = {
  bash: ['Bash'],
  shell: ['Bash'],
  runcommands: ['Bash'],
  runinterminal: ['Bash'],
  readfile: ['Read'],
  editfiles: ['Edit'],
  createfile: ['Write'],
  write: ['Write'],
  codebase: ['Read', 'Grep', 'Glob'],
  textsearch: ['Grep'],
  grep: ['Grep'],
  filesearch: ['Glob'],
  listdirectory: ['Glob'],
  glob: ['Glob'],
  fetch: ['WebFetch'],
  runsubagent: ['Agent'],
  todos: ['TodoWrite'],
};

export const OPENCODE_TOOLS: ToolNames = {
  bash: ['Bash'],
  read: ['Read'],
  lsp: ['LSP'],
  edit: ['Edit', 'Write'],
  grep: ['Grep'],
  glob: ['Glob'],
  list: ['Glob'],
  task: ['Agent'],
  webfetch: ['WebFetch'],
  websearch: ['WebSearch'],
  codesearch: ['WebSearch'],
  todowrite: ['TodoWrite'],
  question: ['AskUserQuestion'],
  skill: ['Skill'],
};

export const CURSOR_TOOLS: ToolNames = {
  Shell: ['Bash'],
  Read: ['Read'],
  Write: ['Edit', 'Write'],
  Grep: ['Grep'],
  Task: ['Agent'],
};

/** The tools that can change a project. */
export const CHANGING_TOOLS = ['Bash', 'Edit', 'Write', 'NotebookEdit'];

const FORMER_NAMES: ReadonlyMap<string, string> = new Map([
  ['Task', 'Agent'],
  ['MultiEdit', 'Edit'],
  ['LS', 'Glob'],
]);

export const currentName = (tool: string): string => FORMER_NAMES.get(tool) ?? tool;

export const hostNames = (names: ToolNames, tool: string): string[] =>
  Object.keys(names).filter((name) => names[name]!.includes(tool));

export const commonNames = (names: ToolNames, name: string): readonly string[] =>
  Object.hasOwn(names, name) ? names[name]! : [];

/** The server and tool of `mcp__server__tool`; the tool is `*` for a whole server. */
export function mcpTool(tool: string): [server: string, tool: string] | undefined {
  const [prefix, server, ...rest] = tool.split('__');
  return prefix === 'mcp' && server ? [server, rest.join('__') || '*'] : undefined;
}

/** A subagent's limits. A tool that is allowed or denied only for some arguments counts as denied. */
export interface ToolLimit {
  /** `undefined` if it may use every tool that is not denied. */
  allowed: string[] | undefined;
  denied: string[];
  allows(tool: string): boolean;
}

/** Claude Code also parts tools at spaces, outside their parentheses. */
export const toolList = (value: unknown): string[] =>
  toList(value).flatMap((item) => item.match(/[^\s(]+(?:\(.*?(?:\)(?!\S)|$))?/gs) ?? []);

export function toolLimit({ tools, disallowedTools }: JsonMap): ToolLimit | undefined {
  const denied = toolList(disallowedTools).map((tool) => currentName(tool.replace(/\(.*/s, '')));
  const listed = toolList(tools).map(currentName);
  const isOpen = tools === undefined || tools === null || listed.includes('*');
  if (isOpen && denied.length === 0) return undefined;
  const deniedServers = denied.flatMap((tool) => mcpTool(tool)?.[0] ?? []);
  const isDenied = (tool: string): boolean => denied.includes(tool) || deniedServers.includes(mcpTool(tool)?.[0] ?? '');
  const allowed = isOpen ? undefined : unique(listed).filter((tool) => !isDenied(tool));
  return { allowed, denied, allows: (tool) => (allowed ? allowed.includes(tool) : !isDenied(tool)) };
}

/** The host's tools that a limit lets through. Where one of them stands for several, the extra ones are reported. */
export function grantedTools(names: ToolNames, limit: ToolLimit, { lose }: Writing): string[] {
  const granted = Object.keys(names).filter((name) => {
    const tools = names[name]!;
    return tools.some(limit.allows) && !tools.some((tool) => limit.denied.includes(tool));
  });
  // Whoever may search files can already list them.
  const isNew = (tool: string): boolean => !limit.allows(tool) && !(tool === 'Glob' && limit.allows('Grep'));
  const extra = unique(granted.flatMap((name) => names[name]!)).filter(isNew);
  if (extra.length > 0) lose('loss-tool-restriction', `has coarser tools, so the subagent also gets ${listOf(extra)}`);
  return granted;
}

/** Reports the allowed tools that the host has nothing for. */
export function loseUnmatchedTools(names: ToolNames, limit: ToolLimit, { lose }: Writing): void {
  const lacking = (limit.allowed ?? []).filter((tool) => !mcpTool(tool) && hostNames(names, tool).length === 0);
  if (lacking.length > 0)
    lose('loss-unsupported', `has no match for ${listOf(lacking)}, which the subagent does not get`);
}
