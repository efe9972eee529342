import type { FlowCheckpoint } from '../standard/kinds/flow.js';
import type { PlannedCheckpoint } from '../standard/kinds/run-plan.js';
import { idOf } from '../workspace/workspace.js';
import { describeGround, type Judged } from './judge.js';

type Subject = Pick<PlannedCheckpoint, 'stage' | 'event'>;

const HUMAN = 'humanApproval';

/** The stop that an unbound role or a Policy puts before a stage or handler. */
export function checkpointsBefore(subject: Subject, role: string, judged: Judged | undefined): PlannedCheckpoint[] {
  const stop = (source: PlannedCheckpoint['source'], reason: string): PlannedCheckpoint[] => [
    { ...subject, position: 'before', source, type: HUMAN, required: true, reason },
  ];
  if (!judged) return stop('binding', `The role "${role}" is not bound.`);
  if (judged.verdict.effect !== 'requireApproval') return [];
  return stop(
    'policy',
    `${idOf(judged.provider)} needs approval: ${judged.verdict.grounds.map(describeGround).join('; ')}.`,
  );
}

/** The Flow's stops after a stage or, if it has none there, the one that the provider advises. */
export function checkpointsAfter(
  stage: string,
  written: readonly FlowCheckpoint[],
  judged: Judged | undefined,
): PlannedCheckpoint[] {
  const at = { stage, position: 'after' } as const;
  if (written.length > 0) {
    return written.map(({ type = HUMAN, required = true, reason = 'RequiredByFlow' }) => ({
      ...at,
      source: 'flow',
      type,
      required,
      reason,
    }));
  }
  const advice = judged?.parts.map(({ object }) => object.spec.checkpoint).find((one) => one?.recommended);
  if (!advice) return [];
  return [
    { ...at, source: 'provider', type: HUMAN, required: false, reason: advice.reason ?? 'RecommendedByProvider' },
  ];
}
