import { expect, test } from 'vitest';
import { HOST_IDS } from '../../src/standard/envelope.js';
import { compile, importEdits, init } from '../../src/index.js';
import { adapter, adopted, compiled, skill, succeeds, valuesIn } from './support.js';

const EVERYTHING = {
  '.huoban/skills/s/SKILL.md': skill('s'),
  '.huoban/agents/a.md': skill('a'),
  '.huoban/commands/c.md': 'Say hello.\n',
  ...adapter('m', { type: 'mcp', command: 'serve', env: { KEY: '${KEY}' } }),
  ...adapter('h', { type: 'hook', event: 'Stop', command: 'true' }),
};

const usual = (KEY, more = {}) => ({ mcpServers: { m: { command: 'serve', ...(KEY && { env: { KEY } }), ...more } } });

// The folder that holds `skills`; the MCP file and what it holds; the other files.
const ROWS = {
  agents: ['.agents'],
  claude: [
    '.claude',
    '.mcp.json',
    usual('${KEY}'),
    '.claude/agents/a.md',
    '.claude/commands/c.md',
    '.claude/settings.json',
  ],
  codex: [
    '.agents',
    '.codex/config.toml',
    { mcp_servers: { m: { command: 'serve', env_vars: ['KEY'] } } },
    '.codex/agents/a.toml',
    '.codex/hooks.json',
  ],
  gemini: ['.agents', '.gemini/settings.json', usual('${KEY}'), '.gemini/agents/a.md', '.gemini/commands/c.toml'],
  copilot: [
    '.agents',
    '.mcp.json',
    usual('${KEY}'),
    '.github/agents/a.agent.md',
    '.github/prompts/c.prompt.md',
    '.github/hooks/hooks.json',
  ],
  cursor: [
    '.agents',
    '.cursor/mcp.json',
    usual('${env:KEY}'),
    '.cursor/agents/a.md',
    '.cursor/commands/c.md',
    '.cursor/hooks.json',
  ],
  opencode: [
    '.agents',
    'opencode.json',
    { mcp: { m: { type: 'local', command: ['serve'], environment: { KEY: '{env:KEY}' } } } },
    '.opencode/agents/a.md',
    '.opencode/commands/c.md',
  ],
  windsurf: ['.agents', '.devin/mcp_config.json', usual('${env:KEY}')],
  cline: ['.cline'],
  roo: ['.roo', '.roo/mcp.json', usual('${env:KEY}'), '.roo/commands/c.md'],
  kilo: ['.agents', 'kilo.json', { mcp: { m: { type: 'local', command: ['serve'] } } }],
  kiro: ['.kiro', '.kiro/settings/mcp.json', usual('${KEY}')],
  junie: ['.junie', '.junie/mcp/mcp.json', usual(undefined)],
  zed: ['.agents', '.zed/settings.json', { context_servers: { m: { command: 'serve', args: [] } } }],
  amp: ['.agents', '.amp/settings.json', { 'amp.mcpServers': usual('${KEY}').mcpServers }],
  qwen: ['.agents', '.qwen/settings.json', usual('${KEY}'), '.qwen/agents/a.md', '.qwen/commands/c.md'],
  trae: ['.trae', '.trae/mcp.json', usual(undefined)],
  aider: [],
};

test.each(HOST_IDS)('%s gets its own files, and adopts them back', (id) => {
  const [skills, mcpFile, servers, ...others] = ROWS[id] as any[];
  const repository = compiled([id], EVERYTHING);
  const files = repository.hostFiles();
  expect(Object.keys(files).sort()).toEqual(
    [skills && `${skills}/skills/s/SKILL.md`, mcpFile, ...others].filter(Boolean).sort(),
  );
  if (mcpFile) {
    const [key] = Object.keys(servers);
    expect(valuesIn(repository, mcpFile)[key]).toEqual(servers[key]);
  }

  repository.remove('.huoban');
  succeeds(init({ ...repository, hosts: [id] }));
  repository.remove(...Object.keys(files));
  succeeds(compile(repository));
  expect(repository.hostFiles()).toEqual(files);
});

test('files that no dialect reads are named by init, and only then', () => {
  const repository = adopted({
    'AGENTS.md': 'Be brief.\n',
    '.clinerules/workflows/fix.md': 'Fix it.\n',
    '.kilocode/mcp.json': '{}',
    '.qwen/commands/git/fix.toml': 'prompt = "Fix it."\n',
  });
  expect(repository.outcome.diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining('.clinerules/workflows, .kilocode/mcp.json and .qwen/commands/git/fix.toml.'),
  ]);
  expect([...importEdits(repository).diagnostics, ...compile(repository).diagnostics]).toEqual([]);
});
