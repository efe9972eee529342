import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { EffectiveProfile } from '../profile/effective.js';
import type { ProfileEntry } from '../profile/order.js';
import type { Flow, LifecycleHandler, Stage } from '../standard/kinds/flow.js';
import type { PlannedCheckpoint } from '../standard/kinds/run-plan.js';
import type { Run, RunSpec } from '../standard/kinds/run.js';
import type { Entry } from '../workspace/workspace.js';
import type { Choice } from './bind.js';
import type { Judged, PoliciesInForce } from './judge.js';
import type { Role } from './roles.js';

export interface PlanRequest extends Omit<RunSpec, 'flowRef' | 'snapshot'> {
  flow: Entry<'Flow'>;
  /** The Run's name. The default is the Flow's, with `-dry-run`. */
  name?: string;
}

export interface BoundRole {
  role: Role;
  choice: Choice;
  /** The provider and the Policy's verdict on it. An unbound role has none. */
  judged?: Judged;
  diagnostics: Diagnostic[];
}

export interface StagePlan {
  stage: Stage;
  bound: BoundRole;
  checkpoints: PlannedCheckpoint[];
  /** What is wrong with this stage, beyond its role. */
  diagnostics: Diagnostic[];
}

export interface HandlerPlan {
  handler: LifecycleHandler;
  bound: BoundRole;
  checkpoints: PlannedCheckpoint[];
}

/** Everything that a Run's references lead to. */
export interface Resolved extends PoliciesInForce {
  /** With its shorthand written out. */
  flow: Flow;
  profiles: ProfileEntry[];
  profile: EffectiveProfile;
  roles: BoundRole[];
  stages: StagePlan[];
  handlers: HandlerPlan[];
  /** Every finding of the plan, including those of its roles and stages. */
  diagnostics: Diagnostic[];
}

export interface Plan extends Resolved {
  run: Run;
}
