import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalizeText } from '../../src/files/text.js';
import { readMarkdown } from '../../src/formats/front-matter.js';
import { compile, explain, init, share, validate } from '../../src/index.js';
import { markdown } from '../support/markdown.js';
import { codesOf, project } from '../support/project.js';

const meaning = (files) =>
  Object.fromEntries(
    Object.entries<string>(files).map(([file, text]) => {
      const { fields, body } = /(?:rules|instructions|steering)\/(?!odd)/.test(file)
        ? readMarkdown(file, normalizeText(text))
        : { fields: {}, body: normalizeText(text) };
      return [file, { fields, body }];
    }),
  );

/** Adopts a project, and holds it to the promise of a zero diff. */
function adopted(files, options = {}) {
  const team = project(files);
  const before = team.hostFiles();
  const outcome = init({ ...team, ...options });
  expect(outcome.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(team.hostFiles()).toEqual(before);
  expect(compile({ ...team, check: true }).diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  team.remove(...Object.keys(JSON.parse(team.read('.huoban/lock.json')).files));
  expect(compile(team).ok).toBe(true);
  expect(meaning(team.hostFiles())).toEqual(meaning(before));
  const layers = (name) => (explain({ ...team, subject: `Profile/${name}` }).result as any).object.spec.layers;
  return { ...team, outcome, layers, profiles: validate(team).result!.objects };
}

test('an empty project starts with agents and claude, and a second init changes nothing', () => {
  const team = project();
  expect(team.json('init')).toMatchObject({ status: 0, result: { hosts: ['agents', 'claude'] } });
  const before = team.snapshot();
  expect(team.json('init')).toMatchObject({ status: 0, diagnostics: [{ code: 'already-initialised' }] });
  expect(team.run(['init'], { cwd: '.huoban/profiles' }).stderr).toContain('already');
  expect(team.run(['init', '--hosts', 'cursr'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"cursor"'),
  });
  expect(team.snapshot()).toEqual(before);
});

test.each([
  [{ 'AGENTS.md': 'Text.\n', 'CLAUDE.md': { link: 'AGENTS.md' } }],
  [{ 'CLAUDE.md': 'Text.\n', 'AGENTS.md': { link: './CLAUDE.md' } }],
  [{ 'AGENTS.md': 'Text.\n', 'CLAUDE.md': '@AGENTS.md\n' }],
  [{ 'AGENTS.md': 'Text.\n', 'CLAUDE.md': '@./AGENTS.md' }],
  [{ 'AGENTS.md': 'Text.\n', '.claude/CLAUDE.md': '@../AGENTS.md\n' }],
  [{ 'docs/ai.md': 'Text.\n', 'CLAUDE.md': { link: 'docs/ai.md' }, 'AGENTS.md': { link: 'CLAUDE.md' } }],
])('a symlink or a lone import is one Profile, and stays as it is: %j', (files) => {
  const team = adopted(files);
  expect(team.profiles).toEqual(['Profile/project']);
  const before = team.hostFiles();
  compile(team.edit('.huoban/profiles/_project.md', 'Text.', 'Newer.'));
  expect(team.hostFiles()).toEqual(JSON.parse(JSON.stringify(before).replace('Text.', 'Newer.')));
});

test('a symlink that a checkout turned into a file is still a symlink', () => {
  const team = project({ 'AGENTS.md': 'Text.\n', 'CLAUDE.md': 'AGENTS.md' });
  init(team);
  expect(validate(team).result!.objects).toEqual(['Profile/project']);
  expect(compile({ ...team, check: true }).ok).toBe(true);
});

test('a file that is no host file is released, not deleted, when its layer goes', () => {
  const team = adopted({ 'README.md': 'Text.\n', 'AGENTS.md': { link: 'README.md' } });
  team.remove('.huoban/profiles/_project.md');
  compile(team);
  expect(team.hostFiles()).toEqual({ 'README.md': 'Text.\n' });
});

test('text below an import of AGENTS.md stays with Claude, and new shared text is not repeated there', () => {
  const team = adopted({ 'AGENTS.md': 'Shared.\n', 'CLAUDE.md': '@AGENTS.md\n\nClaude only.\n' });
  compile(team.write({ '.huoban/profiles/new.md': 'New.\n' }));
  expect(team.hostFiles()).toEqual({ 'AGENTS.md': 'Shared.\n\nNew.\n', 'CLAUDE.md': '@AGENTS.md\n\nClaude only.\n' });
});

test('sections that several files share are stored once, and the rest are limited', () => {
  const shared = '## 测试\n\n运行 `npm test`。\n';
  const team = adopted({
    'AGENTS.md': `# A\n\n${shared}\n## Style\n\nTabs.\n`,
    'CLAUDE.md': `# A\n\n## Style\n\nSpaces.\n\n${shared}`,
  });
  const layers = team.layers('project');
  expect(layers.filter(({ content }) => content === shared)).toEqual([
    expect.not.objectContaining({ hosts: expect.anything() }),
  ]);
  expect(layers.find(({ content }) => content.includes('Spaces')).hosts).toEqual(['claude']);
  expect(team.read('.huoban/profiles/_project.yaml')).toMatch(/^\$schema: \.\.\/schemas\/object\.schema\.json\n/);
});

test('a host named without files gets what has no limit', () => {
  const team = project({ 'AGENTS.md': 'Shared.\n', '.cursor/rules/a.mdc': 'Cursor.\n', '.roo/rules/a.md': 'Roo.\n' });
  expect(init({ ...team, hosts: ['codex', 'cursor', 'gemini'] }).result).toMatchObject({
    adopted: ['.cursor/rules/a.mdc', 'AGENTS.md'],
    pending: ['GEMINI.md'],
  });
  compile(team);
  expect(team.read('GEMINI.md')).toBe('Shared.\n');
});

describe('rules', () => {
  test.each([
    ['.cursor/rules/a.mdc', 'description:\nglobs:\nalwaysApply: true', {}],
    [
      '.cursor/rules/a.mdc',
      'description: Use when: editing tests',
      { load: 'onDemand', description: 'Use when: editing tests' },
    ],
    ['.cursor/rules/a.mdc', 'globs: *.ts,*.{tsx,jsx}\npriority: 3', { paths: ['*.ts', '*.{tsx,jsx}'] }],
    ['.claude/rules/a.md', 'paths: **/*.ts', { paths: ['**/*.ts'] }],
    ['.github/instructions/a.instructions.md', 'applyTo: "src/**, test/**"', { paths: ['src/**', 'test/**'] }],
    ['.github/instructions/a.instructions.md', 'applyTo:\n  - src/**\n  - test/**', { paths: ['src/**', 'test/**'] }],
    ['.windsurf/rules/a.md', 'trigger: manual', { load: 'onDemand' }],
    ['.kiro/steering/a.md', 'inclusion: fileMatch\nfileMatchPattern: "*.go"', { paths: ['*.go'] }],
    ['.clinerules/a.md', 'paths: []', {}],
  ])('%s with %j', (file, header, scope) => {
    const [{ paths, load, description }] = adopted({ [file]: `---\n${header}\n---\n\nBody.\n` }).layers('a');
    expect({ paths, load, description }).toEqual(scope);
  });

  test('one with only a description is on demand everywhere', () => {
    const team = adopted({ '.cursor/rules/a.mdc': '---\ndescription: Releasing\n---\nBODY\n' });
    compile(team.edit('.huoban/config.yaml', '[cursor]', '[cursor, claude, copilot, codex]'));
    expect(Object.entries(team.hostFiles()).filter(([, text]) => text.includes('BODY'))).toHaveLength(1);
    expect(team.read('CLAUDE.md')).toBe('- Read `.cursor/rules/a.mdc` when this is relevant: Releasing.\n');
  });

  test('`globs` in a Claude rule is kept as Claude treats it, with a warning and the fix', () => {
    const team = adopted({ '.claude/rules/a.md': '---\nglobs: "*.ts"\n---\nBody.\n' });
    expect(team.layers('a')[0].paths).toBeUndefined();
    expect(team.outcome.diagnostics).toMatchObject([
      { code: 'adoption-note', hint: expect.stringContaining('`paths`') },
    ]);
  });

  test("a file's own spelling gives way when the layer's scope changes, and its other keys stay", () => {
    const team = adopted({ '.cursor/rules/a.mdc': '---\nglobs: ["*.ts"]\npriority: 3\n---\nBody.\n' });
    compile(team.edit('.huoban/profiles/a.md', 'paths:\n  - "*.ts"', 'paths: [src/**]'));
    expect(readMarkdown('', team.read('.cursor/rules/a.mdc')).fields).toEqual({
      globs: 'src/**',
      alwaysApply: false,
      priority: 3,
    });
  });
});

test('a file that cannot be adopted is named and left alone, and stops nothing else', () => {
  const outside = project({ 'secret.md': 'OUTSIDE\n' });
  const team = adopted({
    'AGENTS.md': 'Fine.\n',
    'CLAUDE.md': Buffer.from('\uFEFFText', 'utf16le'),
    'big/AGENTS.md': 'x'.repeat(2 ** 20 + 1),
    'GEMINI.md': { link: outside.at('secret.md') },
    '.cursor/rules/odd.mdc': '---\nglobs: a\nglobs: b\n---\n',
    'node_modules/x/AGENTS.md': 'Not ours.\n',
    'sub/.git/HEAD': '',
    'sub/AGENTS.md': 'Another repository.\n',
  });
  expect(team.outcome.result!.adopted).toEqual(['AGENTS.md']);
  expect(team.outcome.diagnostics.map(({ code, file }) => `${code} ${file}`).sort()).toEqual(
    ['.cursor/rules/odd.mdc', 'CLAUDE.md', 'GEMINI.md', 'big/AGENTS.md'].map((file) => `not-adopted ${file}`),
  );
});

test('a personal file becomes a personal Profile', () => {
  const team = adopted({ 'CLAUDE.md': 'Team.\n', 'CLAUDE.local.md': 'PERSONAL\n', '.gitignore': '*.local.md\n' });
  expect(JSON.stringify(team.snapshot(/^\.huoban\/local\/|^CLAUDE\.local/))).not.toMatch(/PERSONAL|CLAUDE\.local/);
  expect(team.read('.huoban/local/profiles/_project-personal.md')).toContain('PERSONAL');
});

test('what only this checkout hides from git stays out of the workspace, and a clone ignores local/', () => {
  const team = project({
    'AGENTS.md': 'Team.\n',
    'CLAUDE.md': 'PRIVATE\n',
    'mine/AGENTS.md': 'PRIVATE\n',
    'AGENTS.override.md': 'PRIVATE\n',
  });
  team.git('init');
  init(team.write({ '.git/info/exclude': 'CLAUDE.md\nmine/\nAGENTS.override.md\n' }));
  expect(compile({ ...team, check: true })).toMatchObject({
    ok: true,
    diagnostics: [{ code: 'loss-unsupported', host: 'codex' }],
  });
  team.remove('.huoban/local');
  team.write({ '.huoban/local/profiles/me.md': 'PRIVATE\n' }).git('add', '-A');
  expect(() => team.git('grep', '--cached', 'PRIVATE')).toThrow();
});

test('a linked worktree shares what its repository excludes', () => {
  const main = project({ 'AGENTS.md': 'Team.\n' });
  for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'Start'], ['worktree', 'add', 'linked']])
    main.git(...args);
  main.write({ '.git/info/exclude': 'CLAUDE.md\n', 'linked/CLAUDE.md': 'PRIVATE\n' });
  expect(init({ cwd: main.at('linked') }).result!.adopted).toEqual(['AGENTS.md']);
});

test('compile has git ignore an adopted personal file', () => {
  const team = project({ 'CLAUDE.local.md': 'PERSONAL\n' });
  init(team);
  compile(team);
  expect(team.read('.gitignore')).toBe('/CLAUDE.local.md\n');
});

test('a host added beside an adopted nested symlink gets a symlink too', () => {
  const team = project({ 'api/AGENTS.md': 'API.\n', 'api/CLAUDE.md': { link: 'AGENTS.md' } });
  init({ ...team, hosts: ['claude', 'codex', 'gemini', 'copilot'] });
  expect(compile(team).diagnostics).toEqual([]);
  expect(team.hostFiles()['api/GEMINI.md']).toBe('-> AGENTS.md');
});

test.skipIf(process.platform === 'win32')('letter case and modes come back', () => {
  const team = adopted({ 'claude.md': { executable: 'Text.\n' } });
  expect(fs.statSync(team.at('claude.md')).mode & 0o100).toBe(0o100);
  expect(codesOf(team.outcome)).toEqual(['adoption-note']);
});

const CONTEXT_FILES = [
  'AGENTS.md',
  'CLAUDE.md',
  'GEMINI.md',
  '.claude/CLAUDE.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
  '.rules',
  'AGENTS.override.md',
  'QWEN.md',
  '.junie/guidelines.md',
  'a b/AGENTS.md',
  'a b/CLAUDE.md',
  'a b/中/GEMINI.md',
];
const RULE_FILES = [
  '.claude/rules/a.md',
  '.claude/rules/x/a.md',
  '.cursor/rules/a.mdc',
  '.cursor/rules/B.mdc',
  '.github/instructions/a.instructions.md',
  '.windsurf/rules/a.md',
  '.devin/rules/a.md',
  '.kiro/steering/a.md',
  '.roo/rules/a.md',
  '.clinerules/a.md',
];
const HEADERS = [
  '',
  '---\n---\n',
  '---\npaths: "*.ts"\nglobs: *.ts\napplyTo: "*.ts"\n---\n',
  '---\ndescription: A: b\nalwaysApply: true\n---\n\n',
  '---\ndescription: D\ntrigger: manual\n---\n',
  '---\napplyTo: "**"\nextra: [1]\n---\n',
];

const hostFiles = fc.array(markdown, { minLength: 3, maxLength: 3 }).chain((texts) => {
  const pieces = [...texts, '# One\n\nfirst\n', '## Two\n\nsecond\n', '@AGENTS.md\n', '@CLAUDE.md\n'];
  const body = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('\n'));
  const rule = fc.tuple(fc.constantFrom(...HEADERS), body).map(([header, text]) => `${header}x${text}`);
  const some = (paths, text) => fc.dictionary(fc.constantFrom(...paths), text, { maxKeys: 5 });
  return fc.tuple(some(CONTEXT_FILES, body), some(RULE_FILES, rule)).map((parts) => Object.assign({}, ...parts));
});

test('any mix of host files adopts with a zero diff, and sharing it loses no text', () => {
  fc.assert(
    fc.property(hostFiles, (files) => {
      const team = adopted(files);
      expect(team.outcome.result!.adopted).toEqual(Object.keys(files).sort());
      expect(share(team).ok && compile(team).ok).toBe(true);
      const kept = Object.values(team.hostFiles()).join('\n');
      for (const { body } of Object.values(meaning(files)))
        for (const line of body.split('\n').filter((each) => !each.includes('@'))) expect(kept).toContain(line.trim());
    }),
    { seed: Number(process.env.SEED ?? 5), numRuns: Number(process.env.RUNS ?? 60) },
  );
});

test.each(['claude', 'trae'])('AGENTS.md is kept, and reaches %s, where that is the only host named', (host) => {
  const team = project({ 'AGENTS.md': 'Use tabs.\n' });
  expect(init({ ...team, hosts: [host] })).toMatchObject({ diagnostics: [], result: { hosts: [host, 'agents'] } });
  expect(compile(team).diagnostics).toEqual([]);
  expect(Object.values(team.hostFiles())).toEqual(
    ['Use tabs.\n', 'Use tabs.\n'].map((text) => expect.stringContaining(text)),
  );
});

test('AGENTS.md is adopted for Gemini CLI where its settings name that file', () => {
  const files = { 'AGENTS.md': 'Use tabs.\n', '.gemini/settings.json': '{"context":{"fileName":"AGENTS.md"}}' };
  expect(adopted(files, { hosts: ['gemini'] }).outcome.result).toMatchObject({
    adopted: ['AGENTS.md'],
    hosts: ['gemini'],
  });
});

test('what lies among the rules and skills and is not adopted is named', () => {
  const left = ['.cursor/rules/plain.md', '.github/instructions/style.md', '.claude/skills/loose.md'];
  const team = project({
    ...Object.fromEntries(left.map((file) => [file, 'Text.\n'])),
    '.cursor/rules/README.md': 'About these rules.\n',
    '.roo/rules-code/a.md': 'Text.\n',
    '.claude/skills/cloned/SKILL.md': 'Text.\n',
    '.claude/skills/cloned/.git/HEAD': '',
    '.opencode/skill/ship/SKILL.md': '---\nname: ship\ndescription: Ships.\n---\n',
    '.opencode/skill/ship/notes.md': 'Text.\n',
  });
  const { diagnostics, result } = init(team);
  const named = diagnostics.flatMap(({ message }) => message.match(/\.[\w/-]+(?:\.md)?/g));
  expect(named.toSorted()).toEqual([...left, '.claude/skills/cloned', '.roo/rules-code'].toSorted());
  expect(result!.adopted).toEqual(['.opencode/skill/ship']);
});

test('what git ignores beside tracked files is personal, and compile does not ask for it', () => {
  const skill = (text) => `---\nname: a\ndescription: A.\n---\n${text}\n`;
  const team = project({
    '.gitignore': 'mine*\n*.local.md\n',
    '.git/info/exclude': 'GEMINI.md\n',
    'GEMINI.md': 'PRIVATE\n',
    '.cursor/rules/team.mdc': 'Ours.\n',
    '.cursor/rules/mine.mdc': 'PRIVATE\n',
    '.claude/skills/a/SKILL.md': skill('Ours.'),
    '.claude/skills/mine/SKILL.md': skill('PRIVATE'),
    '.claude/commands/notes.local.md': 'PRIVATE\n',
  });
  expect(init({ ...team, hosts: ['claude', 'cursor', 'gemini'] }).result!.adopted).toEqual([
    '.claude/skills/a',
    '.cursor/rules/team.mdc',
  ]);
  expect(JSON.stringify(team.snapshot(/^$/, '.huoban/'))).not.toContain('PRIVATE');
  expect(codesOf(compile(team))).not.toContain('unmanaged-file');
});

test('an AGENTS.md that no host counts on is left alone, by init and by import', () => {
  const team = project({ 'AGENTS.md': 'Root.\n', 'api/AGENTS.md': 'API.\n' });
  expect(init({ ...team, hosts: ['cline'] }).result!.adopted).toEqual(['AGENTS.md']);
  expect(team.json('import')).toMatchObject({
    ok: true,
    diagnostics: [{ code: 'not-adopted' }],
    result: { written: [] },
  });
});

test('a rule keeps a front matter key named __proto__', () => {
  const team = project({ '.cursor/rules/a.mdc': '---\nalwaysApply: true\n__proto__: x\n---\nText.\n' });
  expect(init(team).result!.pending).toEqual([]);
});
