import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Plan } from '../plan/plan.js';
import type { PreflightReport } from '../standard/reports/preflight-report.js';
import type { Workspace } from '../workspace/workspace.js';
import { answerLive } from './live.js';
import { answerOffline, answerPortably } from './offline.js';
import { readinessFindings, toReport, type Answered } from './report.js';
import { resolveRequirements, type Need } from './resolve.js';
import { runSubject, workspaceSubject, type Subject } from './subject.js';

export interface Preflight {
  report: PreflightReport;
  /** The plan's errors within the scope, and a finding for each Requirement that is not known to be met. */
  diagnostics: Diagnostic[];
}

const subjectOf = (workspace: Workspace, plan: Plan | undefined, stage: string | undefined): Subject =>
  plan ? runSubject(workspace, plan, stage) : workspaceSubject(workspace);

const answering = (workspace: Workspace, needs: readonly Need[], answer: typeof answerOffline): Answered[] =>
  needs
    .filter(({ resolved }) => resolved.reviewStatus !== 'rejected')
    .map((need) => ({ need, answer: answer(workspace, need) }));

const conclude = (subject: Subject, mode: PreflightReport['mode'], needs: Need[], answered: Answered[]): Preflight => ({
  report: toReport(subject, mode, needs, answered),
  diagnostics: [...subject.errors, ...readinessFindings(answered)],
});

/** Whether this machine can carry out a plan or, with none, what the workspace applies. It starts nothing. */
export function preflightOffline(
  workspace: Workspace,
  plan: Plan | undefined,
  { stage }: { stage?: string } = {},
): Preflight {
  const subject = subjectOf(workspace, plan, stage);
  const needs = resolveRequirements(workspace, subject.requesters, false);
  return conclude(subject, 'offline', needs, answering(workspace, needs, answerOffline));
}

/** The same, after asking programs for their versions and MCP servers for their tools. */
export async function preflightLive(
  workspace: Workspace,
  plan: Plan | undefined,
  { stage, timeoutSeconds }: { stage?: string; timeoutSeconds: number },
): Promise<Preflight> {
  const subject = subjectOf(workspace, plan, stage);
  const needs = resolveRequirements(workspace, subject.requesters, true);
  const offline = answering(workspace, needs, answerOffline);
  return conclude(subject, 'live', needs, await answerLive(workspace, subject, offline, timeoutSeconds));
}

/** The report for evidence, which leaves `Unknown` whatever depends on the machine. */
export function portableReport(workspace: Workspace, plan: Plan): PreflightReport {
  const subject = runSubject(workspace, plan);
  const needs = resolveRequirements(workspace, subject.requesters, false);
  return toReport(subject, 'portable', needs, answering(workspace, needs, answerPortably));
}
