import type { CodeTable } from '../code-entry.js';

export const objectCodes = {
  'unknown-kind': {
    severity: 'error',
    meaning: '`kind` is not one of the ten kinds. Concepts such as Eval or Binding are parts of a kind.',
    hint: 'Use Profile, Policy, Skill, Adapter, Flow, Run, Checkpoint, Artifact, Trust or Registry.',
  },
  'unknown-field': {
    severity: 'error',
    meaning: 'A field is not in the schema. A misspelt field would otherwise be ignored without a word.',
    hint: 'Remove the field, or move it under `extensions` if another tool reads it.',
  },
  'missing-field': {
    severity: 'error',
    meaning: 'A required field is absent.',
    hint: 'Add the field.',
  },
  'invalid-value': {
    severity: 'error',
    meaning: 'A value has the wrong type, form or range for its field.',
    hint: 'Correct the value.',
  },
  'duplicate-name': {
    severity: 'error',
    meaning: 'Two objects of one kind, or two parts of one object, have the same name.',
    hint: 'Rename or remove one of them.',
  },
  'unresolved-reference': {
    severity: 'error',
    meaning: 'A reference names an object that is not there.',
    hint: 'Add the object, or correct the name.',
  },
  'reference-cycle': {
    severity: 'error',
    meaning: 'Profiles extend one another in a circle, so none can come first.',
    hint: 'Remove one of the `extends` entries.',
  },
  'personal-reference': {
    severity: 'error',
    meaning: 'A tracked object refers to a personal one, which teammates do not have.',
    hint: 'Move the object out of `.huoban/local/`, or remove the reference.',
  },
  'generation-mismatch': {
    severity: 'error',
    meaning: 'A reference is pinned to one generation, and the object is at another.',
    hint: 'Review what changed, then update the pin.',
  },
  'generation-not-raised': {
    severity: 'error',
    meaning: "An object's spec changed since the lock recorded it, and its stated generation did not rise.",
    hint: 'Run `huoban validate --fix`.',
  },
  'stale-status': {
    severity: 'warning',
    meaning: 'A status describes another generation of its object.',
    hint: 'Remove the status.',
  },
  'unknown-side-effect': {
    severity: 'warning',
    meaning: "A side effect is not one of the standard's, so it counts as `unknown`.",
    hint: "Use one of the standard's side effects.",
  },
  'ignored-file': {
    severity: 'warning',
    meaning: 'A file or object is in a place where it has no effect.',
    hint: 'Move it to the folder for its kind.',
  },
  'profile-conflict': {
    severity: 'warning',
    meaning: 'A later layer changes a value of an earlier one without saying so. The later value wins.',
    hint: 'Set `merge: override` on the later layer if the change is meant.',
  },
  'merge-type-mismatch': {
    severity: 'error',
    meaning: 'Two layers give one key values that cannot merge, such as a map and a list.',
    hint: 'Give both the same shape, or set `merge: replace` on the later layer.',
  },
  'locked-layer': {
    severity: 'error',
    meaning: 'A layer changes an earlier one that has `locked: true`.',
    hint: 'Put the addition in a layer of another name, or change the locked layer itself.',
  },
  'template-key': {
    severity: 'error',
    meaning: "A `{{ key }}` in a template names nothing printable in the merged layer's data.",
    hint: "Add the key to the layer's `data`.",
  },
} satisfies CodeTable;
