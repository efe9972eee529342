import { stringify } from 'yaml';
import type { Files } from './scratch.js';

const HOSTS = 'claude, codex, gemini, copilot, cursor';
const RULE_BYTES = 1500;

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** About 1.5 KB of Markdown, in which no line is that of another rule. */
export function ruleText(rule: number): string {
  let text = `## Convention ${rule}\n\n`;
  for (let point = 1; text.length < RULE_BYTES; point++) {
    text += `- In module ${rule}, keep \`handler${point}\` short, and test each of its branches before you commit.\n`;
  }
  return text;
}

export interface RuleSet {
  count: number;
  /** Limits every other rule to some paths. */
  isHalfScoped: boolean;
}

function ruleFiles(
  { count, isHalfScoped }: RuleSet,
  folder: string,
  header: (rule: number, globs: string) => string,
): Files {
  return Object.fromEntries(
    times(count, (rule) => {
      const fields = header(rule, isHalfScoped && rule % 2 === 1 ? `["src/module${rule}/**/*.ts"]` : '');
      return [`${folder}/rule-${rule}.md`, (fields && `---\n${fields}---\n`) + ruleText(rule)];
    }),
  );
}

export const huobanRules = (rules: RuleSet): Files => ({
  '.huoban/config.yaml': `hosts: [${HOSTS}]\n`,
  ...ruleFiles(
    rules,
    '.huoban/profiles',
    (rule, globs) => globs && `description: Convention ${rule}\npaths: ${globs}\n`,
  ),
});

// rulesync has no target for Gemini CLI, and Antigravity's is the nearest.
export const rulesyncRules = (rules: RuleSet): Files => ({
  'rulesync.jsonc': JSON.stringify({
    targets: ['claudecode', 'codexcli', 'antigravity-cli', 'copilot', 'cursor'],
    features: ['rules'],
    delete: true,
  }),
  ...ruleFiles(
    rules,
    '.rulesync/rules',
    (rule, globs) => `root: ${rule === 0}\ndescription: Convention ${rule}\n${globs && `globs: ${globs}\n`}`,
  ),
});

export const rulerRules = (rules: RuleSet): Files => ({
  '.ruler/ruler.toml': 'default_agents = ["claude", "codex", "gemini-cli", "copilot", "cursor"]\n',
  ...ruleFiles(rules, '.ruler', () => ''),
});

const object = (kind: string, name: string, spec: object): string =>
  stringify({ apiVersion: 'huoban.dev/v1alpha1', kind, metadata: { name }, spec });

const skill = (index: number): string =>
  object('Skill', `skill-${index}`, {
    capabilities: [`example.com/step${index}`],
    sideEffects: { declared: ['readFile', 'writeFile'] },
    instructions: `Do step ${index}, and say what you found.`,
  });

/** The Flow `work`, and Skills of which the first ones serve its stages. */
export function flowFiles(stages: number, skills = stages): Files {
  const stage = (index: number): object => ({
    id: `stage-${index}`,
    requires: { capability: `example.com/step${index}` },
    outputs: [{ name: 'notes', artifactType: 'markdown' }],
  });
  return {
    '.huoban/flows/work.yaml': object('Flow', 'work', { stages: times(stages, stage) }),
    ...Object.fromEntries(times(skills, (index) => [`.huoban/flows/skill-${index}.yaml`, skill(index)])),
  };
}

function policy(rules: number): string {
  const effects = ['allow', 'requireApproval', 'deny'];
  const rule = (index: number): object => ({ effect: effects[index % 3], when: { commands: [`tool${index} run`] } });
  return object('Policy', 'commands', { rules: times(rules, rule) });
}

/** Five hosts, ten Profiles of 1.5 KB, a Policy, and a Flow with its Skills; or `scale` times as many of each part. */
export const ordinaryWorkspace = (scale = 1): Files => ({
  ...huobanRules({ count: 10 * scale, isHalfScoped: true }),
  '.huoban/policies/commands.yaml': policy(6 * scale),
  ...flowFiles(3 * scale),
});
