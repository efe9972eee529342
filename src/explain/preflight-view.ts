import { listOf } from '../diagnostics/wording.js';
import type { PreflightReport, ResolvedRequirement } from '../standard/reports/preflight-report.js';
import { conditionSection } from './rows.js';
import { paragraphs, section } from './view.js';

const STATUS_WORDS = { True: 'met', False: 'unmet', Unknown: 'unknown' } as const;
const VERDICTS = { True: 'is ready', False: 'is not ready', Unknown: 'is not known to be ready' } as const;
// What a reader of "ready" must still know.
const CAVEATS = ['ReviewRequired', 'TrustExpired', 'SandboxRequired', 'SignatureVerified'];

export function requirementLabel({ name, version, tools, optional, reviewStatus }: ResolvedRequirement): string {
  const notes = [tools?.join(', '), optional && 'optional', reviewStatus].filter(Boolean).join('; ');
  return [name, version, notes && `(${notes})`].filter(Boolean).join(' ');
}

/** A report for people. The fixes are in the findings. */
export function preflightText({ scope, mode, resolution, readiness, conditions }: PreflightReport): string {
  const { status, reason } = conditions.at(-1)!;
  const subject = { run: `Run ${scope.run}`, stage: `Stage ${scope.stage}`, workspace: 'The workspace' }[scope.type];
  const limits = {
    run: ' Policy, Trust and Checkpoints still apply.',
    stage: ' This cannot authorise the Run.',
    workspace: '',
  };
  return paragraphs(
    section(
      'Resolution',
      resolution.map((one) => [one.type, requirementLabel(one), listOf(one.requestedBy, 'and', 3)]),
    ) || 'No Requirement applies.',
    section(
      'Readiness',
      readiness.map((one) => [STATUS_WORDS[one.status], one.message]),
    ),
    conditionSection(conditions.filter(({ type }) => CAVEATS.includes(type))),
    `${subject} ${VERDICTS[status]} (${mode}; PreflightReady=${status}, ${reason}).${status === 'True' ? limits[scope.type] : ''}`,
  );
}
