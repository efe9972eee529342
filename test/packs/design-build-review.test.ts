import { expect, it } from 'vitest';
import { refusal, rows, withPack } from './support.js';

const USUAL = {
  design: {
    risk: 'low',
    Tasks: rows('T1 | One', 'T2 | Two'),
    'Acceptance criteria': rows('AC1 | a | r | c', 'AC2 | a | r | c'),
  },
  report: { Tasks: rows('T1 | done |', 'T2 | done |') },
  review: { verdict: 'complete', Results: rows('AC1 | pass | ran it', 'AC2 | pass | ran it') },
};
const BUILT = ['--outcome', 'built'];

const begin = (inputs = {}) =>
  withPack('design-build-review', USUAL, { 'a.js': 'one\n' }).start({ request: 'Add a flag', ...inputs });

function inReview(design = {}) {
  const run = begin();
  run.pass({ design }, '--auto', '--by', 'author');
  run.pass({}, ...BUILT, '--by', 'author');
  return run;
}

it('holds a design with no questions until it is approved', () => {
  const run = begin();
  run.pass();
  expect(refusal(run.huoban('run', 'submit'))).toContain('checkpoint-pending');
  run.approve();
  expect(run.where()).toBe('build');
});

it('waits for an open question even in auto mode; the answer is kept verbatim, and approves', () => {
  const run = begin();
  run.pass({ design: { 'Open questions': rows('Which name? | --dry') } }, '--auto');
  expect(run.where()).toBe('design:question');
  const words = '  Call it "--check",\n不要 --dry ';
  const { status } = run.ok('checkpoint', 'answer', '--by', 'maintainer', '--note', words);
  expect(status.records).toMatchObject([{ text: 'Which name?', note: words }]);
  expect(status.checkpoints[1]).toMatchObject({ cause: 'flow', phase: 'Approved', decision: { by: 'maintainer' } });
  expect(run.where()).toBe('build');
  expect(run.brief().markdown).toContain('Q1: Which name?\n    recommendation: --dry\n    Answer: ');
});

it('proceeds in auto mode, and asks again at the next request', () => {
  const run = begin();
  run.pass({}, '--auto');
  expect(run.where()).toBe('build');
  run.pass({}, '--outcome', 'redesign');
  run.pass();
  expect(run.where()).toBe('design:flow');
});

it('asks before a deletion, whatever is switched off', () => {
  const run = begin({ approveDesign: false });
  run.pass({}, '--auto');
  expect(refusal(run.huoban('run', 'exec', '--', 'rm', '-rf', 'a.js'))).toContain('checkpoint-pending');
  run.ok('checkpoint', 'reject');
  run.ok('run', 'record', 'request', 'deleteFile', '--target', 'a.js');
  expect([run.where(), run.exists('a.js')]).toEqual(['build:request', true]);
});

it('lists two open changes, and moves neither', () => {
  const run = begin().start({ request: 'Another' }, 'second');
  const before = run.snapshot();
  for (const verb of ['next', 'submit']) expect(refusal(run.huoban('run', verb))).toContain('r and second');
  expect(run.snapshot()).toEqual(before);
});

it('halts after each stage in relay mode, and resumes from the files alone', () => {
  const run = begin({ mode: 'relay' });
  run.pass();
  expect(run.run(['checkpoint', 'approve']).stdout).toMatch(/^Stop here.*\.huoban\/runs\/r.*next stage is build/);
  expect(run.run([...run.prepare(), ...BUILT]).stdout).toMatch(/^Stop here.*next stage is review/);
  run.remove('.huoban/local', '.huoban/flows');
  expect(run.ok('run', 'next').stage).toMatchObject({ id: 'review', inputs: [{ name: 'design' }, { name: 'report' }] });
});

it('is still implementing while a task is not done', () => {
  const run = begin();
  run.pass({}, '--auto');
  expect(refusal(run.submit({ report: { Tasks: rows('T1 | done |', 'T2 | not done |') } }, ...BUILT))).toContain(
    '"not done"',
  );
  expect(run.where()).toBe('build');
});

it('refuses a review with a missing, partial or unexcused result, or complete with blockers', () => {
  const run = inReview();
  const refused = (review) => refusal(run.submit({ review }));
  expect(refused({ Results: rows('AC1 | pass | x') })).toContain('missing AC2');
  expect(refused({ Results: rows('AC1 | pass | x', 'AC2 | partial | x') })).toContain('"partial"');
  expect(refused({ Results: rows('AC1 | pass | x', 'AC2 | unverified | x') })).toContain('only what the design allows');
  expect(refused({ Blockers: rows('B1 | Crash') })).toContain('found B1');
  expect(run.where()).toBe('review');
});

it('completes with a criterion unverified, if the design allows it', () => {
  const run = inReview({ 'May stay unverified': rows('AC2 | Needs a phone') });
  run.pass({ review: { Results: rows('AC1 | pass | x', 'AC2 | unverified | No phone') } });
  expect(run.where()).toBe('Completed');
});

it('reworks as round 2, with round 1 intact and its evidence expired', () => {
  const run = inReview();
  const { path } = run.status().artifacts[1];
  const first = run.read(path);
  run.pass({ review: { verdict: 'rework', Blockers: rows('B1 | Crash') } });
  expect(run.brief().stage).toMatchObject({ id: 'build', round: 2 });
  expect(refusal(run.huoban(...run.prepare({}, { skipsEvidence: true }), ...BUILT))).toContain('evidence `tests`');
  const { status } = run.pass({ report: { Deviations: 'Second try.' } }, ...BUILT);
  expect([status.artifacts.at(-1).round, run.read(path)]).toEqual([2, first]);
});

it('does not complete a high risk on a self review', () => {
  const run = inReview({ risk: 'high' });
  const { status } = run.pass({}, '--by', 'author');
  expect(status).toMatchObject({ phase: 'Running', stages: [{}, {}, { independence: 'self' }] });
  expect(run.pass({}, '--by', 'colleague').status.phase).toBe('Completed');
});

it('refuses the pre-write check of a file that changed since it was read', () => {
  const run = begin();
  run.ok('run', 'record', 'fingerprint', 'a.js');
  run.ok('run', 'record', 'fingerprint', './a.js', '--check');
  run.write({ 'a.js': 'theirs\n' });
  expect(refusal(run.huoban('run', 'record', 'fingerprint', 'a.js', '--check'))).toContain('file-changed');
  expect(run.read('a.js')).toBe('theirs\n');
});

it.each([
  ['design', ['--auto']],
  ['build', BUILT],
  ['review', []],
])('runs %s alone', (steps, flags) => {
  const run = begin({ steps });
  expect(run.where()).toBe(steps);
  expect(run.pass({}, ...flags).status.phase).toBe('Completed');
});

it('ends a build alone that needs a redesign', () => {
  expect(begin({ steps: 'build' }).pass({}, '--outcome', 'redesign').status.phase).toBe('Failed');
});
