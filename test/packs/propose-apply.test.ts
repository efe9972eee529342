import { expect, it } from 'vitest';
import { refusal, rows, withPack } from './support.js';

const FILES = { 'a.js': 'one\ntwo\nthree\nthe end\nthe end\n', 'ref.js': 'ref\n' };
const edit = (before, more = {}) => ({ path: 'a.js', reason: 'Why.', before, after: before.toUpperCase(), ...more });
const batch = (more = {}) => ({
  summary: 'Shout',
  fragments: ['one', 'two', 'three'].map((word) => edit(word)),
  ...more,
});
const FINDING = { reply: { Findings: rows('F1 | Too quiet | a.js | 1 | defect | Lower case | Unheard') } };
const PROPOSE = ['--outcome', 'propose', '--by', 'proposer'];
const RESOLVE = ['checkpoint', 'answer', '--record', 'F1', '--state', 'resolved', '--note', 'Fixed.'];

const pack = () => withPack('propose-apply', {}, FILES);
const begin = () => pack().start({ goal: 'Make it louder' });

function proposed(more = {}, run = begin()) {
  run.pass({ proposal: batch(more) }, ...PROPOSE);
  return run;
}

function fixed() {
  const run = begin();
  run.pass({ ...FINDING, proposal: batch({ fragments: [edit('one', { fixes: ['F1'] })] }) }, ...PROPOSE);
  run.ok('run', 'apply', '--select', '1');
  run.ok('run', 'exec', '--finding', 'F1', '--', 'git', '--version');
  return run;
}

it('waits on a valid batch, and changes no file', () => {
  const run = proposed();
  expect([run.where(), run.hostFiles()]).toEqual(['turn:proposal', FILES]);
  expect(refusal(run.huoban('checkpoint', 'approve'))).toContain('invalid-decision');
});

it('refuses to apply with nothing ticked, or with dependencies unconfirmed', () => {
  const run = proposed({ dependencies: ['2 needs 1.'] });
  expect(refusal(run.huoban('run', 'apply'))).toContain('No fragment is selected');
  expect(refusal(run.huoban('run', 'apply', '--select', '1,2'))).toContain('2 needs 1.');
  expect(run.hostFiles()).toEqual(FILES);
  run.ok('run', 'apply', '--select', '1,2', '--confirm-dependencies');
});

it('writes one fragment of three, once', () => {
  const run = proposed();
  const { status } = run.ok('run', 'apply', '--select', '2');
  expect(status.checkpoints[0].decision).toMatchObject({ applied: [2], left: [1, 3] });
  expect(refusal(run.huoban('run', 'apply', '--select', '1'))).toContain('no-checkpoint');
  expect(run.read('a.js')).toBe(FILES['a.js'].replace('two', 'TWO'));
});

it.each(['a.js', 'ref.js'])('is stale once %s is edited, and writes nothing', (file) => {
  const run = proposed({ references: ['ref.js'] });
  run.write({ [file]: `${FILES[file]}more\n` });
  const before = run.snapshot();
  expect(refusal(run.huoban('run', 'apply', '--select', 'all'))).toContain('proposal-stale');
  expect([run.snapshot(), run.status().checkpoints[0].stale]).toEqual([before, [file]]);
});

it('refuses a delete, a rename, an outside path and an ambiguous fragment', () => {
  const run = begin();
  const refused = (fragment) => refusal(run.submit({ proposal: batch({ fragments: [fragment] }) }, ...PROPOSE));
  expect(refused(edit('one', { delete: true }))).toContain('unknown-field');
  expect(refused(edit('one', { renameTo: 'b.js' }))).toContain('unknown-field');
  expect(refused(edit('one', { path: '../a.js' }))).toContain('unsafe-path');
  expect(refused(edit('the end'))).toContain('more than once');
  expect(run.where()).toBe('turn');
});

it.each(['added: 2', 'removed: 2', 'files: 0', 'paths: [src]'])('refuses any part of a batch over { %s }', (budget) => {
  const project = pack();
  project.edit('.huoban/flows/propose-apply/flow.yaml', 'proposal: {}', `proposal: { ${budget} }`);
  const run = proposed({}, project.start({ goal: 'Louder' }));
  expect(refusal(run.huoban('run', 'apply', '--select', '1'))).toContain('over-budget');
  expect(run.hostFiles()).toEqual(FILES);
});

it('refuses edits in an inspect turn', () => {
  expect(refusal(begin().submit({ proposal: batch() }, '--outcome', 'inspect'))).toContain('proposes no edits');
});

it('voids advice when the selection changes', () => {
  const run = proposed();
  run.ok('run', 'apply', '--preview', '--select', '1');
  expect(refusal(run.huoban('run', 'record', 'advice', 'Fine.', '--by', 'proposer'))).toContain('someone other');
  run.ok('run', 'record', 'advice', 'Take 2 as well.', '--by', 'adviser');
  expect(run.brief().markdown).toContain('Take 2 as well.');
  run.ok('run', 'apply', '--preview', '--select', '1,2');
  expect([run.status().records[0].state, run.hostFiles()]).toEqual(['void', FILES]);
  expect(run.brief().markdown).not.toContain('Take 2 as well.');
});

it('has the goal and a pinned decision in full after a long history', () => {
  const run = begin();
  const decision = 'Keep the public names. '.repeat(100).trim();
  run.ok('run', 'record', 'decision', decision);
  for (const turn of 'abc') run.pass({ reply: { Reply: turn.repeat(20_000) } }, '--outcome', 'explain');
  const { markdown } = run.ok('run', 'next');
  expect(markdown).toContain(decision);
  expect(markdown).toContain('goal: Make it louder');
  expect(markdown.length).toBeLessThan(10_000);
});

it('does not resolve a finding with evidence from before an edit', () => {
  const run = fixed();
  run.write({ 'ref.js': 'edited\n' });
  expect(refusal(run.huoban(...RESOLVE, '--evidence', 'E1'))).toContain('changed since E1');
  run.ok('run', 'exec', '--', 'git', '--version');
  expect(refusal(run.huoban(...RESOLVE, '--evidence', 'E2'))).toContain('not run for it');
});

it('leaves a fixed and checked finding for a person to close', () => {
  const run = fixed();
  expect(run.status().records).toMatchObject([{ id: 'F1', state: 'pendingVerification' }]);
  expect(run.ok(...RESOLVE, '--evidence', 'E1').status.records).toMatchObject([{ state: 'resolved', evidence: 'E1' }]);
});

it('keeps a closed finding closed when it is reported again, flagged and single', () => {
  const run = begin();
  run.pass(FINDING, '--outcome', 'inspect');
  run.ok('checkpoint', 'answer', '--record', 'F1', '--state', 'dismissed', '--note', 'Intended.');
  const { status } = run.pass(
    { reply: { Findings: FINDING.reply.Findings.replace('F1', 'F2') } },
    '--outcome',
    'inspect',
  );
  expect(status.records).toMatchObject([{ id: 'F1', state: 'dismissed', reportedAgain: true }]);
});
