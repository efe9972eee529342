import type { Capability, Envelope, Name, Ref, Status } from '../envelope.js';

export interface StageNeed {
  /** The capability that the stage needs. */
  capability?: Capability;
  /** The name under which a Run binds it. The default is the stage's id. */
  role?: string;
}

export interface StageInput {
  /** The input's name. */
  name: string;
  /** `user.<name>` or `stages.<id>.outputs.<name>`. */
  from: string;
  /** The stage can start without it. Only an optional input may come from this stage or a later one, in a loop. */
  optional?: boolean;
}

export interface StageOutput {
  /** The output's name. */
  name: string;
  /** The type of Artifact that it is. */
  artifactType?: string;
}

export interface StageCheckpoint {
  /** Whether work stops after the stage. */
  required?: boolean;
  /** Why. */
  reason?: string;
}

export interface Stage {
  /**
   * Unique in the Flow: letters, digits, `_` and `-`.
   * @pattern ^[A-Za-z0-9\u00c0-\uffff][\w\u00c0-\uffff-]*$
   */
  id: string;
  /** A title for people. */
  name?: string;
  /** The capability that does the work. */
  requires?: StageNeed;
  /** Shorthand that binds the stage to this Skill or Adapter. */
  uses?: Name;
  /** What the stage takes. */
  inputs?: StageInput[];
  /** What the stage gives. */
  outputs?: StageOutput[];
  /** Shorthand for an entry of `checkpoints`. */
  checkpoint?: StageCheckpoint;
}

export interface FlowCheckpoint {
  /** The id of the stage that it follows. */
  after: string;
  /** `humanApproval`, or the name of a rule. */
  type?: string;
  /** Whether work must stop here. The default is true. */
  required?: boolean;
  /** Why. */
  reason?: string;
}

export type LifecycleEvent =
  | 'runStarted'
  | 'stageStarted'
  | 'stageCompleted'
  | 'stageFailed'
  | 'checkpointRequired'
  | 'checkpointResolved'
  | 'runCompleted'
  | 'runFailed'
  | 'runCancelled';

export interface HandlerRetry {
  /**
   * How many times to try.
   * @TJS-type integer
   * @minimum 1
   * @maximum 10
   */
  maxAttempts: number;
}

/** Observes, reports or cleans up. It never changes a Run's state. */
export interface LifecycleHandler {
  /** When it is due. */
  event: LifecycleEvent;
  /** The binding role that carries it out. */
  role: string;
  /** Whether it may be tried again. */
  delivery?: 'atMostOnce' | 'atLeastOnce';
  /**
   * How long one try may take.
   * @TJS-type integer
   * @minimum 1
   * @maximum 3600
   */
  timeoutSeconds?: number;
  /** How often it is tried. */
  retry?: HandlerRetry;
}

export interface Lifecycle {
  /** The handlers. */
  handlers?: LifecycleHandler[];
}

export interface FlowSpec {
  /**
   * The steps, in order.
   * @minItems 1
   */
  stages: Stage[];
  /** Where work stops for a decision. */
  checkpoints?: FlowCheckpoint[];
  /** Profiles to apply after the workspace's. */
  profileRefs?: Ref[];
  /** Policies to apply with the workspace's. */
  policyRefs?: Ref[];
  /** Handlers for the events of a Run. */
  lifecycle?: Lifecycle;
}

/** An arrangement of capabilities. */
export interface Flow extends Envelope {
  /** An arrangement of capabilities. */
  kind: 'Flow';
  /** What is wanted. */
  spec: FlowSpec;
  status?: Status;
}
