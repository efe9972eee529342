import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { SNAPSHOT_CURRENT } from '../plan/snapshot.js';
import { API_VERSION, condition, type Condition } from '../standard/envelope.js';
import type { PreflightReport } from '../standard/reports/preflight-report.js';
import { locate } from '../workspace/workspace.js';
import type { Answer } from './answer.js';
import type { Need } from './resolve.js';
import type { Subject } from './subject.js';

export interface Answered {
  need: Need;
  answer: Answer;
}

const READY = { run: 'RunReady', stage: 'StageReady', workspace: 'WorkspaceReady' } as const;

function conclusion({ scope, errors }: Subject, answered: readonly Answered[]): Condition {
  // Whether an inferred Requirement is optional is a guess too, until it is reviewed.
  const counted = answered.filter(
    ({ need: { resolved } }) => !resolved.optional || resolved.reviewStatus === 'pending',
  );
  const withStatus = (status: Answer['status']): string =>
    listOf(counted.filter(({ answer }) => answer.status === status).map(({ need }) => need.resolved.id));
  const [lacking, open] = [withStatus('False'), withStatus('Unknown')];
  if (lacking) return condition('PreflightReady', false, 'RequirementsUnmet', lacking);
  if (errors.length > 0) return condition('PreflightReady', false, 'PlanFailed');
  if (open) return condition('PreflightReady', undefined, 'RequirementsUnsettled', open);
  return condition('PreflightReady', true, READY[scope.type]);
}

export function toReport(
  subject: Subject,
  mode: PreflightReport['mode'],
  needs: readonly Need[],
  answered: readonly Answered[],
): PreflightReport {
  const ready = conclusion(subject, answered);
  // Once its inputs have changed, the report is about today's plan and not about the stored Run.
  const isOutdated = subject.conditions.some(({ type, status }) => type === SNAPSHOT_CURRENT && status === 'False');
  return {
    apiVersion: API_VERSION,
    snapshotHash: subject.snapshotHash,
    scope: subject.scope,
    mode,
    authorizesRun: subject.scope.type === 'run' && ready.status === 'True' && !isOutdated,
    resolution: needs.map(({ resolved }) => resolved),
    readiness: answered.map(({ need, answer }) => ({ id: need.resolved.id, ...answer })),
    conditions: [...subject.conditions, ready],
  };
}

export const isReady = ({ conditions }: PreflightReport): boolean => conditions.at(-1)?.status === 'True';

export function readinessFindings(answered: readonly Answered[]): Diagnostic[] {
  return answered.flatMap(({ need: { resolved, demands }, answer }): Diagnostic[] => {
    if (answer.status === 'True') return [];
    const isUnmet = answer.status === 'False';
    const asked = `${resolved.optional ? 'Optional for' : 'Required by'} ${listOf(resolved.requestedBy, 'and', 3)}.`;
    const at = locate(demands[0].by, demands[0].path);
    const found = finding(
      isUnmet ? 'requirement-unmet' : 'requirement-unknown',
      `${answer.message} ${asked}`,
      at,
      answer.fix,
    );
    return [resolved.optional ? { ...found, severity: isUnmet ? 'warning' : 'info' } : found];
  });
}
