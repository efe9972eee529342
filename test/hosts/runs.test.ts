import { expect, test } from 'vitest';
import { compile } from '../../src/index.js';
import { TWO_STAGE_FLOW } from '../faults/support.js';
import { object, workspace } from '../support/project.js';
import { HOSTS, turn } from './harness/index.js';

const POLICY = object('Policy', 'runs', {
  rules: [{ effect: 'allow', when: { commands: ['start', 'next', 'submit'].map((verb) => `huoban run ${verb}`) } }],
});
const shell = (...commands) => ({ withHuoban: true, steps: commands.map((command) => ({ shell: command })) });
const HANDOVERS = HOSTS.map((host, index) => [host, HOSTS[(index + 1) % HOSTS.length]]);

test.each(HANDOVERS)('a Run started in %s is finished in %s, from the files alone', async (first, second) => {
  const repository = workspace(HOSTS, {
    ...TWO_STAGE_FLOW,
    '.huoban/policies/runs.yaml': POLICY,
    'found.md': 'MARK_FOUND\n',
    'fixed.md': 'Fixed.\n',
  });
  expect(compile(repository).ok).toBe(true);

  const opening = await turn(
    first,
    repository,
    shell('huoban run start work --name shared', 'huoban run submit shared --output notes=found.md'),
  );
  expect(opening.start).toMatch(/Runs the work workflow|work\/SKILL\.md/);
  expect(opening.results.at(-1)).toContain('stage fix');

  repository.remove('found.md', '.huoban/local');
  const closing = await turn(
    second,
    repository,
    shell('huoban run next shared', 'huoban run submit shared --output notes=fixed.md'),
  );
  expect(closing.results[0]).toMatch(/stage fix[^]*(?:MARK_FOUND|artifacts\/find)/);
  expect(repository.json('run', 'status', 'shared').result.status.phase).toBe('Completed');
  expect(repository.json('run', 'verify', 'shared').ok).toBe(true);
});
