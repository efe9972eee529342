import { describe, expect, it } from 'vitest';
import { validate } from '../../src/index.js';
import { codesOf, object } from '../support/project.js';
import { example, flow, REVIEW, skill, withObjects } from './support.js';

const first = { id: 'a', outputs: [{ name: 'notes', artifactType: 'markdown' }] };
const taking = (from, more = {}) => ({ id: 'b', inputs: [{ name: 'notes', from, ...more }] });
const handling = (handler) =>
  flow([first], { lifecycle: { handlers: [{ event: 'runFailed', role: 'r', ...handler }] } });

describe('a Flow', () => {
  it.each([
    ['a repeated stage id', flow([first, first]), 'duplicate-name'],
    ['a repeated output', flow([{ id: 'a', outputs: [{ name: 'x' }, { name: 'x' }] }]), 'duplicate-name'],
    ['a source of no known form', flow([first, taking('notes')]), 'invalid-data-flow'],
    ['a source in no stage', flow([first, taking('stages.c.outputs.notes')]), 'invalid-data-flow'],
    ['a source in no output', flow([first, taking('stages.a.outputs.note')]), 'invalid-data-flow'],
    ['a source in a later stage', flow([taking('stages.a.outputs.notes'), first]), 'invalid-data-flow'],
    ['a Checkpoint after no stage', flow([first], { checkpoints: [{ after: 'z' }] }), 'unknown-stage'],
    ['a command', flow([{ id: 'a', run: 'make' }]), 'unknown-field'],
    ['a `uses` that names nothing', flow([{ id: 'a', uses: 'nobody' }]), 'unresolved-reference'],
    [
      'a `uses` without the capability',
      flow([{ id: 'a', uses: 'one', requires: { capability: 'example.com/other' } }]),
      'capability-mismatch',
    ],
    [
      'two providers for one role',
      flow(['one', 'two'].map((uses) => ({ id: uses, uses, requires: { role: 'r' } }))),
      'ambiguous-binding',
    ],
    [
      'an input of the wrong type',
      flow([first, { ...taking('stages.a.outputs.notes'), uses: 'two' }]),
      'artifact-type-mismatch',
    ],
    ['an output of the wrong type', flow([{ ...first, uses: 'two' }]), 'artifact-type-mismatch'],
    ['an unknown event', handling({ event: 'onSave' }), 'invalid-value'],
    ['an unbounded timeout', handling({ timeoutSeconds: 1e6 }), 'invalid-value'],
    ['unbounded retries', handling({ retry: { maxAttempts: 99 } }), 'invalid-value'],
    [
      'a retry of what is delivered once',
      handling({ delivery: 'atMostOnce', retry: { maxAttempts: 2 } }),
      'invalid-handler',
    ],
  ])('is refused for %s, with its position', (_case, text, code) => {
    const typed = { inputs: [{ name: 'notes', type: 'json' }], outputs: [{ name: 'notes', artifactType: 'json' }] };
    const outcome = validate(withObjects([text, skill('one'), skill('two', typed)]));
    expect(outcome.ok).toBe(false);
    expect(outcome.diagnostics).toMatchObject([{ code, file: '.huoban/flows/objects.yaml', line: expect.any(Number) }]);
  });

  it('may take an optional input from a later stage, and leave its roles to a Run', () => {
    const stages = [
      taking('stages.a.outputs.notes', { optional: true }),
      { ...first, requires: { capability: REVIEW } },
    ];
    expect(validate(withObjects([flow(stages)])).diagnostics).toEqual([]);
  });

  it('cannot bring a Profile that changes a locked layer', () => {
    const profile = (name, more) => object('Profile', name, { layers: [{ name: 'risk', content: name, ...more }] });
    const objects = [flow([first], { profileRefs: ['lax'] }), profile('lax', { merge: 'override' })];
    const outcome = validate(withObjects(objects, { '.huoban/profiles/base.yaml': profile('base', { locked: true }) }));
    expect(codesOf(outcome)).toEqual(['locked-layer']);
  });
});

describe('the examples', () => {
  it('are valid, and there is one of each kind', () => {
    expect(validate(example()).diagnostics).toEqual([]);
    const { diagnostics, result } = validate(example('kinds'));
    expect(diagnostics).toEqual([]);
    expect(new Set(result!.objects.map((id) => id.split('/')[0])).size).toBe(10);
  });
});
