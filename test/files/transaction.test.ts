import fs from 'node:fs';
import os from 'node:os';
import { afterEach, expect, test, vi } from 'vitest';
import { removing, writing } from '../../src/files/change.js';
import { writeNamedFile } from '../../src/files/named-files.js';
import { commit, exclusively, settledDisk } from '../../src/files/transaction.js';
import { refusalOf } from '../formats/arbitraries.js';
import { project } from '../support/project.js';

const change = (folder, changes) => exclusively(folder.root, () => commit(folder.root, changes));
const linking = (path, target) => ({ type: 'link', path, target });
const modeOf = (folder, file) => fs.statSync(folder.at(file)).mode & 0o777;

afterEach(() => vi.restoreAllMocks());

// Every way in which one kind of entry can take the place of another.
const BEFORE = {
  edited: 'old',
  'gone/deep/file': 'gone',
  'file-to-folder': 'file',
  'folder-to-link/deep/file': 'copy',
  'link-to-folder': { link: 'shared' },
  'link-to-file': { link: 'edited' },
  'shared/file': 'shared',
  'Case.md': 'upper',
};
const CHANGES = [
  writing('edited', 'new'),
  writing('new/deep/file', 'made'),
  writing('empty/file', 'filled'),
  writing('file-to-folder/file', 'below'),
  linking('folder-to-link', 'shared'),
  writing('link-to-folder/file', 'own'),
  writing('link-to-file', 'own'),
  writing('case.md', 'lower'),
  ...['gone/deep/file', 'file-to-folder', 'folder-to-link/deep/file', 'link-to-folder', 'Case.md'].map(removing),
];
const AFTER = {
  edited: 'new',
  'new/deep/file': 'made',
  'empty/file': 'filled',
  'file-to-folder/file': 'below',
  'folder-to-link': '-> shared',
  'link-to-folder/file': 'own',
  'link-to-file': 'own',
  'shared/file': 'shared',
  'case.md': 'lower',
};

function unchanged() {
  const folder = project(BEFORE);
  fs.mkdirSync(folder.at('empty'));
  return folder;
}

const stateOf = (folder) => ({
  files: folder.hostFiles(),
  top: fs.readdirSync(folder.root).filter((name) => name !== '.huoban'),
});

/** Lets `allowed` writes through and fails every later one, as if the process had died. Says whether any failed. */
function diesAfter(allowed, work) {
  let count = 0;
  for (const name of ['renameSync', 'mkdirSync', 'rmdirSync', 'unlinkSync', 'rmSync']) {
    const original = fs[name];
    vi.spyOn(fs, name).mockImplementation((file, ...rest) => {
      if (!String(file).includes('writers') && count++ >= allowed)
        throw Object.assign(new Error('EIO'), { syscall: name });
      return original(file, ...rest);
    });
  }
  try {
    work();
  } catch (error) {
    if (error.message !== 'EIO') throw error;
  }
  vi.restoreAllMocks();
  return count > allowed;
}

test('files, folders and symlinks take the place of one another', () => {
  const folder = unchanged();
  change(folder, CHANGES);
  expect(folder.hostFiles()).toEqual(AFTER);
  expect(folder.exists('gone')).toBe(false);
});

test('a crash at any step is undone, however often the undoing crashes', () => {
  const before = stateOf(unchanged());
  let undone = 0;
  for (let step = 0; ; step++) {
    const folder = unchanged();
    if (!diesAfter(step, () => change(folder, CHANGES))) break;
    const wasCommitted = 'case.md' in folder.hostFiles() && !folder.exists('.huoban/local/transaction/journal.json');
    for (let next = 0; diesAfter(next, () => settledDisk(folder.root)); next++);
    if (wasCommitted) expect(folder.hostFiles()).toEqual(AFTER);
    else expect(stateOf(folder), `step ${step}`).toEqual(before);
    if (!wasCommitted) undone++;
  }
  expect(undone).toBeGreaterThan(CHANGES.length);
});

test('undoing spares a file that was edited after the crash', () => {
  const folder = project({ a: 'old', b: 'old' });
  diesAfter(3, () => change(folder, [writing('a', 'new'), writing('b', 'new')]));
  folder.edit('a', 'new', 'typed by hand');
  settledDisk(folder.root);
  expect(folder.hostFiles()).toEqual({ a: 'typed by hand', b: 'old' });
});

test('a journal leads no write out of the project, and a damaged one is named', () => {
  const steps = ['../outside/a', 'link/b', '.git/c'].map((path) => ({ type: 'remove', path }));
  const staging = 'project/.huoban/local/transaction';
  const outer = project({
    'outside/kept': '',
    'project/link': { link: '../outside' },
    ...Object.fromEntries(steps.map((_, index) => [`${staging}/${index}.old`, 'planted'])),
    [`${staging}/journal.json`]: JSON.stringify(steps),
  });
  settledDisk(outer.at('project'));
  expect(fs.readdirSync(outer.at('outside'))).toEqual(['kept']);
  expect(outer.exists('project/.git')).toBe(false);

  outer.write({ [`${staging}/journal.json`]: '' });
  expect(refusalOf(() => settledDisk(outer.at('project'))).message).toMatch(/damaged/);
});

test.each([
  [writing('folder', ''), /is a folder/],
  [removing('folder'), /is a folder/],
  [writing('folder/file/below', ''), /is a file/],
  [writing('out/file', ''), /out of the project/],
  [linking('link', '../x'), /out of the project/],
])('nothing changes if %j cannot be made', (impossible, message) => {
  const folder = project({ 'folder/file': 'kept', out: { link: '..' } });
  const before = folder.hostFiles();
  expect(refusalOf(() => change(folder, [writing('first', ''), impossible])).message).toMatch(message);
  expect(folder.hostFiles()).toEqual(before);
});

test('where symlinks may not be made, nothing changes and the hint says how to use copies', () => {
  const folder = project({ a: 'old' });
  vi.spyOn(fs, 'symlinkSync').mockImplementation(() => {
    throw Object.assign(new Error('EPERM'), { code: 'EPERM', syscall: 'symlink' });
  });
  const found = refusalOf(() => change(folder, [writing('a', 'new'), linking('new/link', '../a')]));
  expect(found).toMatchObject({ file: 'new/link', hint: expect.stringContaining('symlinks: false') });
  expect(stateOf(folder)).toEqual({ files: { a: 'old' }, top: ['a'] });
});

test('undoing keeps what was added to a new folder after the crash', () => {
  for (let step = 0; ; step++) {
    const folder = project({ z: 'old' });
    diesAfter(step, () => change(folder, [writing('new/a', 'new'), writing('new/b', 'new'), writing('z', 'new')]));
    if (!folder.exists('new/b')) continue;
    folder.edit('new/a', 'new', 'typed by hand').write({ 'new/mine': 'mine' });
    settledDisk(folder.root);
    return expect(folder.hostFiles()).toEqual({ 'new/a': 'typed by hand', 'new/mine': 'mine', z: 'old' });
  }
});

test.skipIf(process.platform === 'win32')('a replaced file keeps its mode', () => {
  const folder = project({ private: '', script: '', named: '' });
  for (const [file, mode] of Object.entries({ private: 0o600, script: 0o640, named: 0o600 }))
    fs.chmodSync(folder.at(file), mode);
  change(folder, [writing('private', 'new'), { ...writing('script', 'new'), executable: true }]);
  writeNamedFile('named', folder.root, 'new', true);
  expect(['private', 'script', 'named'].map((file) => modeOf(folder, file))).toEqual([0o600, 0o750, 0o600]);
});

test('a named file is replaced only by force, and every backup is kept', () => {
  const folder = project({ 'out.md': Buffer.from([0xff]) });
  expect(refusalOf(() => writeNamedFile('out.md', folder.root, 'a')).code).toBe('output-occupied');
  for (const text of ['a', 'b', 'b']) writeNamedFile('out.md', folder.root, text, true);
  expect(folder.snapshot()).toEqual({ 'out.md': 'b', 'out.md.bak': '\uFFFD', 'out.md.2.bak': 'a' });
});

test.each([
  ['an earlier process with this id', `${process.pid}+a+${encodeURIComponent(os.hostname())}`, process.uptime() + 60],
  ['another machine, long ago', '1+a+elsewhere', 3600],
  ['no process at all', '.DS_Store', 0],
])('a ticket left by %s holds nobody up', (_, name, age) => {
  const ticket = `.huoban/local/writers/${name}`;
  const folder = project({ [ticket]: '' });
  fs.utimesSync(folder.at(ticket), 0, Date.now() / 1000 - age);
  change(folder, [writing('a', 'new')]);
  expect(fs.readdirSync(folder.at('.huoban/local/writers'))).toEqual([]);
});
