import { groupBy } from '../standard/json.js';
import type { FlowCheckpoint, StageOutcome } from '../standard/kinds/flow.js';
import { idOf } from '../workspace/workspace.js';
import type { Plan, StagePlan } from './plan.js';

export interface GraphNode {
  /** Letters and digits only, whatever the Flow calls its stages. */
  id: string;
  type: 'start' | 'stage' | 'checkpoint' | 'end';
  /** Plain text, which a renderer must escape. */
  lines: string[];
  /** A stage that is unbound or denied. */
  blocked?: boolean;
}

export interface GraphEdge {
  from: string;
  to: string;
  label?: string;
  /** Off the main path: a skip, a return or a repeat. */
  aside?: boolean;
}

export interface FlowGraph {
  name: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
}

/** One stage between the Checkpoints around it. */
type Chain = [GraphNode, ...GraphNode[]];

const stageNodeId = (index: number): string => `s${index}`;

const gateNodeId = (index: number, gate: number): string => `s${index}gate${gate}`;

function chainOf(
  { stage, bound: { judged }, checkpoints }: StagePlan,
  index: number,
  gates: readonly FlowCheckpoint[],
): Chain {
  const stop = (id: string, ...lines: string[]): GraphNode => ({ id, type: 'checkpoint', lines });
  const effect = judged?.verdict.effect;
  const provider = judged ? `${idOf(judged.provider)}${effect === 'deny' ? ' (denied)' : ''}` : 'unbound';
  const lines = [stage.id, stage.name ?? '', provider, judged?.facts.sideEffects.join(', ') ?? ''].filter(Boolean);
  return [
    ...(checkpoints.some(({ source }) => source === 'policy') ? [stop(`s${index}policy`, 'Policy approval')] : []),
    { id: stageNodeId(index), type: 'stage', lines, blocked: !judged || effect === 'deny' },
    ...(stage.outputs?.some(({ proposal }) => proposal) ? [stop(`s${index}proposal`, 'Select changes')] : []),
    ...gates.map(({ required, when, reason }, gate) =>
      stop(
        gateNodeId(index, gate),
        `Checkpoint${required === false ? ' (optional)' : when ? ' (conditional)' : ''}`,
        ...(reason ? [reason] : []),
      ),
    ),
  ] as Chain;
}

const outcomeLabel = ({ name, limit }: StageOutcome): string =>
  limit === undefined ? name : `${name} (at most ${limit})`;

/** A planned Flow as nodes and edges, for any renderer. */
export function flowGraph({ flow, stages }: Plan): FlowGraph {
  const gates = groupBy(flow.spec.checkpoints ?? [], ({ after }) => after);
  const chains = stages.map((planned, index) => chainOf(planned, index, gates.get(planned.stage.id) ?? []));
  const positions = new Map(stages.map(({ stage }, index) => [stage.id, index]));
  const entryAt = (index: number): string => chains[index]?.[0].id ?? 'completed';
  const entryOf = (id: string): string => entryAt(positions.get(id)!);
  const exitOf = (id: string): string => chains[positions.get(id)!]!.at(-1)!.id;
  const edges = stages.flatMap(({ stage: { id, outcomes, when, forEach } }, index): GraphEdge[] => [
    ...chains[index]!.slice(1).map((node, at) => ({ from: chains[index]![at]!.id, to: node.id })),
    ...(outcomes?.length ? [] : [{ from: exitOf(id), to: entryAt(index + 1) }]),
    ...(outcomes ?? []).map((outcome) => ({
      from: exitOf(id),
      to: outcome.end?.toLowerCase() ?? (outcome.next ? entryOf(outcome.next) : entryAt(index + 1)),
      label: outcomeLabel(outcome),
    })),
    ...(gates.get(id) ?? []).flatMap(({ returnTo = [] }, gate) =>
      returnTo.map((target) => ({
        from: gateNodeId(index, gate),
        to: entryOf(target),
        label: 'changes requested',
        aside: true,
      })),
    ),
    ...(when ? [{ from: entryOf(id), to: entryAt(index + 1), label: 'skipped', aside: true }] : []),
    ...(forEach ? [{ from: exitOf(forEach.through ?? id), to: entryOf(id), label: 'next item', aside: true }] : []),
  ]);
  const ends = ['Completed', 'Failed']
    .map((phase): GraphNode => ({ id: phase.toLowerCase(), type: 'end', lines: [phase] }))
    .filter(({ id }) => edges.some(({ to }) => to === id));
  return {
    name: flow.metadata.name,
    nodes: [{ id: 'start', type: 'start', lines: ['Start'] }, ...chains.flat(), ...ends],
    edges: [{ from: 'start', to: entryAt(0) }, ...edges],
  };
}
