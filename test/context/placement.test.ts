import { describe, expect, test } from 'vitest';
import { compile, explain, HOST_IDS } from '../../src/index.js';
import { codesOf, workspace } from '../support/project.js';

const SIX = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'];

function compiled(hosts, profiles, others = {}) {
  const files = Object.entries(profiles).map(([name, text]) => [`.huoban/profiles/${name}.md`, text]);
  const team = workspace(hosts, { ...Object.fromEntries(files), ...others });
  const outcome = compile(team);
  const holding = (text) =>
    Object.entries(team.hostFiles()).flatMap(([file, content]) => (content.includes(text) ? file : []));
  const loads = (host, path?) =>
    (explain({ ...team, host, path }).result as any).files
      .filter(({ when, sameAs }) => when !== 'maybe' && !sameAs)
      .map((file) => file.path);
  return { ...team, outcome, holding, loads };
}

test.each(HOST_IDS)('%s alone gets shared, nested, scoped and on-demand text, with no loss', (host) => {
  const team = compiled([host], {
    all: 'SHARED\n',
    api: '---\ndirectory: api\n---\nNESTED\n',
    python: '---\npaths: ["**/*.py"]\n---\nSCOPED\n',
    release: '---\nload: onDemand\ndescription: Cutting a release\n---\nDEMAND\n',
  });
  expect(team.outcome).toMatchObject({ ok: true, diagnostics: [] });
  const atStart = (explain({ ...team, host }).result as any).files
    .filter(({ when }) => when === 'start')
    .map(({ path }) => team.read(path))
    .join('');
  expect(atStart.match(/SHARED|NESTED|SCOPED|DEMAND/g)).toEqual(['SHARED']);
  for (const text of ['NESTED', 'SCOPED', 'DEMAND']) expect(team.holding(text)).toHaveLength(1);
});

test('all hosts together get shared text once each', () => {
  const team = compiled([...HOST_IDS], { all: 'SHARED\n' });
  expect(team.outcome.diagnostics).toEqual([]);
  for (const host of HOST_IDS) expect(team.loads(host), host).toHaveLength(1);
});

test('a scoped layer is native for Cursor and Copilot, and one line for Codex', () => {
  const team = compiled(['cursor', 'copilot', 'codex'], { python: '---\npaths: ["**/*.py"]\n---\nUse type hints.\n' });
  expect(team.hostFiles()).toEqual({
    '.cursor/rules/python.mdc': '---\nglobs: **/*.py\nalwaysApply: false\n---\nUse type hints.\n',
    '.github/instructions/python.instructions.md': '---\napplyTo: "**/*.py"\n---\nUse type hints.\n',
    'AGENTS.md':
      '- Before working on `**/*.py`, read `.github/instructions/python.instructions.md` unless you already have that rule.\n',
  });
});

test('globs are spelled for each dialect, and an exclusion that a host lacks is a loss', () => {
  const team = compiled(['claude', 'cursor'], {
    web: '---\npaths: ["*.{ts,tsx}", "./docs/", "!docs/old/**"]\n---\nText\n',
  });
  expect(team.read('.cursor/rules/web.mdc')).toContain('globs: **/*.ts,**/*.tsx,docs/**\n');
  expect(team.read('.claude/rules/web.md')).toContain('  - "*.{ts,tsx}"\n  - docs/\n  - "!docs/old/**"\n');
  expect(team.outcome.diagnostics).toMatchObject([{ code: 'loss-unsupported', host: 'cursor', object: 'Profile/web' }]);
  expect(team.run(['compile', '--strict']).status).toBe(1);
});

test('with six hosts the root files stay identical, and Copilot gets a scoped rule once', () => {
  const team = compiled(SIX, { all: 'SHARED\n', python: '---\npaths: ["**/*.py"]\n---\nSCOPED\n' });
  expect(team.outcome.diagnostics).toEqual([]);
  expect(new Set(['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'].map(team.read)).size).toBe(1);
  expect(team.loads('copilot', 'src/a.py')).toEqual(['AGENTS.md', '.github/instructions/python.instructions.md']);
  expect(team.loads('claude', 'src/a.py')).toEqual(['CLAUDE.md', '.claude/rules/python.md']);
  expect(team.loads('claude', 'src/a.ts')).toEqual(['CLAUDE.md']);
});

describe('text limited to one of six hosts goes in the narrowest file that it reads', () => {
  test.each([
    ['claude', '.claude/CLAUDE.md'],
    ['codex', 'AGENTS.override.md'],
    ['copilot', '.github/copilot-instructions.md'],
    ['cursor', '.cursor/rules/only.mdc'],
    ['opencode', '.opencode/context.md'],
  ])('%s', (host, file) => {
    const team = compiled(SIX, { all: 'SHARED\n', only: `---\nhosts: [${host}]\n---\nONLY\n` });
    expect(team.outcome.diagnostics).toEqual([]);
    expect(team.holding('ONLY')).toEqual([file]);
    expect(
      team
        .loads(host)
        .map(team.read)
        .join('')
        .match(/SHARED|ONLY/g)!
        .sort(),
    ).toEqual(['ONLY', 'SHARED']);
  });

  test('and where there is none, the extra reader and the duplicate are losses', () => {
    const { outcome } = compiled(SIX, { all: 'SHARED\n', only: '---\nhosts: [gemini]\n---\nONLY\n' });
    expect(outcome.diagnostics.map(({ code, host }) => `${code} ${host}`)).toEqual([
      'loss-duplicate copilot',
      'loss-extra-reader copilot',
    ]);
  });
});

test("Zed, which reads only the first file it finds, keeps the shared text when another host's file would hide it", () => {
  const team = compiled(['copilot', 'zed'], { all: 'SHARED\n', only: '---\nhosts: [copilot]\n---\nONLY\n' });
  expect(team.loads('zed').map(team.read)).toEqual(['SHARED\n']);
});

test('nested twins are symlinks where Copilot would load each, or copies and a loss', () => {
  const nested = { api: '---\ndirectory: api\n---\nNESTED\n' };
  expect(compiled(SIX, nested).hostFiles()).toEqual({
    'api/CLAUDE.md': '-> AGENTS.md',
    'api/AGENTS.md': 'NESTED\n',
    'api/GEMINI.md': '-> AGENTS.md',
  });
  const copies = compiled(SIX, nested, { '.huoban/config.yaml': `hosts: [${SIX.join()}]\nsymlinks: false\n` });
  expect(copies.holding('NESTED')).toHaveLength(3);
  expect(codesOf(copies.outcome)).toEqual(['loss-duplicate']);
});

test('Gemini gets no copy when its settings already list AGENTS.md', () => {
  const team = compiled(
    ['codex', 'gemini'],
    { all: 'SHARED\n' },
    { '.gemini/settings.json': '{"context":{"fileName":["AGENTS.md"]}}' },
  );
  expect(team.holding('SHARED')).toEqual(['AGENTS.md']);
});

describe('@ mentions', () => {
  const text = { all: 'Install @scope/pkg. See @docs/style.md\n\n`@docs/other.md`\n' };
  const docs = { 'docs/style.md': 'STYLE\n', 'docs/other.md': 'OTHER\n' };

  test('one that names a file is an include, which hosts without imports also receive', () => {
    const team = compiled(['claude', 'codex', 'gemini'], text, docs);
    expect(team.read('CLAUDE.md')).toBe(text.all);
    expect(team.read('AGENTS.md')).toBe(`${text.all}\nSTYLE\n`);
    expect(team.outcome.diagnostics).toMatchObject([
      { code: 'mangled-mention', message: expect.stringContaining('gemini replaces @scope/pkg.'), line: 1 },
    ]);
    expect(explain({ ...team, subject: 'AGENTS.md:5' }).result!.source).toMatchObject({
      file: 'docs/style.md',
      line: 1,
    });
  });

  test('a host that follows imports does not get the included text twice', () => {
    const team = compiled(['claude', 'codex', 'copilot'], text, docs);
    expect(team.read('CLAUDE.md')).toBe(team.read('AGENTS.md'));
    expect(team.loads('copilot')).toEqual(['AGENTS.md']);
  });

  test('secret, git-ignored and outside files are never copied in', () => {
    const files = {
      '.env': 'KEY=LEAK',
      'notes.md': 'LEAK',
      '.gitignore': 'notes.md\n',
      'settings.json': '{"token": "LEAK-12345"}',
      '.huoban/local/profiles/me.md': '---\nhosts: [claude]\n---\nLEAK',
    };
    const team = compiled(
      ['codex'],
      { all: 'See @.env @notes.md @settings.json @.huoban/local/profiles/me.md @../x.md\n' },
      files,
    );
    expect(team.read('AGENTS.md')).not.toContain('LEAK');
    expect(codesOf(team.outcome)).toEqual(['loss-unsupported']);
  });
});

test('what Codex would cut is named', () => {
  const team = compiled(['codex'], {
    a: 'line\n'.repeat(6000),
    b: 'more\n'.repeat(1000),
    deep: '---\ndirectory: api\n---\nNESTED\n',
  });
  expect(team.outcome.diagnostics.map(({ message }) => message)).toEqual([
    expect.stringMatching(/cuts AGENTS\.md at line 6555 and loses 2233 bytes of Profile\/b\.$/),
    expect.stringMatching(/skips api\/AGENTS\.md .*Profile\/deep/),
  ]);
});

test('a budget counts what the host loads at the start', () => {
  const profiles = { all: 'word '.repeat(100), python: `---\npaths: [x]\n---\n${'word '.repeat(1000)}` };
  const withBudget = (budget) =>
    compiled([], profiles, { '.huoban/config.yaml': `hosts: [claude]\nbudgets: ${budget}\n` }).outcome;
  expect(withBudget('{claude: 600}').ok).toBe(true);
  expect(withBudget('{default: {tokens: 50}}')).toMatchObject({
    ok: false,
    diagnostics: [{ code: 'budget-exceeded', line: 2 }],
  });
});

describe('personal Profiles', () => {
  const personal = { '.huoban/local/profiles/me.md': 'PERSONAL\n' };

  test('reach only files that git ignores, and not the lock', () => {
    const team = compiled(SIX, { all: 'SHARED\n' }, personal);
    team.git('init');
    team.git('add', '-A');
    expect(team.holding('PERSONAL')).toHaveLength(4);
    expect(() => team.git('grep', '--cached', 'PERSONAL')).toThrow();
    expect(team.read('.huoban/lock.json')).toBe(compiled(SIX, { all: 'SHARED\n' }).read('.huoban/lock.json'));
    expect(team.read('AGENTS.override.md')).toBe('SHARED\n\nPERSONAL\n');
    expect(team.outcome.diagnostics.map(({ host }) => host)).toEqual(['gemini', 'opencode']);
  });

  test("override the team's text where the host reads only the personal file, and are a loss elsewhere", () => {
    const team = compiled(
      ['claude', 'codex'],
      { a: 'TEAM\n' },
      { '.huoban/local/profiles/me.md': '---\nname: a\nmerge: override\n---\nMINE\n' },
    );
    expect(team.read('AGENTS.override.md')).toBe('MINE\n');
    expect(team.outcome.diagnostics).toMatchObject([{ code: 'loss-unsupported', host: 'claude' }]);
  });

  test('leave no edited file behind unnamed', () => {
    const team = compiled(['claude'], {}, personal);
    team.edit('CLAUDE.local.md', 'PERSONAL', 'EDITED').remove('.huoban/local/profiles/me.md');
    expect(codesOf(compile(team))).toEqual(['output-edited']);
  });

  test('are not written to a file that git tracks', () => {
    const team = compiled(['claude'], {}, personal);
    team.git('init');
    team.git('add', '-f', 'CLAUDE.local.md');
    expect(codesOf(compile(team.edit('.huoban/local/profiles/me.md', 'PERSONAL', 'NEWER')))).toEqual([
      'output-occupied',
    ]);
  });
});
