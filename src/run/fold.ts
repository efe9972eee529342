import { countOf } from '../diagnostics/wording.js';
import { compact, unique } from '../standard/json.js';
import type { Decision } from '../standard/kinds/run-progress.js';
import type { LockedRun, RunEvent, Submission } from './events.js';
import { raise, voidAdvice, voidApprovals, withdrawPending } from './gates.js';
import { folded } from './predicate.js';
import { addRecord } from './records.js';
import * as routing from './routing.js';
import {
  announce,
  handlerPermit,
  independenceOf,
  inHand,
  initialState,
  providerOf,
  setResult,
  type Gate,
  type RunState,
} from './state.js';

type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

function keepResult(state: RunState, submission: Submission): void {
  const current = inHand(state);
  const round = ++current.rounds;
  setResult(state, submission);
  current.independence = independenceOf(state, submission.by);
  current.actors.add(folded(submission.by ?? ''));
  for (const { name } of current.stage.outputs ?? []) state.outputs.delete(name);
  for (const { name, file, hash, facts, source } of submission.outputs) {
    const artifact = { stage: submission.stage, output: name, round, path: `${state.folder}/${file}`, hash };
    state.outputs.set(name, facts);
    state.artifacts.push(artifact);
    if (source) state.sources.set(source, artifact);
  }
}

function accept(state: RunState, submission: Submission, time: string): void {
  withdrawPending(state);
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
  for (const record of submission.records) addRecord(state, record);
  const waived = declared.filter((gate) => gate.waivable && routing.isRequired(state, gate)).map(routing.reasonOf);
  if (waived.length > 0) for (const { checkpoint } of state.pending) checkpoint.approves = waived;
}

function countRefusal(state: RunState, { stage, problems, submission }: EventOf<'refused'>): void {
  state.refusals++;
  if (!submission) return;
  withdrawPending(state);
  announce(state, 'stageFailed');
  const reason = `Stage ${stage} was refused ${countOf(state.refusals, 'time')}. ${problems.join(' ')}`;
  raise(state, 'attempts', reason, { held: submission, returnTo: routing.stagesSoFar(state, state.at) });
}

function approve(state: RunState, { checkpoint, permit, grant, held, loop }: Gate, { time }: Decision): void {
  if (permit) state.permitted.add(permit);
  if (grant) state.grants.add(grant);
  if (['flow', 'limit', 'attempts'].includes(checkpoint.cause)) state.approvals.push(checkpoint);
  if (held) accept(state, held, time);
  if (loop && loop !== routing.REVISION) routing.acceptAsIs(state);
}

function sendBack(state: RunState, { checkpoint, declared, loop }: Gate, decision: Decision): void {
  const to = state.positions.get(decision.to!)!;
  if (declared && routing.stopsAtLimit(state, { key: routing.REVISION, limit: declared.limit, to })) return;
  if (declared || loop) routing.countLoop(state, loop ?? routing.REVISION, to);
  const words = decision.note ?? (loop && state.checkpoints.at(-2)?.decision?.note);
  const why = `${decision.by} asked for changes at stage ${checkpoint.stage}`;
  const cause = ['flow', 'proposal', 'user'].includes(checkpoint.cause) ? '' : ` (${checkpoint.reason})`;
  routing.goBack(state, to, `${why}${cause}${words ? `:\n${words}` : '.'}`, checkpoint.hashes);
}

const PHASES = { requestChanges: 'ChangesRequested', reject: 'Rejected' } as const;

function decide(state: RunState, event: EventOf<'decided'>): void {
  const gate = state.pending.shift()!;
  const { checkpoint, record } = gate;
  const decision = (checkpoint.decision = { ...event.decision, time: event.time });
  const { action, note } = decision;
  checkpoint.phase = action in PHASES ? PHASES[action as keyof typeof PHASES] : 'Approved';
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
  const { id, requires } = inHand(state).stage;
  const declared = state.grants.has(effect) || !!providerOf(state, requires?.role)?.sideEffects.includes(effect);
  state.effects.push(compact({ type: effect, target, stage: id, time, declared }));
  if (!declared) raise(state, 'effect', `Stage ${id} caused ${effect}${target ? ` on ${target}` : ''}, undeclared.`);
}

function settleHandler(state: RunState, { role, ok }: EventOf<'handled'>): void {
  const due = state.due.find(({ handler }) => handler.role === role);
  if (!due) return;
  const tries = due.handler.delivery === 'atMostOnce' ? 1 : (due.handler.retry?.maxAttempts ?? 1);
  if (++due.attempts >= tries || ok) state.due.splice(state.due.indexOf(due), 1);
}

type Reducers = { [Type in RunEvent['type']]?: (state: RunState, event: EventOf<Type>) => unknown };

const REDUCERS: Reducers = {
  started(state) {
    announce(state, 'runStarted');
    for (const role of unique(state.locked.flow.lifecycle?.handlers?.map((handler) => handler.role) ?? [])) {
      const reason = providerOf(state, role)?.approval;
      if (reason) raise(state, 'policy', `The handler ${role}: ${reason}`, { permit: handlerPermit(role) });
    }
    routing.enter(state, 0);
  },
  submitted: (state, { submission, time }) => accept(state, submission, time),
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
    if (!state.ended) raise(state, 'altered', `${path} has changed since it was submitted.`, { returnTo: [stage] });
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
