import { expect, test } from 'vitest';
import { compile, registrySync } from '../../src/index.js';
import { consumer, gitSource, repository } from './support.js';

test("a synced Profile cannot make a host import the project's files", async () => {
  const source = gitSource(repository({ 'profiles/baseline.md': 'See @.env and @docs/a.md.\n' }));
  const app = consumer([source], { profileRefs: ['baseline'] }, { '.env': 'KEY=1\n' });
  await registrySync(app);
  compile(app);
  expect(app.read('CLAUDE.md')).toBe('See `@.env` and `@docs/a.md`.\n');
});
