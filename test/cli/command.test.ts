import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { CODES, compile } from '../../src/index.js';
import { BIN, object, project, workspace } from '../support/project.js';

test.each([
  [['compil'], 'Did you mean "compile"?'],
  [['compile', '--chek'], 'Did you mean "--check"?'],
  [['start', 'sdd'], 'Did you mean "run start"?'],
  [['lint'], 'huoban --help'],
  [['checkpoint', 'ok'], 'checkpoint approve'],
  [['run'], 'run'],
  [['policy', 'check', 'git', 'push', '-f'], 'Put -- before'],
  [['explain', '--path', 'src'], 'huoban explain --help'],
  [['-C', '.git/HEAD', 'validate'], 'needs a folder'],
  [['compile', 'extra'], 'does not take "extra"'],
  [['export'], 'needs FILE'],
  [['import', 'a.md', '--as'], 'needs KIND'],
  [['import', 'a.md'], 'go together'],
  [['compile'], 'huoban init'],
  [['-C', 'nowhere', 'validate'], 'does not exist'],
])('%j is a wrong call', (args, words) => {
  const empty = project({ '.git/HEAD': '' });
  expect(empty.run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
  expect(empty.json(...args)).toMatchObject({
    status: 2,
    ok: false,
    result: null,
    diagnostics: [{ severity: 'error' }],
  });
});

test.each(['pdf', 'Skill/pdf'])('%s, for a skill, is told the kind that it has', (id) => {
  const team = workspace(['claude'], {
    '.huoban/skills/pdf/SKILL.md': '---\nname: pdf\ndescription: PDFs.\n---\nRead.\n',
  });
  expect(team.json('trust', id, '--reviewer', 'me').diagnostics).toMatchObject([
    { hint: 'Did you mean "Adapter/pdf"?' },
  ]);
});

test('help and the version', () => {
  const empty = project();
  expect(empty.run(['--version']).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(empty.run(['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('compile') });
  expect(empty.run(['compile', '-h']).stdout).toContain('--check');
  expect(empty.json('version').result.text).toBe(empty.run(['--version']).stdout);
});

test('--json stays the one document when a CI format is asked for too', () => {
  expect(workspace(['claude']).json('validate', '--format', 'sarif')).toMatchObject({
    status: 2,
    diagnostics: [{ code: 'usage' }],
  });
});

test.runIf(fs.existsSync('/dev/full'))('output that cannot be written is an I/O failure, with no stack trace', () => {
  const full = fs.openSync('/dev/full', 'w');
  onTestFinished(() => fs.closeSync(full));
  const { status, stderr } = spawnSync(process.execPath, [BIN, 'validate', '--json'], {
    cwd: workspace(['claude']).root,
    stdio: ['ignore', full, 'pipe'],
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error\[io-error\] ENOSPC.*\n +hint/)]);
});

test('a finding has a code frame, and colour only when it is wanted', () => {
  const team = workspace(['claude'], { '.huoban/profiles/a.md': '---\ntitle: 风格\nhosts: [claud]\n---\n' });
  const { status, stderr } = team.run(['validate']);
  expect(status).toBe(1);
  expect(stderr).toContain(
    'at .huoban/profiles/a.md:3:9\n  3 | hosts: [claud]\n    |         ^\n  hint: Did you mean "claude"?',
  );
  expect(team.run(['validate'], { env: { FORCE_COLOR: '1', NO_COLOR: '' } }).stderr).toContain('\x1b[31m');
  expect(team.run(['validate'], { env: { FORCE_COLOR: '1', NO_COLOR: '1' } }).stderr).toBe(stderr);
});

test('explain answers for the workspace, a file, a line and a code', () => {
  const team = workspace(['agents'], {
    '.huoban/profiles/a.md': '---\ntitle: A\n---\none\ntwo\n',
    '.huoban/profiles/b.md': 'three\n',
    'src/x': '',
  });
  compile(team);
  const explained = (...args) => team.run(['explain', ...args]).stdout;
  expect(explained()).toMatch(/Profile\/a +\.huoban\/profiles\/a\.md[^]*AGENTS\.md/);
  expect(explained('AGENTS.md')).toMatch(/6 +\.huoban\/profiles\/b\.md:1/);
  expect(explained('AGENTS.md:4')).toContain('.huoban/profiles/a.md:5');
  expect(team.run(['explain', '../AGENTS.md:6'], { cwd: 'src' }).stdout).toContain('.huoban/profiles/b.md:1');
  expect(explained('.huoban/profiles/a.md:4:1')).toBe(explained('Profile/a'));
  expect(explained('.huoban/config.yaml')).toBe(explained());
  expect(explained('output-edited')).toContain(CODES['output-edited'].meaning);
  expect(team.run(['explain', 'output-edit'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"output-edited"'),
  });

  team.edit('AGENTS.md', 'one', 'zero\none');
  expect(explained('AGENTS.md:3')).toContain('edited by hand');
  expect(explained('AGENTS.md:5')).toContain('.huoban/profiles/a.md:5');
});

test('explain --host lists files in order, with sources, sizes and what arrives twice', () => {
  const team = project({
    'AGENTS.md': 'Shared 中文.\n',
    'CLAUDE.md': '@AGENTS.md\n',
    '.github/copilot-instructions.md': 'Copilot.\n',
  });
  team.run(['init']);
  const { files, duplicates, losses } = team.json('explain', '--host', 'copilot').result;
  expect(files.map(({ path, importedBy }) => [path, importedBy])).toEqual(
    [['.github/copilot-instructions.md'], ['AGENTS.md'], ['CLAUDE.md'], ['AGENTS.md', 'CLAUDE.md']].map(
      ([path, by]) => [path, by],
    ),
  );
  expect(files[1]).toMatchObject({ bytes: 15, sources: ['.huoban/profiles/_project-agents.md'] });
  expect(files[1].tokens).toBeGreaterThan(0);
  expect(duplicates).toHaveLength(1);
  expect(losses).toMatchObject([{ code: 'loss-duplicate' }]);
});

test('explain describes an object while another has a mistake, and still fails', () => {
  const team = workspace(['agents'], {
    '.huoban/profiles/style.md': 'Use tabs.\n',
    '.huoban/trust/broken.yaml': object('Trust', 'broken', {
      subjectRef: { kind: 'Profile', name: 'broken' },
      source: { type: 'local', path: '.huoban/profiles/broken.md' },
      level: 'reviewed',
    }),
    '.huoban/profiles/broken.md': '---\nglob: a\n---\n',
  });
  expect(team.json('explain', 'Profile/style')).toMatchObject({
    status: 1,
    diagnostics: [{ code: 'unknown-field' }],
    result: { id: 'Profile/style' },
  });
  for (const id of ['Profile/broken', 'Trust/broken'])
    expect(team.json('explain', id)).toMatchObject({
      diagnostics: [{ code: 'unknown-field' }],
      result: null,
    });
  expect(team.json('explain', 'unknown-field').status).toBe(0);
});
