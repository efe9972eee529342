import { describe, expect, it } from 'vitest';
import { cancelRun, explain, startRun, validate } from '../../src/index.js';
import { codesOf, object } from '../support/project.js';
import { accepted, errorsOf, skill, started, withFlow } from './support.js';

const review = (extra = {}) => ({
  id: 'review',
  outcomes: [{ name: 'pass' }, { name: 'fail', next: 'build', ...extra }, { name: 'abort', end: 'Failed' }],
});

describe('routing', () => {
  it('follows named outcomes back, on and to an end', () => {
    const run = started({ stages: [{ id: 'build' }, review(), { id: 'ship' }] });
    run.submit();
    expect(errorsOf(run.submit())).toEqual(['invalid-outcome']);
    expect(errorsOf(run.submit({}, { outcome: 'maybe' }))).toEqual(['invalid-outcome']);
    run.submit({}, { outcome: 'FAIL' });
    expect(run.brief().stage).toMatchObject({ id: 'build', round: 2, returned: 'Stage review ended as "fail".' });
    run.submit();
    run.submit({}, { outcome: 'abort' });
    expect(run.where()).toBe('Failed');
    expect(errorsOf(run.submit())).toEqual(['run-ended']);
  });

  it('derives an outcome from the output, whatever is claimed', () => {
    const outputs = [{ name: 'note', template: '---\nscore: 0\n---\n' }];
    const outcomes = [{ name: 'low', when: { of: 'outputs.note.score', atMost: 4 }, next: 'rate' }, { name: 'high' }];
    const run = started({ stages: [{ id: 'rate', outputs, outcomes }] });
    expect(codesOf(run.submit({ note: '---\nscore: 3\n---\n' }, { outcome: 'high' }))).toEqual(['outcome-derived']);
    expect(errorsOf(run.submit({ note: '---\nscore: 9\n---\n' }, { outcome: 'low' }))).toEqual(['invalid-outcome']);
    run.submit({ note: '---\nscore: 9\n---\n' });
    expect(run.status()).toMatchObject({ phase: 'Completed', stages: [{ rounds: 2, outcome: 'high' }] });
  });

  it("keeps a person's request in the briefs until the stage at which they made it is passed", () => {
    const stages = [{ id: 'build' }, review({ description: 'A test fails.' }), { id: 'accept' }, { id: 'ship' }];
    const run = started({ stages, checkpoints: [{ after: 'accept', returnTo: ['build'] }] });
    const toAcceptance = () => [{}, { outcome: 'pass' }].forEach((claim) => accepted(run.submit({}, claim)));
    toAcceptance();
    run.submit();
    run.decide('requestChanges', { note: 'Use tabs.' });
    expect(run.brief().markdown.match(/Use tabs/g)).toHaveLength(1);
    run.submit();
    run.submit({}, { outcome: 'fail' });
    expect(run.brief().markdown).toMatch(/Use tabs\.\n- Stage review ended as "fail"\.\n +A test fails\./);
    toAcceptance();
    expect(run.brief().stage).toMatchObject({ id: 'accept', changesAsked: [expect.stringContaining('Use tabs.')] });
    run.submit();
    run.decide('approve');
    expect(run.brief().stage).toMatchObject({ id: 'ship', changesAsked: [] });
  });

  it('forgets the earlier work of a stage that is now skipped', () => {
    const run = started({
      stages: [
        { id: 'size', outcomes: [{ name: 'big' }, { name: 'small' }] },
        { id: 'audit', when: { of: 'stages.size.outcome', is: 'big' }, outputs: [{ name: 'doc' }] },
        { id: 'answer-audit', when: { of: 'outputs.doc' } },
        { id: 'build', inputs: [{ name: 'doc', from: 'stages.audit.outputs.doc' }] },
      ],
      checkpoints: [{ after: 'audit', returnTo: ['size'] }],
    });
    run.submit({}, { outcome: 'big' });
    run.submit({ doc: 'Never approved.' });
    run.decide('requestChanges');
    run.submit({}, { outcome: 'small' });
    expect(run.brief().stage).toMatchObject({ id: 'build', inputs: [] });
  });

  it('can be cancelled while it waits', () => {
    const run = started({ stages: [{ id: 'a', checkpoint: { required: true } }] });
    run.submit();
    accepted(cancelRun(run.options));
    expect(run.where()).toBe('Cancelled');
    expect(errorsOf(run.decide('approve'))).toEqual(['run-ended']);
  });
});

describe('counters', () => {
  function failedTwice(spec) {
    const run = started(spec);
    for (let round = 0; round < 2; round++) {
      run.submit();
      run.submit({}, { outcome: 'fail' });
    }
    expect(run.where()).toBe('review:limit');
    return run;
  }

  it('gives one more round each time that a person asks for it', () => {
    const run = failedTwice({ stages: [{ id: 'build' }, review({ limit: 1 })] });
    run.decide('requestChanges');
    run.submit();
    run.submit({}, { outcome: 'fail' });
    expect(run.where()).toBe('review:limit');
  });

  it('passes on the words that asked for the further round, and no others', () => {
    const checkpoints = [{ after: 'build', limit: 0 }];
    const run = started({ stages: [{ id: 'build' }, review({ limit: 0 })], checkpoints });
    run.submit();
    run.decide('requestChanges', { note: 'Use tabs.' });
    run.decide('requestChanges', { note: 'One more round.' });
    expect(run.brief().stage.returned).toMatch(/:\nUse tabs\.\nOne more round\.$/);
    run.submit();
    run.decide('approve', { note: 'Looks great.' });
    run.submit({}, { outcome: 'fail' });
    run.decide('requestChanges');
    expect(run.brief().stage.returned).toMatch(/limit of 0 rounds\.\)\.$/);
  });

  it("accepts the work as it is, and still holds the stage's own gate", () => {
    const checkpoints = [{ after: 'review', when: { of: 'outcome', is: 'pass' } }];
    const run = failedTwice({ limit: 1, stages: [{ id: 'build' }, review(), { id: 'ship' }], checkpoints });
    run.decide('approve');
    expect(run.where()).toBe('review:flow');
    run.decide('approve');
    expect(run.where()).toBe('ship');
  });

  it('counts refusals, and keeps the last for a person to accept', () => {
    const outputs = [{ name: 'doc', template: '## Goal\n' }];
    const run = started({ stages: [{ id: 'a', attempts: 2, outputs }, { id: 'b' }] });
    expect(errorsOf(run.submit({ doc: 'one' }))).toEqual(['template-unmet']);
    expect(run.where()).toBe('a');
    run.submit({ doc: 'two' });
    expect(run.where()).toBe('a:attempts');
    run.decide('approve');
    expect(run.where()).toBe('b');
    expect(run.read(run.status().artifacts[0].path)).toBe('two');
  });
});

describe('parameters', () => {
  const parameters = [
    { name: 'request' },
    { name: 'size', type: 'number', optional: true },
    {
      name: 'level',
      values: ['low', 'high'],
      default: 'low',
      cases: [{ value: 'high', when: { of: 'user.request', mentions: ['auth', 'migrat*', '支付'] } }],
    },
  ];
  const spec = { parameters, stages: [{ id: 'audit', when: { of: 'user.level', is: 'high' } }, { id: 'build' }] };

  it.each([
    [{ request: 'Credit the author' }, 'build'],
    [{ request: 'Fix Auth.' }, 'audit'],
    [{ request: 'Run the migration' }, 'audit'],
    [{ request: '修复支付流程' }, 'audit'],
    [{ request: 'Fix auth', level: 'LOW' }, 'build'],
  ])('%j starts at %s', (inputs, stage) => expect(started(spec, {}, inputs).where()).toBe(stage));

  it('names every bad input, and starts nothing', () => {
    const project = withFlow(spec);
    const outcome = startRun({ cwd: project.cwd, flow: 'work', inputs: { size: 'big', levle: 'high' } });
    expect(outcome.diagnostics.map(({ message }) => message)).toEqual([
      'The Flow has no input "levle".',
      'The Flow needs the input "request".',
      'The input "size" cannot be "big".',
    ]);
    expect(project.exists('.huoban/runs')).toBe(false);
  });
});

describe('for-each', () => {
  const template = '## Parts\n| ID | Depends on |\n|---|---|\n';
  const stages = [
    { id: 'plan', outputs: [{ name: 'plan', template }] },
    { id: 'build', forEach: { of: 'outputs.plan.parts', through: 'accept' } },
    { id: 'accept' },
    { id: 'ship' },
  ];
  const checkpoints = [{ after: 'accept', returnTo: ['build', 'plan'] }];

  function atSecondAcceptance() {
    const run = started({ stages, checkpoints });
    run.submit({ plan: `${template}| A | |\n| B | A |\n` });
    run.submit();
    run.submit();
    run.decide('approve');
    expect(run.brief().stage).toMatchObject({ id: 'build', item: { id: 'B' } });
    run.submit();
    run.submit();
    return run;
  }

  it('repeats the stages for each row, and then goes on', () => {
    const run = atSecondAcceptance();
    run.decide('approve');
    expect(run.where()).toBe('ship');
  });

  it.each([
    ['build', 'Approved'],
    ['plan', 'Expired'],
  ])("going back to %s leaves the first row's approval %s", (to, phase) => {
    const run = atSecondAcceptance();
    run.decide('requestChanges', { to });
    expect(run.status().checkpoints[0].phase).toBe(phase);
  });

  it('keeps a request about a later row while the rows before it are done again', () => {
    const run = atSecondAcceptance();
    run.decide('requestChanges', { to: 'plan', note: 'Use tabs in B.' });
    run.submit({ plan: `${template}| A | |\n| B | A |\n` });
    for (const id of ['A', 'B']) {
      expect(run.brief().stage).toMatchObject({ item: { id }, changesAsked: [expect.stringContaining('tabs in B')] });
      run.submit();
      run.submit();
      run.decide('approve');
    }
    expect(run.brief().stage).toMatchObject({ id: 'ship', changesAsked: [] });
  });

  it("does not pass off another row's Artifacts as earlier work on this one", () => {
    const inputs = [{ name: 'notes', from: 'stages.build.outputs.notes', optional: true }];
    const outputs = [{ name: 'notes' }, { name: 'log' }];
    const run = started({
      stages: [stages[0], { id: 'build', forEach: { of: 'outputs.plan.parts' }, inputs, outputs }],
    });
    run.submit({ plan: `${template}| A | |\n| B | |\n` });
    run.submit({ notes: 'One.', log: 'Two.' });
    expect(run.brief().stage.earlier).toEqual([]);
    expect(run.brief().markdown).toContain('notes, from round 1 of build, for item A');
  });

  it("voids an approval of a row whose id is also that of an earlier repetition's", () => {
    const again = { id: 'ship', forEach: { of: 'outputs.plan.parts', through: 'watch' }, checkpoint: {} };
    const run = started({ stages: [...stages.slice(0, 3), again, { id: 'watch' }] });
    run.submit({ plan: `${template}| A | |\n` });
    for (let count = 0; count < 3; count++) run.submit();
    run.decide('approve');
    run.decide('requestChanges', { to: 'ship' });
    expect(run.status().checkpoints[0]).toMatchObject({ item: 'A', phase: 'Expired' });
  });

  it('refuses an outcome that jumps ahead out of the repeated stages', () => {
    const outcomes = [
      { name: 'nothing-to-do', next: 'ship' },
      { name: 'unsafe', next: 'escalate' },
    ];
    const project = withFlow({ stages: [...stages.with(1, { ...stages[1], outcomes } as any), { id: 'escalate' }] });
    expect(validate({ cwd: project.cwd }).diagnostics).toMatchObject([
      { code: 'invalid-routing', message: expect.stringContaining('"unsafe" cannot jump ahead') },
    ]);
  });

  it('refuses a row that depends on one that is not above it', () => {
    const { diagnostics } = started({ stages }).submit({ plan: `${template}| A | B |\n| B | |\n` });
    expect(diagnostics).toMatchObject([{ code: 'template-unmet', line: 4 }]);
  });
});

describe('actors', () => {
  it.each([
    ['one', 'two', 'independent'],
    ['one', ' ONE', 'self'],
    ['one', undefined, 'self'],
    ['one', ' ', 'self'],
    [undefined, 'two', 'self'],
  ])('built by %s and reviewed by %s is %s', (builder, reviewer, independence) => {
    const run = started({ stages: [{ id: 'build' }, { id: 'review', independentOf: ['build'] }] });
    run.submit({}, { by: builder });
    run.submit({}, { by: reviewer });
    expect(run.status().stages[1].independence).toBe(independence);
  });
});

describe('checking a Flow', () => {
  const outputs = [{ name: 'doc', template: '## Items\n| ID | Result |\n|---|---|\n' }];
  const requiring = (require) => ({ outputs, checks: [{ message: 'm', require }] });

  it.each([
    [{ outcomes: [{ name: 'x', next: 'aa' }] }, 'There is no stage "aa".'],
    [{ outcomes: [{ name: 'x', limit: 1 }] }, 'is not a loop'],
    [{ outcomes: [{ name: 'x', next: 'a', end: 'Failed' }] }, 'has both'],
    [{ when: { of: 'user.levle' } }, 'there is no "levle"'],
    [{ when: { of: 'evidence.tests' } }, 'there is no "evidence"'],
    [{ when: { of: 'git.branch' } }, 'there is no "git"'],
    [requiring({ of: 'outputs.doc.itmes' }), 'there is no "itmes"'],
    [requiring({ of: 'outputs.doc.items.id', where: { reslt: 'x' } }), 'has no column "reslt"'],
    [{ outputs, forEach: { of: 'outputs.doc.items.id' } }, 'is not a table'],
    [{ outputs, forEach: { of: 'outputs.doc.itmes' } }, 'there is no "itmes"'],
    [requiring({ is: 'x' }), 'does not say what it tests'],
    [{ outputs: [{ ...outputs[0], records: { other: 'question' } }] }, 'has no table "other"'],
    [{ outputs: [{ name: 'doc', path: '../doc.md' }] }, 'leads out of the project'],
  ])('%j', (stage, words) => {
    const { diagnostics } = validate({ cwd: withFlow({ stages: [{ id: 'a', ...stage }] }).cwd });
    expect(diagnostics).toMatchObject([
      { code: 'invalid-routing', message: expect.stringContaining(words), line: expect.any(Number) },
    ]);
  });

  it('explains the routes, and a kept Run', () => {
    const run = started({ stages: [{ id: 'build' }, review({ limit: 2 })] });
    run.submit({}, { by: 'builder' });
    expect(accepted(explain({ cwd: run.cwd, subject: 'Flow/work' })).text).toContain('fail → build, at most 2 times');
    expect(accepted(explain({ cwd: run.cwd, subject: 'Run/r' })).text).toContain('build submitted by builder');
  });
});

describe('starting', () => {
  const files = (effect) => ({
    '.huoban/flows/publisher.yaml': skill('publisher', ['publishRemote']),
    '.huoban/policies/p.yaml': object('Policy', 'p', { rules: [{ effect, when: { sideEffects: ['publishRemote'] } }] }),
  });
  const spec = { stages: [{ id: 'a' }, { id: 'ship', uses: 'publisher' }] };

  it('takes the inputs, bindings and Policies of an authored Run', () => {
    const spec = {
      flowRef: 'work',
      inputs: { topic: 'tides' },
      bindings: { a: { skillRef: 'other' } },
      policyRefs: ['asks'],
    };
    const team = withFlow(
      { stages: [{ id: 'a', inputs: [{ name: 'topic', from: 'user.topic' }] }] },
      {
        '.huoban/flows/mine.yaml': object('Run', 'mine', spec),
        '.huoban/flows/other.yaml': skill('other'),
        '.huoban/flows/asks.yaml': object('Policy', 'asks', {
          rules: [{ effect: 'requireApproval', when: { sideEffects: ['readFile'] } }],
        }),
      },
    );
    expect(accepted(startRun({ cwd: team.cwd, flow: 'mine' }))).toMatchObject({
      spec: { mode: 'execute', inputs: { topic: 'tides' }, bindings: { a: { skillRef: { name: 'other' } } } },
      status: { phase: 'WaitingForCheckpoint' },
    });
  });

  it('starts a printed Run only while its snapshot holds', () => {
    const team = withFlow({ stages: [{ id: 'a' }] });
    team.write({ '.huoban/flows/planned.yaml': team.run(['print', '--dry-run', 'work']).stdout });
    accepted(startRun({ cwd: team.cwd, flow: 'Run/work-dry-run' }));
    team.edit('.huoban/flows/worker.yaml', 'Act as', 'Work as');
    expect(errorsOf(startRun({ cwd: team.cwd, flow: 'work-dry-run' }))).toEqual(['snapshot-changed']);
  });

  it("tells the agent and the reader of a report about a review's sandbox", () => {
    const record = {
      subjectRef: { kind: 'Skill', name: 'worker' },
      source: { type: 'local' },
      level: 'reviewed',
      sandbox: { required: true, network: 'deny' },
    };
    const run = started({ stages: [{ id: 'a' }] }, { '.huoban/trust/t.yaml': object('Trust', 't', record) });
    expect(run.brief().markdown).toContain('only in a sandbox and with no network access');
    expect(run.run(['preflight', 'Run/r']).stdout).toMatch(/SandboxRequired.*Skill\/worker/);
  });

  it('is refused by a deny', () => {
    expect(errorsOf(startRun({ cwd: withFlow(spec, files('deny')).cwd, flow: 'work' }))).toEqual(['plan-denied']);
  });

  it('stops before a stage that the Policy asks about, even in auto mode', () => {
    const run = started(spec, files('requireApproval'));
    run.submit({}, { auto: true });
    expect(run.where()).toBe('ship:policy');
    run.decide('approve');
    expect(run.where()).toBe('ship');
  });

  it('asks again when the work comes back to that stage', () => {
    const run = started(spec, files('requireApproval'));
    run.submit();
    run.decide('approve');
    run.decide('requestChanges', { to: 'a' });
    run.submit();
    expect([run.where(), run.status().checkpoints[0].phase]).toEqual(['ship:policy', 'Expired']);
  });

  it('is refused on a machine that lacks a Requirement', () => {
    const requirements = [{ type: 'env', name: 'HUOBAN_TEST_UNSET' }];
    const needy = object('Skill', 'worker', { capabilities: [], sideEffects: { declared: [] }, requirements });
    const project = withFlow({ stages: [{ id: 'a' }] }, { '.huoban/flows/worker.yaml': needy });
    expect(errorsOf(startRun({ cwd: project.cwd, flow: 'work' }))).toEqual(['requirement-unmet']);
  });

  it.each([
    ['r', 'run-exists'],
    ['R', 'run-exists'],
    ['../r', 'usage'],
    ['con', 'usage'],
  ])('refuses the name %s', (name, code) => {
    const run = started({ stages: [{ id: 'a' }] });
    expect(errorsOf(startRun({ cwd: run.cwd, flow: 'work', name }))).toEqual([code]);
  });

  it('locks a copy with no personal Profile, and needs nothing else afterwards', () => {
    const profiles = { '.huoban/profiles/team.md': 'Team text.\n', '.huoban/local/me.md': 'Personal text.\n' };
    const run = started({ stages: [{ id: 'a' }] }, profiles);
    run.remove('.huoban/flows', '.huoban/profiles');
    run.write({ '.huoban/config.yaml': '[' });
    expect(run.brief().stage).toMatchObject({ instructions: 'Act as worker.', context: 'Team text.\n' });
    expect(JSON.stringify(run.snapshot())).not.toContain('Personal');
    expect(accepted(run.submit()).status.phase).toBe('Completed');
  });
});
