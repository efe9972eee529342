import { describe, expect, it } from 'vitest';
import { applyProposal, execInRun, previewProposal, recordInRun, submitRun } from '../../src/index.js';
import { BIN, codesOf, object } from '../support/project.js';
import { accepted, edits, errorsOf, policy, proposing, skill, started } from './support.js';

const twoStages = { stages: [{ id: 'a' }, { id: 'b' }] };
const record = (run, type, text, more = {}) => recordInRun({ ...run.options, type, text, ...more });
const exec = (run, script, more = {}) => execInRun({ ...run.options, command: ['node', '-e', script], ...more });

describe('Checkpoints', () => {
  it('waives only what is waivable, and only for that submission', () => {
    const checkpoints = [{ after: 'a', waivable: true }, { after: 'b', waivable: true }, { after: 'c' }];
    const run = started({ stages: [{ id: 'a' }, { id: 'b' }, { id: 'c' }], checkpoints });
    run.submit({}, { auto: true });
    expect(run.status().checkpoints).toMatchObject([{ phase: 'Approved', decision: { via: 'auto' } }]);
    run.submit();
    expect(run.where()).toBe('b:flow');
    run.decide('approve');
    run.submit({}, { auto: true });
    expect(run.where()).toBe('c:flow');
  });

  it('takes an answer as an approval only where the question said so', () => {
    const template = '## Questions\n| Question | Advice |\n|---|---|\n';
    const outputs = [{ name: 'doc', template, records: { questions: 'question' } }];
    const checkpoints = [{ after: 'a', waivable: true, reason: 'Approve the plan.' }];
    const run = started({ stages: [{ id: 'a', outputs }, { id: 'b' }], checkpoints });
    record(run, 'question', 'Which port?');
    expect(run.brief().markdown).not.toContain('approve');
    run.decide('answer', { note: '80' });
    run.write({ 'doc.md': `${template}| Which host? | This one |\n` });
    const { stdout } = run.run(['run', 'submit', '--output', 'doc=doc.md']);
    expect(stdout).toMatch(/This one[^]*Approve the plan\.[^]*answer, and so approve/);
    run.decide('answer', { note: 'This one.' });
    expect(run.where()).toBe('b');
  });

  it('takes no short cut past a gate when work is accepted at a limit', () => {
    const outcomes = [{ name: 'again', next: 'a', limit: 0 }, { name: 'trivial', next: 'c' }, { name: 'passed' }];
    const run = started({ stages: [{ id: 'a', outcomes }, { id: 'b', checkpoint: {} }, { id: 'c' }] });
    run.submit({}, { outcome: 'again' });
    run.decide('approve');
    expect([run.where(), run.status().stages[0].outcome]).toEqual(['b', 'passed']);
  });

  it('refuses a decision that was meant for another Checkpoint, or for none', () => {
    const run = started({ stages: [{ id: 'a', checkpoint: {} }] });
    expect(errorsOf(run.decide('approve'))).toEqual(['no-checkpoint']);
    run.submit();
    expect(errorsOf(run.decide('approve', { id: 'C2' }))).toEqual(['run-moved']);
    run.decide('reject');
    expect(run.where()).toBe('Failed');
  });

  it('stops mid-stage for a question, whose answer stays in every brief', () => {
    const run = started(twoStages);
    record(run, 'question', 'Which port?');
    expect(errorsOf(run.decide('approve'))).toEqual(['invalid-decision']);
    expect(errorsOf(run.decide('answer'))).toEqual(['usage']);
    run.decide('answer', { note: '8080，别改' });
    run.submit();
    expect(run.brief().markdown).toContain('Q1: Which port?\n    Answer: 8080，别改');
  });
});

describe('side effects', () => {
  it('stops for one that was not declared', () => {
    const run = started(twoStages);
    record(run, 'effect', 'readFile');
    expect(run.where()).toBe('a');
    record(run, 'effect', 'publishRemote', { target: 'origin' });
    expect(run.where()).toBe('a:effect');
    expect(run.status().conditions).toContainEqual(expect.objectContaining({ type: 'UndeclaredSideEffectObserved' }));
    expect(run.status().observedSideEffects[1]).toMatchObject({ type: 'publishRemote', target: 'origin', stage: 'a' });
  });

  it('still waits for one after a refused submission is accepted', () => {
    const checks = [{ message: 'Tested.', require: { of: 'evidence.tests' } }];
    const run = started({ stages: [{ id: 'a', attempts: 1, checks }, { id: 'b' }] });
    run.submit();
    record(run, 'effect', 'publishRemote');
    run.decide('approve');
    expect(run.where()).toBe('a:effect');
    run.decide('approve');
    expect(run.where()).toBe('b');
  });

  it('asks for leave: a deny refuses, a no goes on, and a yes covers the effect', () => {
    const run = started(twoStages, policy({ effect: 'deny', when: { sideEffects: ['spendMoney'] } }));
    expect(errorsOf(record(run, 'request', 'spendMoney'))).toEqual(['run-denied']);
    record(run, 'request', 'deleteFile');
    run.decide('reject');
    record(run, 'request', 'deleteFile');
    run.decide('approve');
    record(run, 'effect', 'deleteFile');
    expect(run.where()).toBe('a');
  });
});

describe('Lifecycle handlers', () => {
  it('are due until they succeed or run out of tries, also after the end', () => {
    const handlers = [
      { event: 'runStarted', role: 'worker-role', delivery: 'atMostOnce' },
      { event: 'runCompleted', role: 'worker-role', retry: { maxAttempts: 2 } },
    ];
    const run = started({ stages: [{ id: 'a', requires: { role: 'worker-role' } }], lifecycle: { handlers } });
    const due = () => run.brief().handlers.map(({ event }) => event);
    const fail = () => record(run, 'handler', 'worker-role', { failed: true });
    expect(due()).toEqual(['runStarted']);
    fail();
    run.submit();
    fail();
    expect(due()).toEqual(['runCompleted']);
    fail();
    expect([due(), errorsOf(fail()), run.where()]).toEqual([[], ['invalid-record'], 'Completed']);
  });

  it('is handed out once approved, whatever becomes of a stage that the Policy asks about', () => {
    const run = started(
      { stages: [{ id: 'a', requires: { role: 'r' } }], lifecycle: { handlers: [{ event: 'runFailed', role: 'r' }] } },
      policy({ effect: 'requireApproval', when: { sideEffects: ['readFile'] } }),
    );
    run.decide('approve');
    run.decide('reject');
    expect(run.brief()).toMatchObject({ phase: 'Failed', handlers: [{ event: 'runFailed' }] });
  });

  it('is not due for an altered Artifact, where its result could not be kept', () => {
    const handlers = [{ event: 'checkpointRequired', role: 'a' }];
    const run = started({ stages: [{ id: 'a', outputs: [{ name: 'doc' }] }, { id: 'b' }], lifecycle: { handlers } });
    run.submit({ doc: 'One.' });
    run.write({ [run.status().artifacts[0].path]: 'Two.' });
    expect([run.where(), run.brief().handlers]).toEqual(['b:altered', []]);
  });

  it('is withheld while the Policy asks about it', () => {
    const run = started(
      { stages: [{ id: 'a' }], lifecycle: { handlers: [{ event: 'runStarted', role: 'tell' }] } },
      {
        '.huoban/flows/teller.yaml': skill('teller', ['unknown']),
        '.huoban/config.yaml': 'hosts: [agents]\nbindings: { tell: { skillRef: teller } }\n',
      },
    );
    expect([run.where(), run.brief().handlers, run.status().handlersDue]).toEqual(['a:policy', [], undefined]);
    expect(errorsOf(record(run, 'handler', 'tell'))).toEqual(['invalid-record']);
    run.decide('approve');
    expect(run.brief().handlers).toMatchObject([{ instructions: 'Act as teller.', timeoutSeconds: 60 }]);
  });
});

describe('findings', () => {
  it('follows its line, and is flagged when the line is gone', () => {
    const run = started(twoStages, { 'a.js': 'one\ntwo\n' });
    record(run, 'finding', 'Wrong', { path: 'a.js', line: 2 });
    run.write({ 'a.js': 'zero\none\n  two\n' });
    expect(run.status().records).toMatchObject([{ id: 'F1', line: 3 }]);
    run.write({ 'a.js': 'one\n' });
    expect(run.status().records).toMatchObject([{ unanchored: true }]);
  });

  it('refuses another finding under an id that is taken, where it would be lost as a repeat', () => {
    const run = started(twoStages);
    const report = (text) => codesOf(record(run, 'finding', text, { id: 'F1', path: 'a.js' }));
    expect(['Off by one', 'off by one', 'Injection'].map(report)).toEqual([
      [],
      ['record-repeated'],
      ['invalid-record'],
    ]);
  });

  it('keeps no hash of a line of a git-ignored file', () => {
    const run = started(twoStages, { '.gitignore': '.env\n', '.env': 'PIN=1234\n', 'a.js': 'one\n' });
    for (const path of ['.env', 'a.js']) record(run, 'finding', 'Weak', { path, line: 1 });
    expect(run.status().records.map(({ line, anchor }) => [line, !!anchor])).toEqual([
      [1, false],
      [1, true],
    ]);
  });

  it('pins at most 50 decisions, and a person can unpin one', () => {
    const run = started(twoStages);
    for (let count = 0; count < 50; count++) record(run, 'decision', `Rule ${count}.`);
    expect(errorsOf(record(run, 'decision', 'More.'))).toEqual(['limit-exceeded']);
    run.decide('answer', { record: 'd1', state: 'dismissed' });
    accepted(record(run, 'decision', 'More.'));
    expect(run.brief().markdown).not.toContain('Rule 0.');
  });
});

describe('evidence', () => {
  const checks = [{ message: 'Tests pass.', require: { of: 'evidence.tests', is: 'passed' } }];
  const tested = { stages: ['a', 'b'].map((id) => ({ id, checks })) };

  it('counts only if it passed, in this step, against the files as they are', async () => {
    const run = started(tested, { 'a.js': '1', '.gitignore': 'cache\n' });
    const reason = () => run.submit().diagnostics[0]?.message;
    expect(errorsOf(await exec(run, 'process.exit(3)', { label: 'tests' }))).toEqual(['command-failed']);
    expect(reason()).toContain('"failed"');
    await exec(run, '0', { label: 'tests' });
    run.write({ 'a.js': '2' });
    expect(reason()).toContain('"stale"');
    run.write({ 'a.js': '1', cache: 'x' });
    expect(reason()).toBeUndefined();
    expect(reason()).toContain('there is none');
  });

  it('keeps output and credentials out of tracked files, and uses no shell', async () => {
    const run = started(twoStages);
    const command = ['node', '-e', 'console.log(process.argv[1].toUpperCase())', '$home; x', 'token=abcdef123456'];
    const { log } = accepted(await execInRun({ ...run.options, command }));
    expect(run.read(log)).toBe('$HOME; X\n');
    expect(JSON.stringify(run.snapshot())).not.toMatch(/HOME|abcdef123456/);
  });

  it('holds in a checkout that has a plain file for a symlink', async () => {
    const run = started(tested, { 'a.js': '1', 'b.js': { link: 'a.js' } });
    await exec(run, '0', { label: 'tests' });
    run.remove('b.js');
    run.write({ 'b.js': 'a.js' });
    accepted(run.submit());
  });

  it('does not tell a read-only stage to mend a failure', async () => {
    const { diagnostics } = await exec(started({ stages: [{ id: 'a', readOnly: true }] }), 'process.exit(1)');
    expect(diagnostics).toMatchObject([{ code: 'command-failed', hint: expect.stringContaining('report it') }]);
  });

  it('warns when the command changes the project', async () => {
    expect(codesOf(await exec(started(twoStages), 'fs.writeFileSync("made", "")'))).toEqual(['evidence-stale']);
  });

  it('ends with the command, though a process that it started lives on', async () => {
    const script = `const child = require('node:child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 6e4)'],
      { stdio: 'inherit', detached: true, cwd: require('node:os').tmpdir() });
      child.unref();
      console.log(child.pid);`;
    const run = started({ stages: [{ id: 'a' }] });
    const { log } = accepted(await execInRun({ ...run.options, command: [process.execPath, '-e', script] }));
    expect(process.kill(Number.parseInt(run.read(log), 10))).toBe(true);
  });

  it('says how to record what a check lacks', () => {
    const checks = [{ message: 'Tested.', require: { of: 'evidence.tests', is: 'passed' } }];
    const [{ hint }] = started({ stages: [{ id: 'a', checks }] }).submit().diagnostics;
    expect(hint).toContain('huoban run exec r --label tests -- COMMAND');
  });

  it('reports a program that is not there', async () => {
    const run = started(twoStages);
    expect((await execInRun({ ...run.options, command: ['npm test'] })).diagnostics).toMatchObject([
      { code: 'io-error', message: "There is no program 'npm test'." },
    ]);
    expect(run.status().evidence).toEqual([]);
  });

  it('obeys a deny that was added after the start, and one for a single host', async () => {
    const run = started(twoStages);
    run.write(policy({ effect: 'deny', when: { commands: ['node'] }, hosts: ['claude'] }));
    expect(errorsOf(await exec(run, 'fs.writeFileSync("ran", "")'))).toEqual(['run-denied']);
    expect(run.exists('ran')).toBe(false);
  });

  it('runs a command that the Policy asks about once for each approval', async () => {
    const run = started(twoStages, policy({ effect: 'requireApproval', when: { commands: ['node'] } }));
    const script = 'fs.appendFileSync("ran", "x")';
    expect(errorsOf(await exec(run, script))).toEqual(['checkpoint-pending']);
    run.decide('approve');
    accepted(await exec(run, script));
    expect(errorsOf(await exec(run, script))).toEqual(['checkpoint-pending']);
    expect(run.read('ran')).toBe('x');
  });

  it('makes no decision from inside a command', async () => {
    const run = started(twoStages);
    record(run, 'finding', 'Wrong');
    const dismiss = ['checkpoint', 'answer', '--record', 'F1', '--state', 'dismissed', '--note', 'x'];
    const unmarked = ['env', '-u', 'HUOBAN_RUN_EXEC', 'huoban', ...dismiss];
    expect(errorsOf(await execInRun({ ...run.options, command: unmarked }))).toEqual(['run-denied']);
    const words = JSON.stringify([BIN, ...dismiss]);
    const { result } = await exec(run, `child_process.spawnSync(process.execPath, ${words}, { stdio: 'inherit' })`);
    expect(run.read(result.log)).toContain('run-denied');
    expect(run.status().records[0].state).toBe('open');
  });
});

describe('facts from git', () => {
  const outcomes = [
    { name: 'clean', when: { of: 'git.uncommitted', atMost: 0 } },
    { name: 'detached', when: { of: 'git.branch', is: '' } },
    { name: 'dirty', when: { of: 'git.uncommitted' } },
    { name: 'none' },
  ];
  const stage = { id: 'a', outputs: [{ name: 'doc' }], outcomes };

  it.each([
    ['none', []],
    ['clean', ['init', 'add a.js', 'commit -m One']],
    ['dirty', ['init']],
    ['dirty', ['init', 'add a.js', 'commit -m One', 'mv a.js b.js']],
    ['detached', ['init', 'commit --allow-empty -m One', 'checkout --detach']],
  ])('make the outcome %s after %j, whatever becomes of the output', (outcome, commands) => {
    const run = started({ stages: [stage] }, { 'a.js': '1', '报告 [1].md': 'Done.' });
    for (const command of commands) run.git(...command.split(' '));
    const { status } = accepted(submitRun({ ...run.options, outputs: { doc: '报告 [1].md' } }));
    expect(status.stages[0].outcome).toBe(outcome);
  });
});

describe('proposals', () => {
  it('changes only the bytes of its fragments', () => {
    const run = started(proposing, { 'a.txt': '\uFEFFone\r\ntwo\r\nthree\nfour' });
    run.submit(
      edits(
        { path: 'a.txt', before: 'four', after: '$& 4' },
        { path: './a.txt', before: 'one\ntwo\n', after: '1\n2\n' },
        { path: 'new/b.txt', after: 'b\n' },
      ),
    );
    expect(accepted(previewProposal(run.options)).fragments[1].diff).toContain('-two\n+1\n');
    accepted(applyProposal({ ...run.options, select: 'all' }));
    expect([run.read('a.txt'), run.read('new/b.txt')]).toEqual(['\uFEFF1\r\n2\r\nthree\n$& 4', 'b\n']);
  });

  it('places a YAML block that is part of a line, or a last line with no line break', () => {
    const run = started(proposing, { 'a.js': 'one(1);\ntwo' });
    const fragments = [
      { before: 'one\n', after: 'uno\n' },
      { before: 'two\n', after: 'dos\n' },
    ];
    accepted(run.submit(edits(...fragments.map((each) => ({ path: 'a.js', ...each })))));
    accepted(applyProposal({ ...run.options, select: 'all' }));
    expect(run.read('a.js')).toBe('uno(1);\ndos');
  });

  it('writes nothing if the Policy denies one path', () => {
    const run = started(proposing, policy({ effect: 'deny', when: { sideEffects: ['writeFile'], paths: ['gen/**'] } }));
    run.submit(edits({ path: 'a.txt', after: 'a' }, { path: 'gen/b.txt', after: 'b' }));
    const before = run.snapshot();
    expect(errorsOf(applyProposal({ ...run.options, select: 'all' }))).toEqual(['run-denied']);
    expect(run.snapshot()).toEqual(before);
  });

  it("is held to the Policy of the proposer's Trust record, whoever does the next stage", () => {
    const rules = [{ effect: 'deny', when: { sideEffects: ['writeFile'], paths: ['gen/**'] } }];
    const trust = { subjectRef: { kind: 'Skill', name: 'guest' }, source: { type: 'local' }, level: 'reviewed' };
    const run = started(
      { stages: [{ ...proposing.stages[0], uses: 'guest' }, { id: 'b' }] },
      {
        '.huoban/flows/guest.yaml': skill('guest'),
        '.huoban/trust/limits.yaml': object('Policy', 'limits', { rules }),
        '.huoban/trust/guest.yaml': object('Trust', 'guest', { ...trust, policyRefs: ['limits'] }),
      },
    );
    accepted(run.submit(edits({ path: 'gen/b.txt', after: 'b' })));
    expect(errorsOf(applyProposal({ ...run.options, select: 'all' }))).toEqual(['run-denied']);
    expect(run.hostFiles()).toEqual({});
  });

  it.each([
    [[{ path: '.huoban/runs/r/x', after: '' }]],
    [[{ path: 'a.txt', after: '' }]],
    [[{ path: 'A.TXT', after: '' }]],
    [[{ path: 'a.txt/b', after: '' }]],
    [['one t', 'two'].map((before) => ({ path: 'a.txt', before, after: '' }))],
    [['b', 'b/c'].map((path) => ({ path, after: '' }))],
    [[{ path: 'b', after: '', fixes: ['F9'] }]],
  ])('refuses %j', (fragments) => {
    const run = started(proposing, { 'a.txt': 'one two' });
    expect(errorsOf(run.submit(edits(...fragments)))).toEqual(['proposal-invalid']);
  });

  it('is replaced only on request, and only by a sound one', () => {
    const run = started(proposing);
    run.submit(edits({ path: 'a', after: 'a' }));
    expect(errorsOf(run.submit(edits({ path: 'b', after: 'b' })))).toEqual(['checkpoint-pending']);
    expect(run.submit(edits({ path: '../b', after: 'b' }), { replace: true }).ok).toBe(false);
    expect(run.status().checkpoints).toMatchObject([{ phase: 'Pending' }]);
    run.submit(edits({ path: 'b', after: 'b' }), { replace: true });
    expect(errorsOf(applyProposal({ ...run.options, select: [1], id: 'C1' }))).toEqual(['run-moved']);
    applyProposal({ ...run.options, select: [1] });
    expect(run.hostFiles()).toEqual({ b: 'b' });
  });
});
