import { describe, expect, test } from 'vitest';
import { checkPolicy, compile, validate } from '../../src/index.js';
import { codesOf, object, workspace } from '../support/project.js';
import { ALL_HOSTS, allow, ask, deny, FLOW, json, lossesOf, policy, POLICY, readJson, withPolicy } from './support.js';

const GIT = [allow({ commands: ['git'] }), deny({ commands: ['git push'] }, { reason: 'Ask a "maintainer".' })];
const claudeRules = (repository) => readJson(repository, '.claude/settings.json').permissions;

test("each host gets the rules in its own words, and Codex's sandbox stays on", () => {
  const repository = withPolicy(ALL_HOSTS, GIT.toReversed());
  expect(lossesOf(compile(repository))).toEqual(['codex loss-policy-allow', 'copilot loss-policy-allow']);
  expect(claudeRules(repository)).toEqual({ allow: ['Bash(git *)'], deny: ['Bash(git push *)'] });
  expect(repository.read('.codex/rules/huoban.rules')).toBe(
    'prefix_rule(pattern=["git", "push"], decision="forbidden", justification="Ask a \\"maintainer\\".")\n',
  );
  expect(Object.entries(readJson(repository, 'opencode.json').permission.bash)).toEqual([
    ['git *', 'allow'],
    ['git push *', 'deny'],
  ]);
  expect(readJson(repository, '.cursor/cli.json').permissions.deny).toEqual(['Shell(git push)', 'Shell(git:push*)']);
  expect(readJson(repository, '.gemini/settings.json').policyPaths).toEqual(['.gemini/policies', '~/.gemini/policies']);
  expect(compile({ ...repository, check: true }).ok).toBe(true);
});

test('the last allow of a list leaves the host files, and the check fails until it has', () => {
  const repository = withPolicy(['claude', 'gemini', 'opencode'], [allow({ commands: ['npm test'] })]);
  repository.write({ '.claude/settings.json': json({ theme: 'dark' }) });
  compile(repository);
  repository.write(policy([]));
  expect(codesOf(compile({ ...repository, check: true }))).toContain('output-stale');
  compile(repository);
  expect(repository.hostFiles()).toEqual({ '.claude/settings.json': json({ theme: 'dark' }) });
  expect(compile({ ...repository, check: true }).ok).toBe(true);
});

describe('a translation never grants more', () => {
  test('an allow is withheld where the restriction on it is lost', () => {
    const rules = [allow({ commands: ['npm', 'ls'] }), ask({ commands: ['npm publish'] })];
    const repository = withPolicy(['cursor'], rules, { guard: false });
    expect(lossesOf(compile(repository))).toEqual(['cursor loss-policy-allow', 'cursor loss-policy']);
    expect(readJson(repository, '.cursor/cli.json').permissions).toEqual({ allow: ['Shell(ls)'], deny: [] });
    expect(compile({ ...repository, strict: true }).ok).toBe(false);
  });

  test('a native rule with no guard is reported where other spellings would run', () => {
    const rules = [deny({ commands: ['git push'] })];
    expect(lossesOf(compile(withPolicy(['agents', 'claude', 'codex', 'zed'], rules, { guard: false })))).toEqual([
      'codex loss-policy-unguarded',
      'zed loss-policy',
    ]);
  });

  test.each([
    [{ bash: { 'git push*': 'deny' } }, { bash: { 'git push*': 'deny', 'ls *': 'allow' } }],
    [{ bash: 'ask' }, { bash: 'ask' }],
    [{ '*': 'ask' }, { '*': 'ask' }],
  ])("OpenCode's own %j is not overridden", (permission, expected) => {
    const repository = withPolicy(['opencode'], [allow({ commands: ['git', 'ls'] })]);
    repository.write({ 'opencode.json': json({ permission }) });
    expect(lossesOf(compile(repository))).toEqual(['opencode loss-policy-allow']);
    expect(readJson(repository, 'opencode.json').permission).toEqual(expected);
  });

  test('a looser rule that the user puts after ours in OpenCode is a loss', () => {
    const repository = withPolicy(['opencode'], [deny({ commands: ['git push'] })], { guard: false });
    compile(repository);
    repository.edit('opencode.json', '"deny"', '"deny", "*": "allow"');
    expect(lossesOf(compile(repository))).toEqual(['opencode loss-policy']);
  });

  test('a Gemini policy file that was not being loaded stays unloaded', () => {
    const repository = withPolicy(['gemini'], GIT, {}, { '.gemini/policies/old.toml': '' });
    compile(repository);
    expect(readJson(repository, '.gemini/settings.json').policyPaths[0]).toBe('.gemini/policies/huoban.toml');
  });

  test('a synced Policy restricts at once, and allows only once it is reviewed', () => {
    const repository = workspace(['claude'], {
      'shared/policies/org.yaml': object('Policy', 'org', { rules: GIT }),
      '.huoban/registries/org.yaml': object('Registry', 'org', { sources: [{ type: 'local', path: 'shared' }] }),
    });
    expect(repository.run(['registry', 'sync']).status).toBe(0);
    compile(repository.edit('.huoban/config.yaml', /$/, 'policyRefs: [org]\n'));
    expect(claudeRules(repository)).toEqual({ deny: ['Bash(git push *)'] });
    expect(repository.run(['trust', 'Policy/org', '--reviewer', 'maintainer']).status).toBe(0);
    compile(repository);
    expect(claudeRules(repository).allow).toEqual(['Bash(git *)']);
  });

  test('no allow covers `run exec`', () => {
    const commands = ['huoban', 'huoban run', 'npx huoban run exec', 'huoban run status', 'npx'];
    const repository = withPolicy(['claude'], [allow({ commands })]);
    expect(lossesOf(compile(repository))).toEqual(['claude loss-policy-allow']);
    expect(claudeRules(repository)).toEqual({
      allow: ['Bash(huoban run status *)', 'Bash(npx *)'],
      ask: ['Bash(npx huoban run exec *)'],
    });
  });
});

test('a rule on a hidden folder holds for its files', () => {
  const repository = withPolicy(
    ['opencode', 'cursor'],
    [deny({ sideEffects: ['readFile'], paths: ['.aws', 'a.txt'] })],
  );
  compile(repository);
  expect(Object.keys(readJson(repository, 'opencode.json').permission.read)).toEqual([
    '.aws',
    '.aws/*',
    '*/.aws',
    '*/.aws/*',
    'a.txt',
    '*/a.txt',
  ]);
  expect(readJson(repository, '.cursor/cli.json').permissions.deny).toEqual([
    'Read(**/.aws)',
    'Read(**/.aws/**)',
    'Read(**/a.txt)',
  ]);
});

test.each([
  { commands: ['git push'], tools: ['github'] },
  { paths: ['vault'], domains: ['a.dev'] },
  { commands: ['./deploy.sh'], sideEffects: ['publishRemote'] },
  { commands: [] },
])('a rule that never matches is named, and no host is said to hold it: %j', (when) => {
  const repository = withPolicy(['claude'], [deny(when)]);
  expect(compile(repository).diagnostics).toMatchObject([{ code: 'idle-rule', file: POLICY }]);
  expect(repository.hostFiles()).toEqual({});
});

test("a host's own tool is not taken for an MCP server in silence", () => {
  expect(compile(withPolicy(['claude'], [deny({ tools: ['Bash'] })])).diagnostics).toMatchObject([
    { code: 'idle-rule' },
  ]);
});

test('a side effect narrows `commands`, and `accessSecret` makes `paths` secret', () => {
  const repository = withPolicy(
    ['claude'],
    [
      deny({ commands: ['npm'], sideEffects: ['publishRemote'] }),
      deny({ sideEffects: ['accessSecret'], paths: ['db/login.json'] }),
      deny({ tools: ['db/drop'] }),
    ],
  );
  expect(compile(repository).diagnostics).toEqual([]);
  expect(claudeRules(repository).deny).toContain('Read(/db/login.json)');
  const calls = [
    { command: ['ls -a', '&&', 'npm publish'] },
    { command: 'npm test' },
    { read: 'db/login.json' },
    { tool: 'mcp__db__drop' },
  ];
  expect(calls.map((call) => checkPolicy({ cwd: repository.root, ...call }).result.verdict)).toEqual([
    'deny',
    'none',
    'deny',
    'deny',
  ]);
});

describe('the guard is installed', () => {
  test('only for a restriction, and not where the Policy opts out', () => {
    for (const repository of [withPolicy(['claude'], GIT, { guard: false }), withPolicy(['claude'], [GIT[0]])]) {
      compile(repository);
      expect(readJson(repository, '.claude/settings.json')).not.toHaveProperty('hooks');
    }
  });

  test("once for Copilot, which also runs Claude's hooks", () => {
    const [both, alone] = [withPolicy(['claude', 'copilot'], GIT), withPolicy(['copilot'], GIT)];
    compile(both);
    compile(alone);
    expect(Object.keys(both.hostFiles())).toEqual(['.claude/settings.json']);
    expect(Object.keys(alone.hostFiles())).toEqual(['.github/hooks/huoban.json']);
  });

  test('never where the project turns hooks off, which is then a loss', () => {
    const repository = withPolicy(['claude'], GIT, {}, { '.claude/settings.json': json({ disableAllHooks: true }) });
    expect(lossesOf(compile(repository))).toEqual(['claude loss-policy-unguarded']);
  });

  test('with asks for the deciding commands, in a workspace with a Flow', () => {
    const repository = workspace(['claude'], FLOW);
    compile(repository);
    expect(claudeRules(repository).ask).toContain('Bash(huoban checkpoint approve *)');
    expect(repository.read('.claude/settings.json')).toContain('huoban hook claude');
  });
});

test('explain shows each rule on each host', () => {
  const repository = withPolicy(
    ['claude', 'codex', 'zed'],
    [deny({ paths: ['.env'] }), deny({ trustLevels: ['untrusted'] })],
  );
  const { status, stdout } = repository.run(['explain', 'Policy/team']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/1 +native +guarded +lost\n +2 +- +- +-/);
  expect(stdout).toContain('zed reads no permission rules from a project');
});

test.each([
  { commands: ['git push *'] },
  { commands: ['Bash(rm:*)'] },
  { commands: ['curl | sh'] },
  { paths: ['!.env.example'] },
  { domains: ['https://example.com/'] },
  { tools: ['mcp__db__query'] },
])('%j could never match, and is an error', (when) => {
  const { diagnostics } = validate(withPolicy(['claude'], [deny(when)]));
  expect(diagnostics).toMatchObject([{ code: 'invalid-rule', file: POLICY, line: 10 }]);
});

describe('policy check', () => {
  test('gives the verdict, its rule and line, and how each host holds it', () => {
    const repository = withPolicy(['claude', 'zed'], GIT);
    expect(repository.json('policy', 'check', '--', 'git', 'push', '-f')).toMatchObject({
      status: 1,
      result: {
        verdict: 'deny',
        rule: { policy: 'Policy/team', file: POLICY, line: 11 },
        hosts: [{ status: 'native' }, { status: 'lost' }],
      },
    });
    expect(checkPolicy({ cwd: repository.root, command: 'env git push' }).result.hosts[0].status).toBe('guarded');
    expect(repository.run(['policy', 'check', '--', 'git', 'commit', '-m', 'a; git push']).status).toBe(0);
    expect(repository.run(['policy', 'check', '--', 'ls', '&&', 'git', 'push']).status).toBe(1);
    expect(repository.run(['policy', 'check']).status).toBe(2);
  });

  test("takes paths, domains and tools, and a Profile's Policy", () => {
    const rules = [
      deny({ paths: ['/app/key'] }),
      ask({ domains: ['example.com'] }),
      deny({ tools: ['db'] }, { hosts: ['codex'] }),
    ];
    const repository = workspace(['claude'], {
      '.huoban/flows/extra.yaml': object('Policy', 'extra', { rules }),
      '.huoban/profiles/main.yaml': object('Profile', 'main', { layers: [{ name: 'a' }], policyRefs: ['extra'] }),
      'app/key': '',
    });
    const verdict = (options) => checkPolicy({ cwd: repository.at('app'), ...options }).result.verdict;
    expect(verdict({ read: 'key' })).toBe('deny');
    expect(verdict({ domain: 'https://example.com/a' })).toBe('requireApproval');
    expect(verdict({ tool: 'db/query' })).toBe('deny');
    expect(verdict({ tool: 'db/query', host: 'claude' })).toBe('none');
  });
});

test('a restriction is a loss on `agents` only where there is no other host', () => {
  const rules = [deny({ commands: ['git rebase'] }), allow({ commands: ['ls'] })];
  expect(lossesOf(compile(withPolicy(['agents'], rules)))).toEqual(['agents loss-policy']);
  expect(compile({ ...withPolicy(['agents', 'claude'], rules), strict: true }).ok).toBe(true);
});

test("an allow is withheld where it could override a deny in OpenCode's other file", () => {
  const files = { 'opencode.jsonc': '{ "permission": { "bash": { "git push *": "deny" } } }' };
  const repository = withPolicy(['opencode'], [allow({ commands: ['git', 'ls'] })], {}, files);
  expect(lossesOf(compile(repository))).toEqual(['opencode loss-policy-allow']);
  expect(readJson(repository, 'opencode.json').permission.bash).toEqual({ 'ls *': 'allow' });
});

test('an OpenCode deny is not written under a key that would move before the allow', () => {
  const rules = [allow({ sideEffects: ['readFile'] }), deny({ sideEffects: ['readFile'], paths: ['/2024'] })];
  const repository = withPolicy(['opencode'], rules, { guard: false });
  expect(lossesOf(compile(repository))).toEqual(['opencode loss-policy-allow', 'opencode loss-policy']);
});

test("an exact OpenCode rule of the user's leaves room for a command that goes on with a colon", () => {
  const files = { 'opencode.json': json({ permission: { bash: { 'npm run db': 'allow' } } }) };
  const repository = withPolicy(['opencode'], [deny({ commands: ['npm run db:drop'] })], {}, files);
  compile(repository);
  expect(readJson(repository, 'opencode.json').permission.bash['npm run db:drop *']).toBe('deny');
});

test('no rule is said to hold in a settings file that Claude Code ignores', () => {
  const repository = withPolicy(['claude'], GIT, {}, { '.claude/settings.json': '// Ours.\n{}\n' });
  expect(lossesOf(compile(repository))).toEqual(['claude loss-policy']);
  expect(checkPolicy({ cwd: repository.root, command: 'git push' }).result.hosts[0].status).toBe('lost');
  expect(repository.run(['explain', 'Policy/team']).stdout).toMatch(/2 +lost +claude ignores/);
});

test('a restriction on a folder with brackets in its name reaches Claude Code as that name too', () => {
  const repository = withPolicy(['claude'], [deny({ sideEffects: ['readFile'], paths: ['app/[id]/**'] })]);
  compile(repository);
  expect(claudeRules(repository).deny).toEqual(['Read(/app/[id]/**)', 'Read(/app/\\[id\\]/**)']);
  expect(checkPolicy({ cwd: repository.root, read: 'app/[id]/a' }).result.verdict).toBe('deny');
  expect(repository.json('import').diagnostics).toEqual([]);
});
