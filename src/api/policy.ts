export type { Enforcement } from '../compile/permissions/enforcement.js';
export type { EnforcementTable, RuleSummary } from '../compile/permissions/table.js';
export type { HookAnswer } from '../guard/answers.js';
export {
  checkPolicy,
  type CheckPolicyOptions,
  type CheckPolicyResult,
  type HostVerdict,
} from '../operations/policy/check.js';
export { hook, type HookOptions } from '../operations/policy/hook.js';
export { CATALOGUE, type CatalogueEntry } from '../policy/catalogue.js';
