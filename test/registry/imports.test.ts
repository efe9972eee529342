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

test("nor can its data, through the project's own template", async () => {
  const source = gitSource(repository({ 'profiles/baseline.md': '---\nname: test\ndata: { how: see @.env }\n---\n' }));
  const own = '---\nname: test\ntemplate: true\n---\nRead @a.md and {{ how }} first.\nThen @b.md\n';
  const app = consumer([source], { profileRefs: ['baseline'] }, { '.huoban/profiles/own.md': own });
  await registrySync(app);
  compile(app);
  expect(app.read('CLAUDE.md')).toBe('Read @a.md and see `@.env` first.\nThen @b.md\n');
});
