import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkPolicy, compile, importEdits, importFile, init, share } from '../../src/index.js';
import { codesOf, project } from '../support/project.js';
import { ALL_HOSTS, allow, deny, json, lossesOf, POLICY, readJson, withPolicy } from './support.js';

const IMPORTED = '.huoban/policies/imported.yaml';
const CLAUDE = '.claude/settings.json';
const rulesIn = (repository, file = IMPORTED) => parse(repository.read(file)).spec.rules;

function adopted(files) {
  const repository = project(files);
  const outcome = init(repository);
  expect(outcome.ok).toBe(true);
  expect(compile({ ...repository, check: true, strict: true }).diagnostics).toEqual([]);
  return { repository, left: outcome.diagnostics.filter(({ code }) => code === 'rule-not-adopted') };
}

function addHosts(repository) {
  repository.write({ '.huoban/config.yaml': `hosts: [${ALL_HOSTS.join(', ')}]\n` });
  share(repository);
  return compile(repository);
}

const EXACT = {
  [CLAUDE]: json({
    permissions: {
      allow: [
        'Bash(npm test:*)',
        'Bash(npm test *)',
        'Read(src/**)',
        'Bash(ls)',
        'mcp__db__*',
        'Bash(*)',
        'WebFetch(domain:a.dev)',
      ],
      ask: ['Edit(./package.json)'],
      deny: ['Bash(git push:*)', 'Read(**/.env)', 'Read(~/.ssh/**)'],
    },
  }),
  '.codex/rules/team.rules': `# Ours.\nprefix_rule(\n    pattern = ['git', ["push", "rebase"]],\n    decision = "forbidden",  # No.\n    match = ["git push"],\n)\nprefix_rule(pattern=["make"])\n`,
  '.gemini/policies/team.toml': `# Ours.\n[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ["git push", "rm"]\ndecision = "deny"\npriority = 100\n`,
  '.gemini/settings.json': json({ policyPaths: ['.gemini/policies'] }),
  '.cursor/cli.json': json({
    permissions: { allow: ['Shell(ls)', 'Shell(curl:*)'], deny: ['Shell(git push)', 'Read(.env*)'] },
  }),
  'opencode.json': json({
    $schema: 'https://opencode.ai/config.json',
    permission: { bash: { 'rm *': 'deny', 'git *': 'allow', 'git push *': 'deny', ls: 'allow' }, webfetch: 'ask' },
  }),
};

test("every host's rules are adopted as a zero diff, stored once, and come back as they were", () => {
  const { repository, left } = adopted(EXACT);
  expect(left).toEqual([]);
  expect(rulesIn(repository).filter(({ when }) => when.commands?.includes('git push'))).toEqual([
    { effect: 'deny', when: { commands: ['git push'] } },
  ]);
  repository.remove(...Object.keys(EXACT));
  compile(repository);
  expect(repository.hostFiles()).toEqual(EXACT);
  expect(importEdits(repository).result.written).toEqual([]);
});

test('a deny inside an allow is refused on every host that is given the allow', () => {
  const { repository } = adopted({
    [CLAUDE]: json({ permissions: { allow: ['Bash(git *)'], deny: ['Bash(git push:*)'] } }),
  });
  expect(lossesOf(addHosts(repository))).toEqual(
    expect.arrayContaining(['copilot loss-policy', 'cursor loss-policy-allow']),
  );
  expect(Object.entries(readJson(repository, 'opencode.json').permission.bash).at(-1)).toEqual(['git push *', 'deny']);
  expect(repository.read('.gemini/policies/huoban.toml')).toMatch(/"git push"\ndecision = "deny"\npriority = 999/);
  expect(repository.read('.codex/rules/huoban.rules')).not.toContain('allow');
  expect(readJson(repository, '.cursor/cli.json').permissions.allow).toEqual([]);
});

test("Claude's paths keep their meaning, in which one name is found in any folder", () => {
  const permissions = { allow: ['Read(docs/**)'], deny: ['Read(./.env)', 'Read(./secrets/**)', 'Read(db/key)'] };
  const { repository } = adopted({ [CLAUDE]: json({ permissions }) });
  const verdicts = ['app/.env', 'app/secrets/a', 'app/db/key', 'app/docs/a', 'docs/a'].map(
    (read) => checkPolicy({ cwd: repository.root, read }).result.verdict,
  );
  expect(verdicts).toEqual(['deny', 'deny', 'none', 'none', 'allow']);
  expect(checkPolicy({ cwd: repository.root, command: 'cat src/a*' }).result.verdict).toBe('none');
  addHosts(repository);
  expect(readJson(repository, CLAUDE)).toEqual({ permissions });
  expect(readJson(repository, 'opencode.json').permission.read).toMatchObject({
    '*/.env': 'deny',
    '*/secrets/*': 'deny',
  });
});

describe('a rule that a Policy cannot say exactly stays where it is', () => {
  test('`Bash:*` is flagged, and becomes no allow elsewhere', () => {
    const files = { [CLAUDE]: json({ permissions: { allow: ['Bash:*', 'Bash(pnpm test*)', 'Write(a)'] } }) };
    const { repository, left } = adopted(files);
    expect(left).toHaveLength(3);
    expect(left[0]).toMatchObject({
      file: CLAUDE,
      line: 4,
      message: expect.stringContaining('Bash:* matches nothing'),
    });
    addHosts(repository);
    expect(repository.hostFiles()).toEqual(files);
  });

  test.each([
    [CLAUDE, json({ permissions: { allow: ['Bash(git:*)', 'Bash(make *)'], deny: ['Bash(git push --force*)'] } })],
    [CLAUDE, json({ permissions: { allow: ['Bash', 'Bash(make *)'], ask: ['Bash(git push * main)'] } })],
    [CLAUDE, json({ permissions: { allow: ['mcp__db', 'Bash(make *)'], deny: ['mcp__db__drop_*', 'Bash:*'] } })],
    [CLAUDE, json({ permissions: { allow: ['Read(src/**)', 'Bash(make *)'], deny: ['Read(*.{pem,key})'] } })],
    ['.cursor/cli.json', json({ permissions: { allow: ['Shell(git)', 'Shell(make)'], deny: ['Shell(git:push*)'] } })],
    ['opencode.json', json({ permission: { bash: { 'git *': 'allow', 'make *': 'allow', 'git push*': 'deny' } } })],
  ])('with the allow that it limits, which would grant more elsewhere: %s %s', (file, text) => {
    const { repository, left } = adopted({ [file]: text });
    const rules = [{ effect: 'allow', when: { commands: ['make'] } }];
    expect(rulesIn(repository)).toEqual(rules);
    expect(left[0].message).toMatch(/is limited by .*, which is not adopted/);
    expect(importFile({ ...repository, file, as: 'Policy' }).result.objects).toMatchObject([{ spec: { rules } }]);
  });

  test('with another file whose allow it limits', () => {
    const { repository } = adopted({
      '.codex/rules/a.rules': 'prefix_rule(pattern=["git"])\n',
      '.codex/rules/b.rules': 'prefix_rule(pattern=["git", "commit", "-m", "a b"], decision="forbidden")\n',
    });
    expect(repository.exists(IMPORTED)).toBe(false);
  });

  test('and is not printed if it may hold a credential', () => {
    const { left } = adopted({ [CLAUDE]: json({ permissions: { allow: ['Bash(API_KEY=hunter2 npm start)'] } }) });
    expect(left).toHaveLength(1);
    expect(JSON.stringify(left)).not.toContain('hunter2');
  });

  test.each([
    [{ '*': 'ask', 'git *': 'allow', 'git push *': 'deny' }, 2],
    [{ 'git *': 'allow', 'git push*': 'deny', 'rm *': 'deny' }, 2],
  ])("as do OpenCode's exceptions in %j", (bash, count) => {
    const { repository, left } = adopted({ 'opencode.json': json({ permission: { bash, edit: 'ask' } }) });
    expect(left).toHaveLength(count + 1);
    expect(rulesIn(repository).map(({ effect }) => effect)).toEqual(['deny']);
  });

  test.each([
    { '.codex/rules/a.rules': 'WORDS = ["git"]\nprefix_rule(pattern=WORDS)\n' },
    { '.codex/rules/a.rules': 'prefix_rule(pattern=["rm", "*"], decision="forbidden")\n' },
    { '.gemini/policies/a.toml': EXACT['.gemini/policies/team.toml'] },
  ])('with its whole file: %j', (files) => expect(adopted(files).repository.exists(IMPORTED)).toBe(false));
});

test('a rule that is withdrawn from the Policy leaves an adopted file', () => {
  const { repository } = adopted({ '.codex/rules/team.rules': EXACT['.codex/rules/team.rules'] });
  repository.edit(IMPORTED, /- make\n/, '- make docs\n');
  compile(repository);
  expect(Object.values(repository.hostFiles()).join()).not.toContain('"make"]');
  expect(repository.read('.codex/rules/huoban.rules')).toContain('"rebase"');
});

describe('hand edits', () => {
  test('are carried back from a list, a map and a whole file', () => {
    const repository = withPolicy(
      ['claude', 'codex', 'opencode'],
      [allow({ commands: ['ls', 'make'] }), deny({ commands: ['rm'] })],
    );
    compile(repository);
    repository.edit(CLAUDE, '"Bash(ls *)"', '"Bash(pwd:*)"');
    repository.edit('opencode.json', '"make *": "allow"', '"make *": "ask"');
    repository.edit('.codex/rules/huoban.rules', /$/, 'prefix_rule(pattern=["dd"], decision="forbidden")\n');
    expect(codesOf(compile(repository))).toContain('output-edited');
    expect(importEdits(repository).diagnostics).toEqual([]);
    expect(rulesIn(repository, POLICY)).toEqual([deny({ commands: ['rm'] })]);
    expect(rulesIn(repository).map(({ effect, when, hosts }) => `${effect} ${when.commands} ${hosts}`)).toEqual([
      'allow pwd claude',
      'deny dd codex',
      'requireApproval make opencode',
    ]);
    expect(compile(repository).ok).toBe(true);
    expect(readJson(repository, CLAUDE).permissions.allow).toEqual(['Bash(pwd:*)']);
    repository.edit(CLAUDE, '"Bash(pwd:*)"', '"Bash(pwd:*)", "Bash(id:*)"');
    expect(importEdits(repository).result).toMatchObject({ written: [IMPORTED], pending: [] });
    expect(checkPolicy({ cwd: repository.root, command: 'id' }).result.verdict).toBe('allow');
  });

  test('to a rule that comes from the catalogue are a conflict', () => {
    const repository = withPolicy(['claude'], [deny({ sideEffects: ['modifyGitHistory'] })]);
    compile(repository);
    repository.edit(CLAUDE, '"Bash(git rebase *)",', '');
    const before = repository.snapshot();
    expect(importEdits(repository).diagnostics).toMatchObject([{ code: 'import-conflict', file: POLICY }]);
    expect(repository.snapshot()).toEqual(before);
  });
});

test.each(Object.keys(EXACT).filter((file) => file !== '.gemini/settings.json'))(
  'import --as Policy reads %s',
  (file) => {
    const [{ spec }] = importFile({ ...project(EXACT), file, as: 'Policy' }).result.objects as any;
    expect(spec.rules.filter(({ effect }) => effect === 'deny').flatMap(({ when }) => when.commands)).toContain(
      'git push',
    );
  },
);

test('rules in a file that huoban does not keep rules in are named', () => {
  const repository = project({ 'opencode.jsonc': '{ "permission": { "bash": { "rm *": "deny" } } }' });
  const { diagnostics } = init({ ...repository, hosts: ['opencode'] });
  expect(diagnostics).toMatchObject([{ code: 'rule-not-adopted', file: 'opencode.jsonc' }]);
  expect(compile({ ...repository, check: true }).ok).toBe(true);
});
