import type { Condition, Hash } from '../envelope.js';
import type { Requirement } from '../requirement.js';

/** What a report covers. */
export interface PreflightScope {
  /** A whole Run, one of its stages, or the workspace. */
  type: 'run' | 'stage' | 'workspace';
  /** The Run's name. */
  run?: string;
  /** The stage's id. */
  stage?: string;
}

/** A Requirement that applies, and who asked for it. */
export interface ResolvedRequirement {
  /** Names it within the report. */
  id: string;
  /** What sort of thing is needed. */
  type: Requirement['type'];
  /** The executable, variable, path, platform or MCP Adapter. Of an absolute path, only the last part. */
  name: string;
  /** For an executable: a semver range. */
  version?: string;
  /** For an MCP server: the tools that it must list. */
  tools?: string[];
  /** Whether all who ask for it can do without it. */
  optional: boolean;
  /** Set if it awaits a person's review, or failed it. A rejected Requirement is not checked. */
  reviewStatus?: 'pending' | 'rejected';
  /** The objects that ask for it, as `Kind/name`. */
  requestedBy: string[];
  /** Why they need it. */
  reasons?: string[];
}

/** Whether one Requirement is met here. */
export interface Readiness {
  /** The id of the Requirement. */
  id: string;
  /** `Unknown` is for what this mode cannot settle. */
  status: Condition['status'];
  /** A CamelCase word for why. */
  reason: string;
  /** The same for people. */
  message: string;
  /** What to do, unless it is met. */
  fix?: string;
}

/** Evidence of whether a machine can carry out a Run. It holds no variable's value, time or absolute path. */
export interface PreflightReport {
  /** The version of the standard. */
  apiVersion: 'huoban.dev/v1alpha1';
  /** The hash of the Run's spec. For the workspace, the hash of its Profile, Policy and provider hashes. */
  snapshotHash: Hash;
  scope: PreflightScope;
  /** `offline` starts nothing, `live` asks programs and servers, and `portable` does not look at the machine. */
  mode: 'offline' | 'live' | 'portable';
  /** True only if the report covers a whole Run, unchanged since its snapshot, and finds it ready. Policy, Trust and Checkpoints still apply. */
  authorizesRun: boolean;
  /** Which Requirements apply. */
  resolution: ResolvedRequirement[];
  /** Whether each is met. */
  readiness: Readiness[];
  /** The conclusions, with `PreflightReady` last. */
  conditions: Condition[];
}
