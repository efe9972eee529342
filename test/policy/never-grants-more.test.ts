import fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { compile, hook } from '../../src/index.js';
import { evaluate } from '../../src/policy/evaluate.js';
import { json, readJson, withPolicy } from './support.js';

const EFFECTS = ['allow', 'requireApproval', 'deny'] as const;
const hasPrefix = (text, prefix) => `${text} `.startsWith(`${prefix} `);
const strictest = (verdicts) => ['deny', 'ask', 'allow'].find((verdict) => verdicts.includes(verdict));
const optional = (repository, file) => (repository.exists(file) ? repository.read(file) : '');
const settings = (repository, file) => (repository.exists(file) ? readJson(repository, file) : {});

function listed(permissions = {}, matches) {
  return strictest(Object.keys(permissions).filter((list) => permissions[list].some(matches)));
}

/** How each host judges one command by its files, as the real programs and Cursor's docs have it. It shares no code with huoban. */
const MODELS = {
  claude: (repository, text) =>
    listed(settings(repository, '.claude/settings.json').permissions, (rule) => {
      const [, words, star] = /^Bash\((.*?)( \*)?\)$/.exec(rule) ?? [];
      return rule === 'Bash' || (star ? hasPrefix(text, words) : text === words);
    }) ?? 'ask',
  cursor: (repository, text) =>
    listed(
      settings(repository, '.cursor/cli.json').permissions,
      (rule) =>
        ['Shell(*)', `Shell(${text.split(' ')[0]})`].includes(rule) ||
        hasPrefix(text, /^Shell\((.*)\)$/.exec(rule)?.[1]),
    ) ?? 'ask',
  codex(repository, text) {
    const rules = [
      ...optional(repository, '.codex/rules/huoban.rules').matchAll(/pattern=(\[.*?\]), decision="(\w+)"/g),
    ];
    const matching = rules.filter(([, words]) => !text.includes('>') && hasPrefix(text, JSON.parse(words).join(' ')));
    return (
      strictest(matching.map(([, , decision]) => ({ forbidden: 'deny', prompt: 'ask' })[decision] ?? 'allow')) ??
      'allow'
    );
  },
  gemini(repository, text) {
    const matching = ((parseToml(optional(repository, '.gemini/policies/huoban.toml')).rule ?? []) as any[]).filter(
      ({ toolName, commandPrefix, commandRegex = '' }) =>
        toolName === 'run_shell_command' &&
        (commandPrefix ? hasPrefix(text, commandPrefix) : new RegExp(`^(?:${commandRegex})`).test(`${text}"`)),
    );
    return matching.sort((a, b) => b.priority - a.priority)[0]?.decision.replace('_user', '') ?? 'ask';
  },
  opencode: (repository, text) =>
    Object.entries(settings(repository, 'opencode.json').permission?.bash ?? {}).findLast(
      ([pattern]) =>
        pattern === '*' || (pattern.endsWith(' *') ? hasPrefix(text, pattern.slice(0, -2)) : text === pattern),
    )?.[1] ?? 'allow',
  copilot: () => 'allow',
};
const HOSTS = Object.keys(MODELS);

const PREFIXES = [
  'git',
  'git push',
  'git push -f',
  'git rebase',
  'npm',
  'npm publish',
  'rm',
  'rm -rf',
  'cat',
  'env',
  'npx',
];
const COMMANDS = PREFIXES.flatMap((prefix) => ['', ' x', ' x --force', ' .env', ' 2>&1'].map((rest) => prefix + rest))
  .concat('git -C x push', 'rm -fr x')
  .flatMap((command) => [command, `env ${command}`, `A=1 ${command}`, `npx ${command}`]);

const some = (...values) => fc.uniqueArray(fc.constantFrom(...values), { minLength: 1, maxLength: 2 });
const when = fc.oneof(
  { weight: 4, arbitrary: fc.record({ commands: some(...PREFIXES) }) },
  fc.record({ exactCommands: some(...PREFIXES) }),
  fc.record({ sideEffects: some('modifyGitHistory', 'publishRemote', 'accessSecret', 'deleteFile', 'executeCommand') }),
  fc.record({ paths: some('.env', 'x') }),
  fc.record({ commands: some(...PREFIXES), paths: some('.env', 'x') }),
);
const rule = fc.record(
  { effect: fc.constantFrom(...EFFECTS), when, hosts: some(...HOSTS) },
  { requiredKeys: ['effect', 'when'] },
);

test('no host runs unasked what the Policy denies or asks for, unless that loss is reported', () => {
  const seen = { native: 0, guard: 0, reported: 0 };
  const property = fc.property(
    fc.array(rule, { minLength: 1, maxLength: 5 }),
    fc.boolean(),
    fc.nat(),
    (rules, guard, pick) => {
      const repository = withPolicy(HOSTS, JSON.parse(json(rules)), { guard });
      const { ok, diagnostics } = compile(repository);
      expect(ok).toBe(true);
      const files = repository.hostFiles();
      const compiled = { exists: (file) => file in files, read: (file) => files[file] };
      const lines = repository
        .read('.huoban/policies/team.yaml')
        .split('\n')
        .flatMap((line, at) => (line.startsWith('    - ') ? at + 1 : []));
      const sourced = rules.map((rule: any, at) => ({ rule, line: lines[at] }));
      for (const host of HOSTS as any[]) {
        const hookName = host === 'copilot' && !files['.github/hooks/huoban.json'] ? 'claude' : host;
        const hasGuard = Object.values(files).some((text) => new RegExp(`hook(?: |", ")${hookName}`).test(text));
        const unstopped = COMMANDS.filter((command) => {
          const { effect, hits } = evaluate(sourced, { type: 'command', command }, { root: repository.root, host });
          if (effect === 'allow' || effect === 'none') return false;
          const isReported = diagnostics.some(
            (found) => found.host === host && hits.some(({ source }) => source.line === found.line),
          );
          const how = MODELS[host](compiled, command) !== 'allow' ? 'native' : isReported ? 'reported' : 'guard';
          seen[how]++;
          return how === 'guard';
        });
        if (unstopped.length === 0) continue;
        expect({ host, command: unstopped[0], hasGuard }).toMatchObject({ hasGuard: true });
        const command = unstopped[pick % unstopped.length];
        const input = JSON.stringify({ tool_name: 'Bash', tool_input: { command } });
        expect(hook({ cwd: repository.root, host, input }).result.decision, `${host}: ${command}`).not.toBe('none');
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: Number(process.env.POLICY_RUNS ?? 40) });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
}, 300_000);
