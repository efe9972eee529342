import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { baseName } from '../../files/paths.js';
import { parseSettings } from '../../formats/settings.js';
import { permissionId, type Dialect } from '../../hosts/permissions/dialect.js';
import { DIALECTS } from '../../hosts/permissions/dialects.js';
import { condition, type HostId } from '../../standard/envelope.js';
import { groupBy } from '../../standard/json.js';
import type { Policy } from '../../standard/kinds/policy.js';
import { leftInPlace, withProblems } from './exactness.js';
import { importedPolicy, rulesOf } from './policy-of.js';

function hostOf(file: string, text: string): HostId | undefined {
  if (file.endsWith('.rules') && baseName(file) !== '.rules') return 'codex';
  if (file.endsWith('.toml')) return 'gemini';
  if (!/\.jsonc?$/.test(file)) return undefined;
  const settings = parseSettings(file, text).value;
  if ('permission' in settings || baseName(file).startsWith('opencode.')) return 'opencode';
  return baseName(file) === 'cli.json' || text.includes('"Shell(') ? 'cursor' : 'claude';
}

/** Reads a host's permissions file as a Policy for every host. */
export function convertPermissions(input: {
  file: string;
  text: string;
}): { objects: Policy[]; diagnostics: Diagnostic[] } | undefined {
  const { file, text } = input;
  const host = hostOf(file, text);
  if (!host) return undefined;
  const dialect: Dialect = DIALECTS[host]!;
  // Nothing is written back, so all that matters is whether a rule can be said.
  const found = dialect.read(file, text).map((rule) => (rule.permission ? { ...rule, problem: undefined } : rule));
  const rules = withProblems(dialect, found);
  const exact = rules.flatMap(({ problem, permission, reason }) => (problem ? [] : { ...permission!, reason }));
  const policy = importedPolicy(
    `${host}-permissions`,
    file,
    rulesOf([...groupBy(exact, permissionId).values()].map(([first]) => first)),
  );
  const diagnostics = rules.filter(({ problem }) => problem).map(leftInPlace);
  if (rules.length === 0)
    diagnostics.push(finding('not-adopted', `${file} holds no permission rules.`, { file }, 'Check the path.'));
  const needsReview = condition(
    'ImportNeedsReview',
    true,
    'RulesLeftOut',
    'The file has rules that a Policy cannot say exactly.',
  );
  const status = exact.length < rules.length ? { status: { conditions: [needsReview] } } : {};
  return { objects: [{ ...policy, ...status }], diagnostics };
}
