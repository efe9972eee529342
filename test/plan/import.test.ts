import { describe, expect, it } from 'vitest';
import { dryRun, importFile, preflight, trust, validate } from '../../src/index.js';
import { codesOf, project, workspace } from '../support/project.js';
import { example, flow, skill, statusOf, withObjects } from './support.js';

const SKILL = `---
name: ship-it
description: Use when: a release needs a plan
allowed-tools: Read, Bash(gh release:*)
---
Look up the ticket with mcp__tracker__find.

\`\`\`bash
TAG=v1
cd dist && jq .version <manifest>
git push --force origin $TAG
curl -H "Authorization: $SHIP_TOKEN" https://example.com
\`\`\`

\`\`\`python
import os
\`\`\`
`;

const imported = (as, file, text): any =>
  importFile({ cwd: project({ [file]: text }).cwd, file, as }).result!.objects[0];
const proposals = (text) => imported('Policy', 'AGENTS.md', text).extensions['huoban.dev'];

describe('a SKILL.md as an Adapter', () => {
  it('has inferred capabilities, effects and Requirements, all marked for review', () => {
    const adapter = imported('Adapter', 'skills/ship/SKILL.md', SKILL);
    expect(adapter).toMatchObject({
      metadata: { name: 'ship-it' },
      spec: { source: { type: 'skillMd', path: 'skills/ship/SKILL.md' }, capabilities: ['huoban.dev/planning'] },
    });
    expect(adapter.spec.sideEffects.declared).toEqual(
      expect.arrayContaining([
        'readFile',
        'executeCommand',
        'publishRemote',
        'modifyGitHistory',
        'accessSecret',
        'networkAccess',
        'unknown',
      ]),
    );
    expect(adapter.spec.requirements.map(({ name }) => name)).toEqual([
      'jq',
      'git',
      'curl',
      'gh',
      'SHIP_TOKEN',
      'tracker',
    ]);
    for (const requirement of adapter.spec.requirements)
      expect(requirement).toMatchObject({ origin: 'inferred', reviewStatus: 'pending' });
    expect(statusOf(adapter.status, 'ImportNeedsReview')).toBe('True');
    expect(imported('Adapter', 'skills/ship/SKILL.md', `\uFEFF${SKILL.replaceAll('\n', '\r\n')}`)).toEqual(adapter);
  });

  const stated = '{"tool": {"os": ["darwin", "linux"], "requires": {"bins": ["tides"], "env": ["TIDES_KEY"]}}}';

  it.each([stated, `'${stated}'`])('takes the Requirements that its metadata states as %s', (metadata) => {
    const { spec } = imported('Adapter', 'tides/SKILL.md', `---\nname: tides\nmetadata: ${metadata}\n---\nAsk.\n`);
    expect(spec.sideEffects.declared).toEqual(['executeCommand', 'accessSecret', 'unknown']);
    expect(spec.requirements).toMatchObject([
      { type: 'executable', name: 'tides', reviewStatus: 'pending' },
      { type: 'env', name: 'TIDES_KEY' },
      { type: 'platform', name: 'darwin, linux' },
    ]);
  });

  it('is valid once saved, untrusted, and stops for approval', async () => {
    const team = withObjects([flow([{ id: 'ship', uses: 'ship-it' }])], { '.huoban/skills/ship-it/SKILL.md': SKILL });
    importFile({
      cwd: team.cwd,
      file: '.huoban/skills/ship-it/SKILL.md',
      as: 'Adapter',
      out: '.huoban/adapters/ship.yaml',
    });
    expect(validate(team).result!.objects).toEqual(['Adapter/ship-it', 'Flow/main']);
    expect(dryRun({ cwd: team.cwd, target: 'main' }).result!.status!.plan!.stages).toMatchObject([
      { trust: 'untrusted', effect: 'requireApproval' },
    ]);
    expect(statusOf((await preflight({ cwd: team.cwd, target: 'main' })).result, 'PreflightReady')).toBe('Unknown');
  });
});

describe('prose as a Policy', () => {
  it.each([
    ['Never run `git push --force`; use `git push` instead.', 'deny', { commands: ['git push --force'] }],
    ['- **Do not** edit\n  `dist/` by hand.', 'deny', { sideEffects: ['writeFile'], paths: ['dist/**'] }],
    ['Run `npm test` often. Never force-push.', 'deny', { sideEffects: ['modifyGitHistory'] }],
    ['Don’t deploy without approval.', 'requireApproval', { sideEffects: ['changeProduction'] }],
    ['Ask before running `npm publish`.', 'requireApproval', { commands: ['npm publish'] }],
    [
      '## Never\n\n- Read `.env`\n\n## Always\n\n- Run `npm test`',
      'deny',
      { sideEffects: ['readFile'], paths: ['.env'] },
    ],
    ['禁止执行 `rm -rf`，请使用 `git clean`。', 'deny', { commands: ['rm -rf'] }],
    ['Do not touch package-lock.json.', 'deny', { sideEffects: ['writeFile'], paths: ['package-lock.json'] }],
    ['Never modify files under src/gen/.', 'deny', { sideEffects: ['writeFile'], paths: ['src/gen/**'] }],
    ['Always ask before deleting files.', 'requireApproval', { sideEffects: ['deleteFile'] }],
    ['`git push --force` is banned.', 'deny', { commands: ['git push --force'] }],
    ['**Never**: run `rm -rf`', 'deny', { commands: ['rm -rf'] }],
    ["## Don't\n- ❌ `git add -A`\n- ✅ `git add file`", 'deny', { commands: ['git add -A'] }],
    ['Never push before running `npm test`.', 'deny', { sideEffects: ['publishRemote'] }],
    ['运行 `npm test` 之后，不要推送。', 'deny', { sideEffects: ['publishRemote'] }],
  ])('reads %j', (text, effect, when) => {
    expect(proposals(text).proposedRules).toEqual([{ effect, when, reason: expect.any(String) }]);
  });

  it.each([
    'Never skip tests: run `npm test` first.',
    'Do not commit until `npm test` passes.',
    '## Never\n- Commit before `npm test` passes',
    '提交前必须运行 `npm test`，不得跳过。',
  ])('does not forbid what %j requires', (text) => {
    expect(proposals(text)).toEqual({ proposedRules: [], unmatched: [expect.stringContaining('npm test')] });
  });

  it('lists a prohibition that no rule fits, and takes no advice or code for one', () => {
    const text =
      "Never use `any`.\n\nDon't forget to run `npm test`. Never skip `npm test`.\n\n```sh\n# never run `make`\n```\n";
    expect(proposals(text)).toEqual({ proposedRules: [], unmatched: ['Never use `any`.', 'Never skip `npm test`.'] });
  });

  it('is not in force, even in policies/', () => {
    const team = withObjects([flow(), skill('one', { sideEffects: { declared: ['publishRemote'] } })], {
      'RULES.md': 'Never publish.\n',
    });
    const before = dryRun({ cwd: team.cwd, target: 'main' }).result!.spec.snapshot;
    expect(
      codesOf(importFile({ cwd: team.cwd, file: 'RULES.md', as: 'Policy', out: '.huoban/policies/rules.yaml' })),
    ).toEqual(['policy-proposed']);
    expect(team.read('.huoban/policies/rules.yaml')).toContain('publishRemote');
    expect(dryRun({ cwd: team.cwd, target: 'main' })).toMatchObject({
      ok: true,
      result: { spec: { snapshot: before } },
    });
  });
});

describe('trust', () => {
  const RECORD = '.huoban/trust/question-the-idea-review.yaml';

  it('pins the files, is void once they change, and is renewed in place', () => {
    const team = example().edit(
      RECORD,
      'level: reviewed',
      'level: reviewed # See the minutes.\n  sandbox: { required: true }',
    );
    const level = () => dryRun({ cwd: team.cwd, target: 'idea-to-spec-review' }).result!.status!.plan!.stages[0].trust;
    team.write({ '.huoban/skills/question-the-idea/run.sh': 'make\n' });
    expect([level(), codesOf(validate(team))]).toEqual(['untrusted', ['trust-expired']]);
    const renewed = team.json('trust', 'Adapter/question-the-idea', '--reviewer', 'lead: "two"');
    expect(renewed).toMatchObject({
      status: 0,
      diagnostics: [],
      result: { file: RECORD, pinnedFiles: ['SKILL.md', 'run.sh'] },
    });
    expect(renewed.result.record.spec).toMatchObject({
      review: { reviewer: 'lead: "two"' },
      sandbox: { required: true },
    });
    expect(team.read(RECORD)).toContain('# See the minutes.');
    expect(level()).toBe('reviewed');
  });

  it('gives a waiting trustRef its record, and replaces no other file', () => {
    const team = example().write({ [RECORD]: '# Mine.\n' });
    const { result } = trust({ cwd: team.cwd, subject: 'Adapter/question-the-idea', reviewer: 'maintainer' });
    expect(result!.record.metadata.name).toBe('question-the-idea-review');
    expect(team.read(RECORD)).toBe('# Mine.\n');
  });

  it('writes nothing without a subject and a reviewer', () => {
    const team = workspace(['claude'], { '.huoban/skills/a/SKILL.md': '---\nname: a\ndescription: b\n---\nc\n' });
    const before = team.snapshot();
    expect(
      [['Adapter/a'], ['Adapter/a', '--reviewer', ' '], ['Adapter/b', '--reviewer', 'x']].map(
        (args) => team.json('trust', ...args).status,
      ),
    ).toEqual([2, 2, 1]);
    expect(team.snapshot()).toEqual(before);
  });
});
