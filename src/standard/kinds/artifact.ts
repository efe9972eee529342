import type { Envelope, Hash, Ref, Status } from '../envelope.js';

export interface ContentRef {
  /** What sort of place it is, such as `file`. */
  type?: string;
  /** Where the body is. */
  path?: string;
}

export interface ArtifactReview {
  /** Where the review stands. */
  status?: string;
}

export interface ArtifactSpec {
  /** What sort of product it is, such as `markdown`. */
  type: string;
  /** The Run that produced it. */
  runRef?: Ref;
  /** The stage that produced it. */
  stage?: string;
  /** Where its body is kept. */
  contentRef?: ContentRef;
  /** A line for people. */
  summary?: string;
  /** The hash of its body. */
  hash?: Hash;
  /** Its review. */
  review?: ArtifactReview;
}

/** A reviewable product of a Run. */
export interface Artifact extends Envelope {
  /** A reviewable product of a Run. */
  kind: 'Artifact';
  /** What is wanted. */
  spec: ArtifactSpec;
  status?: Status;
}
