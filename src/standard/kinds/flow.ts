import type { Capability, Envelope, Name, Ref, Status } from '../envelope.js';
import type { Predicate, Scalar } from './predicate.js';

/**
 * How many times something may happen.
 * @TJS-type integer
 * @minimum 0
 */
export type Limit = number;

/** A value that `run start --input` takes, and that conditions read as `user.<name>`. */
export interface Parameter {
  /**
   * Its name.
   * @pattern ^[^.=\s]+$
   */
  name: string;
  /** What it is for. */
  description?: string;
  /** The default is `string`. */
  type?: 'string' | 'number' | 'boolean';
  /** The only values that it takes. */
  values?: Scalar[];
  /** With no value given, the first of these that holds sets it. They can read earlier parameters. */
  cases?: ParameterCase[];
  /** Its value when none is given and no case holds. */
  default?: Scalar;
  /** A Run can start without a value. */
  optional?: boolean;
}

export interface ParameterCase {
  /** When the case applies. */
  when: Predicate;
  /** The parameter's value then. */
  value: Scalar;
}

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

/** What a whole proposal must stay within to be applied. */
export interface ChangeBudget {
  /** The files and folders that it may touch. */
  paths?: string[];
  /** The most files. */
  files?: Limit;
  /** The most lines added. */
  added?: Limit;
  /** The most lines removed. */
  removed?: Limit;
}

/** The type of record that a table's rows become, by the table's section. */
export interface RecordedSections {
  [section: string]: 'question' | 'finding';
}

export interface StageOutput {
  /** The output's name. */
  name: string;
  /** The type of Artifact that it is. */
  artifactType?: string;
  /** The stage can finish without it. */
  optional?: boolean;
  /** The file that the brief says to write, from the project's root. The default is a git-ignored draft. */
  path?: string;
  /** Markdown whose front matter keys, `##` sections and table columns the output must have. */
  template?: string;
  /** Tables whose rows become records of the Run. */
  records?: RecordedSections;
  /** Makes it a proposal of edits, within this budget, from which a person selects with `run apply`. */
  proposal?: ChangeBudget;
}

/** What a submission must satisfy. */
export interface StageCheck {
  /** The rule in words. The brief shows it, and so does a refusal. */
  message: string;
  /** What must hold. */
  require: Predicate;
  /** Applies the check only when this holds. */
  when?: Predicate;
}

/** One way for a stage to end. */
export interface StageOutcome {
  /** The name that `run submit --outcome` takes. */
  name: string;
  /** When to choose it, for the brief. */
  description?: string;
  /** Derives the outcome: the first whose condition holds is taken, whatever was claimed. */
  when?: Predicate;
  /** The stage to go to. The default is the following one; this one or an earlier one makes a loop. */
  next?: string;
  /** Ends the Run instead. */
  end?: 'Completed' | 'Failed';
  /** How often the loop may be taken before the stage is passed. One more opens a Checkpoint. */
  limit?: Limit;
}

/** Repeats a run of stages for each row of a table, in order. */
export interface ForEach {
  /** The table, such as `outputs.plan.phases`. With no rows, the stages run once. */
  of: string;
  /** The last stage that is repeated. The default is this one. */
  through?: string;
  /** Repeats only when this holds. */
  when?: Predicate;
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
  /** The stage is skipped unless this holds. */
  when?: Predicate;
  /** The stage edits no file of the project. One that changes during it is reported as an undeclared side effect. */
  readOnly?: boolean;
  /** What a submission must satisfy. */
  checks?: StageCheck[];
  /**
   * The number of refused submissions in a row that opens a Checkpoint.
   * @TJS-type integer
   * @minimum 1
   */
  attempts?: number;
  /** The ways in which it can end. With none, the following stage is next. */
  outcomes?: StageOutcome[];
  /** Repeats this stage and those after it. */
  forEach?: ForEach;
  /** Its work is labelled `independent` if done by someone who did none of these stages, and otherwise `self`. */
  independentOf?: string[];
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
  /** Work stops only when this holds. */
  when?: Predicate;
  /** `run submit --auto` passes it, and so does answering the questions that the submission raised. */
  waivable?: boolean;
  /** The stages that a request for changes can go back to. The first is the default; with none, it is `after`. */
  returnTo?: string[];
  /** How often changes may be requested before the stage is passed. One more opens a further Checkpoint. */
  limit?: Limit;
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
  /** What the Flow does and when to use it. Hosts choose its skill by this. */
  description?: string;
  /** The values that a Run starts with. */
  parameters?: Parameter[];
  /** How many loops a Run may take in all, apart from revisions that a person asks for at the same stage. */
  limit?: Limit;
  /** When this holds, whoever finishes a stage is told to stop and leave the next to someone else. */
  handoff?: Predicate;
}

/** An arrangement of capabilities. */
export interface Flow extends Envelope {
  /** An arrangement of capabilities. */
  kind: 'Flow';
  /** What is wanted. */
  spec: FlowSpec;
  status?: Status;
}
