import { countOf } from '../../diagnostics/wording.js';
import { flowGraph } from '../../plan/graph.js';
import { planRun, type Plan } from '../../plan/plan.js';
import type { PlannedRole } from '../../standard/kinds/run-plan.js';
import { locate, nameOf, type Entry, type Workspace } from '../../workspace/workspace.js';
import { drawFlow } from './drawing.js';
import {
  badge,
  card,
  dataTable,
  effectBadge,
  markup,
  note,
  place,
  type Content,
  type Markup,
  type Section,
} from './markup.js';

// Laying a graph out takes more than linear time, and nobody can follow a larger one.
const MOST_DRAWN_EDGES = 200;

function roleCells({ provider, trust, sideEffects = [], effect, candidates = [] }: PlannedRole): Content[] {
  if (!provider) return [[badge('unbound', 'bad'), note(candidates.join(', '))], undefined];
  return [
    [provider, note(trust)],
    [effect && effectBadge(effect), note(sideEffects.join(', '))],
  ];
}

function stageTable({ stages, run }: Plan): Content {
  const planned = run.status!.plan!;
  const outputs = (index: number): string => stages[index]!.stage.outputs?.map(({ name }) => name).join(', ') ?? '';
  return dataTable(
    ['Stage', 'Provider', 'Policy'],
    [
      ...planned.stages.map((stage, index) => [
        [markup`<b>${stage.id}</b>`, note(outputs(index) && `gives ${outputs(index)}`)],
        ...roleCells(stage),
      ]),
      ...planned.handlers.map((handler) => [`on ${handler.event}`, ...roleCells(handler)]),
    ],
  );
}

function flowCard(workspace: Workspace, flow: Entry<'Flow'>, index: number): Markup {
  const plan = planRun(workspace, { flow });
  const graph = flowGraph(plan);
  const errors = plan.diagnostics.filter(({ severity }) => severity === 'error');
  const figure =
    graph.edges.length <= MOST_DRAWN_EDGES && markup`<figure>${drawFlow(graph, `arrow-${index}`)}</figure>`;
  const badges = [
    badge(countOf(plan.stages.length, 'stage')),
    errors.length > 0 && badge('cannot start', 'bad'),
    place(locate(flow)),
  ];
  return card(nameOf(flow), badges, [
    note(flow.object.spec.description),
    !figure && note('It is too large to draw.'),
    errors.length > 0 && markup`<pre>${errors.map(({ message }) => message).join('\n')}</pre>`,
    markup`<div class="flow">${figure}${stageTable(plan)}</div>`,
  ]);
}

export const flowsSection = (workspace: Workspace, flows: readonly Entry<'Flow'>[]): Section => ({
  title: 'Flows',
  lead: 'The stages of each Flow, who would do them, and where work stops for a person.',
  count: flows.length,
  body: flows.map((flow, index) => flowCard(workspace, flow, index)),
});
