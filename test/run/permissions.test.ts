import { describe, expect, it, vi } from 'vitest';
import { applyProposal, compile, execInRun, recordInRun, submitRun } from '../../src/index.js';
import { object } from '../support/project.js';
import { accepted, edits, errorsOf, policy, proposing, started } from './support.js';

const oneStage = { stages: [{ id: 'a', outputs: [{ name: 'doc' }] }] };
const exec = (run, ...command) => execInRun({ ...run.options, command });
const verdictOf = async (run, ...command) => errorsOf(await exec(run, ...command))[0] ?? 'ran';
const claude = (permissions, file = 'settings') => ({ [`.claude/${file}.json`]: JSON.stringify({ permissions }) });
const opencode = (bash) => ({ 'opencode.json': JSON.stringify({ permission: { bash } }) });
const gemini = (condition) => ({
  '.gemini/settings.json': '{"policyPaths": [".gemini/policies"]}',
  '.gemini/policies/own.toml': `[[rule]]\ntoolName = "run_shell_command"\n${condition}\ndecision = "deny"\npriority = 9\n`,
});
const hidesSecret = policy({ effect: 'deny', when: { sideEffects: ['readFile'], paths: ['secret.txt'] } });

describe('run exec', () => {
  it.each([
    ['run-denied', claude({ deny: ['Bash(git version:*)'] })],
    ['run-denied', claude({ deny: ['Bash(git ver*)'], allow: ['Bash(git *)'] })],
    ['run-denied', claude({ deny: ['Bash(* version *)'] }, 'settings.local')],
    ['checkpoint-pending', claude({ ask: ['Bash(git *)'] })],
    ['checkpoint-pending', { '.claude/settings.local.json': '{"permissions":' }],
    ['ran', claude({ deny: ['Bash(git push*)', 'Bash(git v*x)', 'Read', 'WebFetch'] })],
    ['run-denied', opencode({ '*': 'allow', 'git v*': 'deny' })],
    ['ran', opencode({ 'git *': 'deny', 'git version*': 'allow' })],
    ['ran', opencode({ '*': 'ask' })],
    ['checkpoint-pending', opencode({ '*': 'ask', 'huoban *': 'allow' })],
    ['run-denied', { '.cursor/cli.json': '{"permissions": {"deny": ["Shell(git:ver*)"]}}' }],
    ['checkpoint-pending', { '.codex/rules/own.rules': 'prefix_rule(pattern=["git"], decision="prompt")\n' }],
    ['run-denied', gemini('commandPrefix = "git version"')],
    ['run-denied', gemini('commandRegex = "git (status|version)"')],
    ['ran', gemini('commandRegex = "git ("')],
  ])("gives %s under a host's own %j", async (verdict, files) => {
    expect(await verdictOf(started(oneStage, files), 'git', 'version')).toBe(verdict);
  });

  it("holds a host's rule behind a wrapper, and on a file that the command names", async () => {
    const run = started(oneStage, claude({ deny: ['Bash(git ver*)', 'Read(secret.txt)'] }));
    expect(await verdictOf(run, 'sh', '-c', 'true && env git version')).toBe('run-denied');
    expect(await verdictOf(run, 'cat', 'secret.txt')).toBe('run-denied');
  });

  it('follows a symlink to a file that the Policy denies', async () => {
    const run = started(oneStage, { ...hidesSecret, 'secret.txt': 'x', plain: { link: 'secret.txt' } });
    expect(await verdictOf(run, 'cat', 'plain')).toBe('run-denied');
  });

  it("asks before a command changes a Run's files", async () => {
    const run = started(oneStage);
    expect(await verdictOf(run, 'rm', '.huoban/runs/r/run.json')).toBe('checkpoint-pending');
  });

  it("obeys the Policy of the provider's Trust record", async () => {
    const run = started(oneStage, {
      '.huoban/trust/strict.yaml': object('Policy', 'strict', {
        rules: [{ effect: 'deny', when: { commands: ['git'] } }],
      }),
      '.huoban/trust/worker.yaml': object('Trust', 'worker', {
        subjectRef: { kind: 'Skill', name: 'worker' },
        source: { type: 'local', path: '.huoban/flows/worker.yaml' },
        level: 'reviewed',
        policyRefs: ['strict'],
      }),
    });
    expect(await verdictOf(run, 'git', 'version')).toBe('run-denied');
  });

  it('keeps credentials out of the record, however they are passed', async () => {
    vi.stubEnv('DEPLOY_TOKEN', 'fromtheshell');
    const run = started(oneStage);
    const words = ['--password', 'correcthorse', '-u', 'me:batterystaple', 'x/fromtheshell', '--name', 'plain'];
    const { command } = accepted(await exec(run, 'node', '-e', '0', '--', ...words));
    vi.unstubAllEnvs();
    expect(command).toContain('--name plain');
    expect(JSON.stringify(run.snapshot())).not.toMatch(/correcthorse|batterystaple|fromtheshell/);
  });
});

describe('run apply', () => {
  const deniesGenerated = policy({ effect: 'deny', when: { sideEffects: ['writeFile'], paths: ['gen/**'] } });

  it.each([
    ['a Policy, by way of a symlink', 'out/a', { ...deniesGenerated, 'gen/keep': '', out: { link: 'gen' } }],
    ['a Policy, on a symlink', 'gen/a', { ...deniesGenerated, 'out/keep': '', gen: { link: 'out' } }],
    ["a host's own rule", 'gen/a', claude({ deny: ['Edit(gen/**)'] })],
  ])('writes nothing against %s', (_name, path, files) => {
    const run = started(proposing, files);
    accepted(run.submit(edits({ path, after: 'a' })));
    const before = run.snapshot();
    expect(errorsOf(applyProposal({ ...run.options, select: 'all' }))).toEqual(['run-denied']);
    expect(run.snapshot()).toEqual(before);
  });

  it.each(['.huoban/policies/new.yaml', 'app/.huoban/config.yaml', 'rules/new.yaml', '.git/hooks/pre-commit', 'up/a'])(
    'takes no proposal for %s',
    (path) => {
      const run = started(proposing, { rules: { link: '.huoban/flows' }, up: { link: '..' } });
      expect(run.submit(edits({ path, after: 'a' })).ok).toBe(false);
      expect(run.where()).toBe('a');
    },
  );
});

describe('private files', () => {
  const files = {
    ...policy(
      { effect: 'deny', when: { sideEffects: ['readFile'], paths: ['secret.txt', '.huoban/local/drafts/**'] } },
      { effect: 'requireApproval', when: { sideEffects: ['accessSecret'] } },
    ),
    'secret.txt': 'PRIVATE',
    '.env': 'PRIVATE',
    'plain.md': { link: '.env' },
    '.huoban/local/profiles/me.md': 'PRIVATE',
  };

  it.each(['secret.txt', '.env', 'plain.md', '.huoban/local/profiles/me.md', 'CLAUDE.local.md'])(
    '%s enters no Run',
    (file) => {
      const run = started(
        {
          stages: [
            {
              id: 'a',
              outputs: [{ name: 'doc' }, { name: 'edits', proposal: {} }].map((output) => ({
                ...output,
                optional: true,
              })),
            },
          ],
        },
        files,
      );
      accepted(compile({ cwd: run.cwd }));
      const before = run.snapshot();
      const proposal = { summary: 's', references: [file], fragments: [{ path: 'new', reason: 'r', after: 'a' }] };
      const outcomes = [
        submitRun({ ...run.options, outputs: { doc: file } }),
        run.submit({ edits: JSON.stringify(proposal) }),
        recordInRun({ ...run.options, type: 'fingerprint', text: file }),
      ];
      expect(outcomes.flatMap(errorsOf)).toEqual(['run-denied', 'run-denied', 'run-denied']);
      expect(run.snapshot()).toEqual(before);
    },
  );

  it("include git's own", () => {
    const run = started(oneStage, { '.git/config': 'PRIVATE' });
    expect(errorsOf(submitRun({ ...run.options, outputs: { doc: '.git/config' } }))).toEqual(['run-denied']);
  });

  it('never include the draft that the brief names', () => {
    const run = started(oneStage, files);
    const [{ path }] = run.brief().stage.outputs;
    run.write({ [path]: 'Work.' });
    expect(accepted(submitRun({ ...run.options, outputs: { doc: path } })).status.phase).toBe('Completed');
  });
});
