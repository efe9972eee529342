import { afterEach, describe, expect, it, vi } from 'vitest';
import { preflight, trust, validate } from '../../src/index.js';
import { codesOf, object } from '../support/project.js';
import { flow, policy, server, skill, statusOf, withObjects } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const needing = (...requirements) => withObjects([flow(), skill('one', { requirements })], { 'docs/here.md': '' });
const check = ({ cwd }, more = {}) => preflight({ cwd, target: 'main', ...more });
const readyOf = ({ result }) => statusOf(result, 'PreflightReady');
const MISSING = { type: 'env', name: 'HUOBAN_TEST_UNSET' };
const OTHER_PLATFORM = process.platform === 'win32' ? 'linux' : 'windows';

describe('a Requirement', () => {
  it.each([
    [{ type: 'executable', name: 'node' }, 'True'],
    [{ type: 'executable', name: 'no-such-program' }, 'False'],
    [{ type: 'executable', name: './docs/here.md' }, 'False'],
    [{ type: 'executable', name: 'node', version: '>=1' }, 'Unknown'],
    [{ type: 'env', name: 'PATH' }, 'True'],
    [MISSING, 'False'],
    [{ type: 'env', name: 'constructor' }, 'False'],
    [{ type: 'file', name: '.\\docs\\here.md' }, 'True'],
    [{ type: 'file', name: 'docs/' }, 'True'],
    [{ type: 'file', name: 'docs/gone.md' }, 'False'],
    [{ type: 'platform', name: `${process.platform}-${process.arch}` }, 'True'],
    [{ type: 'platform', name: 'macOS, Linux, Windows' }, 'True'],
    [{ type: 'platform', name: OTHER_PLATFORM }, 'False'],
    [{ type: 'mcpServer', name: 'nobody' }, 'False'],
  ])('%j is %s offline, with a fix unless it is met', async (requirement, status) => {
    const outcome = await check(needing(requirement));
    expect(outcome.result!.readiness.map((one) => [one.status, !!one.fix])).toEqual([[status, status !== 'True']]);
    expect([readyOf(outcome), outcome.ok, outcome.result!.authorizesRun]).toEqual([
      status,
      status === 'True',
      status === 'True',
    ]);
  });

  it('lives in a Skill, Profile or Adapter, and nowhere else', () => {
    for (const text of [
      flow(undefined, { requirements: [MISSING] }),
      object('Policy', 'p', { requirements: [MISSING] }),
    ])
      expect(codesOf(validate(withObjects([text])))).toEqual(['unknown-field']);
    expect(codesOf(validate(withObjects([object('Requirement', 'r', MISSING)])))).toEqual(['unknown-kind']);
  });

  it.each([
    { ...MISSING, origin: 'inferred' },
    { ...MISSING, version: '1' },
    { type: 'env', name: '${TOKEN}' },
    { type: 'executable', name: 'git', version: 'latest' },
    { type: 'file', name: '../secrets' },
  ])('%j is invalid', (requirement) => {
    expect(validate(needing(requirement))).toMatchObject({ ok: false, diagnostics: [{ code: 'invalid-requirement' }] });
  });

  it('that is optional warns, unless another object cannot do without it', async () => {
    const team = needing({ ...MISSING, optional: true });
    expect(await check(team)).toMatchObject({
      ok: true,
      diagnostics: [{ code: 'requirement-unmet', severity: 'warning' }],
    });
    team.write({ '.huoban/profiles/p.yaml': object('Profile', 'p', { layers: [], requirements: [MISSING] }) });
    expect(readyOf(await check(team))).toBe('False');
  });

  it('that was inferred keeps readiness Unknown until a person decides, and no command decides for them', async () => {
    const inferred = { type: 'executable', name: 'node', origin: 'inferred' };
    const team = needing({ ...inferred, reviewStatus: 'pending' });
    const before = team.read('.huoban/flows/objects.yaml');
    expect(trust({ cwd: team.cwd, subject: 'Skill/one', reviewer: 'maintainer' }).ok).toBe(true);
    expect([readyOf(await check(team)), readyOf(await check(team, { live: true }))]).toEqual(['Unknown', 'Unknown']);
    validate({ cwd: team.cwd, fix: true });
    expect(team.read('.huoban/flows/objects.yaml')).toBe(before);
    expect(readyOf(await check(needing({ ...inferred, reviewStatus: 'approved' })))).toBe('True');
    const rejected = await check(needing({ ...MISSING, origin: 'inferred', reviewStatus: 'rejected' }));
    expect(rejected).toMatchObject({ ok: true, result: { resolution: [{ reviewStatus: 'rejected' }], readiness: [] } });
  });
});

describe('a report', () => {
  it('says who asked for each Requirement apart from whether it is met, and leaves out what is not bound', async () => {
    const requirements = [MISSING];
    const team = withObjects(
      [
        flow(),
        skill('one', { requirements }),
        skill('idle', { capabilities: [], requirements: [{ type: 'file', name: 'x' }] }),
      ],
      {
        '.huoban/profiles/p.yaml': object('Profile', 'p', { layers: [], requirements }),
        '.huoban/local/mine.yaml': object('Profile', 'mine', {
          layers: [],
          requirements: [{ type: 'file', name: 'mine' }],
        }),
      },
    );
    const before = (await check(team)).result!;
    vi.stubEnv(MISSING.name, 'set');
    const after = (await check(team)).result!;
    expect(before.resolution).toEqual([
      { id: `env:${MISSING.name}`, ...MISSING, optional: false, requestedBy: ['Profile/p', 'Skill/one'] },
    ]);
    expect(after.resolution).toEqual(before.resolution);
    expect([before, after].map(({ readiness }) => readiness[0].status)).toEqual(['False', 'True']);
  });

  it('on one stage cannot authorise the Run', async () => {
    const team = withObjects([
      flow([{ id: 'a', uses: 'one' }, { id: 'b', uses: 'two' }, { id: 'c' }]),
      skill('one'),
      skill('two', { requirements: [MISSING] }),
    ]);
    const [stage, whole] = [await check(team, { stage: 'a' }), await check(team)];
    expect(stage).toMatchObject({
      ok: true,
      result: { scope: { type: 'stage', stage: 'a' }, authorizesRun: false, snapshotHash: whole.result!.snapshotHash },
    });
    expect(whole).toMatchObject({ ok: false, result: { scope: { type: 'run' } } });
    expect(readyOf(await check(team, { stage: 'c' }))).toBe('False');
    expect(team.json('preflight', 'main', '--stage', 'z').status).toBe(2);
  });

  it('does not authorise a stored Run whose inputs have changed', async () => {
    const team = needing();
    team.write({ 'run.yaml': team.run(['print', '--dry-run', 'main']).stdout });
    const authorizes = async () => (await check(team, { target: 'run.yaml' })).result!.authorizesRun;
    expect(await authorizes()).toBe(true);
    team.write({ '.huoban/profiles/new.md': 'Be brief.\n' });
    expect(await authorizes()).toBe(false);
  });

  it('replaces neither Policy nor Trust', async () => {
    const team = withObjects([flow(), skill('one', { adapterRef: 's' }), server('s', { command: 'node' })]);
    const ready = await check(team);
    expect([readyOf(ready), statusOf(ready.result, 'ReviewRequired')]).toEqual(['True', 'True']);
    team.write({ '.huoban/policies/p.yaml': policy('p', [{ effect: 'deny', when: { trustLevels: ['untrusted'] } }]) });
    expect(await check(team)).toMatchObject({
      ok: false,
      diagnostics: [{ code: 'plan-denied' }],
      result: { authorizesRun: false },
    });
  });

  it("takes a server's command and variables for Requirements, and shows no value, time or absolute path", () => {
    const source = {
      command: process.execPath,
      args: ['${LEVEL:-info}'],
      env: { KEY: '${HUOBAN_TEST_KEY}', OTHER: `\${${MISSING.name}}` },
    };
    const team = withObjects([], { '.huoban/adapters/s.yaml': server('s', source) });
    const { status, stdout } = team.run(['preflight', '--json'], { env: { HUOBAN_TEST_KEY: 'hunter2-value' } });
    const { result } = JSON.parse(stdout);
    expect([status, result.scope]).toEqual([1, { type: 'workspace' }]);
    expect(result.readiness.map(({ id, status }) => `${id} ${status}`)).toEqual([
      expect.stringMatching(/^executable:…\/node.* True$/),
      'env:HUOBAN_TEST_KEY True',
      `env:${MISSING.name} False`,
    ]);
    for (const leak of ['hunter2', team.root, process.execPath, new Date().toISOString().slice(0, 8)])
      expect(stdout).not.toContain(leak);
  });
});
