import { valueAt, type JsonMap, type StringMap } from '../standard/json.js';
import type { FlowCheckpoint, LifecycleEvent, LifecycleHandler, Stage } from '../standard/kinds/flow.js';
import type { PolicyRule } from '../standard/kinds/policy.js';
import type { Evidence, KeptArtifact, RunCheckpoint, RunRecord } from '../standard/kinds/run-progress.js';
import type { ObservedSideEffect } from '../standard/kinds/run.js';
import type { LockedProvider, LockedRun, Submission } from './events.js';
import { folded } from './predicate.js';

/** A stage's position, or the end of the Run. */
export type Destination = number | 'Completed' | 'Failed';

export interface StageState {
  stage: Stage;
  rounds: number;
  /** Its last accepted submission. */
  result?: Submission;
  /** Everyone who has done a round of it; `''` is someone unnamed. */
  actors: Set<string>;
  independence?: 'independent' | 'self';
  /** How often each of its loops has been taken since it was last passed. */
  loops: Map<string, number>;
}

/** A Checkpoint, and what settling it needs. */
export interface Gate {
  checkpoint: RunCheckpoint;
  declared?: FlowCheckpoint;
  /** The question's id. */
  record?: string;
  grant?: string;
  /** The stage or handler that an approval lets run. */
  permit?: string;
  /** The refused submission that an approval accepts. */
  held?: Submission;
  /** The loop that a request for changes takes. */
  loop?: string;
}

/** A submitted stage, and what still stands between it and the next. */
export interface Departure {
  to: Destination;
  hurdles: ('proposal' | 'limit' | FlowCheckpoint)[];
  /** The decision that passes waivable Checkpoints. */
  waiver?: RunCheckpoint['decision'];
}

export interface Repetition {
  first: number;
  last: number;
  rows: JsonMap[];
  done: number;
}

export interface DueHandler {
  handler: LifecycleHandler;
  stage: string;
  attempts: number;
}

export interface RunState {
  name: string;
  folder: string;
  locked: LockedRun;
  stages: StageState[];
  positions: Map<string, number>;
  /** What conditions read of each stage, by its id. */
  stageFacts: JsonMap;
  /** The position of the stage in hand. */
  at: number;
  step: number;
  ended?: 'Completed' | 'Failed' | 'Cancelled';
  /** The positions of the stages whose work stands, and of those that were passed over, in order. */
  trail: { at: number; skipped: boolean }[];
  repetitions: Repetition[];
  departure?: Departure;
  /** Why the stage in hand is being done again, and the paths of the Artifacts that were sent back. */
  returned?: { why: string; artifacts: string[] };
  refusals: number;
  loops: number;
  /** The Checkpoints that wait. The first is decided first. */
  pending: Gate[];
  checkpoints: RunCheckpoint[];
  /** The approvals that going back would make void. */
  approvals: RunCheckpoint[];
  /** The stages and handlers that a person has let run, where the Policy asks. */
  permitted: Set<string>;
  grants: Set<string>;
  /** The facts of the last Artifact of each name. */
  outputs: Map<string, JsonMap>;
  artifacts: KeptArtifact[];
  /** By path, the last Artifact that was copied from each file. */
  sources: Map<string, KeptArtifact>;
  records: Map<string, RunRecord>;
  /** The id of the last record of each wording, by which a repeat is known. */
  wordings: Map<string, string>;
  /** By type, how many records there are. */
  recordCounts: Map<string, number>;
  evidence: Evidence[];
  effects: (ObservedSideEffect & { declared: boolean })[];
  fingerprints: Map<string, string>;
  due: DueHandler[];
}

export function initialState(name: string, folder: string, locked: LockedRun): RunState {
  const { stages } = locked.flow;
  return {
    name,
    folder,
    locked,
    stages: stages.map((stage) => ({ stage, rounds: 0, actors: new Set(), loops: new Map() })),
    positions: new Map(stages.map(({ id }, at) => [id, at])),
    stageFacts: Object.fromEntries(stages.map(({ id }) => [id, { rounds: 0 }])),
    at: 0,
    step: 0,
    trail: [],
    repetitions: [],
    refusals: 0,
    loops: 0,
    pending: [],
    checkpoints: [],
    approvals: [],
    permitted: new Set(),
    grants: new Set(),
    outputs: new Map(),
    artifacts: [],
    sources: new Map(),
    records: new Map(),
    wordings: new Map(),
    recordCounts: new Map(),
    evidence: [],
    effects: [],
    fingerprints: new Map(),
    due: [],
  };
}

export const inHand = (state: RunState): StageState => state.stages[state.at]!;

export function setResult(state: RunState, result: Submission): void {
  const current = inHand(state);
  current.result = result;
  state.stageFacts[current.stage.id] = { outcome: result.outcome, rounds: current.rounds };
}

export const stageNamed = (state: RunState, id: string): StageState => state.stages[state.positions.get(id)!]!;

export const handlerPermit = (role: string): string => `handler ${role}`;

export const providerOf = ({ locked }: RunState, role: string | undefined): LockedProvider | undefined =>
  valueAt(locked.providers, [role ?? '']) as LockedProvider | undefined;

/** The Run's rules, and those that hold only for the provider of the stage in hand. */
export const lockedRules = (state: RunState): PolicyRule[] => [
  ...(state.locked.policy.spec.rules ?? []),
  ...(providerOf(state, inHand(state).stage.requires?.role)?.rules ?? []),
];

export const repetitionInHand = (state: RunState): Repetition | undefined =>
  state.repetitions.find(({ rows, done }) => done < rows.length);

export const rowId = ({ rows }: Repetition, index: number): string =>
  typeof rows[index]?.id === 'string' ? rows[index].id : `${index + 1}`;

export function itemInHand(state: RunState): string | undefined {
  const repetition = repetitionInHand(state);
  return repetition && rowId(repetition, repetition.done);
}

export const hashesOf = (state: RunState, submission: Submission | undefined): StringMap =>
  Object.fromEntries(submission?.outputs.map(({ file, hash }) => [`${state.folder}/${file}`, hash]) ?? []);

/** Someone unnamed could be anyone, so their work is never independent, and nor is a review of it. */
export function independenceOf(state: RunState, by: string | undefined): StageState['independence'] {
  const others = inHand(state).stage.independentOf?.map((id) => stageNamed(state, id).actors);
  if (!others) return undefined;
  return by && others.every((actors) => !actors.has('') && !actors.has(folded(by))) ? 'independent' : 'self';
}

/** What conditions can read. The costly parts are worked out only when asked for. */
export function factsOf(state: RunState): JsonMap {
  const repetition = repetitionInHand(state);
  return {
    run: state.name,
    user: state.locked.run.spec.inputs,
    profile: state.locked.context.data,
    item: repetition?.rows[repetition.done],
    outcome: inHand(state).result?.outcome,
    independence: inHand(state).independence,
    get outputs() {
      return Object.fromEntries(state.outputs);
    },
    stages: state.stageFacts,
    get findings() {
      return [...state.records.values()].filter(({ type }) => type === 'finding');
    },
  };
}

/** Makes the handlers of a Lifecycle event due. */
export function announce(state: RunState, event: LifecycleEvent): void {
  for (const handler of state.locked.flow.lifecycle?.handlers ?? []) {
    if (handler.event === event) state.due.push({ handler, stage: inHand(state).stage.id, attempts: 0 });
  }
}
