import fs from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { compile } from '../../src/index.js';
import { codesOf, workspace } from '../support/project.js';
import { SCENARIOS } from './scenarios.js';
import { copyOf, expectOk, rule, start } from './support.js';

const isPosix = process.platform !== 'win32';
const JOURNAL = '.huoban/local/transaction/journal.json';

const rules = (word, count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`.huoban/profiles/rule-${n}.md`, rule(`${word} ${n}.`, `src/${n}/**`)]),
  );

/** A compiled workspace whose every rule has changed since. */
function staleWorkspace(count) {
  const folder = workspace(['claude', 'cursor'], rules('Old', count));
  expectOk(compile(folder));
  return folder.write(rules('New', count));
}

test('kill -9 in the middle of the writes leaves whole files, and a dead owner holds nobody up', async () => {
  const original = staleWorkspace(300);
  let folder;
  do {
    folder = copyOf(original);
    const { child, finished } = start(folder, ['compile']);
    while (child.exitCode === null && !folder.exists(JOURNAL)) await setImmediate();
    child.kill('SIGKILL');
    await finished;
  } while (!folder.exists(JOURNAL));

  for (const content of Object.values(folder.hostFiles())) expect(content).toMatch(/(?:Old|New) \d+\.\n$/);
  expect(fs.readdirSync(folder.at('.huoban/local/writers'))).toHaveLength(1);
  expect(new Set(codesOf(folder.json('compile', '--check')))).toContain('output-stale');
  expect(folder.hostFiles()).toEqual(original.hostFiles());
  expectOk(folder.json('compile'));
  expectOk(folder.json('compile', '--check'));
});

test('of several compiles at once, one writes and the others find the work done', async () => {
  const folder = staleWorkspace(50);
  const outcomes = await Promise.all([1, 2, 3, 4, 5].map(() => start(folder, ['compile']).finished));
  outcomes.forEach(expectOk);
  expect(outcomes.filter(({ result }) => result.files.some(({ state }) => state !== 'current'))).toHaveLength(1);
  expectOk(folder.json('compile', '--check'));
});

test.each(Object.entries(SCENARIOS))('%s, three times at once, does what it does once', async (_, scenario) => {
  const { args, prepare, stateOf = (folder) => folder.snapshot() } = scenario;
  const once = await prepare();
  const thrice = copyOf(once);
  expectOk(once.json(...args));
  const outcomes = await Promise.all([1, 2, 3].map(() => start(thrice, args).finished));
  expect(outcomes.map(({ stderr }) => stderr)).toEqual(['', '', '']);
  expect(stateOf(thrice)).toEqual(stateOf(once));
});

test.runIf(isPosix)('a write that the system cuts short changes nothing', async () => {
  const folder = staleWorkspace(2).write({ '.huoban/profiles/long.md': rule('Long. '.repeat(20_000)) });
  const before = folder.snapshot();
  const launcher = ['sh', '-c', 'ulimit -f 64 && exec "$0" "$@"', process.execPath];
  const outcome = await start(folder, ['compile'], { launcher }).finished;
  expect(outcome.status).toBe(2);
  expect(outcome.diagnostics.at(-1).message).toMatch(/EFBIG/);
  expect(folder.snapshot()).toEqual(before);
});

test('a read-only file is named, and nothing changes', () => {
  const folder = staleWorkspace(2);
  const before = folder.snapshot();
  const file = Object.keys(folder.hostFiles()).at(-1);
  fs.chmodSync(folder.at(file), 0o444);
  expect(folder.json('compile')).toMatchObject({ status: 2, diagnostics: [{ code: 'io-error', file }] });
  expect(folder.snapshot()).toEqual(before);
});
