import { describe, expect, test } from 'vitest';
import { compile, explain } from '../../src/index.js';
import { object, workspace } from '../support/project.js';
import { HOSTS, occurrences, probeServer, turn } from './harness/index.js';

const adapter = (name, source) => ({
  [`.huoban/adapters/${name}.yaml`]: object('Adapter', name, {
    source,
    capabilities: [],
    sideEffects: { declared: [] },
  }),
});

function compiled(files) {
  const repository = workspace(HOSTS, { 'note.txt': 'A note.\n', ...files });
  const { ok, diagnostics } = compile(repository);
  expect(ok, JSON.stringify(diagnostics)).toBe(true);
  return repository;
}

describe.each(HOSTS)('%s', (host) => {
  test('finds a skill once, and starts an MCP server with its variables', async () => {
    const { command, args, received } = probeServer();
    const env = { PROBE_TOKEN: '${PROBE_TOKEN}', PROBE_MODE: 'quiet' };
    const repository = compiled({
      // Copilot drops a skill whose description holds an unquoted colon, as this one does at its source.
      '.huoban/skills/cut-release/SKILL.md':
        '---\nname: cut-release\ndescription: MARK_SKILL: tags it\n---\nMARK_BODY\n',
      ...adapter('fixture', { type: 'mcp', command, args: [...args, 'two words'], env }),
    });
    const { start } = await turn(host, repository, { env: { PROBE_TOKEN: 'from-the-environment' } });

    // Codex sends a skill's name and path, and no description.
    expect(occurrences(start, host === 'codex' ? 'cut-release/SKILL.md' : 'MARK_SKILL')).toBe(1);
    expect(start).not.toContain('MARK_BODY');
    expect(received()).toEqual({
      args: ['two words'],
      env: { PROBE_TOKEN: 'from-the-environment', PROBE_MODE: 'quiet' },
    });
    expect(JSON.stringify(repository.snapshot())).not.toContain('from-the-environment');
    const { available } = explain({ cwd: repository.root, host }).result;
    expect(available).toMatchObject({ skills: ['cut-release'], mcp: ['fixture'] });
  });

  test('runs a hook once, unless a loss says otherwise', async () => {
    const repository = compiled(adapter('log', { type: 'hook', event: 'PreToolUse', command: 'echo ran >> hook.log' }));
    await turn(host, repository, { steps: [{ read: 'note.txt' }], trustsHooks: true });

    const { losses } = explain({ cwd: repository.root, host }).result;
    const ranOnce = repository.exists('hook.log') && repository.read('hook.log') === 'ran\n';
    expect(ranOnce).toBe(!losses.some((loss) => loss.object === 'Adapter/log'));
  });

  // Gemini CLI offers no subagents to a headless turn.
  test.skipIf(host === 'gemini')('offers a subagent once', async () => {
    const repository = compiled({
      '.huoban/agents/reviewer.md': '---\nname: reviewer\ndescription: MARK_AGENT reviews code\n---\nReview it.\n',
    });
    expect(occurrences((await turn(host, repository)).start, 'MARK_AGENT')).toBe(1);
  });
});
