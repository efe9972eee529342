import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { dryRun, trust, validate } from '../../src/index.js';
import { codesOf, object, project } from '../support/project.js';
import { example, flow, policy, REVIEW, server, skill, statusOf, withObjects } from './support.js';

const plan = ({ cwd }, bind?) => dryRun({ cwd, target: 'main', bind });
const firstStage = (outcome) => outcome.result.status.plan.stages[0];
const checkpointsOf = (outcome) => outcome.result.status.plan.checkpoints;
const declaring = (...declared) => ({ sideEffects: { declared } });

describe('binding', () => {
  it('prefers the role, the capability, `uses`, the workspace and then the only provider', () => {
    const names = ['role', 'capability', 'uses', 'config'];
    const stage = { id: 'review', requires: { capability: REVIEW } };
    const config = { '.huoban/config.yaml': `hosts: [claude]\nbindings: { ${REVIEW}: { skillRef: config } }\n` };
    const using = withObjects([flow([{ ...stage, uses: 'uses' }]), ...names.map((name) => skill(name))], config);
    const chosen = [
      plan(using, { review: 'role', [REVIEW]: 'capability' }),
      plan(using, { [REVIEW]: 'Skill/capability' }),
      plan(using),
      plan(withObjects([flow(), ...names.map((name) => skill(name))], config)),
      plan(withObjects([flow(), skill('only')])),
    ].map(firstStage);
    expect(chosen.map(({ provider, boundBy }) => `${provider} ${boundBy}`)).toEqual([
      'Skill/role run',
      'Skill/capability run',
      'Skill/uses uses',
      'Skill/config workspace',
      'Skill/only onlyProvider',
    ]);
  });

  it('names the candidates instead of guessing', () => {
    const outcome = plan(withObjects([flow(), skill('one'), skill('two')]));
    expect(outcome.diagnostics).toMatchObject([
      { code: 'ambiguous-binding', message: expect.stringMatching(/Skill\/one or Skill\/two/) },
    ]);
    expect(outcome.result!.spec.bindings).toEqual({});
    expect(firstStage(outcome).candidates).toEqual(['Skill/one', 'Skill/two']);
    expect(checkpointsOf(outcome)).toMatchObject([{ source: 'binding', position: 'before' }]);
    expect(statusOf(outcome.result!.status, 'RunPlanned')).toBe('False');
  });

  it('reports a role with no provider, a provider without the capability, and a binding that names nothing', () => {
    const other = withObjects([flow(), skill('other', { capabilities: ['example.com/other'] })]);
    expect(plan(other).diagnostics).toMatchObject([
      { code: 'unbound-role', hint: expect.stringContaining('example.com/other') },
    ]);
    expect(codesOf(plan(other, { review: 'other' }))).toEqual(['capability-mismatch']);
    expect(plan(other, { review: 'othr' }).diagnostics).toMatchObject([{ hint: 'Did you mean "other"?' }]);
    expect(codesOf(plan(other, { reveiw: 'other' }))).toContain('unknown-role');
  });

  it('takes a role named like a property of every object for a role', () => {
    const outcome = plan(withObjects([flow([{ id: 'constructor', requires: { capability: REVIEW } }]), skill('one')]));
    expect(firstStage(outcome)).toMatchObject({ provider: 'Skill/one', boundBy: 'onlyProvider' });
  });

  it('needs a provider for each handler, and writes out its bounds', () => {
    const lifecycle = { handlers: [{ event: 'runFailed', role: 'notify', retry: { maxAttempts: 3 } }] };
    const handled = withObjects([flow(undefined, { lifecycle }), skill('one')]);
    expect(codesOf(plan(handled))).toEqual(['unbound-role']);
    expect(plan(handled, { notify: 'one' }).result!.status!.plan!.handlers).toMatchObject([
      { provider: 'Skill/one', delivery: 'atLeastOnce', maxAttempts: 3, timeoutSeconds: 60 },
    ]);
  });
});

describe('the Policy', () => {
  const under = (objects: string[], ...policies: string[]) =>
    plan(withObjects([flow(), ...objects], { '.huoban/policies/all.yaml': policies.join('---\n') }));
  const rule = (effect, when) => ({ effect, when });

  it('fails the plan on a deny and names the rule, whatever another Policy allows', () => {
    const when = { sideEffects: ['modifyGitHistory'] };
    const outcome = under(
      [skill('one', declaring('modifyGitHistory'))],
      policy('lax', [rule('allow', when)]),
      policy('safe', [rule('deny', when)]),
    );
    expect(outcome.ok).toBe(false);
    expect(outcome.diagnostics).toMatchObject([
      {
        code: 'plan-denied',
        file: '.huoban/policies/all.yaml',
        message: expect.stringContaining('modifyGitHistory, by rules[0] of Policy/safe'),
      },
    ]);
  });

  it.each([['publishRemote'], ['unknown'], ['somethingNew']])('plans a Checkpoint before %s', (effect) => {
    const outcome = under(
      [skill('one', declaring(effect))],
      policy('ask', [rule('requireApproval', { sideEffects: ['publishRemote'] })]),
    );
    expect(outcome.ok).toBe(true);
    expect(checkpointsOf(outcome)).toMatchObject([
      { stage: 'review', position: 'before', source: 'policy', required: true },
    ]);
  });

  it('follows the strictest default for unknown effects', () => {
    const unknown = [skill('one', declaring('unknown'))];
    const defaulting = (effect) => policy(effect, [], { unknownSideEffect: effect });
    expect(checkpointsOf(under(unknown, defaulting('allow')))).toEqual([]);
    expect(codesOf(under(unknown, defaulting('allow'), defaulting('deny')))).toEqual(['plan-denied']);
  });

  it('needs every key of a rule to match, and leaves commands and paths to the hosts', () => {
    const verdict = (when, more = {}) =>
      firstStage(under([skill('one')], policy('p', [{ ...rule('deny', when), ...more }]))).effect;
    expect(verdict({ sideEffects: ['readFile'], capabilities: [REVIEW], trustLevels: ['trusted'] })).toBe('deny');
    expect(verdict({ sideEffects: ['readFile'], trustLevels: ['untrusted'] })).toBe('allow');
    expect(verdict({ sideEffects: ['readFile'], paths: ['.env'] })).toBe('allow');
    expect(verdict({ sideEffects: ['readFile'] }, { hosts: ['claude'] })).toBe('deny');
    expect(verdict({ sideEffects: ['readFile'] }, { hosts: ['zed'] })).toBe('allow');
  });

  it('sees the Adapter behind a Skill', () => {
    const objects = [skill('one', { adapterRef: 'pay' }), server('pay', { command: 'pay' }, declaring('spendMoney'))];
    for (const when of [{ sideEffects: ['spendMoney'] }, { trustLevels: ['untrusted'] }, { tools: ['pay'] }])
      expect(codesOf(under(objects, policy('p', [rule('deny', when)])))).toEqual(['plan-denied']);
    expect(under(objects, policy('p', [rule('deny', { tools: ['pay/refund'] })])).ok).toBe(true);
  });

  it("applies a Trust record's Policies to its subject alone", () => {
    const record = object('Trust', 't', {
      subjectRef: { kind: 'Skill', name: 'one' },
      source: { type: 'local' },
      level: 'reviewed',
      policyRefs: ['own'],
    });
    const stages = ['one', 'two'].map((uses) => ({ id: uses, uses }));
    const own = policy('own', [rule('requireApproval', { sideEffects: ['readFile'] })]);
    expect(checkpointsOf(plan(withObjects([flow(stages), skill('one'), skill('two'), record, own])))).toMatchObject([
      { stage: 'one' },
    ]);
  });

  it('takes no permission from a Registry without a review', () => {
    const registry = object('Registry', 'org', { sources: [{ type: 'local', path: 'org' }] });
    const shared = withObjects([flow(undefined, { policyRefs: ['lax'] }), registry], {
      'org/policies/lax.yaml': policy('lax', [], { unknownSideEffect: 'allow' }),
      'org/flows/skill.yaml': skill('one', declaring('unknown')),
    });
    expect(shared.run(['registry', 'sync']).status).toBe(0);
    expect(codesOf(plan(shared))).toEqual(['provider-unreviewed']);
    trust({ cwd: shared.cwd, subject: 'Skill/one', reviewer: 'maintainer' });
    expect(plan(shared).ok).toBe(true);
    expect(firstStage(plan(shared)).effect).toBe('requireApproval');
    trust({ cwd: shared.cwd, subject: 'Policy/lax', reviewer: 'maintainer' });
    expect(firstStage(plan(shared)).effect).toBe('allow');
  });
});

describe('print', () => {
  it('gives a valid Run that, once stored, says which of its inputs have changed', () => {
    const team = example();
    const before = team.snapshot();
    const printed = team.run(['print', '--dry-run', 'Flow/idea-to-spec-review']);
    expect(printed).toMatchObject({ status: 0, stderr: '' });
    expect(team.snapshot()).toEqual(before);
    team.write({ 'run.yaml': printed.stdout });
    expect(validate({ cwd: team.cwd, paths: ['run.yaml'] }).diagnostics).toEqual([]);
    const stored = () => dryRun({ cwd: team.cwd, target: 'run.yaml' });
    expect(stored()).toMatchObject({ diagnostics: [], result: { spec: parse(printed.stdout).spec } });
    expect(statusOf(stored().result!.status, 'SnapshotCurrent')).toBe('True');

    team.edit('.huoban/profiles/tidemark.yaml', 'npm test', 'make test');
    expect(stored().diagnostics).toMatchObject([
      { code: 'snapshot-changed', message: expect.stringContaining('profileSpecHash') },
    ]);
    team.edit('.huoban/profiles/tidemark.yaml', 'name: tidemark', 'name: tidemark\n  generation: 2');
    expect(codesOf(stored())).toEqual(['generation-mismatch', 'snapshot-changed']);
  });

  it("lists a Flow's conditional stops, its proposals and a provider's advice", () => {
    const stages = [
      { id: 'a', uses: 'one' },
      { id: 'b', uses: 'one', outputs: [{ name: 'edits', proposal: {} }] },
      { id: 'c', uses: 'one' },
    ];
    const more = {
      parameters: [{ name: 'risky', type: 'boolean' }],
      checkpoints: [{ after: 'a', when: { of: 'user.risky', is: true } }],
    };
    expect(
      checkpointsOf(plan(withObjects([flow(stages, more), skill('one', { checkpoint: { recommended: true } })]))),
    ).toMatchObject([
      { stage: 'a', source: 'flow', required: true, conditional: true },
      { stage: 'b', source: 'flow', required: true },
      { stage: 'c', source: 'provider', required: false },
    ]);
  });

  it('never repeats an authored status', () => {
    const run = `${object('Run', 'done', { flowRef: 'main' })}status: { phase: Completed }\n`;
    expect(dryRun({ cwd: withObjects([flow(), skill('one'), run]).cwd, target: 'done' }).result!.status!.phase).toBe(
      'Planned',
    );
  });

  it('reads loose files and folders', () => {
    const loose = project({ 'team/flow.yaml': flow(), 'team/skill.yaml': skill('one') });
    for (const target of ['team/flow.yaml', 'team', 'main'])
      expect(firstStage(dryRun({ cwd: loose.cwd, target })).provider).toBe('Skill/one');
  });

  it('exits 1 on findings and 2 on a wrong call', () => {
    const two = withObjects([flow(), skill('one'), skill('two')]);
    expect(two.json('print', '--dry-run', 'main')).toMatchObject({ status: 1, result: { kind: 'Run' } });
    expect(two.json('print', '--dry-run', 'main', '--bind', 'review=two').status).toBe(0);
    expect(two.json('print', '--dry-run', 'main', '--bind', 'two').status).toBe(2);
    expect(two.json('print', '--dry-run', 'mian')).toMatchObject({
      status: 1,
      diagnostics: [{ hint: 'Did you mean "main"?' }],
    });
  });
});

it.each([
  [{ review: { reviewer: 'maintainer' } }, 'True'],
  [{}, 'False'],
])('a Trust record with no hash and %j gives TrustResolved=%s', (more, status) => {
  const record = object('Trust', 'review', {
    subjectRef: { kind: 'Adapter', name: 'forge' },
    source: { type: 'local', path: 'forge' },
    level: 'reviewed',
    ...more,
  });
  const forge = server('forge', { command: 'forge' }, { capabilities: [REVIEW] });
  expect(statusOf(plan(withObjects([flow(), forge, record])).result.status, 'TrustResolved')).toBe(status);
});
