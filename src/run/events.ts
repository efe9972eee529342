import type { JsonMap, StringMap } from '../standard/json.js';
import type { FlowSpec } from '../standard/kinds/flow.js';
import type { Policy, PolicyRule } from '../standard/kinds/policy.js';
import type { Decision, Evidence, RecordState, RunRecord } from '../standard/kinds/run-progress.js';
import type { Run } from '../standard/kinds/run.js';
import type { PreflightReport } from '../standard/reports/preflight-report.js';

/** The version of the files in a Run's folder. */
export const RUN_FORMAT = 1;

export interface LockedProvider {
  /** As `Kind/name`. */
  object: string;
  instructions: string;
  sideEffects: string[];
  /** Why the Policy asks before it is used. */
  approval?: string;
  /** The rules of its Trust records and its Registry. */
  rules?: PolicyRule[];
  /** The folder of a skill that has further files. */
  folder?: string;
}

/** All that a Run needs from the workspace, as it was at the start: `run` in `run.json`, the rest in `resolved.json`. */
export interface LockedRun {
  format: number;
  run: Run;
  /** With its shorthand expanded. */
  flow: FlowSpec;
  /** The effective Profile as Markdown, and the data of its layers by name. */
  context: { text: string; data: JsonMap };
  policy: Policy;
  /** By role. */
  providers: { [role: string]: LockedProvider };
  preflight: PreflightReport;
}

export interface SubmittedOutput {
  name: string;
  /** From the Run's folder. */
  file: string;
  hash: string;
  /** The project's file that it was copied from. */
  source?: string;
  /** What conditions can read of it. */
  facts: JsonMap;
  /** For a proposal: the hashes of the files that it edits or relies on, with `''` for one that is absent. */
  basis?: StringMap;
}

export type NewRecord = Pick<RunRecord, 'type' | 'text' | 'by' | 'detail' | 'path' | 'line' | 'anchor'> & {
  id?: string;
};

export interface Submission {
  stage: string;
  outcome?: string;
  by?: string;
  auto?: boolean;
  outputs: SubmittedOutput[];
  records: NewRecord[];
  /** The project's files that changed during a read-only stage. */
  edited?: string[];
}

export type Verdict = Omit<Decision, 'time'>;

export type Occurrence =
  | { type: 'started'; run: string; resolved: string }
  | { type: 'submitted'; submission: Submission }
  /** The last attempt keeps its submission, so that a person can accept it as it is. */
  | { type: 'refused'; stage: string; problems: string[]; submission?: Submission }
  | { type: 'decided'; checkpoint: string; decision: Verdict; hashes: StringMap; fixes?: string[] }
  /** A person stops the work, to send it back. */
  | { type: 'interrupted' }
  | { type: 'selected'; fragments: number[]; by: string }
  | { type: 'altered'; stage: string; path: string }
  | { type: 'recorded'; record: NewRecord }
  | { type: 'marked'; record: string; state: RecordState; decision: Verdict; evidence?: string }
  /** Leave to do something. `grant` is what an approval then allows, for the step in hand. */
  | { type: 'requested'; reason: string; grant: string }
  | { type: 'used'; grant: string }
  | { type: 'executed'; evidence: Omit<Evidence, 'id'> }
  | { type: 'observed'; effect: string; target?: string }
  | { type: 'fingerprinted'; path: string; hash: string }
  | { type: 'handled'; role: string; ok: boolean; note?: string }
  | { type: 'cancelled'; by: string; note?: string }
  | { type: 'archived' }
  /** Ends a divergence. `dropped` are the last events of the histories that were not kept. */
  | { type: 'chose'; dropped: string[]; decision: Verdict };

/** One file of `events/`. `previous` is the hash of the event before it. */
export type RunEvent = Occurrence & { format: number; sequence: number; previous?: string; time: string };

/** The outputs that an event keeps. */
export const outputsIn = (event: RunEvent): SubmittedOutput[] =>
  'submission' in event ? event.submission!.outputs : [];
