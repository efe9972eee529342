import type { Envelope, Hash, Ref, Status, Timestamp } from '../envelope.js';
import type { JsonMap } from '../json.js';
import type { RunPlan } from './run-plan.js';
import type { RunProgress } from './run-progress.js';

/**
 * The provider of a role: one Skill or one Adapter.
 * @minProperties 1
 * @maxProperties 1
 */
export interface Binding {
  /** A Skill. */
  skillRef?: Ref;
  /** An Adapter. */
  adapterRef?: Ref;
}

/** Providers, keyed by role or capability. */
export interface Bindings {
  [roleOrCapability: string]: Binding;
}

/** What the Run meant when it was planned, so that later edits cannot change it. */
export interface Snapshot {
  /** The hash of the Flow's spec. */
  flowSpecHash?: Hash;
  /** The hash of the effective Profile. */
  profileSpecHash?: Hash;
  /** The hash of the effective Policy. */
  policySpecHash?: Hash;
  /** The hash of the bound providers and the files that they point at. */
  skillBindingHash?: Hash;
}

export interface RunSpec {
  /** The Flow to run. */
  flowRef: Ref;
  /** Profiles to apply after the Flow's. */
  profileRefs?: Ref[];
  /** Policies to apply with the Flow's. */
  policyRefs?: Ref[];
  bindings?: Bindings;
  /** The values of `user.*`. */
  inputs?: JsonMap;
  snapshot?: Snapshot;
  /** Whether the Run is explained, planned or carried out. */
  mode?: 'explain' | 'dryRun' | 'execute';
}

export type RunPhase = 'Planned' | 'Running' | 'WaitingForCheckpoint' | 'Completed' | 'Failed' | 'Cancelled';

export interface ObservedSideEffect {
  /** The side effect. */
  type: string;
  /** What it touched. */
  target?: string;
  /** The stage that caused it. */
  stage?: string;
  /** When. */
  time?: Timestamp;
}

export interface RunStatus extends Status, RunProgress {
  /** Where the Run stands. */
  phase?: RunPhase;
  /** The stage in hand. */
  currentStage?: string;
  /** What the Run would use, where it would stop and what it would produce. */
  plan?: RunPlan;
  /** Side effects that were reported, as audit material. */
  observedSideEffects?: ObservedSideEffect[];
}

/** One locked use of a Flow. */
export interface Run extends Envelope {
  /** One locked use of a Flow. */
  kind: 'Run';
  /** What is wanted. */
  spec: RunSpec;
  /** What a tool observed. Authors do not write it. */
  status?: RunStatus;
}
