import { describe, expect, it } from 'vitest';
import { applyProposal, nextInRun, runStatus, submitRun } from '../../src/index.js';
import { codesOf } from '../support/project.js';
import { accepted, edits, errorsOf, proposing, started } from './support.js';

describe('a submitted file that is edited afterwards', () => {
  const outputs = [{ name: 'doc' }];
  const spec = { stages: [{ id: 'a', outputs, checkpoint: {} }, { id: 'b', outputs }, { id: 'c' }] };

  function submitted() {
    const run = started(spec, { 'doc.md': 'One.' });
    const submit = () => accepted(submitRun({ ...run.options, outputs: { doc: 'doc.md' } }));
    submit();
    return { run, submit, warnings: () => codesOf(runStatus(run.options)) };
  }

  it('is pointed out before and after the approval, and counts once the work is sent back', () => {
    const { run, submit, warnings } = submitted();
    expect(warnings()).toEqual([]);
    run.write({ 'doc.md': 'Two.' });
    expect([nextInRun(run.options), run.decide('approve')].flatMap(codesOf)).toEqual([
      'source-changed',
      'source-changed',
    ]);
    expect([run.where(), warnings()]).toEqual(['b', ['source-changed']]);
    expect(errorsOf(run.decide('requestChanges'))).toEqual(['no-checkpoint']);
    expect(errorsOf(run.decide('requestChanges', { to: 'c' }))).toEqual(['invalid-decision']);
    accepted(run.decide('requestChanges', { to: 'a', note: 'Use my edit.' }));
    expect([run.status().checkpoints[0].phase, run.brief().stage.returned]).toEqual([
      'Expired',
      expect.stringContaining('Use my edit.'),
    ]);
    submit();
    expect([run.where(), warnings()]).toEqual(['a:flow', []]);
  });

  it('can be deleted, or used again for another output', () => {
    const { run, submit, warnings } = submitted();
    run.decide('approve');
    run.remove('doc.md');
    expect(warnings()).toEqual([]);
    run.write({ 'doc.md': 'Two.' });
    submit();
    expect(warnings()).toEqual([]);
  });
});

describe('a read-only stage', () => {
  it('reports and records the files that changed during it', () => {
    const files = { 'a.js': '1', 'b.js': '1', 'same.js': '1', '.gitignore': 'cache\n' };
    const run = started({ stages: [{ id: 'a', readOnly: true, outputs: [{ name: 'doc' }] }, { id: 'b' }] }, files);
    run.write({ 'a.js': '2', 'c.js': '1', cache: 'x', 'doc.md': 'Work.' }).remove('b.js');
    expect(submitRun({ ...run.options, outputs: { doc: 'doc.md' } })).toMatchObject({
      ok: true,
      diagnostics: [{ code: 'project-edited', message: expect.stringContaining('a.js, c.js and b.js changed') }],
    });
    expect(run.status().observedSideEffects.map(({ target }) => target)).toEqual(['a.js', 'c.js', 'b.js']);
    run.write({ 'a.js': '3' });
    expect(codesOf(run.submit())).toEqual([]);
  });

  it('records them also for a refused submission that a person accepts', () => {
    const checks = [{ message: 'Tested.', require: { of: 'evidence.tests' } }];
    const run = started({ stages: [{ id: 'a', readOnly: true, attempts: 1, checks }] });
    run.write({ 'a.js': '1' });
    run.submit();
    run.decide('approve');
    expect(run.status().observedSideEffects).toMatchObject([{ stage: 'a', target: 'a.js' }]);
  });

  it('is not blamed for the fragments that were applied before it', () => {
    const run = started({ stages: proposing.stages.map((stage) => ({ ...stage, readOnly: true })) });
    run.submit(edits({ path: 'new/a.js', after: 'a' }));
    accepted(applyProposal({ ...run.options, select: 'all' }));
    run.write({ 'b.js': 'b' });
    run.submit();
    expect(run.status().observedSideEffects).toMatchObject([{ stage: 'b', target: 'b.js' }]);
  });
});
