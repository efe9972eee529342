import type { Envelope, Hash, Name, Ref, Status, Timestamp } from '../envelope.js';
import type { Kind } from '../objects.js';

/** A summary of how far an object is trusted. It never decides alone. */
export type TrustLevel = 'untrusted' | 'unknown' | 'reviewed' | 'trusted';

export interface SubjectRef {
  /** The subject's kind. */
  kind: Kind;
  /** The subject's name. */
  name: Name;
}

export interface TrustSource {
  /** What sort of place it is, such as `local` or `git`. */
  type: string;
  /** Where it is in the project. */
  path?: string;
  /** Where it is outside the project. */
  url?: string;
}

export interface TrustReview {
  /** Who reviewed it. */
  reviewer?: string;
  /** When. */
  reviewedAt?: Timestamp;
  /** What they concluded. */
  conclusion?: string;
}

export interface Sandbox {
  /** Whether it may only run in a sandbox. */
  required?: boolean;
  /** The network access that it may have, such as `deny`. */
  network?: string;
}

export interface TrustSpec {
  /** The object that was reviewed. */
  subjectRef: SubjectRef;
  /** Pins what was reviewed, files included. Once that changes, the review is void. */
  subjectHash?: Hash;
  /** Where the object came from. */
  source: TrustSource;
  level: TrustLevel;
  /** Who reviewed it, and when. */
  review?: TrustReview;
  /** Signatures. huoban does not verify them, and reports them as not verified. */
  signatures?: unknown[];
  /** The isolation that it needs. */
  sandbox?: Sandbox;
  /** Policies that apply wherever the subject is used. */
  policyRefs?: Ref[];
}

/** Where an object came from and who reviewed it. */
export interface Trust extends Envelope {
  /** Where an object came from and who reviewed it. */
  kind: 'Trust';
  /** What is wanted. */
  spec: TrustSpec;
  status?: Status;
}
