import { compact } from '../standard/json.js';
import type { CheckpointCause, DecisionAction, RunCheckpoint } from '../standard/kinds/run-progress.js';
import { announce, hashesOf, inHand, itemInHand, type Gate, type RunState } from './state.js';

const REVIEW: DecisionAction[] = ['approve', 'requestChanges', 'reject'];

const ACTIONS: Record<CheckpointCause, DecisionAction[]> = {
  flow: REVIEW,
  limit: REVIEW,
  attempts: REVIEW,
  effect: REVIEW,
  policy: ['approve', 'reject'],
  request: ['approve', 'reject'],
  question: ['answer', 'requestChanges', 'reject'],
  proposal: ['apply', 'requestChanges', 'reject'],
  altered: ['requestChanges', 'reject'],
  user: ['requestChanges'],
};

type GateDetails = Omit<Gate, 'checkpoint'> & Partial<Pick<RunCheckpoint, 'returnTo' | 'detail'>>;

/** Adds a Checkpoint at the stage in hand to the Run's history, without waiting at it. */
export function addCheckpoint(
  state: RunState,
  cause: CheckpointCause,
  reason: string,
  { returnTo, detail, ...details }: GateDetails = {},
): Gate {
  const { stage, result } = inHand(state);
  const checkpoint: RunCheckpoint = compact({
    id: `C${state.checkpoints.length + 1}`,
    cause,
    stage: stage.id,
    reason,
    detail,
    phase: 'Pending',
    actions: ACTIONS[cause],
    returnTo: ACTIONS[cause].includes('requestChanges') ? (returnTo?.length ? returnTo : [stage.id]) : [],
    hashes: hashesOf(state, details.held ?? (state.departure && result)),
    item: itemInHand(state),
  });
  state.checkpoints.push(checkpoint);
  return { checkpoint, ...details };
}

/** Stops the Run until a person decides. */
export function raise(state: RunState, cause: CheckpointCause, reason: string, details?: GateDetails): void {
  state.pending.push(addCheckpoint(state, cause, reason, details));
  announce(state, 'checkpointRequired');
}

/** It is decided before any other. It makes no handler due, since no event holds it until it is decided. */
export function raiseAltered(state: RunState, stage: string, path: string): void {
  const reason = `${path} has changed since it was submitted.`;
  state.pending.unshift(addCheckpoint(state, 'altered', reason, { returnTo: [stage] }));
}

/** Advice is about one selection of one proposal. */
export function voidAdvice(state: RunState): void {
  for (const record of state.records.values()) if (record.type === 'advice') record.state = 'void';
}

/** Drops what was waiting, because the work that it was about is being redone or given up. */
export function withdrawPending(state: RunState): void {
  for (const { checkpoint, record } of state.pending) {
    checkpoint.phase = 'Expired';
    if (record) state.records.get(record)!.state = 'void';
    if (checkpoint.selected) voidAdvice(state);
  }
  state.pending = [];
  state.departure = undefined;
}

export function voidApprovals(state: RunState, isVoid: (approval: RunCheckpoint) => boolean): void {
  for (const approval of state.approvals.filter(isVoid)) approval.phase = 'Expired';
  state.approvals = state.approvals.filter(({ phase }) => phase === 'Approved');
}
