import { listOf } from '../diagnostics/wording.js';
import type { Plan } from '../plan/plan.js';
import { replanRun } from '../plan/stored-run.js';
import { refName } from '../standard/envelope.js';
import type { BoundBy, PlannedRole } from '../standard/kinds/run-plan.js';
import { idOf, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { authoredStatusNote } from './record-views.js';
import { conditionSection, facts } from './rows.js';
import { paragraphs, section, table, type View } from './view.js';

const REASONS: Readonly<Record<BoundBy, string>> = {
  run: 'bound by the Run',
  uses: 'named by uses',
  workspace: "bound by the workspace's config",
  onlyProvider: 'the only provider',
};

function providerText({ provider, boundBy, trust, candidates = [] }: PlannedRole): string {
  if (provider) return `${provider} (${REASONS[boundBy!]}; ${trust})`;
  return candidates.length > 0 ? `unbound; it could be ${listOf(candidates, 'or')}` : 'unbound; there is no candidate';
}

function stageText({ stages, run }: Plan, index: number): string {
  const { stage } = stages[index]!;
  const planned = run.status!.plan!.stages[index]!;
  const rows = Object.entries({
    role: [planned.role, planned.capability && `needs ${planned.capability}`].filter(Boolean).join(', '),
    provider: providerText(planned),
    effects: planned.sideEffects && `${planned.sideEffects.join(', ') || 'none'} → ${planned.effect}`,
    takes: stage.inputs?.map(({ name, from }) => `${name} from ${from}`).join(', '),
    gives: stage.outputs
      ?.map(({ name, artifactType }) => (artifactType ? `${name} (${artifactType})` : name))
      .join(', '),
  }).flatMap(([label, value]) => (value ? [[label, value]] : []));
  return `${index + 1}. ${stage.id}${stage.name ? `: ${stage.name}` : ''}\n${table(rows, '   ')}`;
}

/** What a Flow or Run would use, what it may do and where it would stop. */
export function planView(plan: Plan): View {
  const { spec, status } = plan.run;
  const { checkpoints, handlers } = status!.plan!;
  const text = paragraphs(
    facts({ Profiles: plan.profiles.map(nameOf).join(', '), Policies: plan.policies.map(nameOf).join(', ') }),
    ...plan.stages.map((_stage, index) => stageText(plan, index)),
    section(
      'Checkpoints',
      checkpoints.map(({ position, stage, event, required, conditional, source, reason }) => [
        `${position} ${stage ?? `the ${event} handler`}`,
        required ? (conditional ? 'conditional' : 'required') : 'optional',
        source,
        reason,
      ]),
    ),
    section(
      'Lifecycle',
      handlers.map((handler) => [
        handler.event,
        `${handler.delivery}, ${handler.maxAttempts} × ${handler.timeoutSeconds} s`,
        `${handler.role}: ${providerText(handler)}`,
      ]),
    ),
    section('Snapshot', Object.entries(spec.snapshot!) as [string, string][]),
    conditionSection(status!.conditions),
  );
  return { data: { plan: status!.plan, snapshot: spec.snapshot, conditions: status!.conditions }, text };
}

/** A Run against today's objects. One that was started keeps to its locked copy, so only the differences are shown. */
export function runView(workspace: Workspace, entry: Entry<'Run'>): View {
  const flow = workspace.get('Flow', entry.object.spec.flowRef);
  if (!flow) return { data: {}, text: `Flow/${refName(entry.object.spec.flowRef)} is no longer in the workspace.` };
  const plan = replanRun(workspace, entry);
  const changes = plan.diagnostics.filter(({ code }) => code === 'snapshot-changed').map(({ message }) => message);
  const isStarted = workspace.get('Run', nameOf(entry)) !== entry;
  if (isStarted) return { data: { changes }, text: changes.join('\n') || 'Nothing that it locked has changed since.' };
  const { data, text } = planView(plan);
  return {
    data: { ...data, changes },
    text: paragraphs(`Planned from ${idOf(flow)} as it is now.`, changes.join('\n'), text, authoredStatusNote(entry)),
  };
}
