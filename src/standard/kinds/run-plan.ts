import type { SideEffectNames } from '../side-effects.js';
import type { LifecycleEvent } from './flow.js';
import type { Effect } from './policy.js';
import type { TrustLevel } from './trust.js';

/** What chose a provider: the Run, a stage's `uses`, the workspace's `bindings`, or that there is no other. */
export type BoundBy = 'run' | 'uses' | 'workspace' | 'onlyProvider';

/** Who fills a role, and what the Policy says of it. */
export interface PlannedRole {
  /** The role. */
  role: string;
  /** The provider, as `Kind/name`. An unbound role has none. */
  provider?: string;
  boundBy?: BoundBy;
  /** For an unbound role: the providers that could fill it. */
  candidates?: string[];
  /** What the provider declares. */
  sideEffects?: SideEffectNames;
  /** The provider's trust level. */
  trust?: TrustLevel;
  /** The Policy's verdict on the provider. */
  effect?: Effect;
}

export interface PlannedStage extends PlannedRole {
  /** The stage's id. */
  id: string;
  /** The capability that it needs. */
  capability?: string;
}

export interface PlannedHandler extends PlannedRole {
  /** When it is due. */
  event: LifecycleEvent;
  /** Whether it may be tried again. */
  delivery: 'atMostOnce' | 'atLeastOnce';
  /** How long one try may take. */
  timeoutSeconds: number;
  /** How many times it is tried. */
  maxAttempts: number;
}

export interface PlannedCheckpoint {
  /** The stage that it concerns. */
  stage?: string;
  /** The event of the Lifecycle handler that it concerns. */
  event?: LifecycleEvent;
  /** Whether it comes before the work or after it. */
  position: 'before' | 'after';
  /** What raised it. */
  source: 'flow' | 'policy' | 'provider' | 'binding';
  /** `humanApproval`, or the name of a rule. */
  type: string;
  /** Whether work must stop. A provider only advises. */
  required: boolean;
  /** It arises only if a condition of the Flow holds. */
  conditional?: boolean;
  /** Why. */
  reason: string;
}

export interface PlannedArtifact {
  /** The stage that produces it. */
  stage: string;
  /** The output's name. */
  name: string;
  /** The type of Artifact. */
  type?: string;
}

export interface RunPlan {
  /** The stages, in order. */
  stages: PlannedStage[];
  /** Where work would stop. */
  checkpoints: PlannedCheckpoint[];
  /** What would be produced. */
  artifacts: PlannedArtifact[];
  /** The Lifecycle handlers, with their bounds written out. */
  handlers: PlannedHandler[];
}
