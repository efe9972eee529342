import fs from 'node:fs';
import { expect, test } from 'vitest';
import { codesOf, project, scratch, workspace } from '../support/project.js';
import { expectOk, rule } from './support.js';

const HOST_FILES = {
  'AGENTS.md': '# 规范\n\nBe brief.\n',
  'CLAUDE.md': { link: 'AGENTS.md' },
  '我的 应用/AGENTS.md': '只用 UTF-8。\n',
  '.claude/rules/代码 风格.md': rule('Short names.', '我的 应用/**'),
  '.claude/skills/release/SKILL.md': '---\nname: release\ndescription: Cuts a release.\n---\nRun the script.\n',
  '.claude/skills/release/cut.sh': { executable: '#!/bin/sh\necho cut\n' },
  '.mcp.json': '{\n  "mcpServers": {\n    "docs": { "command": "docs-server" }\n  }\n}\n',
};

function commitAll(repository) {
  repository.git('add', '--all');
  repository.git('commit', '--message', 'Change');
}

function adopted() {
  const repository = project(HOST_FILES, `${scratch()}/新 项目`);
  repository.git('init');
  expectOk(repository.json('init'));
  commitAll(repository);
  return repository;
}

function cloneOf(repository, setting) {
  const clone = project();
  clone.git('clone', '--config', setting, repository.root, '.');
  return clone;
}

test('files with spaces and Chinese in their paths come back the same', () => {
  const repository = adopted();
  repository.remove('AGENTS.md', 'CLAUDE.md', '我的 应用', '.claude/rules');
  expectOk(repository.json('compile'));
  expect(repository.git('status', '--porcelain')).toBe('');
});

test.each(['core.autocrlf=true', 'core.symlinks=false'])('a checkout with %s is up to date', (setting) => {
  const repository = adopted();
  const clone = cloneOf(repository, setting);
  expect(clone.hostFiles()).not.toEqual(repository.hostFiles());
  expectOk(clone.json('compile', '--check'));
  expectOk(clone.json('compile'));
  expect(clone.git('status', '--porcelain')).toBe('');
});

test.each(['core.autocrlf=true', 'core.symlinks=false'])(
  'an edit in a checkout with %s is imported as anywhere',
  (setting) => {
    const repository = adopted();
    const [here, there] = [repository, cloneOf(repository, setting)].map((checkout) => {
      expectOk(checkout.json('compile'));
      expectOk(checkout.edit('AGENTS.md', 'brief', 'terse').json('import'));
      expectOk(checkout.json('compile'));
      checkout.git('add', '--all');
      return checkout.git('write-tree');
    });
    expect(there).toBe(here);
  },
);

test('compile repairs the lock and the host files after a git merge with conflicts', () => {
  const repository = workspace(['agents', 'claude'], { '.huoban/profiles/base.md': rule('Base.') });
  const addRule = (name) => {
    expectOk(repository.write({ [`.huoban/profiles/${name}.md`]: rule(`From ${name}.`) }).json('compile'));
    commitAll(repository);
  };
  repository.git('init', '--initial-branch=main');
  addRule('first');
  repository.git('checkout', '-b', 'side');
  addRule('side');
  repository.git('checkout', 'main');
  addRule('trunk');
  expect(() => repository.git('merge', 'side')).toThrow();
  expect(repository.read('.huoban/lock.json')).toContain('<<<<<<<');

  expectOk(repository.json('compile'));

  expect(repository.read('AGENTS.md')).toBe('Base.\n\nFrom first.\n\nFrom side.\n\nFrom trunk.\n');
  expect(JSON.parse(repository.read('.huoban/lock.json'))).toMatchObject({ version: 1 });
  expectOk(repository.json('compile', '--check'));
});

test('a file whose name differs from an output only in case is never overwritten', () => {
  const folder = workspace(['agents'], { '.huoban/profiles/a.md': rule('Ours.'), 'agents.md': 'Theirs.\n' });
  expect(codesOf(folder.json('compile'))).toContain('output-occupied');
  expect(folder.hostFiles()).toEqual({ 'agents.md': 'Theirs.\n' });
});

test.each([
  ['two outputs that differ only in case', ['Docs', 'docs']],
  ['a drive', ['C:\\docs']],
  ['a way up, spelled for Windows', ['docs\\..\\..']],
])('%s is refused on every system', (_, folders) => {
  const layers = folders.map((name, n) => [
    `.huoban/profiles/p${n}.md`,
    `---\ndirectory: '${name}'\n---\nText ${n}.\n`,
  ]);
  const folder = workspace(['agents'], Object.fromEntries(layers));
  expect(folder.json('compile').status).toBe(1);
  expect(folder.hostFiles()).toEqual({});
});

test.each(['aux', 'a?b', 'docs.'])('the folder %s, which Windows cannot hold, is named on every system', (name) => {
  const folder = workspace(['agents'], { '.huoban/profiles/a.md': `---\ndirectory: '${name}'\n---\nText.\n` });
  expect(folder.json('compile', '--diff').diagnostics).toMatchObject([{ message: expect.stringContaining('Windows') }]);
});

test('a folder typed with backslashes is the same folder', () => {
  const folder = workspace(['agents'], { '.huoban/profiles/a.md': '---\ndirectory: .\\apps\\web\\\n---\nText.\n' });
  expectOk(folder.json('compile'));
  expect(folder.hostFiles()).toEqual({ 'apps/web/AGENTS.md': 'Text.\n' });
});

test.runIf(process.platform === 'linux')('a folder whose name is not UTF-8 stops nothing', () => {
  const folder = project({ 'AGENTS.md': 'Be brief.\n' });
  fs.mkdirSync(Buffer.concat([Buffer.from(folder.at('gbk-')), Buffer.from([0xd6, 0xd0])]));
  expectOk(folder.json('init'));
  expectOk(folder.json('compile', '--check'));
});
