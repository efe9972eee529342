import { isError, refuse } from '../diagnostics/diagnostic.js';
import { WORKSPACE } from '../files/paths.js';
import type { Plan } from '../plan/plan.js';
import { preflightLive, preflightOffline } from '../preflight/preflight.js';
import { isReady } from '../preflight/report.js';
import type { PreflightReport } from '../standard/reports/preflight-report.js';
import { loadNamed, valid, type Opened } from './open.js';
import { asyncOperation, type Context, type Outcome } from './outcome.js';
import { openPlan, type PlanOptions } from './plan-target.js';

export interface PreflightOptions extends Partial<PlanOptions> {
  /** Limits the report to one stage. Such a report cannot authorise the Run. */
  stage?: string;
  /** Also asks programs for their versions and reviewed MCP servers for their tools. */
  live?: boolean;
  /** How long each live probe may take. The default is 10. */
  timeoutSeconds?: number;
}

const DEFAULT_SECONDS = 10;
const MOST_SECONDS = 600;

function open(options: PreflightOptions, context: Context): Opened & { plan?: Plan } {
  const { target, stage, bind = {} } = options;
  if (target !== undefined) return openPlan({ ...options, target }, context);
  if (stage !== undefined || Object.keys(bind).length > 0)
    refuse('usage', 'A stage or a binding belongs to a Flow or a Run.', undefined, 'Name one: huoban preflight FLOW.');
  const opened = valid(loadNamed(options, [], context).workspace);
  if (opened.workspace.loose && opened.workspace.entries.length === 0)
    refuse('no-workspace', `There is no ${WORKSPACE} folder here or above, and no object was found.`);
  return opened;
}

/** Whether this machine can carry out a Flow or Run or, with no target, what the workspace applies. It is ok only if ready. */
export function preflight(options: PreflightOptions = {}): Promise<Outcome<PreflightReport>> {
  return asyncOperation(options, async (context) => {
    const { stage, timeoutSeconds = DEFAULT_SECONDS } = options;
    if (!(timeoutSeconds > 0 && timeoutSeconds <= MOST_SECONDS))
      refuse('usage', `The timeout must be a number of seconds above 0 and at most ${MOST_SECONDS}.`);
    const { workspace, plan, diagnostics } = open(options, context);
    const { report, diagnostics: found } = options.live
      ? await preflightLive(workspace, plan, { stage, timeoutSeconds })
      : preflightOffline(workspace, plan, { stage });
    const warnings = plan?.diagnostics.filter((one) => !isError(one)) ?? [];
    return { result: report, ok: isReady(report), diagnostics: [...diagnostics, ...warnings, ...found] };
  });
}
