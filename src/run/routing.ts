import { countOf } from '../diagnostics/wording.js';
import { isMap, unique, type StringMap } from '../standard/json.js';
import type { FlowCheckpoint, StageOutcome } from '../standard/kinds/flow.js';
import { addCheckpoint, raise, voidApprovals, withdrawPending } from './gates.js';
import { factAt, holds } from './predicate.js';
import {
  announce,
  factsOf,
  hashesOf,
  inHand,
  providerInHand,
  repetitionInHand,
  rowId,
  setResult,
  stageNamed,
  type Destination,
  type Loop,
  type RunState,
} from './state.js';

export const destinationOf = (state: RunState, outcome: StageOutcome | undefined): Destination =>
  outcome?.end ?? (outcome?.next === undefined ? state.at + 1 : state.positions.get(outcome.next)!);

const isLoop = (state: RunState, to: Destination): to is number => typeof to === 'number' && to <= state.at;

export function outcomeInHand(state: RunState): StageOutcome | undefined {
  const { stage, result } = inHand(state);
  return stage.outcomes?.find(({ name }) => name === result?.outcome);
}

export function endRun(state: RunState, phase: NonNullable<RunState['ended']>): void {
  withdrawPending(state);
  state.ended = phase;
  announce(state, `run${phase}`);
}

function forgetFrom(state: RunState, at: number): void {
  while ((state.trail.at(-1)?.at ?? -1) >= at) state.trail.pop();
}

/** Past the last repeated stage, the next row starts again at the first. */
function nextRow(state: RunState, at: number): number {
  const repetition = repetitionInHand(state);
  if (!repetition || at <= repetition.last) return at;
  repetition.done++;
  if (repetition.done === repetition.rows.length) return at;
  forgetFrom(state, repetition.first);
  return repetition.first;
}

function beginRepetition(state: RunState, first: number): void {
  const { forEach, id } = state.stages[first]!.stage;
  if (!forEach || state.repetitions.some((begun) => begun.first === first)) return;
  const rows = holds(forEach.when, factsOf(state)) ? factAt(factsOf(state), forEach) : [];
  const last = state.positions.get(forEach.through ?? id)!;
  state.repetitions.push({ first, last, rows: Array.isArray(rows) ? rows.filter(isMap) : [], done: 0 });
}

/** Takes in hand the first stage from `from` that is not skipped. */
export function enter(state: RunState, from: number): void {
  for (let at = nextRow(state, from); at < state.stages.length; at = nextRow(state, at + 1)) {
    beginRepetition(state, at);
    const next = state.stages[at]!;
    if (!holds(next.stage.when, factsOf(state))) {
      state.trail.push({ at, skipped: true });
      // What it gave in an earlier round was for other work, and no approval covers it now.
      setResult(state, next, undefined);
      continue;
    }
    Object.assign(state, { at, step: state.step + 1, refusals: 0, grants: new Set() });
    announce(state, 'stageStarted');
    const { approval } = providerInHand(state);
    if (approval) raise(state, 'policy', approval);
    return;
  }
  endRun(state, 'Completed');
}

function isFinishedRow({ repetitions }: RunState, at: number, item: string | undefined): boolean {
  const repetition = repetitions.find(({ first, last }) => first <= at && at <= last);
  return !!repetition?.rows.some((_, index) => index < repetition.done && rowId(repetition, index) === item);
}

function isLaterRow(state: RunState, item: string | undefined): boolean {
  const repetition = repetitionInHand(state);
  return !!repetition?.rows.some((_, index) => index > repetition.done && rowId(repetition, index) === item);
}

/** Goes back to a stage. What was approved from there on is void, apart from rows that are finished. */
export function goBack(state: RunState, to: number, why: string, hashes: StringMap): void {
  withdrawPending(state);
  state.repetitions = state.repetitions.filter(({ first }) => first <= to);
  voidApprovals(state, ({ stage, item }) => {
    const at = state.positions.get(stage)!;
    return at >= to && !isFinishedRow(state, at, item);
  });
  forgetFrom(state, to);
  state.returned = { why, artifacts: Object.keys(hashes) };
  enter(state, to);
}

/** The stages that a person can send blocked work back to, with `first` as the default. */
export const stagesSoFar = (state: RunState, first: number): string[] =>
  unique([first, ...state.trail.flatMap(({ at, skipped }) => (skipped ? [] : at)), state.at]).map(
    (at) => state.stages[at]!.stage.id,
  );

export const REVISION = 'request for changes';

// A person who has one stage revised is refining it, which the Flow's own limit is not about.
const countsInAll = (state: RunState, key: string, to: number): boolean => key !== REVISION || to !== state.at;

export function countLoop(state: RunState, key: string, to: number): void {
  const { loops } = inHand(state);
  loops.set(key, (loops.get(key) ?? 0) + 1);
  if (countsInAll(state, key, to)) state.loops++;
}

/** Opens a Checkpoint if the loop cannot be taken again, and says whether it did. */
export function stopsAtLimit(state: RunState, loop: Loop): boolean {
  const { key, limit = Infinity, to } = loop;
  const { stage, loops } = inHand(state);
  const inAll = countsInAll(state, key, to) ? (state.locked.flow.limit ?? Infinity) : Infinity;
  const isOwn = (loops.get(key) ?? 0) >= limit;
  if (!isOwn && state.loops < inAll) return false;
  const used = isOwn ? `its limit of ${countOf(limit, 'round')}` : `the Run's limit of ${countOf(inAll, 'round')}`;
  const reason = `Stage ${stage.id} would go back to ${state.stages[to]!.stage.id} (${key}), and has used ${used}.`;
  raise(state, 'limit', reason, { loop, returnTo: stagesSoFar(state, to) });
  return true;
}

/** Turns a departure that would loop into one that goes on, as when the stage succeeds. */
export function acceptAsIs(state: RunState): void {
  const current = inHand(state);
  const outcomes = (current.stage.outcomes ?? []).filter(
    (outcome) => outcome.end !== 'Failed' && !isLoop(state, destinationOf(state, outcome)),
  );
  // A short cut, or an outcome whose condition did not hold, would pass over stages and Checkpoints.
  const plain = outcomes.filter(({ when }) => !when);
  const isToFollowing = (outcome: StageOutcome): boolean => destinationOf(state, outcome) === state.at + 1;
  const onward = [...plain, ...outcomes].find(isToFollowing) ?? plain[0] ?? outcomes[0];
  setResult(state, current, { ...current.result!, outcome: onward?.name });
  state.departure!.to = destinationOf(state, onward);
}

export const isRequired = (state: RunState, { required, when }: FlowCheckpoint): boolean =>
  required !== false && holds(when, factsOf(state));

export const reasonOf = ({ reason, after }: FlowCheckpoint): string =>
  reason ?? `Stage ${after} needs a person's approval.`;

function faceDeclared(state: RunState, declared: FlowCheckpoint): void {
  if (!isRequired(state, declared)) return;
  const reason = reasonOf(declared);
  const { waiver } = state.departure!;
  const returnTo = declared.returnTo?.filter((id) => stageNamed(state, id).rounds > 0);
  if (!declared.waivable || !waiver) return raise(state, 'flow', reason, { declared, returnTo });
  const { checkpoint } = addCheckpoint(state, 'flow', reason);
  state.approvals.push(Object.assign(checkpoint, { phase: 'Approved', decision: waiver }));
}

function face(state: RunState, hurdle: 'proposal' | 'limit' | FlowCheckpoint, to: Destination): void {
  const outcome = outcomeInHand(state);
  if (hurdle === 'proposal') raise(state, 'proposal', 'A person selects the fragments of the proposal to apply.');
  else if (hurdle !== 'limit') faceDeclared(state, hurdle);
  else if (isLoop(state, to)) stopsAtLimit(state, { key: outcome!.name, limit: outcome!.limit, to });
}

function leave(state: RunState, to: Destination): void {
  const { stage, loops, result } = inHand(state);
  announce(state, to === 'Failed' ? 'stageFailed' : 'stageCompleted');
  if (isLoop(state, to)) {
    const { name, description = '' } = outcomeInHand(state)!;
    countLoop(state, name, to);
    return goBack(state, to, `Stage ${stage.id} ended as "${name}".\n${description}`.trim(), hashesOf(state, result));
  }
  loops.clear();
  state.changesAsked = state.changesAsked.filter(({ at, item }) => at > state.at || isLaterRow(state, item));
  state.trail.push({ at: state.at, skipped: false });
  state.departure = state.returned = undefined;
  if (typeof to === 'number') enter(state, to);
  else endRun(state, to);
}

/** Moves a submitted stage on until a Checkpoint stops it. */
export function proceed(state: RunState): void {
  while (state.departure && state.pending.length === 0) {
    const { hurdles, to } = state.departure;
    const hurdle = hurdles.shift();
    if (hurdle) face(state, hurdle, to);
    else leave(state, to);
  }
}
