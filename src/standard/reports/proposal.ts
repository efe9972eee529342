/** One edit that a person can take or leave. */
export interface Fragment {
  /**
   * The file, from the project's root.
   * @minLength 1
   */
  path: string;
  /** Why this edit. */
  reason: string;
  /**
   * Text that occurs exactly once in the file. Leave it out to create a file.
   * @minLength 1
   */
  before?: string;
  /** The text to put in its place. */
  after: string;
  /** The ids of the findings that it fixes. */
  fixes?: string[];
}

/** Edits that an agent proposes and a person applies. It can edit and create files, and nothing else. */
export interface Proposal {
  /** Where editors find the schema. huoban ignores it. */
  $schema?: string;
  /** The change in one line. */
  summary: string;
  /** The reasoning. */
  explanation?: string;
  /** How the fragments rely on one another. The person must confirm having read these. */
  dependencies?: string[];
  /** Other files that the edits rely on. A change to one makes the proposal stale. */
  references?: string[];
  /** Commands worth running afterwards. Nothing runs them by itself. */
  checks?: string[];
  /**
   * The edits, numbered from 1. Those in one file must not overlap.
   * @minItems 1
   * @maxItems 1000
   */
  fragments: Fragment[];
}
