// The harness on hand-written host files, so that a failure elsewhere in this folder is huoban's.
import { stringify as toToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { HOSTS, probeServer, turn } from './harness/index.js';

test.each(HOSTS)('%s reads a file, runs huoban and calls an MCP tool', async (host) => {
  const { command, args } = probeServer();
  const repository = project({
    'note.txt': 'NOTE-TEXT\n',
    '.mcp.json': JSON.stringify({ mcpServers: { fixture: { command, args } } }),
    '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash(huoban *)', 'mcp__fixture'] } }),
    '.codex/config.toml': toToml({ mcp_servers: { fixture: { command, args } } }),
    '.gemini/settings.json': JSON.stringify({
      mcpServers: { fixture: { command, args, trust: true } },
      tools: { allowed: ['run_shell_command(huoban)'] },
    }),
    'opencode.json': JSON.stringify({ mcp: { fixture: { type: 'local', command: [command, ...args] } } }),
  });
  const steps = [{ read: 'note.txt' }, { shell: 'huoban --help' }, { mcp: ['fixture', 'probe'] }];

  const { results } = await turn(host, repository, { steps, withHuoban: true });

  expect(results).toEqual(['NOTE-TEXT', 'compile', 'probed'].map((text) => expect.stringContaining(text)));
});

test.each([true, false])('codex runs a project hook only when it is trusted: %s', async (trustsHooks) => {
  const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'echo no >&2; exit 2' }] }] };
  const repository = project({ '.codex/hooks.json': JSON.stringify({ hooks }) });

  await turn('codex', repository, { steps: [{ shell: 'touch made' }], trustsHooks });

  expect(repository.exists('made')).toBe(!trustsHooks);
});
