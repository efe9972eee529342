import type { Ref } from '../envelope.js';

/** What the events of a started Run add to its status. */
export interface RunProgress {
  /** The Artifacts produced so far. */
  artifactRefs?: Ref[];
}
