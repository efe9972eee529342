import type { CodeTable } from '../code-entry.js';

export const planCodes = {
  'invalid-data-flow': {
    severity: 'error',
    meaning: "A stage's input comes from something that does not exist, or that has not been produced yet.",
    hint: 'Write `user.<name>`, or `stages.<id>.outputs.<name>` for an output of an earlier stage.',
  },
  'unknown-stage': {
    severity: 'error',
    meaning: 'A stage id names no stage of the Flow.',
    hint: '`huoban explain Flow/NAME` lists the stages.',
  },
  'artifact-type-mismatch': {
    severity: 'error',
    meaning: 'A stage and the Skill that is bound to it disagree on the type of an input or output.',
    hint: 'Give both the same type, or bind another Skill.',
  },
  'invalid-handler': {
    severity: 'error',
    meaning: "A Lifecycle handler's delivery and retry contradict each other.",
    hint: 'Set `delivery: atLeastOnce`, or remove `retry`.',
  },
  'unbound-role': {
    severity: 'error',
    meaning: 'Nothing binds a role, and no Skill or Adapter provides its capability.',
    hint: 'Add a provider, or bind the role with `--bind ROLE=NAME`, `uses` or `bindings` in the config.',
  },
  'ambiguous-binding': {
    severity: 'error',
    meaning: 'Several providers could fill a role, and huoban never guesses.',
    hint: 'Choose one with `--bind ROLE=NAME`, `uses` or `bindings` in the config.',
  },
  'unknown-role': {
    severity: 'error',
    meaning: 'A binding names neither a role nor a capability of the Flow, so it would do nothing.',
    hint: '`huoban explain Flow/NAME` lists the roles.',
  },
  'capability-mismatch': {
    severity: 'error',
    meaning: 'A role is bound to a provider that does not declare the capability that the stage needs.',
    hint: 'Bind another provider, or add the capability to this one.',
  },
  'plan-denied': {
    severity: 'error',
    meaning: "A Policy denies a provider's declared side effects, capabilities or trust level.",
    hint: 'Bind another provider, or change the rule.',
  },
  'provider-unreviewed': {
    severity: 'error',
    meaning: 'A role is bound to a provider from a Registry that has no current review.',
    hint: 'Read it, then run `huoban trust Kind/name --reviewer NAME`.',
  },
  'trust-expired': {
    severity: 'warning',
    meaning: 'An object or its files changed after its review, so it counts as untrusted.',
    hint: 'Read the change, then run `huoban trust Kind/name --reviewer NAME`.',
  },
  'trust-outweighed': {
    severity: 'warning',
    meaning: 'Several Trust records hold for one object, and the least trusting counts.',
    hint: 'Change or delete the other record.',
  },
  'snapshot-changed': {
    severity: 'warning',
    meaning: 'The Flow, Profile, Policy or providers of a stored Run are no longer what its snapshot recorded.',
    hint: 'Plan a new Run from the Flow, or restore what changed.',
  },
  'invalid-requirement': {
    severity: 'error',
    meaning: 'A Requirement cannot be checked as it is written.',
    hint: 'Correct the Requirement.',
  },
  'requirement-unmet': {
    severity: 'error',
    meaning: 'This machine lacks something that the work requires. For an optional Requirement it is a warning.',
    hint: 'Provide it, then run `huoban preflight` again.',
  },
  'requirement-unknown': {
    severity: 'warning',
    meaning: 'Preflight could not settle a Requirement, so readiness is `Unknown`.',
    hint: 'Run `huoban preflight --live`.',
  },
  'policy-proposed': {
    severity: 'info',
    meaning: 'A Policy holds rules that were inferred from prose. They are not in force.',
    hint: 'Check each rule under `extensions`, move those that you accept to `spec.rules`, and delete the rest.',
  },
} satisfies CodeTable;
