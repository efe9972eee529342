import type { Envelope, Ref, Status, Timestamp } from '../envelope.js';

export type CheckpointAction = 'approve' | 'requestChanges' | 'reject';

export interface CheckpointSpec {
  /** The Run that waits. */
  runRef: Ref;
  /** Why it waits. */
  reason: string;
  /** The stage that it concerns. */
  stage?: string;
  /** The decisions that can be made. */
  requiredActions?: CheckpointAction[];
  /** What to look at before deciding. */
  artifactRefs?: Ref[];
  /** When the chance to decide ends. */
  expiresAt?: Timestamp;
}

export interface CheckpointStatus extends Status {
  /** Where the decision stands. */
  phase?: 'Pending' | 'Approved' | 'Rejected' | 'ChangesRequested' | 'Expired';
}

/** A point where work must stop for a decision. */
export interface Checkpoint extends Envelope {
  /** A point where work must stop for a decision. */
  kind: 'Checkpoint';
  /** What is wanted. */
  spec: CheckpointSpec;
  /** What a tool observed. Authors do not write it. */
  status?: CheckpointStatus;
}
