// All or nothing: whichever file operation goes wrong, no file is partial, and the next command finishes or undoes the work.
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { validate } from '../../src/index.js';
import { codesOf } from '../support/project.js';
import { inject } from './inject.cjs';
import { SCENARIOS } from './scenarios.js';
import { copyOf, expectOk, start } from './support.js';

const launcher = [process.execPath, '--require', path.join(import.meta.dirname, 'inject.cjs')];
const oneTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

describe.each(Object.entries(SCENARIOS))('%s', (_, scenario) => {
  const { args, call, prepare, stateOf = (folder) => folder.snapshot() } = scenario;

  async function runCommand(original, fault, at) {
    const folder = copyOf(original);
    const env = { FAULT: JSON.stringify({ root: folder.root, operations: 'writes', fault, at }) };
    const outcome = await start(folder, args, { launcher, env }).finished;
    return { folder, outcome, count: parseInt(outcome.stderr) };
  }

  async function runLibrary(original, operations, fault, at) {
    const folder = copyOf(original);
    const stop = inject({ root: folder.root, operations, fault, at });
    const outcome = await Promise.resolve()
      .then(() => call({ cwd: folder.root }))
      .finally(stop);
    return { folder, outcome, count: stop() };
  }

  /** Runs once unharmed, and then with a fault at each operation of that run. */
  async function atEachOperation(run, check) {
    const original = await prepare();
    const unharmed = await run(original, Infinity);
    const [before, after] = [stateOf(original), stateOf(unharmed.folder)];
    expectOk(unharmed.outcome);
    expect(after).not.toEqual(before);
    expect(unharmed.count).toBeGreaterThan(5);
    for (const at of oneTo(unharmed.count)) {
      await check({ ...(await run(original, at)), before, after, label: `operation ${at}` });
    }
  }

  async function expectRecovery({ folder, before, after, label }) {
    for (const [file, content] of Object.entries(stateOf(folder))) {
      expect([before[file], after[file]], `${label}, ${file}`).toContain(content);
    }
    validate({ cwd: folder.root });
    expect([before, after], label).toContainEqual(stateOf(folder));
    if (JSON.stringify(stateOf(folder)) === JSON.stringify(before)) expectOk(await call({ cwd: folder.root }));
    expect(stateOf(folder), label).toEqual(after);
  }

  function expectAllOrNothing({ folder, outcome, before, after, label }) {
    expect(stateOf(folder), label).toEqual(outcome.ok ? after : before);
    if (!outcome.ok) expect(codesOf(outcome), label).toContain('io-error');
  }

  test('killed at each write', () =>
    atEachOperation(
      (original, at) => runCommand(original, 'kill', at),
      (trial) => {
        expect(trial.outcome.signal).toBe('SIGKILL');
        return expectRecovery(trial);
      },
    ));

  test('failing at each write', () =>
    atEachOperation(
      (original, at) => runCommand(original, 'fail', at),
      (trial) => {
        expect(trial.outcome.status, trial.outcome.stderr).toBe(trial.outcome.ok ? 0 : 2);
        expectAllOrNothing(trial);
        return expectRecovery(trial);
      },
    ));

  test('with the disk full from each write on', () =>
    atEachOperation((original, at) => runLibrary(original, 'writes', 'fill', at), expectAllOrNothing));

  test('failing at each read', () =>
    atEachOperation(
      (original, at) => runLibrary(original, 'reads', 'fail', at),
      (trial) => {
        const wentOnWithout =
          scenario.namesWhatItCannotRead && trial.outcome.ok && trial.outcome.diagnostics.length > 0;
        if (wentOnWithout) expect(trial.outcome.diagnostics[0].message).toMatch(/EIO/);
        else expectAllOrNothing(trial);
      },
    ));
});
