import { CONFIG_FILE, LOCAL, parentOf, WORKSPACE } from '../../files/paths.js';
import { DIALECTS } from '../../hosts/permissions/dialects.js';
import { LAUNCHERS } from '../../hosts/permissions/launchers.js';
import { policySources } from '../../policy/sources.js';
import type { HostId } from '../../standard/envelope.js';
import { unique } from '../../standard/json.js';
import type { RuleMatch } from '../../standard/kinds/policy.js';
import type { Workspace } from '../../workspace/workspace.js';
import { ownRule, type HostRule, type RuleSet } from './rules.js';

const inWorkspace = (names: string): string[] => names.split(' ').map((name) => `${WORKSPACE}/${name}`);

function hostFiles(host: HostId): string[] {
  const dialect = DIALECTS[host];
  const rules = dialect && 'suffix' in dialect ? [parentOf(dialect.file), dialect.loading?.file] : [dialect?.file];
  // Claude's personal settings can switch every hook off.
  const personal = host === 'claude' ? '.claude/settings.local.json' : undefined;
  return [...rules, LAUNCHERS[host]?.file, personal].filter((file) => file !== undefined);
}

/** The rules by which the guard protects itself: an agent needs approval to change what restrains it. */
export function protectionRules(workspace: Workspace, set: RuleSet): HostRule[] {
  const { hosts } = workspace.config;
  const guards = hosts.flatMap((host) => (LAUNCHERS[host] && set.guardedFor(host)) ?? []);
  const forPolicy = guards.find(({ written }) => written);
  const origin = (forPolicy ?? guards[0])?.origin;
  if (!origin) return [];
  const asking = (when: RuleMatch): HostRule =>
    ownRule({ effect: 'requireApproval', when, reason: 'It changes what restrains agents in this project.' }, origin);
  const enforcing = [
    ...[CONFIG_FILE, `${LOCAL}/cache`, ...inWorkspace('policies registries vendor pins.json lock.json')],
    ...policySources(workspace).map(({ file }) => file),
    ...hosts.flatMap(hostFiles),
  ];
  const files = unique([...inWorkspace('trust runs archive'), ...(forPolicy ? enforcing : [])]);
  return [
    asking({ sideEffects: ['writeFile'], paths: files.map((file) => `/${file}`) }),
    ...(forPolicy ? [asking({ commands: ['huoban trust', 'huoban share', 'huoban registry sync --update'] })] : []),
  ];
}
