import { emitPermissions } from '../../compile/permissions/emit.js';
import { ruleSet } from '../../compile/permissions/rules.js';
import { policyView } from '../../explain/policy-view.js';
import { adoptPermissions } from '../../import/permissions/adopt.js';
import { convertPermissions } from '../../import/permissions/convert.js';
import { checkRules } from '../../policy/check.js';
import { policiesInForce } from '../../policy/effective.js';
import type { Feature } from '../feature.js';
import { enforcementTable, hostPlans } from '../policy/plans.js';

export const policyFeature: Feature = {
  check: (workspace) => workspace.all('Policy').flatMap(checkRules),
  emit: ({ workspace }) => emitPermissions(hostPlans(workspace, ruleSet(workspace)), workspace.disk),
  adopt: (input) => adoptPermissions(input, hostPlans(input.workspace, ruleSet(input.workspace))),
  convert: { Policy: convertPermissions },
  explain: {
    Policy: (workspace, entry) =>
      policyView(enforcementTable(workspace, entry), policiesInForce(workspace).includes(entry)),
  },
};
