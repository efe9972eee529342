import { expect, test } from 'vitest';
import { compile, importEdits, init } from '../../src/index.js';
import { adapter, adopted, compiled, json, sourcesIn, succeeds, valuesIn } from '../adapters/support.js';
import { project } from '../support/project.js';

const MINE = {
  '.mcp.json': json({ mcpServers: { mine: { command: 'PERSONAL' } } }),
  '.claude/settings.json': json({
    permissions: { allow: ['Bash(PERSONAL *)'] },
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'PERSONAL' }] }] },
  }),
};

const trackedText = (team) => Object.values(team.snapshot(/^(?!\.huoban\/)|^\.huoban\/local\//)).join('');

test.each(['.gitignore', '.git/info/exclude'])('settings files that %s names stay out of the workspace', (list) => {
  const team = adopted({ ...MINE, 'CLAUDE.md': 'Team.\n', [list]: '.mcp.json\n.claude/settings.json\n' });
  expect(team.outcome.result.adopted).toEqual(['CLAUDE.md']);
  succeeds(compile(team.write(adapter('ours', { type: 'mcp', command: 'serve' }))));
  succeeds(importEdits(team.edit('.mcp.json', 'serve', 'edited')));
  expect(team.read('.huoban/adapters/ours.yaml')).toContain('edited');
  expect(trackedText(team)).not.toContain('PERSONAL');
  expect(Object.keys(valuesIn(team, '.mcp.json').mcpServers)).toEqual(['mine', 'ours']);
});

test('a settings file that git ignores along with the context file is taken to be generated', () => {
  const team = project({ ...MINE, 'CLAUDE.md': 'Team.\n', '.gitignore': '.mcp.json\nCLAUDE.md\n' });
  succeeds(init(team));
  expect(sourcesIn(team)).toContain('adapters/mine.yaml');
});

test('a hook that is edited in a personal settings file keeps its Adapter', () => {
  const hook = adapter('ours', { type: 'hook', event: 'Stop', command: 'lint' });
  const team = compiled(['claude'], { ...hook, '.gitignore': '.claude/settings.json\n' });
  importEdits(team.edit('.claude/settings.json', 'lint', 'PERSONAL'));
  expect(sourcesIn(team)).toEqual(['adapters/ours.yaml']);
  expect(trackedText(team)).not.toContain('PERSONAL');
});

test.each(['cursor', 'copilot'])("%s's rule file of personal text is adopted as a personal Profile", (host) => {
  const team = compiled([host], { '.huoban/local/profiles/me.md': 'PERSONAL\n' });
  const before = team.hostFiles();
  team.remove('.huoban/local');
  succeeds(importEdits(team));
  expect(trackedText(team)).not.toMatch(/PERSONAL|huoban\.local/);
  succeeds(compile(team));
  expect(team.hostFiles()).toEqual(before);
});

test('a symlink to a git-ignored file, or from one, stays out of the workspace', () => {
  const team = adopted({
    '.gitignore': 'notes/\nCLAUDE.local.md\n',
    'CLAUDE.md': 'Team.\n',
    'CLAUDE.local.md': { link: 'CLAUDE.md' },
    'notes/mine.md': 'PERSONAL\n',
    '.claude/rules/team.md': 'Rule.\n',
    '.claude/rules/mine.md': { link: '../../notes/mine.md' },
  });
  expect(team.outcome.result!.adopted).toEqual(['.claude/rules/team.md', 'CLAUDE.md']);
  expect(trackedText(team)).not.toMatch(/PERSONAL|symlink: /);
});
