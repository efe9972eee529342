import type { Readiness } from '../standard/reports/preflight-report.js';

/** Whether a Requirement is met. Its words go into a report, so they never quote a program, a server or a variable. */
export type Answer = Omit<Readiness, 'id'>;

export const met = (reason: string, message: string): Answer => ({ status: 'True', reason, message });

export const unmet = (reason: string, message: string, fix: string): Answer => ({
  status: 'False',
  reason,
  message,
  fix,
});

export const unsettled = (reason: string, message: string, fix: string): Answer => ({
  status: 'Unknown',
  reason,
  message,
  fix,
});

export const NEEDS_LIVE = 'NeedsLive';

export const needsLive = (message: string): Answer => unsettled(NEEDS_LIVE, message, 'Run `huoban preflight --live`.');
