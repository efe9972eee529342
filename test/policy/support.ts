import { object, workspace } from '../support/project.js';

export const ALL_HOSTS = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'];
export const POLICY = '.huoban/policies/team.yaml';

export const allow = (when, more = {}) => ({ effect: 'allow', when, ...more });
export const ask = (when, more = {}) => ({ effect: 'requireApproval', when, ...more });
export const deny = (when, more = {}) => ({ effect: 'deny', when, ...more });

export const policy = (rules, spec = {}) => ({ [POLICY]: object('Policy', 'team', { ...spec, rules }) });

export const withPolicy = (hosts, rules, spec = {}, files = {}) =>
  workspace(hosts, { ...policy(rules, spec), ...files });

export const json = (value) => `${JSON.stringify(value, undefined, 2)}\n`;
export const readJson = (repository, file) => JSON.parse(repository.read(file));

export const lossesOf = ({ diagnostics }) =>
  diagnostics.filter(({ code }) => code.startsWith('loss-policy')).map(({ host, code }) => `${host} ${code}`);

export const FLOW = {
  '.huoban/flows/review.yaml': object('Flow', 'review', {
    stages: [{ id: 'look', requires: { capability: 'huoban.dev/designReview' } }],
  }),
};

/** For each host that ranks its rules, a file of the user's that allows every `touch`, beside the file that huoban writes. */
export const LOOSER_NEIGHBOURS: [host: string, place: string, files: Record<string, string>][] = [
  ['opencode', 'opencode.jsonc', { 'opencode.jsonc': json({ permission: { bash: { 'touch *': 'allow' } } }) }],
  ['gemini', 'tools.allowed', { '.gemini/settings.json': json({ tools: { allowed: ['run_shell_command(touch)'] } }) }],
  [
    'gemini',
    'another policy file',
    {
      '.gemini/settings.json': json({ policyPaths: ['.gemini/policies'] }),
      '.gemini/policies/mine.toml':
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "allow"\npriority = 100\n',
    },
  ],
];
