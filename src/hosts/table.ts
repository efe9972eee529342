import type { ContextPlace, Host, SkillDialectId, SkillPlace } from './host.js';

const AGENTS_MD: ContextPlace = { path: 'AGENTS.md', nested: true };
const ROOT_AGENTS_MD: ContextPlace = { path: 'AGENTS.md' };

/** The `skills` folders in these folders. */
const skillsIn = (dialect: SkillDialectId, ...folders: string[]): SkillPlace[] =>
  folders.map((folder) => ({ path: `${folder}/skills`, dialect }));

const CLAUDE_SKILLS_BY_SWITCH: SkillPlace = { path: '.claude/skills', dialect: 'standard', incidental: true };
const OPENCODE_SCHEMA = { $schema: 'https://opencode.ai/config.json' };

/** Files of which a host reads only the first that it finds. */
const firstOf = (...places: ContextPlace[]): ContextPlace[] =>
  places.map((place, index) => (index ? { ...place, unless: places.slice(0, index).map(({ path }) => path) } : place));

/** What every host reads. A place belongs to the first row that lists it. */
export const HOSTS: readonly Host[] = [
  {
    id: 'agents',
    title: 'AGENTS.md',
    sources: [
      'https://github.com/agentsmd/agents.md/blob/HEAD/README.md',
      'https://github.com/agentskills/agentskills/blob/HEAD/docs/specification.mdx',
    ],
    context: { reads: [AGENTS_MD], home: 'AGENTS.md' },
    skills: skillsIn('standard', '.agents'),
  },
  {
    id: 'claude',
    title: 'Claude Code',
    ran: '2.1.358',
    verified: ['context', 'rules', 'skills', 'agents', 'commands', 'mcp', 'hooks', 'permissions'],
    sources: [],
    context: {
      reads: [
        { path: 'CLAUDE.md', nested: true },
        { path: '.claude/CLAUDE.md' },
        { path: 'CLAUDE.local.md', nested: true },
        { ...AGENTS_MD, unless: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'] },
      ],
      home: 'CLAUDE.md',
      own: '.claude/CLAUDE.md',
      personal: 'CLAUDE.local.md',
      importHops: 4,
    },
    rules: [{ path: '.claude/rules', suffix: '.md', dialect: 'claude' }],
    skills: skillsIn('claude', '.claude'),
    agents: [{ path: '.claude/agents', suffix: '.md', dialect: 'claude' }],
    commands: [{ path: '.claude/commands', suffix: '.md', dialect: 'claude' }],
    mcp: [{ path: '.mcp.json', key: 'mcpServers', dialect: 'claude' }],
    hooks: [{ path: '.claude/settings.json', key: 'hooks', dialect: 'claude' }],
    permissions: [{ path: '.claude/settings.json' }],
    leaves: ['.claude/output-styles'],
  },
  {
    id: 'codex',
    title: 'Codex',
    ran: '0.177.4',
    verified: ['context', 'skills', 'agents', 'mcp', 'hooks', 'permissions'],
    sources: [
      'https://learn.chatgpt.com/docs/agent-configuration/subagents',
      'https://learn.chatgpt.com/docs/custom-prompts',
    ],
    context: {
      reads: firstOf({ path: 'AGENTS.override.md', nested: true }, AGENTS_MD),
      home: 'AGENTS.md',
      own: 'AGENTS.override.md',
      personal: 'AGENTS.override.md',
      nestedAtStartOnly: true,
      cutsAt: 32_768,
    },
    skills: skillsIn('standard', '.agents', '.codex'),
    repeatsSkills: true,
    agents: [{ path: '.codex/agents', suffix: '.toml', dialect: 'codex', flat: true }],
    mcp: [{ path: '.codex/config.toml', key: 'mcp_servers', dialect: 'codex' }],
    hooks: [{ path: '.codex/hooks.json', key: 'hooks', dialect: 'codex' }],
    permissions: [{ path: '.codex/rules' }],
    leaves: ['.codex/prompts'],
  },
  {
    id: 'gemini',
    title: 'Gemini CLI',
    ran: '0.72.0',
    verified: ['context', 'skills', 'mcp', 'hooks', 'permissions'],
    sources: [
      'https://github.com/google-gemini/gemini-cli/blob/HEAD/docs/core/subagents.md',
      'https://github.com/google-gemini/gemini-cli/blob/HEAD/docs/reference/tools.md',
      'https://github.com/google-gemini/gemini-cli/blob/HEAD/docs/cli/custom-commands.md',
      'https://github.com/google-gemini/gemini-cli/blob/HEAD/docs/hooks/reference.md',
    ],
    context: {
      reads: [{ path: 'GEMINI.md', nested: true }],
      home: 'GEMINI.md',
      importHops: 5,
      manglesMentions: true,
      setting: { file: '.gemini/settings.json', key: ['context', 'fileName'] },
    },
    skills: skillsIn('standard', '.agents', '.gemini'),
    agents: [{ path: '.gemini/agents', suffix: '.md', dialect: 'gemini', flat: true }],
    commands: [{ path: '.gemini/commands', suffix: '.toml', dialect: 'gemini' }],
    mcp: [{ path: '.gemini/settings.json', key: 'mcpServers', dialect: 'gemini' }],
    hooks: [{ path: '.gemini/settings.json', key: 'hooks', dialect: 'gemini' }],
    permissions: [{ path: '.gemini/policies' }],
  },
  {
    id: 'copilot',
    title: 'GitHub Copilot',
    ran: '1.0.102',
    verified: ['context', 'rules', 'skills', 'agents', 'mcp', 'hooks', 'permissions'],
    sources: [
      'https://github.com/microsoft/vscode-docs/blob/HEAD/docs/agent-customization/custom-instructions.md',
      'https://github.com/microsoft/vscode-docs/blob/HEAD/docs/agent-customization/prompt-files.md',
      'https://github.com/microsoft/vscode-docs/blob/HEAD/docs/agents/reference/mcp-configuration.md',
      'https://github.com/github/docs/blob/HEAD/content/copilot/reference/custom-agents-configuration.md',
      'https://github.com/github/docs/blob/HEAD/content/copilot/reference/hooks-reference.md',
    ],
    context: {
      reads: [
        { path: '.github/copilot-instructions.md' },
        AGENTS_MD,
        { path: 'CLAUDE.md', nested: true },
        { path: 'GEMINI.md', nested: true, partial: true },
      ],
      home: 'AGENTS.md',
      own: '.github/copilot-instructions.md',
      importHops: 7,
      skipsIdentical: true,
    },
    rules: [
      { path: '.github/instructions', suffix: '.instructions.md', dialect: 'copilot' },
      { path: '.claude/rules', suffix: '.md', dialect: 'copilotInClaude' },
    ],
    skills: skillsIn('copilot', '.agents', '.github', '.claude'),
    agents: [
      { path: '.github/agents', suffix: '.agent.md', otherSuffixes: ['.md'], dialect: 'copilot', flat: true },
      { path: '.claude/agents', suffix: '.md', dialect: 'claudeInCopilot' },
    ],
    commands: [
      { path: '.github/prompts', suffix: '.prompt.md', dialect: 'copilot', flat: true, onlyIn: 'VS Code' },
      { path: '.claude/commands', suffix: '.md', dialect: 'claude', incidental: true, onlyIn: 'Copilot CLI' },
    ],
    mcp: [
      { path: '.mcp.json', key: 'mcpServers', dialect: 'claude' },
      { path: '.vscode/mcp.json', key: 'servers', dialect: 'vscode', onlyIn: 'VS Code' },
      { path: '.github/mcp.json', key: 'mcpServers', dialect: 'claude', onlyIn: 'Copilot CLI', hiddenBy: '.mcp.json' },
    ],
    hooks: [
      { path: '.github/hooks', file: 'hooks.json', key: 'hooks', dialect: 'copilot', scaffold: { version: 1 } },
      { path: '.claude/settings.json', key: 'hooks', dialect: 'claudeInCopilot' },
    ],
    permissions: [{ path: '.github/hooks' }],
    leaves: ['.github/chatmodes'],
  },
  {
    id: 'cursor',
    title: 'Cursor',
    sources: [
      'https://cursor.com/docs/rules',
      'https://cursor.com/docs/skills',
      'https://cursor.com/docs/subagents',
      'https://cursor.com/docs/mcp',
      'https://cursor.com/docs/hooks',
      'https://cursor.com/docs/reference/third-party-hooks',
      'https://cursor.com/docs/cli/reference/permissions',
    ],
    context: {
      reads: [AGENTS_MD, { path: 'CLAUDE.md', incidental: true }, { path: '.cursorrules' }],
      home: 'AGENTS.md',
    },
    rules: [{ path: '.cursor/rules', suffix: '.mdc', dialect: 'cursor' }],
    skills: skillsIn('claude', '.agents', '.cursor', '.claude', '.codex'),
    agents: [
      { path: '.cursor/agents', suffix: '.md', dialect: 'cursor', flat: true },
      // Cursor keeps no tool limit of these, and its own file of the same name wins, so it always gets one.
      { path: '.claude/agents', suffix: '.md', dialect: 'cursor', incidental: true },
      { path: '.codex/agents', suffix: '.toml', dialect: 'cursor', incidental: true },
    ],
    commands: [{ path: '.cursor/commands', suffix: '.md', dialect: 'cursor' }],
    mcp: [{ path: '.cursor/mcp.json', key: 'mcpServers', dialect: 'cursor' }],
    hooks: [
      { path: '.cursor/hooks.json', key: 'hooks', dialect: 'cursor', scaffold: { version: 1 } },
      { path: '.claude/settings.json', key: 'hooks', dialect: 'claudeInCursor' },
    ],
    permissions: [{ path: '.cursor/cli.json' }],
  },
  {
    id: 'opencode',
    title: 'OpenCode',
    ran: '1.19.5',
    verified: ['context', 'skills', 'agents', 'mcp', 'permissions'],
    sources: [
      'https://github.com/anomalyco/opencode/blob/HEAD/packages/web/src/content/docs/agents.mdx',
      'https://github.com/anomalyco/opencode/blob/HEAD/packages/web/src/content/docs/commands.mdx',
    ],
    context: {
      reads: [...firstOf(AGENTS_MD, { path: 'CLAUDE.md', nested: true }), { path: '.opencode/context.md' }],
      home: 'AGENTS.md',
      own: '.opencode/context.md',
      setting: {
        file: 'opencode.json',
        otherFiles: ['opencode.jsonc'],
        key: ['instructions'],
        lists: '.opencode/context.md',
      },
    },
    skills: [
      ...skillsIn('standard', '.agents', '.opencode', '.claude'),
      { path: '.opencode/skill', dialect: 'standard' },
    ],
    agents: [
      { path: '.opencode/agents', suffix: '.md', dialect: 'opencode' },
      { path: '.opencode/agent', suffix: '.md', dialect: 'opencode' },
    ],
    commands: [
      { path: '.opencode/commands', suffix: '.md', dialect: 'opencode' },
      { path: '.opencode/command', suffix: '.md', dialect: 'opencode' },
    ],
    mcp: [
      { path: 'opencode.json', key: 'mcp', dialect: 'opencode', scaffold: OPENCODE_SCHEMA },
      { path: 'opencode.jsonc', key: 'mcp', dialect: 'opencode', scaffold: OPENCODE_SCHEMA },
    ],
    permissions: [{ path: 'opencode.json' }, { path: '.opencode/plugins' }],
    leaves: ['.opencode/memories', '.opencode/opencode.json*'],
  },
  {
    id: 'windsurf',
    title: 'Windsurf',
    sources: ['https://docs.devin.ai'],
    context: {
      reads: [AGENTS_MD, { path: 'CLAUDE.md', incidental: true }, { path: '.windsurfrules' }],
      home: 'AGENTS.md',
    },
    rules: [
      { path: '.windsurf/rules', suffix: '.md', dialect: 'windsurf', cutsAt: 12_000 },
      { path: '.devin/rules', suffix: '.md', dialect: 'windsurf', cutsAt: 12_000 },
    ],
    skills: [...skillsIn('standard', '.agents', '.windsurf', '.devin'), CLAUDE_SKILLS_BY_SWITCH],
    mcp: [{ path: '.devin/mcp_config.json', key: 'mcpServers', dialect: 'windsurf' }],
    leaves: ['.windsurf/workflows', '.windsurf/hooks.json', '.windsurf/mcp_config.json', '.devin/hooks.v1.json'],
  },
  {
    id: 'cline',
    title: 'Cline',
    sources: [
      'https://github.com/cline/cline/blob/HEAD/docs/customization/cline-rules.mdx',
      'https://github.com/cline/cline/blob/HEAD/docs/customization/skills.mdx',
      'https://github.com/cline/cline/blob/HEAD/docs/getting-started/config.mdx',
    ],
    context: {
      reads: [
        { path: '.clinerules' },
        ROOT_AGENTS_MD,
        { path: '.cursorrules', incidental: true },
        { path: '.windsurfrules', incidental: true },
      ],
      home: 'AGENTS.md',
    },
    rules: [
      {
        path: '.clinerules',
        suffix: '.md',
        otherSuffixes: ['.txt'],
        dialect: 'paths',
        skips: ['workflows', 'hooks', 'skills'],
      },
      { path: '.cline/rules', suffix: '.md', dialect: 'paths' },
    ],
    skills: skillsIn('standard', '.cline', '.agents', '.clinerules', '.claude'),
    leaves: [
      '.clinerules/workflows',
      '.clinerules/hooks',
      '.cline/hooks',
      '.cline/agents',
      '.cline/command-permissions.json',
    ],
  },
  {
    id: 'roo',
    title: 'Roo Code',
    sources: [
      'https://github.com/RooCodeInc/Roo-Code-Docs/blob/HEAD/docs/features/custom-instructions.md',
      'https://github.com/RooCodeInc/Roo-Code-Docs/blob/HEAD/docs/features/skills.mdx',
      'https://github.com/RooCodeInc/Roo-Code-Docs/blob/HEAD/docs/features/slash-commands.mdx',
      'https://github.com/RooCodeInc/Roo-Code-Docs/blob/HEAD/docs/features/mcp/using-mcp-in-roo.mdx',
    ],
    context: { reads: [ROOT_AGENTS_MD, { path: '.roorules' }], home: 'AGENTS.md' },
    rules: [{ path: '.roo/rules', suffix: '.md', otherSuffixes: ['.txt'], dialect: 'plain' }],
    skills: skillsIn('standard', '.roo'),
    commands: [{ path: '.roo/commands', suffix: '.md', dialect: 'roo', flat: true }],
    mcp: [{ path: '.roo/mcp.json', key: 'mcpServers', dialect: 'roo' }],
    leaves: ['.roomodes', '.roo/rules-*', '.roorules-*'],
  },
  {
    id: 'kilo',
    title: 'Kilo Code',
    sources: [
      'https://github.com/Kilo-Org/kilocode/blob/HEAD/packages/kilo-docs/pages/customize/agents-md.md',
      'https://github.com/Kilo-Org/kilocode/blob/HEAD/packages/kilo-docs/pages/customize/skills.md',
      'https://github.com/Kilo-Org/kilocode/blob/HEAD/packages/kilo-docs/pages/automate/mcp/using-in-cli.md',
      'https://github.com/Kilo-Org/kilocode/blob/HEAD/packages/opencode/src/config/variable.ts',
    ],
    context: { reads: [AGENTS_MD], home: 'AGENTS.md' },
    rules: [
      { path: '.kilo/rules', suffix: '.md', dialect: 'plain', flat: true },
      { path: '.kilocode/rules', suffix: '.md', dialect: 'plain', flat: true },
    ],
    skills: [...skillsIn('standard', '.agents', '.kilo'), CLAUDE_SKILLS_BY_SWITCH],
    mcp: ['kilo.json', 'kilo.jsonc', '.kilo/kilo.json'].map((path) => ({ path, key: 'mcp', dialect: 'kilo' })),
    leaves: ['.kilocode/mcp.json', '.kilocode/skills', '.kilocode/workflows', '.kilo/agents', '.kilo/commands'],
  },
  {
    id: 'kiro',
    title: 'Kiro',
    sources: ['https://kiro.dev/docs'],
    context: { reads: [AGENTS_MD], home: 'AGENTS.md' },
    rules: [{ path: '.kiro/steering', suffix: '.md', dialect: 'kiro' }],
    skills: skillsIn('standard', '.kiro'),
    mcp: [{ path: '.kiro/settings/mcp.json', key: 'mcpServers', dialect: 'untyped' }],
    leaves: ['.kiro/agents', '.kiro/hooks', '.kiro/prompts'],
  },
  {
    id: 'junie',
    title: 'Junie',
    sources: [
      'https://www.jetbrains.com/help/junie/customize-guidelines.html',
      'https://github.com/JetBrains/junie-guidelines',
    ],
    context: {
      reads: firstOf({ path: '.junie/AGENTS.md' }, ROOT_AGENTS_MD, { path: '.junie/guidelines.md' }),
      home: 'AGENTS.md',
      own: '.junie/AGENTS.md',
    },
    skills: skillsIn('standard', '.junie'),
    mcp: [{ path: '.junie/mcp/mcp.json', key: 'mcpServers', dialect: 'literal' }],
    leaves: ['.junie/agents', '.junie/commands', '.junie/rules'],
  },
  {
    id: 'zed',
    title: 'Zed',
    sources: [
      'https://github.com/zed-industries/zed/blob/HEAD/docs/src/ai/instructions.md',
      'https://github.com/zed-industries/zed/blob/HEAD/docs/src/ai/skills.md',
    ],
    context: {
      reads: firstOf(
        ...['.rules', '.cursorrules', '.windsurfrules', '.clinerules', '.github/copilot-instructions.md'].map(
          (path) => ({ path }),
        ),
        ...['AGENT.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'].map((path) => ({ path })),
      ),
      home: 'AGENTS.md',
      own: '.rules',
    },
    skills: skillsIn('claude', '.agents'),
    mcp: [{ path: '.zed/settings.json', key: 'context_servers', dialect: 'zed' }],
  },
  {
    id: 'amp',
    title: 'Amp',
    sources: ['https://ampcode.com/manual'],
    context: {
      reads: firstOf(AGENTS_MD, { path: 'AGENT.md', nested: true }, { path: 'CLAUDE.md', nested: true }),
      home: 'AGENTS.md',
      importHops: 1,
    },
    skills: skillsIn('standard', '.agents', '.claude'),
    mcp: [{ path: '.amp/settings.json', key: 'amp.mcpServers', dialect: 'untyped' }],
  },
  {
    id: 'qwen',
    title: 'Qwen Code',
    sources: [
      'https://github.com/QwenLM/qwen-code/blob/HEAD/docs/users/features/memory.md',
      'https://github.com/QwenLM/qwen-code/blob/HEAD/docs/users/features/rules.md',
      'https://github.com/QwenLM/qwen-code/blob/HEAD/docs/users/features/mcp.md',
      'https://github.com/QwenLM/qwen-code/blob/HEAD/docs/users/features/sub-agents.md',
      'https://github.com/QwenLM/qwen-code/blob/HEAD/docs/users/features/commands.md',
    ],
    context: {
      reads: [{ path: 'QWEN.md' }, ROOT_AGENTS_MD, { path: '.qwen/QWEN.local.md' }],
      home: 'AGENTS.md',
      own: 'QWEN.md',
      personal: '.qwen/QWEN.local.md',
      importHops: 1,
    },
    rules: [{ path: '.qwen/rules', suffix: '.md', dialect: 'paths' }],
    skills: skillsIn('standard', '.agents', '.qwen'),
    agents: [{ path: '.qwen/agents', suffix: '.md', dialect: 'qwen', flat: true }],
    commands: [{ path: '.qwen/commands', suffix: '.md', dialect: 'qwen' }],
    mcp: [{ path: '.qwen/settings.json', key: 'mcpServers', dialect: 'gemini' }],
    leaves: ['.qwen/commands/*.toml'],
  },
  {
    id: 'trae',
    title: 'Trae',
    sources: ['https://www.w3cschool.cn/traedocs/rules-for-ai.html'],
    context: { reads: [{ path: 'AGENTS.md', incidental: true }] },
    rules: [{ path: '.trae/rules', suffix: '.md', dialect: 'cursor' }],
    skills: skillsIn('standard', '.trae'),
    mcp: [{ path: '.trae/mcp.json', key: 'mcpServers', dialect: 'trae' }],
  },
  {
    id: 'aider',
    title: 'Aider',
    sources: ['https://github.com/Aider-AI/aider/blob/HEAD/aider/website/docs/usage/conventions.md'],
    context: {
      reads: [ROOT_AGENTS_MD],
      home: 'AGENTS.md',
      setting: { file: '.aider.conf.yml', key: ['read'], lists: 'AGENTS.md' },
    },
  },
];
