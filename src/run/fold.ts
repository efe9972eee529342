import { countOf } from '../diagnostics/wording.js';
import { compact } from '../standard/json.js';
import type { Decision } from '../standard/kinds/run-progress.js';
import type { LockedRun, RunEvent, Submission } from './events.js';
import { raise, raiseAltered, voidAdvice, voidApprovals, withdrawPending } from './gates.js';
import { addRecord } from './records.js';
import * as routing from './routing.js';
import {
  announce,
  independenceOf,
  inHand,
  initialState,
  itemInHand,
  providerInHand,
  setResult,
  type Gate,
  type RunState,
} from './state.js';
import { folded } from './values.js';

type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

function keepResult(state: RunState, submission: Submission): void {
  const current = inHand(state);
  const round = ++current.rounds;
  current.step = state.step;
  current.item = itemInHand(state);
  setResult(state, current, submission);
  current.independence = independenceOf(state, submission.by);
  current.actors.add(folded(submission.by ?? ''));
  for (const { name, file, hash, source } of submission.outputs) {
    const artifact = { stage: submission.stage, output: name, round, path: `${state.folder}/${file}`, hash };
    state.artifacts.push(artifact);
    if (source) state.sources.set(source, artifact);
  }
}

function accept(state: RunState, submission: Submission, time: string): void {
  keepResult(state, submission);
  const to = routing.destinationOf(state, routing.outcomeInHand(state));
  const proposal = submission.outputs.some(({ basis }) => basis) ? (['proposal'] as const) : [];
  const declared = (state.locked.flow.checkpoints ?? []).filter(({ after }) => after === submission.stage);
  state.departure = {
    to,
    hurdles: to === 'Failed' ? [] : [...proposal, 'limit', ...declared],
    waiver: submission.auto ? { action: 'approve', by: submission.by ?? 'agent', via: 'auto', time } : undefined,
  };
  for (const target of submission.edited ?? [])
    state.effects.push({ type: 'writeFile', target, stage: submission.stage, time, declared: false });
  const waitingBefore = state.pending.length;
  for (const record of submission.records) addRecord(state, record);
  const questions = state.pending.slice(waitingBefore);
  const waived = declared.filter((gate) => gate.waivable && routing.isRequired(state, gate)).map(routing.reasonOf);
  if (waived.length > 0) for (const { checkpoint } of questions) checkpoint.approves = waived;
}

function countRefusal(state: RunState, { stage, problems, submission }: EventOf<'refused'>): void {
  state.refusals++;
  if (!submission) return;
  announce(state, 'stageFailed');
  const reason = `Stage ${stage} was refused ${countOf(state.refusals, 'time')}. ${problems.join(' ')}`;
  raise(state, 'attempts', reason, { held: submission, returnTo: routing.stagesSoFar(state, state.at) });
}

function approve(state: RunState, { checkpoint, handler, grant, held, loop }: Gate, { time }: Decision): void {
  if (handler) state.withheld.delete(handler);
  else if (grant) state.grants.add(grant);
  // What has happened stays accepted, even if its stage is done again.
  else if (checkpoint.cause !== 'effect') state.approvals.push(checkpoint);
  if (held) accept(state, held, time);
  if (loop && loop.key !== routing.REVISION) routing.acceptAsIs(state);
}

function sendBack(state: RunState, { checkpoint, declared, loop }: Gate, { by, note, to: stage }: Decision): void {
  const to = state.positions.get(stage!)!;
  const revision = declared && { key: routing.REVISION, limit: declared.limit, to, words: note };
  if (revision && routing.stopsAtLimit(state, revision)) return;
  const taken = revision ?? loop;
  if (taken) routing.countLoop(state, taken.key, to);
  const words = [loop?.words, note].filter(Boolean).join('\n');
  const cause = ['flow', 'proposal', 'user'].includes(checkpoint.cause) ? '' : ` (${checkpoint.reason})`;
  const why = `${by} asked for changes at stage ${checkpoint.stage}${cause}${words ? `:\n${words}` : '.'}`;
  if (words) state.changesAsked.push({ at: state.at, item: checkpoint.item, why });
  routing.goBack(state, to, why, checkpoint.hashes);
}

const PHASES = {
  approve: 'Approved',
  answer: 'Approved',
  apply: 'Approved',
  requestChanges: 'ChangesRequested',
  reject: 'Rejected',
} as const;

function decide(state: RunState, event: EventOf<'decided'>): void {
  const gate = state.pending.shift()!;
  const { checkpoint, record } = gate;
  const decision = (checkpoint.decision = { ...event.decision, time: event.time });
  const { action, note } = decision;
  checkpoint.phase = PHASES[action];
  announce(state, 'checkpointResolved');
  if (record) Object.assign(state.records.get(record)!, note ? { state: 'answered', note } : { state: 'void' });
  for (const id of event.fixes ?? []) state.records.get(id)!.state = 'pendingVerification';
  if (checkpoint.selected && action !== 'apply') voidAdvice(state);
  if (action === 'answer' && checkpoint.approves && state.departure) state.departure.waiver = decision;
  if (action === 'approve') approve(state, gate, decision);
  if (action === 'requestChanges') sendBack(state, gate, decision);
  if (action === 'reject' && checkpoint.cause !== 'request') routing.endRun(state, 'Failed');
}

function observe(state: RunState, { effect, target, time }: EventOf<'observed'>): void {
  const { id } = inHand(state).stage;
  const declared = state.grants.has(effect) || providerInHand(state).sideEffects.includes(effect);
  state.effects.push(compact({ type: effect, target, stage: id, time, declared }));
  if (!declared) raise(state, 'effect', `Stage ${id} caused ${effect}${target ? ` on ${target}` : ''}, undeclared.`);
}

function settleHandler(state: RunState, { role, ok }: EventOf<'handled'>): void {
  const due = state.due.find(({ handler }) => handler.role === role);
  if (!due) return;
  due.attempts++;
  if (ok || due.attempts >= due.handler.maxAttempts) state.due.splice(state.due.indexOf(due), 1);
}

function askAboutHandlers(state: RunState): void {
  for (const { role } of state.locked.flow.lifecycle?.handlers ?? []) {
    const { approval } = state.locked.providers[role]!;
    if (!approval || state.withheld.has(role)) continue;
    state.withheld.add(role);
    raise(state, 'policy', `The handler ${role}: ${approval}`, { handler: role });
  }
}

type Reducers = { [Type in RunEvent['type']]?: (state: RunState, event: EventOf<Type>) => unknown };

const REDUCERS: Reducers = {
  started(state) {
    announce(state, 'runStarted');
    askAboutHandlers(state);
    routing.enter(state, 0);
  },
  submitted(state, { submission, time }) {
    // It may take the place of a proposal that waits.
    withdrawPending(state);
    accept(state, submission, time);
  },
  refused: countRefusal,
  decided: decide,
  interrupted: (state) =>
    raise(state, 'user', 'A person stopped the work.', { returnTo: routing.stagesSoFar(state, state.at) }),
  selected(state, { fragments }) {
    voidAdvice(state);
    state.pending[0]!.checkpoint.selected = fragments;
  },
  altered(state, { stage, path }) {
    voidApprovals(state, (approval) => Object.hasOwn(approval.hashes, path));
    if (!state.ended) raiseAltered(state, stage, path);
  },
  recorded: (state, { record }) => addRecord(state, record),
  marked(state, { record, state: marked, decision, evidence }) {
    const { note: _note, evidence: _evidence, reportedAgain: _flag, ...kept } = state.records.get(record)!;
    state.records.set(record, compact({ ...kept, state: marked, note: decision.note, evidence }));
  },
  requested: (state, { reason, grant }) => raise(state, 'request', reason, { grant }),
  used: (state, { grant }) => state.grants.delete(grant),
  executed: (state, { evidence }) => state.evidence.push({ id: `E${state.evidence.length + 1}`, ...evidence }),
  observed: observe,
  fingerprinted: (state, { path, hash }) => state.fingerprints.set(path, hash),
  handled: settleHandler,
  cancelled: (state) => routing.endRun(state, 'Cancelled'),
};

/** Advances the state by one event, which was checked when it was written. It reads nothing else. */
export function applyEvent(state: RunState, event: RunEvent): void {
  (REDUCERS[event.type] as ((state: RunState, event: RunEvent) => unknown) | undefined)?.(state, event);
  routing.proceed(state);
}

export function fold(name: string, folder: string, locked: LockedRun, events: readonly RunEvent[]): RunState {
  const state = initialState(name, folder, locked);
  for (const event of events) applyEvent(state, event);
  return state;
}
