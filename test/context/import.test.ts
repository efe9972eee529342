import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compile, importEdits, init, share } from '../../src/index.js';
import { codesOf, object, project, workspace } from '../support/project.js';

const SOURCE = '.huoban/profiles/team.yaml';
const TEAM = `# Why we have this file.
apiVersion: huoban.dev/v1alpha1
kind: Profile
metadata: { name: team }
spec:
  layers:
    - name: style # the topic
      content: | # prose
        Use tabs.
        Be brief.
        Name things well.
    # Commands follow.
    - name: commands
      template: true
      data: { test: 'npm test' }
      content: |
        Run {{ test }}.
        Then push.
    - name: facts
      data: { node: 20 }
    - name: legal
      locked: true
      content: |
        Keep the licence.
`;

function compiled(hosts = ['agents', 'claude'], files: object = { [SOURCE]: TEAM }) {
  const team = workspace(hosts, files);
  compile(team);
  return team;
}

test('an edit goes back to its layer, with the comments kept, and reaches the other hosts', () => {
  const team = compiled()
    .edit('CLAUDE.md', 'Use tabs.', 'Use spaces.\n\n  Two of them: 两个。')
    .edit('CLAUDE.md', 'Then push.', 'Then rest.');
  expect(importEdits(team).result).toMatchObject({
    carriedBack: ['CLAUDE.md'],
    written: [SOURCE],
    pending: ['AGENTS.md'],
  });
  expect(team.read(SOURCE)).toBe(
    TEAM.replace('Use tabs.', 'Use spaces.\n\n          Two of them: 两个。').replace('push', 'rest'),
  );
  expect(compile(team).ok).toBe(true);
  expect(team.read('AGENTS.md')).toBe(team.read('CLAUDE.md'));
});

test.each([
  ['Run npm test.', 'computed', 17],
  ['- node: 20', 'computed', 20],
  ['Keep the licence.', 'locked', 24],
])('an edit of "%s" changes nothing, and the finding names the source', (line, reason, sourceLine) => {
  const team = compiled().edit('AGENTS.md', line, 'Changed.').edit('AGENTS.md', 'tabs', 'spaces');
  const before = team.snapshot(/^$/);
  const [found, ...others] = importEdits(team).diagnostics;
  expect(others).toEqual([]);
  expect(found).toMatchObject({ code: 'import-conflict', file: 'AGENTS.md', detail: `-${line}\n+Changed.\n` });
  expect(found.message).toMatch(new RegExp(`${reason}.*team\\.yaml:${sourceLine}\\.$`));
  expect(team.snapshot(/^$/)).toEqual(before);
});

describe('two sides', () => {
  test('that change different lines are merged', () => {
    const team = compiled()
      .edit('AGENTS.md', 'tabs', 'spaces')
      .edit('CLAUDE.md', 'well', 'plainly')
      .edit(SOURCE, 'Then push', 'Then rest');
    expect(importEdits(team).ok && compile(team).ok).toBe(true);
    expect(team.read(SOURCE)).toBe(TEAM.replace('tabs', 'spaces').replace('well', 'plainly').replace('push', 'rest'));
  });

  test.each(['CLAUDE.md', SOURCE])('that disagree change nothing: AGENTS.md and %s', (other) => {
    const team = compiled().edit('AGENTS.md', 'tabs', 'spaces').edit(other, 'tabs', 'nothing');
    const before = team.snapshot(/^$/);
    expect(importEdits(team).diagnostics).toMatchObject([
      {
        code: 'import-conflict',
        message: expect.stringContaining(SOURCE),
        detail: expect.stringMatching(/spaces[^]*nothing|nothing[^]*spaces/),
      },
    ]);
    expect(team.snapshot(/^$/)).toEqual(before);
  });

  test('in a fresh clone: an edit is carried back, unless the source has changed too', () => {
    const [edited, both] = [compiled(), compiled().edit(SOURCE, 'Then push', 'Then rest')];
    for (const team of [edited, both]) team.edit('AGENTS.md', 'tabs', 'spaces').remove('.huoban/local');
    expect(importEdits(edited).ok).toBe(true);
    expect(codesOf(importEdits(both))).toEqual(['import-conflict']);
  });
});

test('compile, import, compile, import changes nothing after the first', () => {
  const files = {
    [SOURCE]: TEAM,
    '.huoban/profiles/py.md': '---\npaths: ["*.py"]\n---\nPython.\n',
    '.huoban/profiles/api.md': '---\ndirectory: api\n---\nAPI.\n',
  };
  const team = compiled(['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'], files);
  const first = team.snapshot();
  for (const command of ['import', 'compile', 'import']) expect(team.run([command]).status).toBe(0);
  expect(team.snapshot()).toEqual(first);
});

test('with the lock lost, import does not double the text', () => {
  const team = compiled().edit('AGENTS.md', 'Be brief.', 'Be brief.\nBe kind.');
  team.remove('.huoban/lock.json', '.huoban/local');
  expect(importEdits(team).ok && compile(team).ok).toBe(true);
  expect(team.read('CLAUDE.md').match(/Use tabs|Be kind/g)).toEqual(['Use tabs', 'Be kind']);
});

test('a source keeps its line endings, and a stated generation rises', () => {
  const text = object('Profile', 'a', { layers: [{ name: 'a', content: 'One.\n' }] }, { generation: 1 }).replaceAll(
    '\n',
    '\r\n',
  );
  const team = compiled(['agents'], { [SOURCE]: text }).edit('AGENTS.md', 'One', 'Two');
  importEdits(team);
  expect(team.read(SOURCE)).toBe(text.replace('One', 'Two').replace('generation: 1', 'generation: 2'));
});

test("an edit of a rule's front matter changes the layer's scope", () => {
  const team = compiled(['claude', 'cursor'], {
    '.huoban/profiles/py.md': '---\n# Mine.\npaths: ["**/*.py"]\n---\nPython.\n',
  });
  team.edit('.cursor/rules/py.mdc', '**/*.py', 'src/**,lib/**\npriority: 1');
  expect(importEdits(team).result!.pending).toEqual(['.claude/rules/py.md', 'AGENTS.md'].filter(team.exists));
  compile(team);
  expect(team.read('.claude/rules/py.md')).toContain('  - src/**\n  - lib/**\n');
  expect(team.read('.huoban/profiles/py.md')).toMatch(/# Mine\.[^]*priority: 1/);
});

test('text added below the pointers goes to the layer above them', () => {
  const team = compiled(['codex'], {
    '.huoban/profiles/a.md': 'Rule.\n',
    '.huoban/profiles/py.md': '---\npaths: ["*.py"]\n---\nPython.\n',
  });
  team.write({ 'AGENTS.md': `${team.read('AGENTS.md')}\nAdded.\n` });
  importEdits(team);
  expect(team.read('.huoban/profiles/a.md')).toBe('Rule.\n\nAdded.\n');
});

test('new files are adopted, a copy of a stored text is not stored again, and an occupied path is merged', () => {
  const team = workspace(['agents', 'claude', 'cursor'], {
    '.huoban/profiles/py.md': '---\npaths: ["**/*.py"]\nhosts: [claude]\n---\nPython.\n',
    '.huoban/profiles/style.md': 'Ours.\n',
    '.cursor/rules/snake.mdc': '---\nglobs: **/*.py\n---\nPython.\n',
    'CLAUDE.md': 'Mine.\n',
  });
  expect(importEdits(team).result!.written).toEqual(['.huoban/profiles/_project.md', '.huoban/profiles/py.md']);
  expect(compile(team)).toMatchObject({ ok: true, diagnostics: [] });
  expect(Object.keys(team.hostFiles()).filter((file) => file.startsWith('.cursor'))).toEqual([
    '.cursor/rules/snake.mdc',
  ]);
  expect(
    Object.values(team.hostFiles())
      .join('')
      .match(/Mine|Ours/g)!
      .sort(),
  ).toEqual(['Mine', 'Ours', 'Ours']);
});

test.each([
  ['text added below a lone import', '@AGENTS.md\n', '@AGENTS.md\n\nAdded.\n', 'CLAUDE.md'],
  ['text added right below it', '@AGENTS.md\n', '@AGENTS.md\nAdded.\n', 'CLAUDE.md'],
  ['a symlink that an editor replaced', { link: 'AGENTS.md' }, 'Text.\nAdded.\n', 'AGENTS.md'],
])('%s is kept', (_, original, edited, holder) => {
  const team = project({ 'AGENTS.md': 'Text.\n', 'CLAUDE.md': original });
  init(team);
  team.remove('CLAUDE.md');
  team.write({ 'CLAUDE.md': edited });
  expect(importEdits(team).ok && compile(team).ok).toBe(true);
  expect(team.read(holder)).toBe(edited);
});

test('any edit of literal text comes back from compile, blank lines aside', () => {
  const change = fc.record({
    at: fc.nat(),
    drop: fc.nat(3),
    add: fc.array(fc.constantFrom('', 'new', '# New', '  - 新', 'a: b', '---', 'one'), { maxLength: 3 }),
  });
  fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 3 }), (changes) => {
      const layers = [
        { name: 'b', content: 'three' },
        { name: 'c', content: '# C\n\nfour\nfive\n' },
      ];
      const team = compiled(['agents', 'claude'], {
        '.huoban/profiles/a.md': 'one\n\ntwo\n',
        '.huoban/profiles/b.yaml': object('Profile', 'b', { layers }),
      });
      const lines = team.read('AGENTS.md').split('\n');
      for (const { at, drop, add } of changes) lines.splice(at % (lines.length + 1), drop, ...add);
      team.write({ 'AGENTS.md': lines.join('\n') });
      expect(importEdits(team).diagnostics).toEqual([]);
      expect(compile(team).ok).toBe(true);
      expect((team.hostFiles()['CLAUDE.md'] ?? '').split('\n').filter(Boolean)).toEqual(lines.filter(Boolean));
    }),
    { seed: Number(process.env.SEED ?? 3), numRuns: Number(process.env.RUNS ?? 60) },
  );
});

function adoptedProject(files) {
  const team = project(files);
  init(team);
  return team;
}

describe('a file that begins to import its twin', () => {
  test.each(['@AGENTS.md\n', '@AGENTS.md\nMine.\n', '@AGENTS.md\n\nRoot.\n\nMine.\n'])(
    'keeps the shared text: %j',
    (edited) => {
      const team = adoptedProject({ 'AGENTS.md': 'Root.\n', 'CLAUDE.md': 'Root.\n' }).write({ 'CLAUDE.md': edited });
      expect(importEdits(team).ok && share(team).ok && compile(team).ok).toBe(true);
      expect(team.read('AGENTS.md')).toBe(edited.includes('Mine') ? 'Root.\n\nMine.\n' : 'Root.\n');
      expect(team.read('CLAUDE.md').trim()).toBe('@AGENTS.md');
    },
  );

  test('is refused where its hosts follow no imports', () => {
    const team = adoptedProject({ 'AGENTS.md': 'Root.\n', 'CLAUDE.md': 'Root.\n' }).write({
      'AGENTS.md': '@CLAUDE.md\n',
    });
    expect(codesOf(importEdits(team))).toEqual(['import-conflict']);
  });
});

test('a never-adopted file is taken for what it adds, for its own host, and a rival section is named', () => {
  const team = adoptedProject({ 'AGENTS.md': '# P\n\nUse tabs.\n\n## Test\n\nnpm test\n' });
  team
    .edit('.huoban/config.yaml', '[agents', '[claude, agents')
    .write({ 'CLAUDE.md': '# P\n\nUse spaces.\n\n## Test\n\nnpm test\n' });
  expect(codesOf(importEdits(team))).toEqual(['rival-versions']);
  compile(team);
  expect(
    team
      .read('CLAUDE.md')
      .match(/npm test|spaces/g)!
      .sort(),
  ).toEqual(['npm test', 'spaces']);
  expect(team.read('AGENTS.md')).not.toContain('spaces');
});

test('the sources that import rewrites are kept', () => {
  const team = compiled().write({ 'AGENTS.md': compiled().read('AGENTS.md').replace('Be brief.\n', '') });
  expect(team.read(`${importEdits(team).result!.backup}/${SOURCE}`)).toBe(TEAM);
});

test('text moved into a layer that other hosts get is refused', () => {
  const team = compiled(['claude', 'codex'], {
    '.huoban/profiles/a.md': '---\nhosts: [codex]\n---\n# Codex\n\n- one\n',
    '.huoban/profiles/c.md': '# C\n\n- three\n',
  });
  team.write({ 'AGENTS.md': '# C\n\n- three\n\n# Codex\n\n- one\n' });
  expect(importEdits(team).diagnostics).toMatchObject([
    { code: 'import-conflict', message: expect.stringContaining('moves text') },
  ]);
});

test('turning alwaysApply on makes the layer always on', () => {
  const team = compiled(['cursor', 'claude'], { '.huoban/profiles/py.md': '---\npaths: ["**/*.py"]\n---\nPython.\n' });
  team.edit('.cursor/rules/py.mdc', 'false', 'true');
  expect(importEdits(team).ok && compile(team).ok).toBe(true);
  expect(team.read('CLAUDE.md')).toBe('Python.\n');
});

test.each([
  ['only pointers', { '.huoban/profiles/py.md': '---\npaths: ["*.py"]\n---\nPython.\n' }],
  ['an included file at its end', { '.huoban/profiles/a.md': 'See @README.md\n', 'README.md': 'Read me.\n' }],
])('a line appended to a file with %s is kept', (_, files) => {
  const team = compiled(['codex'], files);
  const lines = `${team.read('AGENTS.md')}Note.\n`;
  team.write({ 'AGENTS.md': lines });
  expect(importEdits(team).ok && compile(team).ok).toBe(true);
  expect(team.read('AGENTS.md').split('\n').filter(Boolean).sort()).toEqual(lines.split('\n').filter(Boolean).sort());
});

test('a renamed folder takes its layer along', () => {
  const team = adoptedProject({ 'api/AGENTS.md': 'API.\n' });
  fs.renameSync(team.at('api'), team.at('server'));
  expect(importEdits(team).ok && compile(team).ok).toBe(true);
  expect(team.hostFiles()).toEqual({ 'server/AGENTS.md': 'API.\n' });
});

test('an edit of text that two Profiles both state is refused, since the old text would come back', () => {
  const text = '---\nname: tools\n---\nUse npm.\n';
  const team = compiled(['agents'], { '.huoban/profiles/a.md': text, '.huoban/profiles/b.md': text }).edit(
    'AGENTS.md',
    'npm',
    'pnpm',
  );
  expect(importEdits(team).diagnostics).toMatchObject([
    { code: 'import-conflict', message: expect.stringContaining('b.md:4') },
  ]);
});

test('an edit that would make its source invalid is refused', () => {
  const team = compiled().edit('AGENTS.md', 'Then push.', 'Then {{ push }}.');
  expect(importEdits(team).diagnostics).toMatchObject([
    { code: 'import-conflict', message: expect.stringContaining('{{ push }}') },
  ]);
});
