import { expect, it } from 'vitest';
import { refusal, rows, withPack } from './support.js';

const MEASURED = { Measurements: rows('Latency | 1 s | 0.5 s | pass') };
const USUAL = {
  spec: { 'Acceptance criteria': rows('AC1 | g | w | t', 'AC2 | g | w | t') },
  design: { Options: rows('A | x | y | yes', 'B | x | y | no') },
  tasks: {
    Tasks: rows('T1 | One | a.js |', 'T2 | Two | b.js | T1'),
    Phases: rows('P1 | T1 | AC1 |', 'P2 | T2 | AC2 | P1'),
  },
  completion: { Tasks: rows('T1 | done | a.js | t | 1a2b', 'T2 | done | b.js | t | 3c4d') },
  review: { verdict: 'passed' },
  qa: {
    verdict: 'passed',
    Criteria: rows('AC1 | one | pass', 'AC2 | two | pass', 'T1 | one | pass', 'T2 | two | pass'),
  },
  performance: MEASURED,
  canary: MEASURED,
  history: { History: rows('r | 2026-06-23 | Export') },
};
const ONE_OPTION = { design: { Options: rows('A | x | y | yes') } };
const RULES = '.huoban/flows/sdd/project-rules.yaml';

function pack() {
  const project = withPack('sdd', USUAL);
  project.git('init', '--initial-branch=feature');
  return project;
}

const begin = (inputs = {}) => pack().start({ request: 'Export to CSV', ...inputs });

/** Does good work and approves it until the Run is at `goal`. Gives the stages that it did. */
function advance(run, goal) {
  const done: string[] = [];
  for (let at = run.where(); at !== goal; at = run.where()) {
    if (at.endsWith(':flow')) run.approve();
    else {
      done.push(at);
      run.pass({}, ...(at === 'archive' ? ['--outcome', 'merged'] : []));
    }
  }
  return done;
}

function at(goal, inputs = {}) {
  const run = begin(inputs);
  advance(run, goal);
  return run;
}

it('has the analyst wait for the approval of a valid PRD', () => {
  const run = begin();
  const { status } = run.pass();
  expect(status.stages.slice(0, 2)).toMatchObject([{ state: 'waiting' }, { id: 'spec', state: 'blocked' }]);
  run.approve();
  expect(run.where()).toBe('spec');
});

it('names a missing section three times, and then blocks', () => {
  const run = begin();
  for (const after of ['prd', 'prd', 'prd:attempts']) {
    expect(refusal(run.submit({ prd: { Risks: null } }))).toContain('"Risks" is missing');
    expect(run.where()).toBe(after);
  }
});

it('refuses a design with one option, except in Quick', () => {
  expect(refusal(at('design').submit(ONE_OPTION))).toContain('at least two options');
  expect(begin({ level: 'quick' }).pass(ONE_OPTION).status.checkpoints).toMatchObject([{ returnTo: ['design'] }]);
});

it('asks git whether the work is committed, and on a feature branch', () => {
  const run = at('code', { level: 'quick' });
  run.git('checkout', '-b', 'main');
  run.write({ 'src/forgotten.js': '1' });
  expect(refusal(run.submit())).toMatch(
    /other than main, master or trunk\. Not met\.\n.*is committed.*found "src\/forgotten\.js"/,
  );
  run.git('checkout', '-b', 'export');
  run.git('add', 'src');
  expect(refusal(run.submit())).toMatch(/^check-failed: Every file .*found "src\/forgotten\.js"/);
  run.git('commit', '-m', 'Export');
  run.pass();
  expect(run.where()).toBe('qa');
});

it('sends a passed review with a CRITICAL to the coder, and a conditional one to QA', () => {
  const run = at('review');
  run.pass({ review: { Issues: rows('I1 | critical | a.js | Loses data') } }, '--outcome', 'passed');
  expect(run.where()).toBe('code');
  run.pass();
  run.pass({ review: { verdict: 'conditional', Issues: rows('I1 | MAJOR | a.js | Slow') } });
  expect(run.where()).toBe('qa');
  run.pass();
  expect(refusal(run.submit())).toContain('MAJOR issue of the review is listed. Not met: missing I1.');
});

it.each([
  ['review', 2, {}],
  ['qa', 4, { level: 'quick' }],
])('blocks when %s fails after %i repairs, until a person decides', (stage, repairs, inputs) => {
  const run = begin(inputs);
  for (let failures = 1; failures <= repairs + 1; failures++) {
    advance(run, stage);
    run.pass({ [stage]: { verdict: 'failed' } });
    expect(run.where()).toBe(failures > repairs ? `${stage}:limit` : 'code');
  }
  expect(refusal(run.huoban('run', 'submit'))).toContain('checkpoint-pending');
  run.ok('checkpoint', 'request-changes', '--to', 'design');
  expect(run.where()).toBe('design');
});

it('does not pass QA with a criterion untested', () => {
  const run = at('qa');
  expect(refusal(run.submit({ qa: { Criteria: rows('AC1 | one | pass') } }))).toContain('missing AC2');
  run.pass({ qa: { Criteria: rows('AC1 | one | pass', 'AC2 | | untested') } }, '--outcome', 'passed');
  expect(run.where()).toBe('code');
});

it('has QA cover every task in Quick, and the archivist commit the baseline', () => {
  const run = at('qa', { level: 'quick' });
  expect(refusal(run.submit({ qa: { Criteria: rows('T1 | one | pass') } }))).toContain('missing T2');
  run.pass();
  run.write({ 'docs/current/design.md': 'The design.' });
  expect(refusal(run.submit({}, '--outcome', 'merged'))).toContain('found "docs/current/design.md"');
});

it('sends a design fault to the architect, and voids the approvals from there on', () => {
  const run = at('accept:flow');
  const { status } = run.ok('checkpoint', 'request-changes', '--to', 'design', '--note', 'Wrong approach.');
  expect(status.checkpoints.map(({ stage, phase }) => `${stage} ${phase}`)).toEqual([
    'prd Approved',
    'spec Approved',
    'design Expired',
    'accept ChangesRequested',
  ]);
  expect(run.brief().stage).toMatchObject({ id: 'design', returned: expect.stringContaining('Wrong approach.') });
});

it.each([
  [{ files: 2 }, 'design code qa archive'],
  [
    { request: 'Fix the payments page', kind: 'chore' },
    'prd spec design security code review qa performance canary accept archive',
  ],
])('with %j has exactly the stages %s', (inputs, stages) => {
  expect(advance(begin(inputs), 'Completed').join(' ')).toBe(stages);
});

it('does not start phase 2 until phase 1 is accepted', () => {
  const run = at('code', { incremental: true });
  expect(refusal(run.submit({}, '--item', 'P2'))).toContain('P1 must be finished first');
  advance(run, 'accept:flow');
  expect(refusal(run.huoban('run', 'submit', '--item', 'P2'))).toContain('checkpoint-pending');
  run.approve();
  expect(run.brief().stage.item.id).toBe('P2');
  expect(advance(run, 'archive').join(' ')).toBe('code review qa accept regression');
});

it('lets a project turn off R5 and R2 and add R11, but not turn off R3', () => {
  const project = pack();
  project.edit(RULES, 'layers: []', 'layers: [{ name: R3, merge: replace }]');
  expect(refusal(project.huoban('validate'))).toContain('locked-layer');
  project.edit(RULES, '{ name: R3,', '{ name: R11, content: R11 is ours. }, { name: R2, merge: replace }, { name: R5,');
  project.ok('validate');
  const run = project.start({ request: 'Export' });
  expect(run.brief().stage.context.match(/^R\d+/gm).join(' ')).toBe('R1 R3 R4 R6 R7 R8 R9 R10 R11');
  advance(run, 'design');
  expect(run.submit(ONE_OPTION).status).toBe(0);
});

it.each(['merged', 'hotfix'])('archives only with evidence or a waiver, and once: %s', (outcome) => {
  const run = at('archive');
  const submit = [...run.prepare({}, { skipsEvidence: true }), '--outcome'];
  expect(refusal(run.huoban(...submit, 'merged'))).toContain('evidence `merged`');
  if (outcome === 'merged') run.ok('run', 'exec', '--label', 'merged', '--', 'git', '--version');
  else run.ok(...submit, 'hotfix');
  expect(refusal(run.huoban('run', 'archive'))).toContain('run-open');
  if (outcome === 'merged') run.ok(...submit, 'merged');
  else run.approve();
  run.ok('run', 'archive');
  expect(run.huoban('run', 'verify').diagnostics[0].hint).toContain('run list --archived');
  expect(refusal(run.huoban('run', 'archive', 'r'))).toContain('run-exists');
  expect(run.exists('.huoban/runs/r')).toBe(false);
  expect(run.ok('explain', 'Run/r').timeline.filter(({ type }) => type === 'archived')).toHaveLength(1);
});
