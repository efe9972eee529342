import type { JsonMap, StringMap } from '../standard/json.js';
import type { FlowCheckpoint, LifecycleEvent, Stage } from '../standard/kinds/flow.js';
import type { PolicyRule } from '../standard/kinds/policy.js';
import type { PlannedHandler } from '../standard/kinds/run-plan.js';
import type { Evidence, KeptArtifact, RunCheckpoint, RunRecord } from '../standard/kinds/run-progress.js';
import type { ObservedSideEffect } from '../standard/kinds/run.js';
import type { LockedProvider, LockedRun, Submission, SubmittedOutput } from './events.js';
import { folded } from './values.js';

/** A stage's position, or the end of the Run. */
export type Destination = number | 'Completed' | 'Failed';

export interface StageState {
  stage: Stage;
  rounds: number;
  /** The step of its last round. */
  step: number;
  /** The row that its last round was for. */
  item?: string;
  /** Its last accepted submission, unless it has been skipped since. */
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
  /** The role of the handler that an approval lets run. */
  handler?: string;
  /** The refused submission that an approval accepts. */
  held?: Submission;
  /** The loop that is at its limit. */
  loop?: Loop;
}

export interface Loop {
  /** Names its counter, among those of the stage in hand. */
  key: string;
  limit: number | undefined;
  to: number;
  /** What the person said, if it is their request for changes. */
  words?: string | undefined;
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
  handler: PlannedHandler;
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
  /** What people asked to have changed, each until the stage and row at which they asked are passed. */
  changesAsked: { at: number; item: string | undefined; why: string }[];
  refusals: number;
  loops: number;
  /** The Checkpoints that wait. The first is decided first. */
  pending: Gate[];
  checkpoints: RunCheckpoint[];
  /** The approvals that going back would make void. */
  approvals: RunCheckpoint[];
  /** The roles of the handlers that the Policy asks about, and that no person has let run. */
  withheld: Set<string>;
  /** What approved requests allow, for the step in hand. */
  grants: Set<string>;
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
    stages: stages.map((stage) => ({ stage, rounds: 0, step: 0, actors: new Set(), loops: new Map() })),
    positions: new Map(stages.map(({ id }, at) => [id, at])),
    stageFacts: Object.fromEntries(stages.map(({ id }) => [id, { rounds: 0 }])),
    at: 0,
    step: 0,
    trail: [],
    repetitions: [],
    changesAsked: [],
    refusals: 0,
    loops: 0,
    pending: [],
    checkpoints: [],
    approvals: [],
    withheld: new Set(),
    grants: new Set(),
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

export function setResult(state: RunState, of: StageState, result: Submission | undefined): void {
  of.result = result;
  state.stageFacts[of.stage.id] = { outcome: result?.outcome, rounds: of.rounds };
}

export const stageNamed = (state: RunState, id: string): StageState => state.stages[state.positions.get(id)!]!;

export const providerInHand = (state: RunState): LockedProvider =>
  state.locked.providers[inHand(state).stage.requires!.role!]!;

/** The Run's rules, and those that hold only for the provider of the stage in hand. */
export const lockedRules = (state: RunState): PolicyRule[] => [
  ...(state.locked.policy.spec.rules ?? []),
  ...(providerInHand(state).rules ?? []),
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

/** The facts of the last output of each name. `offered` are those of a submission that is being checked. */
export function outputFacts(state: RunState, offered?: SubmittedOutput[]): JsonMap {
  const facts = new Map<string, JsonMap>();
  const take = ({ outputs: declared = [] }: Stage, outputs: SubmittedOutput[]): void => {
    for (const { name } of declared) facts.delete(name);
    for (const output of outputs) facts.set(output.name, output.facts);
  };
  const submitted = state.stages.filter(({ result }) => result).sort((a, b) => a.step - b.step);
  for (const { stage, result } of submitted) take(stage, result!.outputs);
  if (offered) take(inHand(state).stage, offered);
  return Object.fromEntries(facts);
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
      return outputFacts(state);
    },
    stages: state.stageFacts,
    get findings() {
      return [...state.records.values()].filter(({ type }) => type === 'finding');
    },
  };
}

/** Makes the handlers of a Lifecycle event due. */
export function announce(state: RunState, event: LifecycleEvent): void {
  for (const handler of state.locked.run.status!.plan!.handlers) {
    if (handler.event === event) state.due.push({ handler, stage: inHand(state).stage.id, attempts: 0 });
  }
}

/** A handler that the Policy asks about is not handed out before its Checkpoint is approved. */
export const handlersDue = ({ due, withheld }: RunState): DueHandler[] =>
  due.filter(({ handler }) => !withheld.has(handler.role));
