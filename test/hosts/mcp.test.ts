import { expect, test } from 'vitest';
import { compile } from '../../src/index.js';
import { team } from '../mcp/support.js';
import { object } from '../support/project.js';
import { HOSTS, turn } from './harness/index.js';

test.each(HOSTS)("%s calls the server's tools", async (host) => {
  const source = { type: 'mcp', command: 'huoban', args: ['mcp'] };
  const app = team({
    '.huoban/config.yaml': `hosts: [${host}]\n`,
    '.huoban/adapters/huoban.yaml': object('Adapter', 'huoban', {
      source,
      capabilities: [],
      sideEffects: { declared: ['readFile', 'writeFile'] },
    }),
    '.huoban/policies/safe.yaml': object('Policy', 'safe', {
      rules: [{ effect: 'allow', when: { tools: ['huoban'] } }],
    }),
  });
  expect(compile(app).ok).toBe(true);
  const steps = [
    { mcp: ['huoban', 'validate'], input: {} },
    { mcp: ['huoban', 'run_start'], input: { flow: 'note', name: 'from-host' } },
    { mcp: ['huoban', 'run_submit'], input: { texts: { draft: 'A draft.' } } },
  ];

  const { results } = await turn(host, app, { steps, withHuoban: true });

  expect(results[0]).toContain('Flow/note');
  expect(app.json('run', 'status', 'from-host').result.status.currentStage).toBe('final');
});
