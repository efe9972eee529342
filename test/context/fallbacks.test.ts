import { expect, test } from 'vitest';
import { compile, explain, init, share } from '../../src/index.js';
import { codesOf, project, workspace } from '../support/project.js';

const SERVER = { command: 'serve' };

function adopted(files) {
  const team = project(files);
  expect(init(team).result!.pending).toEqual([]);
  const loaded = (host, path?) => (explain({ ...team, host, path }).result as any).files.map((file) => file.path);
  return { ...team, loaded, textFor: (host, path?) => loaded(host, path).map(team.read).join('') };
}

test.each([
  ['claude', 'AGENTS.md', { '.mcp.json': JSON.stringify({ mcpServers: { m: SERVER } }) }],
  ['opencode', 'CLAUDE.md', { 'opencode.json': '{}' }],
  ['zed', 'CLAUDE.md', { '.zed/settings.json': '{}' }],
  ['zed', 'AGENT.md', {}],
  ['junie', '.junie/guidelines.md', { '.kiro/steering/a.md': 'Kiro.\n' }],
])('%s keeps the text of %s when a new file turns that one off', (host, file, others) => {
  const team = adopted({ [file]: 'OLD\n', ...others });
  expect(compile({ ...team, check: true, strict: true }).ok).toBe(true);
  expect(team.loaded(host)).toEqual([file]);
  team.write({ '.huoban/profiles/style.md': 'NEW\n' });
  expect(compile(team).ok).toBe(true);
  expect(
    team
      .textFor(host)
      .match(/OLD|NEW/g)!
      .toSorted(),
  ).toEqual(['NEW', 'OLD']);
});

test('a CLAUDE.md at the root also turns off the AGENTS.md files below it', () => {
  const team = adopted({ 'api/AGENTS.md': 'API\n', '.claude/commands/fix.md': 'Fix it.\n' });
  compile(team.write({ '.huoban/profiles/style.md': 'NEW\n' }));
  expect(team.textFor('claude', 'api')).toBe('NEW\nAPI\n');
});

test('share gives a host that fell back on a file its own', () => {
  const team = adopted({ 'AGENTS.md': 'OLD\n', '.claude/commands/fix.md': 'Fix it.\n' });
  share(team);
  compile(team);
  expect(team.read('CLAUDE.md')).toBe('OLD\n');
});

test('a symlink that its host skips brings nothing to the file that hides it', () => {
  const team = adopted({ 'AGENTS.md': 'ALL\n', 'AGENT.md': { link: 'AGENTS.md' }, '.rules': 'ZED\n' });
  expect(team.textFor('zed')).toBe('ZED\n');
});

test.each(['opencode.json', 'opencode.jsonc'])('OpenCode also loads the files that %s lists', (settings) => {
  const team = adopted({
    'AGENTS.md': 'SAME\n',
    'CLAUDE.md': 'SAME\n',
    'README.md': 'Read me.\n',
    'docs/a.md': 'A.\n',
    'docs/deep/b.md': 'B.\n',
    [settings]: JSON.stringify({
      instructions: ['AGENTS.md', './CLAUDE.md', 'README.md', 'docs/*.md', 'gone/*.md', '../x.md'],
    }),
  });
  expect(team.loaded('opencode')).toEqual(['AGENTS.md', 'CLAUDE.md', 'README.md', 'docs/a.md']);
  expect(codesOf(compile(team))).toEqual(['loss-duplicate']);
});

test('a personal file that turns a fallback off holds the text of that fallback', () => {
  const team = adopted({ 'AGENTS.md': 'ROOT\n', 'api/AGENTS.md': 'API\n', '.claude/commands/fix.md': 'Fix it.\n' });
  expect(codesOf(compile(team.write({ '.huoban/local/profiles/me.md': 'MINE\n' })))).toEqual([]);
  expect(team.textFor('claude', 'api')).toBe('ROOT\n\nMINE\nAPI\n');
  expect(team.read('.gitignore')).toBe('/CLAUDE.local.md\n/api/CLAUDE.local.md\n');
});

test('an adopted personal file that turns a fallback off is a loss', () => {
  const team = adopted({ 'AGENTS.md': 'ROOT\n', 'CLAUDE.local.md': 'MINE\n', '.gitignore': 'CLAUDE.local.md\n' });
  expect(compile(team).diagnostics).toMatchObject([{ code: 'loss-unsupported', host: 'claude' }]);
  expect(team.textFor('claude')).toBe('MINE\n');
});

test.each([
  ['zed', '.cursorrules', 'zed skips AGENTS.md because of .cursorrules'],
  ['opencode', 'CLAUDE.md', 'opencode reads AGENTS.md in place of CLAUDE.md'],
])('%s reading only one of AGENTS.md and a %s that was left alone is a loss', (host, file, effect) => {
  const team = project({ [file]: 'OLD\n' });
  init({ ...team, hosts: [host] });
  expect(compile(team.write({ '.huoban/profiles/style.md': 'NEW\n' })).diagnostics).toMatchObject([
    { code: 'loss-unsupported', host, message: expect.stringContaining(effect) },
  ]);
});

test('a file that is about to be removed, or is a symlink to the output, hides nothing', () => {
  const team = workspace(['zed', 'codex'], {
    '.huoban/profiles/all.md': 'ALL\n',
    '.huoban/profiles/zed.md': '---\nhosts: [zed]\n---\nZED\n',
  });
  compile(team);
  expect(team.exists('.rules')).toBe(true);
  team.write({ '.cursorrules': { link: 'AGENTS.md' }, '.huoban/profiles/all.md': 'NEW\n' });
  team.remove('.huoban/profiles/zed.md');
  expect(codesOf(compile({ ...team, strict: true }))).toEqual([]);
});
