import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { compile, init } from '../../src/index.js';
import { BIN, codesOf, project, workspace } from '../support/project.js';

const STYLE = '.huoban/profiles/style.md';
const started = (files = {}) => workspace(['agents', 'claude'], { [STYLE]: '# Style\n\nUse tabs.\n', ...files });

test('compile writes once, and then has nothing to do', () => {
  const team = started();
  expect(team.run(['compile', '--check']).status).toBe(1);
  expect(team.run(['compile', '--diff'])).toMatchObject({ status: 0, stdout: expect.stringContaining('+Use tabs.') });
  expect(Object.keys(team.snapshot(/^$/))).toEqual(['.huoban/config.yaml', STYLE]);

  expect(team.run(['compile']).status).toBe(0);
  expect(team.hostFiles()).toEqual({ 'AGENTS.md': '# Style\n\nUse tabs.\n', 'CLAUDE.md': '# Style\n\nUse tabs.\n' });
  const written = fs.statSync(team.at('.huoban/lock.json')).mtimeMs;
  expect(team.run(['compile'], { cwd: '.huoban/profiles' }).stdout).toBe('2 host files up to date.\n');
  expect(fs.statSync(team.at('.huoban/lock.json')).mtimeMs).toBe(written);
});

test.each(['CLAUDE.md', 'apps/x/AGENTS.md'])(
  'a hand-written %s that was never adopted is named and untouched',
  (file) => {
    const team = started({ [file]: 'Mine.\n', '.huoban/profiles/x.md': '---\ndirectory: apps/x\n---\nNested.\n' });
    expect(team.json('compile')).toMatchObject({
      status: 1,
      diagnostics: [{ code: 'output-occupied', file, hint: expect.stringContaining('huoban import') }],
    });
    expect(team.hostFiles()).toEqual({ [file]: 'Mine.\n' });

    const { result } = compile({ ...team, force: true });
    expect(team.read(`${result!.backup}/${file}`)).toBe('Mine.\n');
    expect(compile({ ...team, check: true }).ok).toBe(true);
  },
);

test('a hand edit stops compile and is shown', () => {
  const team = started();
  compile(team);
  team.edit('CLAUDE.md', 'tabs', 'spaces').edit(STYLE, '# Style', '# Our style');
  const { status, stderr } = team.run(['compile']);
  expect(status).toBe(1);
  expect(stderr).toContain('+Use spaces.');
  expect(team.read('AGENTS.md')).toContain('# Style');
});

test('other line endings and a byte order mark are up to date, and left alone', () => {
  const team = started();
  compile(team);
  team.write({ 'AGENTS.md': '\uFEFF# Style\r\n\r\nUse tabs.\r\n' });
  expect(compile(team).diagnostics).toEqual([]);
  expect(team.read('AGENTS.md')).toContain('\r\n');
});

test('nested files go back to their own directory, and go with their layer', () => {
  const team = project({ 'AGENTS.md': 'Root.\n', 'packages/api/AGENTS.md': 'API.\n', 'packages/api/index.js': '' });
  const before = team.hostFiles();
  init(team);
  team.remove('AGENTS.md', 'packages/api/AGENTS.md');
  compile(team);
  expect(team.hostFiles()).toEqual(before);
  team.remove('.huoban/profiles/packages-api.md');
  compile(team);
  expect(Object.keys(team.hostFiles())).toEqual(['AGENTS.md', 'packages/api/index.js']);
});

test('an edited file is kept when its source goes', () => {
  const team = started();
  compile(team);
  team.edit('AGENTS.md', 'tabs', 'spaces').remove(STYLE);
  expect(codesOf(compile(team))).toEqual(['output-edited']);
  expect(team.exists('CLAUDE.md')).toBe(true);
});

test('a git-ignored output that is merely old after a pull is stale, not edited', () => {
  const [mine, theirs] = [started(), started()];
  compile(mine);
  compile(theirs.edit(STYLE, 'tabs', 'spaces'));
  mine.write({ [STYLE]: theirs.read(STYLE), '.huoban/lock.json': theirs.read('.huoban/lock.json') });
  expect(codesOf(compile({ ...mine, check: true }))).toEqual(['output-stale', 'output-stale']);
  expect(compile(mine).ok).toBe(true);
  expect(mine.snapshot()).toEqual(theirs.snapshot());
});

test('--check reports an edited, an unmanaged and a stale file together, and writes nothing', () => {
  const skill = '.huoban/skills/ship/SKILL.md';
  const team = workspace(['claude', 'cursor'], {
    [STYLE]: 'Use tabs.\n',
    [skill]: '---\nname: ship\ndescription: Ships.\n---\nShip.\n',
  });
  compile(team);
  team.edit('CLAUDE.md', 'tabs', 'spaces').write({ '.cursor/rules/mine.mdc': 'Mine.\n' }).remove(skill);
  const before = team.snapshot(/^$/);
  const { status, diagnostics } = team.json('compile', '--check');
  expect(status).toBe(1);
  expect(diagnostics.map(({ code, severity }) => `${code} ${severity}`).sort()).toEqual([
    'output-edited error',
    'output-stale error',
    'unmanaged-file warning',
  ]);
  expect(team.snapshot(/^$/)).toEqual(before);
});

test('host settings in HOME are neither read nor changed', () => {
  const home = project({
    '.claude/CLAUDE.md': 'From home.\n',
    '.codex/AGENTS.md': 'From home.\n',
    '.claude/settings.json': '{',
    'CLAUDE.md': 'From home.\n',
  });
  const before = home.snapshot();
  const team = project({ 'AGENTS.md': 'Ours.\n' }, home.at('work'));
  for (const args of [['init', '--hosts', 'claude,codex'], ['compile'], ['import']])
    expect(team.run(args, { env: { HOME: home.root, USERPROFILE: home.root } }).status).toBe(0);
  expect(JSON.stringify(team.snapshot(/^$/))).not.toContain('From home');
  expect(home.snapshot(/^work\//)).toEqual(before);
});

test('the same objects give the same bytes in any directory, locale and time zone', () => {
  const files = {
    '.huoban/profiles/Ü.md': 'Ü\n',
    '.huoban/profiles/Z.md': 'Z\n',
    '.huoban/profiles/i.md': '---\npaths: [x]\n---\ni\n',
  };
  const [first, second] = [started(files), started(files)];
  first.run(['compile'], { env: { LC_ALL: 'C', TZ: 'UTC' } });
  second.run(['compile'], { env: { LC_ALL: 'tr_TR.UTF-8', TZ: 'Asia/Shanghai' } });
  expect(first.read('AGENTS.md')).toMatch(/^Z\n\n# Style/);
  expect(second.snapshot()).toEqual(first.snapshot());
});

test.each([
  ['{"version":2}', 'lock-invalid'],
  ['{"version":1,', 'lock-invalid'],
  ['{"version":1,"files":{"../AGENTS.md":"text:x"}}', 'unsafe-path'],
])('the lock %s is refused', (lock, code) => {
  expect(codesOf(compile(started({ '.huoban/lock.json': lock })))).toEqual([code]);
});

test('a lock of format version 1 still owns its files and entries', () => {
  const lock = {
    version: 1,
    files: { 'AGENTS.md': 'text:sha256:7763c8ca8f464e6eb9f819d7c77f68ec682c592024646d3b239f449a2d86e1e2' },
    entries: { '.mcp.json#/mcpServers/old': 'sha256:4d33aa47d8992363765b1c220742b99a358ae9ff18e8e3012ea65a89ca2868db' },
    generations: {},
  };
  const team = started({
    '.huoban/lock.json': JSON.stringify(lock),
    'AGENTS.md': 'Old.\n',
    '.mcp.json': '{"mcpServers":{"old":{"command":"old"},"mine":{"command":"mine"}}}',
  });
  expect(compile(team).ok).toBe(true);
  expect(team.read('AGENTS.md')).toContain('tabs');
  expect(team.read('.mcp.json')).toBe('{"mcpServers":{"mine":{"command":"mine"}}}');
});

test('--watch compiles after each change, and lives through a bad one', async () => {
  const team = started();
  const child = spawn(process.execPath, [BIN, 'compile', '--watch'], { cwd: team.root });
  onTestFinished(() => void child.kill());
  let errors = '';
  child.stderr.on('data', (data) => (errors += data));
  const until = (check) => vi.waitFor(check, { timeout: 30_000 });
  await until(() => expect(team.read('AGENTS.md')).toContain('tabs'));
  team.write({ [STYLE]: '---\nhots: []\n---\n' });
  await until(() => expect(errors).toContain('"hosts"'));
  team.write({ [STYLE]: 'Use spaces.\n' });
  await until(() => expect(team.read('CLAUDE.md')).toBe('Use spaces.\n'));
});

test('conflict markers in an output are repaired if the sources have every line, and in a source are named', () => {
  const team = started();
  compile(team);
  const conflicted = (theirs) => `# Style\n\n<<<<<<< HEAD\nUse tabs.\n=======\n${theirs}>>>>>>> other\n`;
  expect(compile(team.write({ 'AGENTS.md': conflicted('') })).ok).toBe(true);
  expect(compile(team.write({ 'AGENTS.md': conflicted('Mine.\n') })).diagnostics).toMatchObject([
    { code: 'output-edited', hint: expect.stringContaining('--force') },
  ]);
  expect(compile(started({ [STYLE]: conflicted('Mine.\n') })).diagnostics).toMatchObject([
    { code: 'conflict-markers', line: 3 },
  ]);
});

test('a symlink that was checked out as a file is named', () => {
  const team = project({ 'AGENTS.md': 'Text.\n', 'CLAUDE.md': 'AGENTS.md' });
  init(team);
  expect(compile({ ...team, check: true })).toMatchObject({ ok: true, diagnostics: [{ code: 'symlink-as-file' }] });
});
