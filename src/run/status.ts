import { API_VERSION, condition, type Condition } from '../standard/envelope.js';
import { compact } from '../standard/json.js';
import type { Checkpoint } from '../standard/kinds/checkpoint.js';
import type { ItemProgress, KeptArtifact, RunCheckpoint, StageProgress } from '../standard/kinds/run-progress.js';
import type { Run, RunPhase } from '../standard/kinds/run.js';
import { toName } from '../standard/objects.js';
import { reanchored } from './findings.js';
import type { Ledger } from './ledger.js';
import { holds } from './predicate.js';
import { staleFiles } from './proposal.js';
import { factsOf, handlersDue, inHand, rowId, type RunState } from './state.js';

export const phaseOf = ({ ended, pending }: RunState): RunPhase =>
  ended ?? (pending.length > 0 ? 'WaitingForCheckpoint' : 'Running');

function stageProgress(state: RunState): StageProgress[] {
  const passed = new Map(state.trail.map(({ at, skipped }) => [at, skipped ? 'skipped' : 'done'] as const));
  const stateAt = (at: number): StageProgress['state'] => {
    if (at === state.at && !state.ended) return state.pending.length > 0 ? 'waiting' : 'ready';
    if (state.ended === 'Completed') return passed.get(at) ?? (state.stages[at]!.rounds > 0 ? 'done' : 'skipped');
    return passed.get(at) ?? (at < state.at ? 'skipped' : 'blocked');
  };
  return state.stages.map(({ stage, rounds, result, independence }, at) =>
    compact({
      id: stage.id,
      state: stateAt(at),
      rounds,
      outcome: result?.outcome,
      by: result?.by,
      independence: result && independence,
    }),
  );
}

const itemProgress = ({ repetitions }: RunState): ItemProgress[] =>
  repetitions.flatMap((repetition) =>
    repetition.rows.map((_, index) => ({
      id: rowId(repetition, index),
      state: index < repetition.done ? 'done' : index === repetition.done ? 'ready' : 'blocked',
    })),
  );

/** A Checkpoint, with the files that make a waiting proposal stale. */
export function checkpointNow({ disk, state }: Ledger, checkpoint: RunCheckpoint): RunCheckpoint {
  if (checkpoint.cause !== 'proposal' || checkpoint.phase !== 'Pending') return checkpoint;
  const stale = inHand(state).result!.outputs.flatMap(({ basis = {} }) => staleFiles(disk, basis));
  return stale.length > 0 ? { ...checkpoint, stale } : checkpoint;
}

const DECISION_CONDITIONS = {
  Approved: 'CheckpointApproved',
  Rejected: 'CheckpointRejected',
  Expired: 'CheckpointExpired',
};

function conditionsOf(state: RunState): Condition[] {
  const { locked, ended, checkpoints, effects, artifacts } = state;
  const waiting = state.pending[0]?.checkpoint;
  const kept = [...(locked.run.status?.conditions ?? []), ...locked.preflight.conditions];
  const undeclared = effects.findLast(({ declared }) => !declared);
  const isWord = /^[A-Z]\w*$/.test(waiting?.reason ?? '');
  const done = state.trail.findLast(({ skipped }) => !skipped);
  const current = [
    !ended && condition('StageStarted', true, 'InHand', inHand(state).stage.id),
    done && condition('StageCompleted', true, 'Passed', state.stages[done.at]!.stage.id),
    artifacts.length > 0 && condition('ArtifactProduced', true, 'OutputSubmitted', artifacts.at(-1)!.path),
    waiting
      ? condition('CheckpointRequired', true, isWord ? waiting.reason : 'AwaitingDecision', waiting.reason)
      : condition('CheckpointRequired', false, 'NonePending'),
    ...Object.entries(DECISION_CONDITIONS).map(([phase, type]) => {
      const last = checkpoints.findLast((checkpoint) => checkpoint.phase === phase);
      return last && condition(type, true, phase, `${last.id}, at stage ${last.stage}`);
    }),
    undeclared && condition('UndeclaredSideEffectObserved', true, 'NotDeclared', undeclared.type),
    ended && condition(ended === 'Failed' ? 'RunFailed' : 'RunCompleted', ended !== 'Cancelled', ended),
  ].filter((each) => !!each);
  const types = new Set(current.map(({ type }) => type));
  return [...new Map(kept.map((each) => [`${each.type} ${each.message}`, each])).values()]
    .filter(({ type }) => !types.has(type))
    .concat(current);
}

const artifactName = ({ stage, output, round }: KeptArtifact): string =>
  `${toName(stage, 'stage')}-${round}-${toName(output, 'output')}`;

/** The Run as an object of the standard. */
export function runObject(ledger: Ledger): Run {
  const { disk, state } = ledger;
  const { run, flow } = state.locked;
  const isHandedOff = !state.ended && state.step > 1 && !!flow.handoff && holds(flow.handoff, factsOf(state));
  const status = compact({
    phase: phaseOf(state),
    currentStage: state.ended === 'Completed' ? undefined : inHand(state).stage.id,
    observedGeneration: run.status?.observedGeneration,
    conditions: conditionsOf(state),
    step: state.step,
    handoff: isHandedOff || undefined,
    handlersDue: handlersDue(state).length || undefined,
    stages: stageProgress(state),
    items: itemProgress(state),
    artifactRefs: state.artifacts.map((artifact) => ({ name: artifactName(artifact) })),
    artifacts: state.artifacts,
    checkpoints: state.checkpoints.map((checkpoint) => checkpointNow(ledger, checkpoint)),
    records: reanchored(disk, [...state.records.values()]),
    evidence: state.evidence,
    observedSideEffects: state.effects.map(({ declared: _declared, ...effect }) => effect),
  });
  return { ...run, metadata: { ...run.metadata, name: state.name }, status };
}

/** The label that holds a Checkpoint's id within its Run. */
export const CHECKPOINT_LABEL = 'huoban.dev/checkpoint';

/** A Run's Checkpoint as an object of the standard. */
export function checkpointObject(
  state: RunState,
  { id, reason, stage, actions, hashes, phase }: RunCheckpoint,
): Checkpoint {
  const artifacts = state.artifacts.filter(({ path }) => Object.hasOwn(hashes, path));
  return {
    apiVersion: API_VERSION,
    kind: 'Checkpoint',
    metadata: { name: `${state.name}-${id}`, labels: { [CHECKPOINT_LABEL]: id } },
    spec: {
      runRef: { name: state.name },
      reason,
      stage,
      requiredActions: actions.filter((action) => action !== 'answer' && action !== 'apply'),
      artifactRefs: artifacts.map((artifact) => ({ name: artifactName(artifact) })),
    },
    status: { phase },
  };
}
