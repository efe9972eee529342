import { finding, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { hashValue } from '../standard/hash.js';
import { valueAt, type JsonMap, type StringMap } from '../standard/json.js';
import type { Stage } from '../standard/kinds/flow.js';
import type { Predicate } from '../standard/kinds/predicate.js';
import { execCommand, refuseWaiting, requireOpen } from './commands.js';
import { editedInStage } from './drift.js';
import type { Submission } from './events.js';
import { gitFacts } from './git-facts.js';
import { append, type Ledger } from './ledger.js';
import { readOutputs, type GivenOutput, type ReadOutputs } from './outputs.js';
import { describePredicate } from './predicate-words.js';
import { evidenceRead, factsRead, holds, problemWith } from './predicate.js';
import { projectFiles } from './project-hash.js';
import { factsOf, independenceOf, inHand, itemInHand, outputFacts, type RunState } from './state.js';
import { folded } from './values.js';

export interface Claim {
  /** The outcome that the stage is said to have had. */
  outcome?: string;
  /** Who did the work. */
  by?: string;
  /** Passes the Checkpoints that the Flow marks waivable, for this submission. */
  auto?: boolean;
  /** Refuses unless the Run is at this step, as the brief gave it. */
  step?: number;
  /** Refuses unless this is the row in hand. */
  item?: string;
  /** Takes the place of a proposal that is waiting. */
  replace?: boolean;
}

function requireTurn(state: RunState, { step = state.step, item, replace }: Claim): void {
  requireOpen(state);
  const isProposal = state.pending.every(({ checkpoint }) => checkpoint.cause === 'proposal');
  if (state.pending.length > 0 && !(replace && isProposal)) refuseWaiting(state);
  const now = `step ${state.step}, stage ${inHand(state).stage.id}`;
  if (step !== state.step) refuse('run-moved', `The submission is for step ${step}, and the Run is at ${now}.`);
  const current = itemInHand(state);
  if (item !== undefined && folded(item) !== folded(current))
    refuse('run-moved', `${item} is not in hand: ${current ? `${current} must be finished first` : now}.`);
}

/** The last evidence of each label in this step, as `passed`, `failed` or `stale`. */
function evidenceFacts({ disk, state }: Ledger, given: readonly GivenOutput[]): StringMap {
  const labelled = state.evidence.filter(({ step, label }) => step === state.step && label);
  if (labelled.length === 0) return {};
  const files = projectFiles(disk);
  // A report that was written after the command ran does not make it stale.
  const fresh = [files, files.filter(([path]) => given.every(({ file }) => file !== path))].map(hashValue);
  return Object.fromEntries(
    labelled.map(({ label, exitCode, projectHash }) => [
      label!,
      exitCode !== 0 ? 'failed' : fresh.includes(projectHash) ? 'passed' : 'stale',
    ]),
  );
}

function readsGit({ checks = [], outcomes = [] }: Stage): boolean {
  const conditions = [...checks.flatMap(({ when, require }) => [when, require]), ...outcomes.map(({ when }) => when)];
  return conditions.some((each) => each && factsRead(each).some((path) => /^git(?:\.|$)/.test(path)));
}

function factsWith(ledger: Ledger, given: readonly GivenOutput[], { outputs }: ReadOutputs, claim: Claim): JsonMap {
  const { disk, state } = ledger;
  const sources = given.flatMap(({ source }) => source ?? []);
  return {
    ...factsOf(state),
    outputs: outputFacts(state, outputs),
    independence: independenceOf(state, claim.by),
    evidence: evidenceFacts(ledger, given),
    git: readsGit(inHand(state).stage) ? gitFacts(disk.root, sources) : undefined,
    outcome: claim.outcome,
  };
}

function chooseOutcome({ id, outcomes = [] }: Stage, claimed: string | undefined, facts: JsonMap): string | undefined {
  const open = outcomes.filter(({ when }) => !when);
  const names = open.map(({ name }) => name);
  const hint = open.length > 0 ? `Pass --outcome ${listOf(names, 'or')}.` : 'Leave out --outcome.';
  const named = claimed === undefined ? undefined : outcomes.find(({ name }) => folded(name) === folded(claimed));
  if (claimed !== undefined && !named)
    refuse('invalid-outcome', `Stage ${id} has no outcome "${claimed}".`, undefined, hint);
  const derived = outcomes.find(({ when }) => when && holds(when, { ...facts, outcome: named?.name }));
  if (derived) return derived.name;
  if (named?.when)
    refuse('invalid-outcome', `"${named.name}" needs ${describePredicate(named.when)}.`, undefined, hint);
  if (named || outcomes.length === 0) return named?.name;
  if (open.length === 1) return open[0]!.name;
  return refuse('invalid-outcome', `The outputs do not settle the outcome of stage ${id}.`, undefined, hint);
}

function evidenceHint({ name }: RunState, require: Predicate, { evidence }: JsonMap): string | undefined {
  const label = evidenceRead(require).find((each) => valueAt(evidence, [each]) !== 'passed');
  if (label === undefined) return undefined;
  const why = valueAt(evidence, [label]) === 'stale' ? "The project's files have changed since it ran. " : '';
  return `${why}Record it with ${execCommand(name, label)}, and submit again.`;
}

function failedChecks(state: RunState, facts: JsonMap): Diagnostic[] {
  return (inHand(state).stage.checks ?? []).flatMap(({ message, require, when }) => {
    const problem = holds(when, facts) ? problemWith(require, facts) : undefined;
    if (problem === undefined) return [];
    const text = `${message.trim()} Not met${problem && `: ${problem}`}.`;
    return finding('check-failed', text, undefined, evidenceHint(state, require, facts));
  });
}

function countAttempt(ledger: Ledger, submission: Submission, read: ReadOutputs, problems: Diagnostic[]): Diagnostic[] {
  const { state } = ledger;
  const { id, attempts } = inHand(state).stage;
  if (attempts === undefined || state.pending.length > 0) return [];
  const left = attempts - state.refusals - 1;
  if (left === 0) ledger.changes.push(...read.copies);
  const held = left === 0 ? { ...submission, auto: undefined } : undefined;
  append(ledger, { type: 'refused', stage: id, problems: problems.map(({ message }) => message), submission: held });
  const next = left === 0 ? 'The Run now waits for a person.' : `After ${left} more, the Run waits for a person.`;
  return [finding('attempt-counted', `That was attempt ${attempts - left} of ${attempts}. ${next}`)];
}

/** Checks the work of the stage in hand and, if it holds, keeps it and routes. Errors mean that it was refused. */
export function submit(ledger: Ledger, given: readonly GivenOutput[], claim: Claim): Diagnostic[] {
  requireTurn(ledger.state, claim);
  const { stage } = inHand(ledger.state);
  const read = readOutputs(ledger, given);
  const facts = factsWith(ledger, given, read, claim);
  const outcome = chooseOutcome(stage, claim.outcome, facts);
  const problems = [...read.problems, ...failedChecks(ledger.state, { ...facts, outcome })];
  const { outputs, records, warnings } = read;
  const edited = editedInStage(ledger, given);
  const submission = { stage: stage.id, outcome, by: claim.by, auto: claim.auto, outputs, records, edited };
  if (problems.length > 0) return [...problems, ...countAttempt(ledger, submission, read, problems)];
  ledger.changes.push(...read.copies);
  append(ledger, { type: 'submitted', submission });
  if (edited)
    warnings.push(
      finding('project-edited', `Stage ${stage.id} is read-only, and ${listOf(edited)} changed during it.`),
    );
  if (claim.outcome !== undefined && folded(claim.outcome) !== folded(outcome))
    warnings.push(finding('outcome-derived', `The outputs make the outcome "${outcome}", not "${claim.outcome}".`));
  return warnings;
}
