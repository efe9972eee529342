import fs from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, it } from 'vitest';
import {
  archiveRun,
  listRuns,
  nextInRun,
  runStatus,
  runTimeline,
  startRun,
  submitRun,
  verifyRun,
} from '../../src/index.js';
import { project, REPOSITORY, scratch } from '../support/project.js';
import { accepted, errorsOf, launch, started } from './support.js';

const stages = ['a', 'b', 'c'].map((id) => ({ id, outputs: [{ name: 'doc' }] }));
const filesIn = (run, folder) => Object.keys(run.snapshot()).filter((file) => file.includes(`/runs/r/${folder}`));

function isValid(kind, value) {
  const schema = JSON.parse(fs.readFileSync(path.join(REPOSITORY, `schemas/v1alpha1/${kind}.schema.json`), 'utf8'));
  const ajv = new Ajv({ strict: false });
  return ajv.validate(schema, value) || ajv.errorsText();
}

it('runs the idea-to-spec-review example from start to finish through the command', () => {
  const root = scratch();
  fs.cpSync(path.join(REPOSITORY, 'examples/idea-to-spec-review'), root, { recursive: true });
  const example = project({ 'out.md': 'Work.\n' }, root);
  const huoban = (line) => example.run(line.split(' '));
  expect(huoban('run start idea-to-spec-review --input prompt=tides').status).toBe(0);
  expect(huoban('run next').stdout).toMatch(/Ask who needs it[^]*prompt: tides[^]*Tidemark[^]*huoban run submit/);
  expect(huoban('run submit --output decisions=out.md').stdout).toContain('huoban checkpoint approve');
  expect(huoban('run submit --output spec=out.md').status).toBe(1);
  expect(isValid('checkpoint', example.json('checkpoint', 'list').result[0])).toBe(true);
  expect(isValid('run', example.json('run', 'status').result)).toBe(true);
  for (const line of [
    'checkpoint approve --by maintainer',
    'run submit --output spec=out.md',
    'run submit --output review=out.md',
  ])
    expect(huoban(line).status).toBe(0);
  expect(huoban('run next').stdout).toMatch(/Completed[^]*handler reporter/);
  expect(huoban('run record handler reporter').status).toBe(0);
  const { result } = example.json('run', 'status');
  expect([result.status.phase, isValid('run', result)]).toEqual(['Completed', true]);
  for (const line of ['run verify', `print --dry-run ${result.metadata.name}`, 'run archive', 'validate', 'compile'])
    expect(huoban(line).status).toBe(0);
  expect(example.read('.claude/skills/idea-to-spec-review/SKILL.md')).toContain(
    'start idea-to-spec-review --input prompt=',
  );
});

it('gives each output a draft of its own, however alike their names are', () => {
  const { outputs } = started({ stages: [{ id: 'a', outputs: [{ name: 'API' }, { name: 'api' }] }] }).brief().stage;
  expect(outputs.map((output) => path.basename(output.path))).toEqual(['1-api.1.md', '1-api.2.md']);
});

describe('verify', () => {
  it.each([
    ['an edited event', (run) => run.edit(filesIn(run, 'events')[1], '"a"', '"b"')],
    ['a broken event', (run) => run.write({ [filesIn(run, 'events')[1]]: '{' })],
    [
      'an event nested without end',
      (run) => run.write({ [filesIn(run, 'events')[1]]: `{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}` }),
    ],
    ['a missing spec', (run) => run.remove('.huoban/runs/r/run.json')],
    ['a missing event', (run) => run.remove(filesIn(run, 'events')[1])],
    ['a missing last event', (run) => run.remove(filesIn(run, 'events')[2])],
    ['an edited Artifact', (run) => run.edit(filesIn(run, 'artifacts')[0], 'one', 'two')],
    ['an edited lock', (run) => run.edit('.huoban/runs/r/resolved.json', 'Act as', 'Be')],
    ['an edited spec', (run) => run.edit('.huoban/runs/r/run.json', 'execute', 'dryRun')],
  ])('finds %s', (_name, damage) => {
    const run = started({ stages });
    run.submit({ doc: 'one' });
    run.submit({ doc: 'two' });
    expect(accepted(verifyRun(run.options))).toEqual({ run: 'r', events: 3, artifacts: 2 });
    damage(run);
    expect(errorsOf(verifyRun(run.options))).toEqual(['run-altered']);
  });

  it.each([
    ['alone', ['events']],
    ['with the file that names it', ['events', 'last-']],
  ])('finds that the last decision was deleted, %s', (_name, places) => {
    const run = started({ stages: [{ id: 'a', checkpoint: {} }, { id: 'b' }] });
    run.submit();
    run.decide('approve');
    run.remove(...places.map((place) => filesIn(run, place).sort().at(-1)));
    expect(errorsOf(verifyRun(run.options))).toEqual(['run-altered']);
  });

  it('says when a Run is from a newer huoban', () => {
    const run = started({ stages }).edit('.huoban/runs/r/resolved.json', '"format": 1', '"format": 2');
    expect(errorsOf(runStatus({ cwd: run.cwd }))).toEqual(['run-format']);
  });
});

describe('finding the Run', () => {
  it('takes the only open one without reading those that have ended', () => {
    const run = started({ stages: [{ id: 'a' }] });
    run.submit();
    run.write({ [filesIn(run, 'events')[0]]: 'damaged' });
    startRun({ cwd: run.cwd, flow: 'work', name: 'open' });
    expect(accepted(nextInRun({ cwd: run.cwd })).run).toBe('open');
    expect(listRuns({ cwd: run.cwd })).toMatchObject({ ok: true, result: [{ name: 'open' }], diagnostics: [{}] });
  });

  it('archives only a Run that has ended, which stays readable and keeps its name', () => {
    const run = started({ stages: stages.slice(0, 1) });
    expect(errorsOf(archiveRun(run.options))).toEqual(['run-open']);
    run.submit({ doc: 'one' });
    accepted(archiveRun(run.options));
    expect([run.exists('.huoban/runs/r'), run.read(run.status().artifacts[0].path)]).toEqual([false, 'one']);
    accepted(verifyRun(run.options));
    expect(errorsOf(startRun({ cwd: run.cwd, flow: 'work', name: 'r' }))).toEqual(['run-exists']);
  });
});

describe('in git', () => {
  function merged(work) {
    const run = started({ stages });
    const commit = () => [run.git('add', '-A'), run.git('commit', '-m', 'work')];
    run.git('init', '-b', 'main');
    commit();
    for (const branch of ['left', 'right']) {
      run.git('checkout', '-b', branch, 'main');
      work(run, branch);
      commit();
    }
    run.git('merge', 'left');
    return run;
  }

  it('merges different Runs with no conflict', () => {
    const run = merged(({ cwd }) => accepted(startRun({ cwd, flow: 'work' })));
    expect(accepted(listRuns({ cwd: run.cwd }))).toHaveLength(3);
  });

  it('says when git would not carry a Run', () => {
    const { cwd } = started({ stages }, { '.gitignore': 'runs/\n' });
    expect(startRun({ cwd, flow: 'work' })).toMatchObject({ ok: true, diagnostics: [{ code: 'run-ignored' }] });
  });

  it('detects one Run advanced twice, and goes on with the history that a person keeps', () => {
    const run = merged((each, by) => each.submit({ doc: by }, { by }));
    const refused = run.submit({ doc: 'more' });
    expect([errorsOf(refused), errorsOf(verifyRun(run.options))]).toEqual([['run-diverged'], ['run-diverged']]);
    expect(run.run(['run', 'list']).stdout).not.toContain('There is no Run');
    const [, keep] = /(\w{12}) \(a submitted by left/.exec(refused.diagnostics[0].message)!;
    expect(run.run(['checkpoint', 'answer', '--keep', keep]).status).toBe(0);
    expect([run.where(), run.read(run.status().artifacts[0].path)]).toEqual(['b', 'left']);
    accepted(verifyRun(run.options));
  });

  it('survives a checkout that converts line endings, and a project that ignores such files', () => {
    const run = merged((each, branch) => each.write({ [branch]: '' }));
    run.write({ '.gitignore': 'artifacts/\n*.log\n*.json\n', 'gbk.log': Buffer.from([0xd6, 0xd0, 10]) });
    accepted(submitRun({ ...run.options, outputs: { doc: 'gbk.log' } }));
    run.git('add', '-A');
    run.git('commit', '-m', 'work');
    const clone = project();
    clone.git('clone', '-c', 'core.autocrlf=true', run.root, '.');
    expect(clone.read(filesIn(clone, 'events')[0])).toContain('\r\n');
    accepted(verifyRun({ cwd: clone.cwd }));
    expect(accepted(nextInRun({ cwd: clone.cwd })).stage.id).toBe('b');
  });
});

describe('under stress', () => {
  const submit = ['run', 'submit', '--step', '1', '--output', 'doc=out.md'];
  const types = (run) => accepted(runTimeline(run.options)).map(({ type }) => type);

  it('counts one of several simultaneous submits, and every simultaneous record', async () => {
    const run = started({ stages }, { 'out.md': 'Work.' });
    const calls = [1, 2, 3, 4].flatMap((count) => [submit, ['run', 'record', 'decision', `Rule ${count}`]]);
    const codes = await Promise.all(calls.map((args) => launch(run.cwd, args)));
    expect(codes.sort()).toEqual([0, 0, 0, 0, 0, 1, 1, 1]);
    expect(types(run).sort()).toEqual(['recorded', 'recorded', 'recorded', 'recorded', 'started', 'submitted']);
  });

  it('has a submit whole or not at all, wherever it is killed', async () => {
    const killer = `const fs = require('node:fs');
      let left = Number(process.env.KILL_AT);
      for (const name of ['writeFileSync', 'renameSync', 'unlinkSync', 'rmSync']) {
        const real = fs[name];
        fs[name] = (...args) => (--left === 0 && process.kill(process.pid, 'SIGKILL'), real(...args));
      }`;
    const seen = new Set();
    for (let KILL_AT = 1, code; code !== 0; KILL_AT++) {
      const run = started({ stages: stages.slice(0, 1) }, { 'out.md': 'Work.', 'kill.cjs': killer });
      code = await launch(run.cwd, submit, ['--require', run.at('kill.cjs')], { KILL_AT });
      accepted(verifyRun(run.options));
      if (code !== 0) seen.add(run.where());
      run.submit({ doc: 'again' }, { step: 1 });
      expect(types(run)).toEqual(['started', 'submitted']);
    }
    expect([...seen]).toEqual(['a', 'Completed']);
  });
});
