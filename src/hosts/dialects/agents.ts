import { toList } from '../../formats/lists.js';
import { compact, isMap, unique, type JsonMap } from '../../standard/json.js';
import { toName } from '../../standard/objects.js';
import type { AgentDialectId } from '../host.js';
import { BODY, bodyOf, descriptionOf, dropOtherKeys, textOf, type Dialect, type Writing } from './dialect.js';
import {
  CHANGING_TOOLS,
  commonNames,
  COPILOT_SINGLE_TOOLS,
  COPILOT_TOOLS,
  GEMINI_TOOLS,
  grantedTools,
  loseUnmatchedTools,
  mcpTool,
  OPENCODE_TOOLS,
  QWEN_TOOLS,
  toolLimit,
  type ToolNames,
} from './tools.js';

const CARRIED_KEYS = ['name', 'description', 'tools', 'disallowedTools'];

/** What every host's subagent has. The name is in lower case with hyphens, as the strictest hosts want it. */
const basics = (agent: JsonMap, name: string): JsonMap => ({
  name: toName(textOf(agent.name) ?? '', toName(name, 'agent')),
  description: descriptionOf(agent, name),
  [BODY]: bodyOf(agent),
});

function carried(common: JsonMap, writing: Writing): JsonMap {
  dropOtherKeys(common, CARRIED_KEYS, writing);
  return basics(common, writing.name);
}

const commaList = (tools: readonly string[]): string | undefined => unique(tools).join(', ') || undefined;

interface ListingHost {
  tools: ToolNames;
  writeMcp(server: string, tool: string): string;
  /** The common names for one of the host's that `tools` lacks. */
  readOther(name: string): readonly string[];
}

/** For hosts whose subagents list the tools that they may use. */
const listing = ({ tools, writeMcp, readOther }: ListingHost): Dialect => ({
  write(common, writing) {
    const limit = toolLimit(common);
    if (limit && !limit.allowed)
      writing.lose(
        'loss-unsupported',
        'has no list of denied tools, so the subagent gets only the other built-in ones',
      );
    if (limit) loseUnmatchedTools(tools, limit, writing);
    const servers = (limit?.allowed ?? []).map(mcpTool).flatMap((named) => (named ? writeMcp(...named) : []));
    return { ...carried(common, writing), tools: limit && [...grantedTools(tools, limit, writing), ...servers] };
  },
  read(native, name) {
    const listed = toList(native.tools);
    if ((native.tools ?? null) === null || listed.includes('*')) return basics(native, name);
    const known = listed.flatMap((tool) => (Object.hasOwn(tools, tool) ? tools[tool]! : readOther(tool)));
    return { ...basics(native, name), tools: commaList(known.sort()) ?? [] };
  },
});

/** For hosts whose only limit is one switch. Tells whether to set it. */
function isReadOnly(common: JsonMap, { lose }: Writing, effect: string): boolean {
  const limit = toolLimit(common);
  if (!limit) return false;
  const readOnly = !['Bash', 'Edit', 'Write'].some(limit.allows);
  lose('loss-tool-restriction', `cannot limit a subagent's tools${readOnly ? `, ${effect}` : ''}`);
  return readOnly;
}

const readOnlyIf = (holds: boolean): JsonMap => (holds ? { disallowedTools: commaList(CHANGING_TOOLS) } : {});

const claude: Dialect = {
  write: (common, { name }) => ({
    ...common,
    name: common.name ?? toName(name, 'agent'),
    description: descriptionOf(common, name),
  }),
  read: (native) => native,
  meaning: (native, name) => ({ ...native, ...basics(native, name) }),
};

/** As in the common form, a tool that is denied for some arguments counts as denied. */
const isDenial = (rule: unknown): boolean =>
  rule === false || rule === 'deny' || (isMap(rule) && Object.values(rule).includes('deny'));

const opencode: Dialect = {
  write(common, writing) {
    const { name: _fromFile, ...agent } = carried(common, writing);
    const limit = toolLimit(common);
    if (!limit) return { ...agent, mode: 'subagent' };
    // Only denials are written: an `allow` here would override the project's own rules.
    const granted = grantedTools(OPENCODE_TOOLS, limit, writing);
    loseUnmatchedTools(OPENCODE_TOOLS, limit, writing);
    const usesServers = !limit.allowed || limit.allowed.some(mcpTool);
    if (usesServers && limit.allowed)
      writing.lose('loss-tool-restriction', 'gives the subagent the tools of every MCP server');
    const servers = usesServers ? limit.denied.flatMap((tool) => mcpTool(tool)?.join('_') ?? []) : ['*_*'];
    const denied = [...Object.keys(OPENCODE_TOOLS).filter((tool) => !granted.includes(tool)), ...servers];
    return { ...agent, mode: 'subagent', permission: Object.fromEntries(denied.map((tool) => [tool, 'deny'])) };
  },
  read(native, name) {
    const rules = [native.tools, native.permission].filter(isMap).flatMap((map) => Object.entries(map));
    const off = rules.flatMap(([tool, rule]) => (isDenial(rule) ? tool : []));
    const unnamed = Object.keys(OPENCODE_TOOLS).filter((tool) => !rules.some(([named]) => named === tool));
    const denied = off.includes('*') || native.permission === 'deny' ? [...unnamed, ...off] : off;
    const tools = denied.flatMap((tool) => (tool === 'write' ? 'Write' : commonNames(OPENCODE_TOOLS, tool)));
    return compact({ ...basics(native, name), disallowedTools: commaList(tools.sort()) });
  },
};

const qwenListing = listing({
  tools: QWEN_TOOLS,
  writeMcp: (server, tool) => (tool === '*' ? `mcp__${server}` : `mcp__${server}__${tool}`),
  readOther: (name) => (mcpTool(name) ? [name] : []),
});

const qwen: Dialect = {
  ...qwenListing,
  write(common, writing) {
    const agent = qwenListing.write(common, writing)!;
    // Its documentation does not say whether an empty list means no tools or all.
    return Array.isArray(agent.tools) && agent.tools.length === 0
      ? writing.lose('loss-unsupported', 'has none of the allowed tools, so it does not get the subagent')
      : agent;
  },
};

export const AGENT_DIALECTS: Record<AgentDialectId, Dialect> = {
  claude,
  claudeInCopilot: {
    ...claude,
    write(common, writing) {
      const limit = toolLimit(common);
      if (limit?.denied.length) writing.lose('loss-tool-restriction', 'may ignore `disallowedTools`');
      else if (limit) grantedTools(COPILOT_TOOLS, limit, writing);
      return claude.write(common, writing);
    },
  },
  codex: {
    write(common, writing) {
      const { [BODY]: body, ...agent } = carried(common, writing);
      const readOnly = isReadOnly(common, writing, 'and may not honour its read-only sandbox');
      return { ...agent, sandbox_mode: readOnly ? 'read-only' : undefined, developer_instructions: body };
    },
    read: (native, name) => ({
      ...basics({ ...native, [BODY]: native.developer_instructions }, name),
      ...readOnlyIf(native.sandbox_mode === 'read-only'),
    }),
  },
  gemini: listing({
    tools: GEMINI_TOOLS,
    writeMcp: (server, tool) => `mcp_${server}_${tool}`,
    readOther: (name) => (/^mcp_[^_]+_./.test(name) ? [name.replace(/^mcp_([^_]+)_/, 'mcp__$1__')] : []),
  }),
  copilot: listing({
    tools: COPILOT_TOOLS,
    writeMcp: (server, tool) => `${server}/${tool}`,
    readOther(name) {
      if (Object.values(COPILOT_TOOLS).some((tools) => tools.includes(name))) return [name];
      const [server = '', tool] = name.split('/');
      const isBuiltIn = !tool || server === 'vscode' || Object.hasOwn(COPILOT_TOOLS, server);
      return isBuiltIn ? commonNames(COPILOT_SINGLE_TOOLS, (tool ?? name).toLowerCase()) : [`mcp__${server}__${tool}`];
    },
  }),
  cursor: {
    write: (common, writing) => ({
      ...carried(common, writing),
      readonly: isReadOnly(common, writing, 'beyond making it read-only') || undefined,
    }),
    read: (native, name) => ({ ...basics(native, name), ...readOnlyIf(native.readonly === true) }),
  },
  opencode,
  qwen,
};
