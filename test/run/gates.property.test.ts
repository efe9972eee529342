import fc from 'fast-check';
import { expect, it } from 'vitest';
import { recordInRun } from '../../src/index.js';
import { started } from './support.js';

const limit = fc.option(fc.nat(2), { nil: undefined });
const shape = fc.record({
  back: fc.nat(3),
  limit,
  gate: fc.constantFrom('none', 'required', 'required', 'waivable'),
  attempts: fc.constantFrom(undefined, 1, 2),
});
const command = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      submit: fc.constantFrom('pass', 'fail', 'fail'),
      auto: fc.boolean(),
      sound: fc.constantFrom(true, true, true, false),
    }),
  },
  { weight: 5, arbitrary: fc.record({ decide: fc.constantFrom('approve', 'approve', 'requestChanges', 'answer') }) },
  { weight: 1, arbitrary: fc.constantFrom({ ask: true }, { tamper: true }) },
);

const backOf = (shapes, at) => shapes[at].back % (at + 1);

const flowOf = (shapes, inAll) => ({
  limit: inAll,
  stages: shapes.map(({ limit: most, attempts }, at) => ({
    id: `s${at}`,
    attempts,
    outputs: [{ name: 'doc', template: '## Work\n' }],
    outcomes: [{ name: 'pass' }, { name: 'fail', next: `s${backOf(shapes, at)}`, limit: most }],
  })),
  checkpoints: shapes.flatMap(({ gate }, at) =>
    gate === 'none' ? [] : { after: `s${at}`, waivable: gate === 'waivable', when: { of: 'outcome', is: 'pass' } },
  ),
});

function perform(run, step, serial) {
  if (step.submit) {
    const doc = `${step.sound ? '## Work' : 'Idle'}\n${serial}\n`;
    return run.submit({ doc }, { outcome: step.submit, auto: step.auto }).ok;
  }
  if (step.decide) return run.decide(step.decide, { note: 'words' }).ok;
  if (step.ask) return recordInRun({ ...run.options, type: 'question', text: `Why ${serial}?` }).ok;
  const last = run.status().artifacts.at(-1);
  if (last) run.write({ [last.path]: 'altered' });
  return false;
}

const positionOf = ({ currentStage, stages }) => (currentStage ? Number(currentStage.slice(1)) : stages.length);

it('passes no gate without a valid decision, and no loop past its limit', () => {
  const seen = { gates: 0, limits: 0 };
  const flows = fc.array(shape, { minLength: 1, maxLength: 4 });
  const sequences = fc.array(command, { minLength: 20, maxLength: 30 });
  const property = fc.property(flows, limit, sequences, (shapes, inAll, steps) => {
    const run = started(flowOf(shapes, inAll));
    // The model knows only which commands succeeded: who cleared each stage, and how often each has looped.
    const cleared = shapes.map(() => false);
    const loops = shapes.map(() => 0);
    let [before, total, isFailing] = [run.status(), 0, false];
    for (const [serial, step] of steps.entries() as Iterable<[number, any]>) {
      const at = positionOf(before);
      const cause = run.where().split(':')[1];
      const ok = perform(run, step, serial);
      const after = run.status();
      const now = positionOf(after);
      if (step.submit && !cause && at < shapes.length) {
        cleared[at] = ok && step.auto && shapes[at].gate === 'waivable';
        isFailing = step.submit === 'fail';
      }
      if (ok && step.decide === 'approve' && cause === 'flow') cleared[at] = true;
      if (step.submit && cause) expect(ok).toBe(false);

      const hasLooped = after.step > before.step && now <= at;
      const isByPerson = step.decide === 'requestChanges';
      if (hasLooped && !isByPerson) {
        expect(isFailing).toBe(true);
        expect(loops[at]).toBeLessThan(shapes[at].limit ?? Infinity);
        expect(total).toBeLessThan(inAll ?? Infinity);
      }
      if (hasLooped && (!isByPerson || cause === 'limit')) [loops[at], total] = [loops[at] + 1, total + 1];
      if (hasLooped) cleared.fill(false, now);
      if (ok && cause === 'limit') seen.limits++;
      if (now > at) {
        loops[at] = 0;
        expect(now).toBe(at + 1);
        for (const [passed, { gate }] of shapes.slice(0, now).entries()) {
          const { path } = after.artifacts.findLast(({ stage }) => stage === `s${passed}`);
          expect(run.read(path)).not.toBe('altered');
          if (gate !== 'none') expect(cleared[passed]).toBe(true);
        }
        if (shapes[at].gate !== 'none') seen.gates++;
      }
      before = after;
    }
  });
  fc.assert(property, { seed: 6, numRuns: 40 });
  expect(Math.min(seen.gates, seen.limits)).toBeGreaterThan(10);
});
