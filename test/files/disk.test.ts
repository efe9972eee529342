import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { removing, writing } from '../../src/files/change.js';
import { Disk } from '../../src/files/disk.js';
import { gitIgnores } from '../../src/files/gitignore.js';
import { isPortablePath, normalizePath } from '../../src/files/paths.js';
import { holds, refusalOf } from '../formats/arbitraries.js';
import { project } from '../support/project.js';

/** A project beside a folder that is not its own. Every file that must stay unread holds `FORBIDDEN`. */
function surroundedProject() {
  const outer = project({
    'outside/file': 'FORBIDDEN',
    'project/.git/file': 'FORBIDDEN',
    'project/nested/.git/HEAD': '',
    'project/nested/file': 'FORBIDDEN',
    'project/docs/file': 'inside',
    'project/up': { link: '..' },
    'project/out': { link: '../outside' },
    'project/git': { link: '.git' },
    'project/sub': { link: 'nested' },
    'project/loop': { link: 'loop' },
    'project/alias': { link: 'docs' },
    'project/docs/back': { link: '..' },
    'project/file': { link: 'out/file' },
  });
  return outer.write({ 'project/absolute': { link: outer.at('outside') } }).at('project');
}

test('no path leads out of the project, into .git or into a nested repository', () => {
  const root = surroundedProject();
  const names = [...fs.readdirSync(root), 'docs', 'alias', 'back', 'outside', '..', '.', '', '.GIT', 'C:'];
  const seen = new Set();
  holds(fc.array(fc.constantFrom(...names), { maxLength: 3 }), fc.constantFrom('/', '\\'), (folders, slash) => {
    const typed = [...folders, 'file'].join(slash);
    for (const file of [typed, normalizePath(typed)]) {
      const disk = new Disk(root);
      const refusal = refusalOf(() => {
        seen.add(disk.text(file));
        expect(disk.resolve(file)).not.toMatch(/^(?:\.\.|\.git|nested|out|up|git|sub|absolute)?\//);
      });
      seen.add(refusal?.code);
    }
  });
  expect(seen).toEqual(new Set([undefined, 'inside', 'unsafe-path']));
});

test('a walk enters no symlink and no repository', () => {
  const found = new Disk(surroundedProject()).walk('');
  expect(found.filter((file) => file.includes('/'))).toEqual(['docs/back', 'docs/file']);
});

test.each(['.git./config', '.git /config', 'GIT~1/config', '.git::$INDEX_ALLOCATION/config', 'c:x', '\\\\server\\x'])(
  'the Windows spelling %s is refused everywhere',
  (file) => {
    expect(refusalOf(() => new Disk(project().root).place(file)).code).toBe('unsafe-path');
  },
);

test('a portable path is one that Windows can check out', () => {
  const unportable = ['nul', 'a/CON.md', 'com1/a', 'a:b', 'a?', 'a./b', 'a ', 'a\tb'];
  expect(unportable.filter(isPortablePath)).toEqual([]);
  expect(['文档 一/a.md', '.claude/console.md', 'null'].every(isPortablePath)).toBe(true);
});

test('pending changes are seen and not made', () => {
  const folder = project({ 'a.md': 'old', 'b.md': 'gone' });
  const before = folder.snapshot();
  const link = { type: 'link', path: 'link.md', target: 'new/c.md' };
  const disk = new Disk(folder.root).with([writing('a.md', 'new'), removing('b.md'), writing('new/c.md', 'c'), link]);
  expect(disk.walk('').map((file) => [file, disk.text(file)])).toEqual([
    ['a.md', 'new'],
    ['link.md', 'c'],
    ['new/c.md', 'c'],
  ]);
  expect(folder.snapshot()).toEqual(before);
});

test('names are matched in their exact case, and a twin is found', () => {
  const disk = new Disk(project({ 'Docs/agents.md': '', 'caf\u0065\u0301.md': '' }).root);
  expect(disk.type('Docs/AGENTS.md')).toBeUndefined();
  const twins = ['Docs/AGENTS.md', 'docs/x.md', 'caf\u00e9.md', 'Docs/x.md'].map((file) => disk.caseTwin(file));
  expect(twins).toEqual(['Docs/agents.md', 'Docs', 'caf\u0065\u0301.md', undefined]);
});

test('text is the same however it was saved, and other encodings are named', () => {
  const disk = new Disk(
    project({ saved: '\uFEFF中\r\nb\rc\n', wide: Buffer.from('\uFEFFa', 'utf16le'), gbk: Buffer.from([0xd6, 0xd0]) })
      .root,
  );
  expect(disk.text('saved')).toBe('中\nb\nc\n');
  for (const file of ['wide', 'gbk'])
    expect(refusalOf(() => disk.text(file))).toMatchObject({ code: 'not-utf8', file });
});

test('what is ignored agrees with git', () => {
  const files = ['a.log', 'keep.log', 'build/a', 'src/build', 'src/b.log', 'src/local.md', 'local.md', 'Build/a'];
  const repository = project({
    ...Object.fromEntries(files.filter((file) => file !== 'Build/a').map((file) => [file, ''])),
    '.gitignore': '\uFEFF*.log\r\n!keep.log\r\nbuild/\r\n',
    'src/.gitignore': '!b.log\n/local.md\n',
  });
  repository.git('init');
  const ignored = repository
    .git('-c', 'core.ignorecase=false', 'check-ignore', ...files)
    .trim()
    .split('\n');
  expect(files.filter(gitIgnores(new Disk(repository.root)))).toEqual(ignored);
});
