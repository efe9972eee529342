import { finding, refuse, refuseOnErrors, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../../diagnostics/wording.js';
import { gitIgnores } from '../../files/gitignore.js';
import { requireRoot } from '../../files/root.js';
import { exclusively } from '../../files/transaction.js';
import { parseBindings } from '../../plan/parse-bindings.js';
import { planRun, type Plan, type PlanRequest } from '../../plan/plan.js';
import { flowOfRun, replanRun } from '../../plan/stored-run.js';
import { preflightOffline } from '../../preflight/preflight.js';
import { startLedger } from '../../run/ledger.js';
import { lockRun } from '../../run/lock-run.js';
import { newRunName, RUNS } from '../../run/names.js';
import { resolveInputs } from '../../run/parameters.js';
import type { JsonMap, StringMap } from '../../standard/json.js';
import type { Run } from '../../standard/kinds/run.js';
import { loadWorkspace } from '../../workspace/load.js';
import { isEntryOf, nameOf, type Entry, type Workspace } from '../../workspace/workspace.js';
import { valid } from '../open.js';
import { operation, type CommonOptions, type Outcome } from '../outcome.js';
import { objectNamed } from '../plan-target.js';
import { save } from './change.js';

export interface StartRunOptions extends CommonOptions {
  /** A Flow, or an authored Run of one. */
  flow: string;
  /** The default is the Flow's, with the date and a random part. */
  name?: string;
  /** The values of `user.*`. */
  inputs?: JsonMap;
  /** Providers by role or capability. */
  bind?: StringMap;
}

function refuseNoFlow(workspace: Workspace, word: string): never {
  const names = workspace.all('Flow').map(nameOf);
  const others = names.length > 0 ? `Name ${listOf(names, 'or')}.` : '`huoban add` lists the bundled ones.';
  return refuse(
    'unresolved-reference',
    `There is no Flow named "${word}".`,
    undefined,
    didYouMean(word, names) ?? others,
  );
}

/** An authored Run brings its bindings, inputs, Profiles and Policies, and starts only while its snapshot holds. */
function planToStart(workspace: Workspace, options: StartRunOptions, diagnostics: Diagnostic[]): Plan {
  const target = objectNamed(workspace, options.flow) ?? refuseNoFlow(workspace, options.flow);
  const requestFor = ({ object }: Entry<'Flow'>, authored?: JsonMap): Omit<PlanRequest, 'flow'> => ({
    name: newRunName(workspace.disk, nameOf(target), options.name),
    inputs: resolveInputs(object.spec, { ...authored, ...options.inputs }, diagnostics),
    bindings: parseBindings(workspace, options.bind),
    mode: 'execute',
  });
  if (isEntryOf(target, 'Flow')) return planRun(workspace, { flow: target, ...requestFor(target) });
  const plan = replanRun(workspace, target, requestFor(flowOfRun(workspace, target), target.object.spec.inputs));
  for (const found of plan.diagnostics) if (found.code === 'snapshot-changed') found.severity = 'error';
  return plan;
}

/** Plans a Flow, checks the Policy and this machine, and keeps a locked copy of what it resolved. */
export function startRun(options: StartRunOptions): Outcome<Run> {
  return operation(options, () =>
    exclusively(requireRoot(options.cwd), (disk) => {
      const { workspace, diagnostics } = valid(loadWorkspace(disk));
      const plan = planToStart(workspace, options, diagnostics);
      const preflight = preflightOffline(workspace, plan);
      const found = [...diagnostics, ...plan.diagnostics, ...preflight.diagnostics];
      refuseOnErrors(found);
      if (gitIgnores(disk)(`${RUNS}/`)) found.push(finding('run-ignored', `git ignores ${RUNS}.`));
      return save(startLedger(disk, plan.run.metadata.name, lockRun(workspace, plan, preflight.report)), found);
    }),
  );
}
