import type { FlowCheckpoint, Stage } from '../standard/kinds/flow.js';
import type { PlannedCheckpoint } from '../standard/kinds/run-plan.js';
import { idOf } from '../workspace/workspace.js';
import { describeGround, type Judged } from './judge.js';

type Subject = Pick<PlannedCheckpoint, 'stage' | 'event'>;

const HUMAN = 'humanApproval';

/** Why the Policy asks before a provider is used, if it does. */
export function reasonToApprove({ provider, verdict }: Judged): string | undefined {
  if (verdict.effect !== 'requireApproval') return undefined;
  return `${idOf(provider)} needs approval: ${verdict.grounds.map(describeGround).join('; ')}.`;
}

/** The stop that an unbound role or a Policy puts before a stage or handler. */
export function checkpointsBefore(subject: Subject, role: string, judged: Judged | undefined): PlannedCheckpoint[] {
  const stop = (source: PlannedCheckpoint['source'], reason: string): PlannedCheckpoint[] => [
    { ...subject, position: 'before', source, type: HUMAN, required: true, reason },
  ];
  if (!judged) return stop('binding', `The role "${role}" is not bound.`);
  const reason = reasonToApprove(judged);
  return reason ? stop('policy', reason) : [];
}

/** The Flow's stops after a stage or, if it has none there, the one that the provider advises. */
export function checkpointsAfter(
  stage: Stage,
  written: readonly FlowCheckpoint[],
  judged: Judged | undefined,
): PlannedCheckpoint[] {
  const stop = { stage: stage.id, position: 'after', source: 'flow', type: HUMAN } as const;
  const proposals = (stage.outputs ?? []).filter(({ proposal }) => proposal);
  const ofFlow = [
    ...proposals.map(({ name }) => ({ ...stop, required: true, reason: `A person selects the changes of "${name}".` })),
    ...written.map(({ type = HUMAN, required = true, when, reason = 'RequiredByFlow' }) => ({
      ...stop,
      type,
      required,
      ...((when ?? stage.when) && { conditional: true }),
      reason,
    })),
  ];
  const advice = judged?.parts.map(({ object }) => object.spec.checkpoint).find((one) => one?.recommended);
  if (ofFlow.length > 0 || !advice) return ofFlow;
  return [{ ...stop, source: 'provider', required: false, reason: advice.reason ?? 'RecommendedByProvider' }];
}
