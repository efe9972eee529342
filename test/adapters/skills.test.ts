import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { compile, importEdits, share, validate } from '../../src/index.js';
import { codesOf, object, scratch, workspace } from '../support/project.js';
import {
  adapter,
  adopted,
  compiled,
  expectRestored,
  lossesOf,
  SIX,
  skill,
  sourcesIn,
  succeeds,
  valuesIn,
} from './support.js';

const SOURCE = '.huoban/skills/s/SKILL.md';
const PICTURE = Buffer.from([0x89, 0, 0xff, 0x0d, 0x0a]);
const onPosix = test.skipIf(process.platform === 'win32');
const limitedTo = (hosts) => ({
  [SOURCE]: skill('s'),
  ...adapter('s', { type: 'skillMd', path: 'skills/s/SKILL.md' }, { hosts }),
});

describe('compile', () => {
  test.each([
    [SIX, ['.agents', '.claude']],
    [['claude', 'copilot', 'opencode'], ['.claude']],
    [['codex', 'gemini', 'cursor'], ['.agents']],
  ])('%s share the fewest folders', (hosts, folders) => {
    const { hostFiles, outcome } = compiled(hosts, { [SOURCE]: skill('s') });
    expect(hostFiles()).toEqual(
      Object.fromEntries(folders.map((folder) => [`${folder}/skills/s/SKILL.md`, skill('s')])),
    );
    expect(outcome.diagnostics).toEqual([]);
  });

  test('a limited skill goes in the narrowest folder, and an extra reader is a loss', () => {
    expect(Object.keys(compiled(SIX, limitedTo(['gemini'])).hostFiles())).toEqual(['.gemini/skills/s/SKILL.md']);
    expect(lossesOf(compiled(['claude', 'opencode'], limitedTo(['claude'])).outcome)).toEqual([
      'opencode loss-extra-reader',
    ]);
  });

  test('a version for one host replaces the shared one there', () => {
    const { hostFiles } = compiled(['claude', 'codex'], {
      [SOURCE]: skill('s'),
      '.huoban/skills/s-codex/SKILL.md': skill('s', 'Other.\n'),
      ...adapter('other', { type: 'skillMd', name: 's', path: 'skills/s-codex' }, { hosts: ['codex'] }),
    });
    expect(hostFiles()).toEqual({
      '.claude/skills/s/SKILL.md': skill('s'),
      '.codex/skills/s/SKILL.md': skill('s', 'Other.\n'),
    });
  });

  test('loose front matter is written as valid YAML, without a byte order mark', () => {
    const { read } = compiled(['copilot'], {
      [SOURCE]: '\ufeff---\r\nname: s\r\ndescription: Use when: 编辑 tests\r\n---\r\nText\r\n',
    });
    const [above, header, body] = read('.agents/skills/s/SKILL.md').split('---\n');
    expect([above, parse(header), body]).toEqual(['', { name: 's', description: 'Use when: 编辑 tests' }, 'Text\n']);
  });

  test('what one machine keeps in a skill is not copied', () => {
    const { hostFiles } = compiled(['claude'], {
      [SOURCE]: skill('s'),
      '.huoban/skills/s/.env': 'A=b',
      '.huoban/skills/s/node_modules/x.js': '',
    });
    expect(Object.keys(hostFiles())).toEqual(['.claude/skills/s/SKILL.md']);
  });

  test('a source that a host reads in place never becomes an output', () => {
    const repository = compiled(['claude', 'codex'], {
      '.claude/skills/s/SKILL.md': skill('s'),
      ...adapter('s', { type: 'skillMd', path: '.claude/skills/s' }),
    });
    repository.remove('.huoban/adapters/s.yaml');
    succeeds(compile(repository));
    expect(Object.keys(repository.hostFiles())).toEqual(['.claude/skills/s/SKILL.md']);
  });

  test('an Adapter outside adapters/ applies once something refers to it', () => {
    const [server] = Object.values(adapter('m', { type: 'mcp', command: 'serve' }));
    const repository = compiled(['claude'], { '.huoban/flows/m.yaml': server });
    expect(repository.hostFiles()).toEqual({});
    repository.write({
      '.huoban/flows/s.yaml': object('Skill', 's', {
        capabilities: ['example.com/x'],
        sideEffects: { declared: [] },
        adapterRef: 'm',
      }),
    });
    succeeds(compile(repository));
    expect(repository.exists('.mcp.json')).toBe(true);
  });

  test('explain finds the source of a line below rewritten front matter', () => {
    const { run } = compiled(['codex'], { [SOURCE]: '---\ndescription: D\n---\nOne\nTwo\n' });
    expect(run(['explain', '.agents/skills/s/SKILL.md:6']).stdout).toContain(`${SOURCE}:5`);
  });
});

describe('validate', () => {
  test.each([
    [{ type: 'skillMd', path: 'skills/gone/SKILL.md' }, {}, 'adapter-source-missing'],
    [{ type: 'skillMd', path: '../../outside/SKILL.md' }, {}, 'unsafe-path'],
    [{ type: 'skillMd', path: 'skills/s', name: '../../src' }, {}, 'unsafe-path'],
    [{ type: 'skillMd', path: 'skills/s' }, { files: ['.claude/skills/../../src'] }, 'unsafe-path'],
    [{ type: 'skillMd', path: 'skills/s' }, { files: ['src'] }, 'invalid-value'],
    [{ type: 'skillMd', path: 'skills/s', url: 'https://example.com' }, {}, 'unknown-field'],
    [{ type: 'mcp' }, {}, 'missing-field'],
    [{ type: 'mcp', command: 'serve' }, { extensions: { claud: {} } }, 'unknown-field'],
    [{ type: 'hook', command: 'true' }, {}, 'missing-field'],
    [{ type: 'hook', command: 'true', event: 'preToolUse' }, {}, 'unknown-hook-event'],
  ])('%j with %j gives %s', (source, spec, code) => {
    expect(codesOf(validate(workspace(['claude'], { [SOURCE]: skill('s'), ...adapter('x', source, spec) })))).toContain(
      code,
    );
  });

  test.each([
    skill('Bad_Name'),
    skill('other'),
    `<!-- a -->\n${skill('s')}`,
    `---\nname: s\ndescription: ${'x'.repeat(1025)}\n---\n`,
  ])('a skill that breaks the specification is a warning (%#)', (text) => {
    const outcome = validate(workspace(['claude'], { [SOURCE]: text }));
    expect([outcome.ok, codesOf(outcome)]).toEqual([true, ['skill-format']]);
  });

  onPosix('a companion that links out of the project is refused', () => {
    const repository = workspace(['claude'], { [SOURCE]: skill('s'), '.huoban/skills/s/out': { link: scratch() } });
    expect(codesOf(compile(repository))).toContain('unsafe-path');
    expect(repository.hostFiles()).toEqual({});
  });

  test('a folder over the limit is refused', () => {
    const repository = workspace(['claude'], { [SOURCE]: skill('s'), '.huoban/skills/s/big.bin': '' });
    fs.truncateSync(repository.at('.huoban/skills/s/big.bin'), 65 * 2 ** 20);
    expect(codesOf(compile(repository))).toEqual(['limit-exceeded']);
  });
});

describe('init', () => {
  onPosix('companions come back with their bytes, modes and symlinks', () => {
    const repository = adopted({
      '.claude/skills/s/SKILL.md': skill('s'),
      '.claude/skills/s/logo.png': PICTURE,
      '.claude/skills/s/notes.txt': 'a\r\nb',
      '.claude/skills/s/bin/run.sh': { executable: 'echo\n' },
      '.claude/skills/s/run': { link: 'bin/run.sh' },
    });
    expect(sourcesIn(repository).filter((file) => file.startsWith('adapters/'))).toEqual([]);
    expectRestored(repository);
    expect(fs.readFileSync(repository.at('.claude/skills/s/logo.png'))).toEqual(PICTURE);
    expect(fs.statSync(repository.at('.claude/skills/s/bin/run.sh')).mode & 0o100).toBe(0o100);
  });

  test('equal copies are stored once, even with keys of their own', () => {
    const repository = adopted({
      '.claude/skills/s/SKILL.md': skill('s', 'Do it.\n', 'allowed-tools: Read\n'),
      '.agents/skills/s/SKILL.md': skill('s'),
      '.cursor/skills/group/s/SKILL.md': skill('s', 'Do it.\n', 'paths: src\n'),
    });
    expect(sourcesIn(repository)).toEqual(['adapters/s.yaml', 'skills/s/SKILL.md']);
    expectRestored(repository);
  });

  test('rival versions stay apart, and share does not pick one', () => {
    const repository = adopted({
      '.claude/skills/s/SKILL.md': skill('s'),
      '.gemini/skills/s/SKILL.md': skill('s', 'Other.\n'),
    });
    expect(codesOf(share(repository))).toEqual(['rival-versions']);
    expectRestored(repository);
  });

  test('share gives a skill to the other hosts, and leaves it where it was', () => {
    const repository = adopted({ 'CLAUDE.md': 'Hi\n', '.gemini/skills/s/SKILL.md': skill('s') });
    succeeds(share(repository));
    succeeds(compile(repository));
    expect(Object.keys(repository.hostFiles()).filter((file) => file.endsWith('SKILL.md'))).toEqual([
      '.claude/skills/s/SKILL.md',
      '.gemini/skills/s/SKILL.md',
    ]);
  });

  test('a skill in both of the folders of Codex is a duplicate', () => {
    const repository = adopted({ '.agents/skills/s/SKILL.md': skill('s'), '.codex/skills/s/SKILL.md': skill('s') });
    expect(lossesOf(compile(repository))).toEqual(['codex loss-duplicate']);
  });

  test.each([
    ['skill.md', skill('s')],
    ['SKILL.md', 'No front matter.\n'],
    ['SKILL.md', '---\nA rule, and no front matter.\n'],
    ['SKILL.md', '---\ndescription: Use when: editing tests\n---\nText'],
  ])('an odd %s comes back as it was (%#)', (name, text) => {
    const repository = adopted({ [`.agents/skills/s/${name}`]: text, [`.claude/skills/s/${name}`]: text });
    expect(sourcesIn(repository)).toContain(`skills/s/${name}`);
    expectRestored(repository);
  });

  onPosix.each([
    ['.claude/skills/s', '../../.agents/skills/s'],
    ['.claude/skills', '../.agents/skills'],
    ['.claude/skills/s/SKILL.md', '../../../.agents/skills/s/SKILL.md'],
  ])('%s stays a symlink', (path, link) => {
    const repository = adopted({ '.agents/skills/s/SKILL.md': skill('s'), [path]: { link } });
    expect(sourcesIn(repository).filter((file) => file.startsWith('skills/'))).toEqual(['skills/s/SKILL.md']);
    expectRestored(repository);
  });

  onPosix('what cannot be adopted is named, and stops nothing else', () => {
    const repository = adopted({
      '.claude/skills/good/SKILL.md': skill('good'),
      '.claude/skills/latin/SKILL.md': Buffer.from([0xe9, 0x0a]),
      '.claude/skills/out/SKILL.md': skill('out'),
      '.claude/skills/out/secret': { link: '../../../../secret' },
    });
    expect(sourcesIn(repository)).toEqual(['skills/good/SKILL.md']);
    const named = repository.outcome.diagnostics
      .filter(({ code }) => code === 'not-adopted')
      .map(({ file }) => file.split('/')[2]);
    expect(new Set(named)).toEqual(new Set(['latin', 'out']));
  });
});

describe('import', () => {
  const both = () =>
    compiled(['claude', 'codex'], { [SOURCE]: skill('s', 'Do it.\n', '# why\n'), '.huoban/skills/s/ref.md': 'Old\n' });

  test('edits and new companions go back to the source', () => {
    const repository = both();
    repository.edit('.claude/skills/s/SKILL.md', 'Do it.', 'Do it well.');
    repository.write({ '.agents/skills/s/ref.md': 'New\n', '.agents/skills/s/more/a.png': PICTURE });
    succeeds(importEdits(repository));
    expect(repository.read(SOURCE)).toBe(skill('s', 'Do it well.\n', '# why\n'));
    succeeds(compile(repository));
    expect(repository.read('.claude/skills/s/ref.md')).toBe('New\n');
    expect(fs.readFileSync(repository.at('.claude/skills/s/more/a.png'))).toEqual(PICTURE);
    expect(importEdits(repository).result.written).toEqual([]);
  });

  test('edits of different keys in two copies both go back', () => {
    const repository = both();
    repository.edit('.claude/skills/s/SKILL.md', 'Do it.', 'Do it well.');
    repository.edit('.agents/skills/s/SKILL.md', 'About s', 'Better');
    succeeds(importEdits(repository));
    expect(valuesIn(repository, SOURCE)).toEqual({ name: 's', description: 'Better', body: 'Do it well.\n' });
  });

  test.each(['SKILL.md', 'ref.md'])('two different edits of %s change nothing', (file) => {
    const repository = both();
    for (const folder of ['.claude', '.agents']) repository.edit(`${folder}/skills/s/${file}`, /Do it|Old/, folder);
    const before = repository.snapshot();
    expect(codesOf(importEdits(repository))).toEqual(['import-conflict']);
    expect(repository.snapshot()).toEqual(before);
  });

  test('a companion whose source was deleted is not taken back', () => {
    const repository = both();
    repository.remove('.huoban/skills/s/ref.md');
    succeeds(importEdits(repository));
    expect(sourcesIn(repository)).toEqual(['skills/s/SKILL.md']);
  });

  test('a new copy joins its source, and a new skill gets its own', () => {
    const repository = compiled(['claude', 'gemini'], limitedTo(['claude']));
    repository.write({ '.gemini/skills/s/SKILL.md': skill('s'), '.claude/skills/t/SKILL.md': skill('t') });
    succeeds(importEdits(repository));
    expect(sourcesIn(repository)).toEqual([
      'adapters/s.yaml',
      'adapters/t.yaml',
      'skills/s/SKILL.md',
      'skills/t/SKILL.md',
    ]);
    succeeds(compile({ ...repository, check: true }));
  });

  test("a user's skill where ours would go is kept, as their version", () => {
    const repository = workspace(['claude', 'codex'], {
      [SOURCE]: skill('s'),
      '.claude/skills/s/SKILL.md': skill('s', 'Mine.\n'),
    });
    expect(codesOf(compile(repository))).toContain('output-occupied');
    succeeds(importEdits(repository));
    succeeds(compile(repository));
    expect(repository.hostFiles()).toEqual({
      '.claude/skills/s/SKILL.md': skill('s', 'Mine.\n'),
      '.agents/skills/s/SKILL.md': skill('s'),
    });
  });
});

test('a companion that git ignores is copied only where git ignores it too', () => {
  const repository = adopted({
    '.gitignore': '.claude/skills/s/*.json\n*.log\n',
    '.claude/skills/s/SKILL.md': skill('s'),
    '.claude/skills/s/.gitignore': 'cache/\n',
    '.claude/skills/s/cache/a.txt': 'a',
    '.claude/skills/s/run.log': 'b',
    '.claude/skills/s/token.json': 'c',
  });
  expect(repository.outcome.diagnostics).toMatchObject([{ code: 'not-adopted', file: '.claude/skills/s/token.json' }]);
  succeeds(importEdits(repository));
  expect(sourcesIn(repository)).toEqual(
    ['.gitignore', 'SKILL.md', 'cache/a.txt', 'run.log'].map((file) => `skills/s/${file}`),
  );
});
