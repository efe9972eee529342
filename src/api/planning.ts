export { dryRun } from '../operations/dry-run.js';
export type { PlanOptions } from '../operations/plan-target.js';
export { preflight, type PreflightOptions } from '../operations/preflight.js';
export { trust, type TrustOptions, type TrustResult } from '../operations/trust.js';
export type * from '../standard/kinds/run-plan.js';
export type * from '../standard/reports/preflight-report.js';
