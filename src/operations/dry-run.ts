import type { Run } from '../standard/kinds/run.js';
import { operation, type Outcome } from './outcome.js';
import { openPlan, type PlanOptions } from './plan-target.js';

/** The planned, hashed Run. It starts nothing, writes nothing and needs no inputs. */
export function dryRun(options: PlanOptions): Outcome<Run> {
  return operation(options, (context) => {
    const { plan, diagnostics } = openPlan(options, context);
    return { result: plan.run, diagnostics: [...diagnostics, ...plan.diagnostics] };
  });
}
