import type { Hash, Ref, Timestamp } from '../envelope.js';
import type { StringMap } from '../json.js';

export interface StageProgress {
  /** The stage's id. */
  id: string;
  /** `ready` is in hand, `waiting` is in hand but stopped at a Checkpoint, and `blocked` has not been reached. */
  state: 'done' | 'ready' | 'waiting' | 'blocked' | 'skipped';
  /** How many submissions it has had accepted. */
  rounds: number;
  /** How its last round ended. */
  outcome?: string;
  /** Who did its last round. */
  by?: string;
  /** For a stage with `independentOf`. */
  independence?: 'independent' | 'self';
}

/** One round's copy of one output. */
export interface KeptArtifact {
  /** The stage that produced it. */
  stage: string;
  /** The output's name. */
  output: string;
  /** The stage's round, from 1. */
  round: number;
  /** Where the copy is, from the project's root. */
  path: string;
  /** The hash of its body, the same under any line endings. */
  hash: Hash;
}

export type DecisionAction = 'approve' | 'requestChanges' | 'reject' | 'answer' | 'apply';

export interface Decision {
  /** What was decided. */
  action: DecisionAction;
  /** Who decided. */
  by: string;
  /** Typed at a terminal, passed on by a program, or waived in auto mode. */
  via: 'terminal' | 'relayed' | 'auto';
  /** When. */
  time: Timestamp;
  /** Their words, exactly. */
  note?: string;
  /** The stage that the work went back to. */
  to?: string;
  /** The numbers of a proposal's fragments that were written. */
  applied?: number[];
  /** The numbers of those that were left. */
  left?: number[];
}

export type CheckpointCause =
  'flow' | 'policy' | 'question' | 'request' | 'effect' | 'proposal' | 'attempts' | 'limit' | 'altered' | 'user';

export interface RunCheckpoint {
  /** Unique in the Run: `C1`, `C2` and so on. */
  id: string;
  /** What raised it. */
  cause: CheckpointCause;
  /** The stage that it concerns. */
  stage: string;
  /** Why the Run waits. */
  reason: string;
  /** More about a question, such as what is recommended. */
  detail?: string;
  /** The reasons of the waivable Checkpoints that an answer to this question passes too. */
  approves?: string[];
  /** `Expired` is a Checkpoint that was overtaken, or an approval that a later change made void. */
  phase: 'Pending' | 'Approved' | 'Rejected' | 'ChangesRequested' | 'Expired';
  /** The decisions that can be made. */
  actions: DecisionAction[];
  /** The stages that a request for changes can go back to. The first is the default. */
  returnTo: string[];
  /** The hashes of the Artifacts to decide on, by path. */
  hashes: StringMap;
  /** The row in hand, in a repeated stage. */
  item?: string;
  /** The fragments of a proposal that a person has ticked so far. */
  selected?: number[];
  /** The files that have changed since a proposal was made. */
  stale?: string[];
  /** How it was settled. */
  decision?: Decision;
}

export type RecordState = 'open' | 'answered' | 'deferred' | 'pendingVerification' | 'resolved' | 'dismissed' | 'void';

/** An item that lasts for the whole Run. */
export interface RunRecord {
  /** Unique in the Run. */
  id: string;
  /** What sort of item it is. */
  type: 'decision' | 'question' | 'finding' | 'advice';
  /** The item, exactly as given. */
  text: string;
  /** Where it stands. */
  state: RecordState;
  /** Who recorded it. */
  by?: string;
  /** More about a finding. */
  detail?: string;
  /** The file that a finding is about. */
  path?: string;
  /** The line that a finding is about. */
  line?: number;
  /** The hash of that line, by which it is found again. */
  anchor?: Hash;
  /** The line has changed, or is no longer in the file. */
  unanchored?: boolean;
  /** A closed finding that was reported again. */
  reportedAgain?: boolean;
  /** A question's answer, or the words that a person changed the state with. */
  note?: string;
  /** What a resolved finding rests on: a piece of evidence, or `manual`. */
  evidence?: string;
}

/** One command that `run exec` ran. */
export interface Evidence {
  /** Unique in the Run: `E1`, `E2` and so on. */
  id: string;
  /** The command, with anything that looks like a credential hidden. */
  command: string;
  /** Its exit code. */
  exitCode: number;
  /** The name that checks know it by. */
  label?: string;
  /** The findings that it is meant to verify. */
  findings?: string[];
  /** The stage in hand. */
  stage: string;
  /** The step in hand. */
  step: number;
  /** The hash of the project's files when it started. */
  projectHash: Hash;
  /** The hash of what it printed. */
  outputHash: Hash;
}

export interface ItemProgress {
  /** The row's id. */
  id: string;
  /** Where it stands. */
  state: 'done' | 'ready' | 'blocked';
}

/** What the events of a started Run add to its status. */
export interface RunProgress {
  /** The Artifacts produced so far. */
  artifactRefs?: Ref[];
  /** Rises each time a stage is entered. */
  step?: number;
  /** The stage in hand is to be left to someone else. */
  handoff?: boolean;
  /** How many Lifecycle handlers are due. */
  handlersDue?: number;
  /** Every stage, in order. */
  stages?: StageProgress[];
  /** The rows that stages are repeated for. */
  items?: ItemProgress[];
  /** Every round's Artifacts. */
  artifacts?: KeptArtifact[];
  /** Every Checkpoint so far. */
  checkpoints?: RunCheckpoint[];
  /** Decisions, questions, findings and advice. */
  records?: RunRecord[];
  /** The commands that were run as evidence. */
  evidence?: Evidence[];
}
