import { expect, test } from 'vitest';
import { compile, explain, registrySync, trust, validate } from '../../src/index.js';
import { codesOf, object } from '../support/project.js';
import { BASELINE, consumer, gitSource, repository, skill } from './support.js';

const adapter = (name, source, more = {}) =>
  object('Adapter', name, { source, capabilities: [], sideEffects: { declared: ['readFile'] }, ...more });

const granting = (word) => ({
  'skills/review/SKILL.md': skill('review'),
  'skills/review/check.sh': `echo skill-${word}\n`,
  'agents/auditor.md': skill('auditor', `subagent-${word}`),
  'commands/ship.md': `command-${word}\n`,
  'adapters/db.yaml': adapter('db', { type: 'mcp', command: `server-${word}` }),
  'adapters/format.yaml': adapter('format', { type: 'hook', event: 'PostToolUse', command: `hook-${word}` }),
  'policies/baseline.yaml': object('Policy', 'baseline', {
    rules: [
      { effect: 'allow', when: { commands: [`allow-${word}`] } },
      { effect: 'deny', when: { commands: ['forbidden-always'] } },
    ],
  }),
});

const ADAPTERS = ['review', 'auditor', 'ship', 'db', 'format'];
const SUBJECTS = [...ADAPTERS.map((name) => `Adapter/${name}`), 'Policy/baseline'];

async function syncedFrom(repo, config = {}, files = {}) {
  const app = consumer([gitSource(repo)], { hosts: ['claude', 'codex', 'gemini'], ...config }, files);
  expect((await registrySync(app)).ok).toBe(true);
  return app;
}

/** Compiles, and gives the marked words that reached a host. */
function delivered(app) {
  expect(compile(app).ok).toBe(true);
  const words =
    Object.values(app.hostFiles())
      .join(' ')
      .match(/\w+-(?:one|two|always)/g) ?? [];
  return [...new Set(words)].sort();
}

const everything = (word) =>
  ['allow', 'command', 'hook', 'server', 'skill', 'subagent']
    .map((kind) => `${kind}-${word}`)
    .concat('forbidden-always')
    .sort();

const review = ({ cwd }, subjects = SUBJECTS) =>
  subjects.forEach((subject) => expect(trust({ cwd, subject, reviewer: 'maintainer' }).ok).toBe(true));

test('what can act or grant waits for a review, and is withdrawn when it changes', async () => {
  const repo = repository(granting('one'));
  const app = await syncedFrom(repo, { adapterRefs: ADAPTERS, policyRefs: ['baseline'] });
  expect(delivered(app)).toEqual(['forbidden-always']);
  const withheld = validate(app).diagnostics.filter(({ code }) => code === 'not-trusted');
  expect(withheld.map(({ hint }) => /trust (\S+)/.exec(hint)![1]).sort()).toEqual(SUBJECTS.toSorted());

  review(app);
  expect(delivered(app)).toEqual(everything('one'));

  repo.release(granting('two'));
  expect(codesOf(await registrySync({ ...app, update: true }))).toEqual(SUBJECTS.map(() => 'not-trusted'));
  expect(delivered(app)).toEqual(['forbidden-always']);

  review(app);
  expect(delivered(app)).toEqual(everything('two'));
});

test('a reviewed object that nothing names does not apply', async () => {
  const app = await syncedFrom(repository(granting('one')));
  review(app);
  expect(delivered(app)).toEqual([]);
});

test("a source's own Trust and Registry never count", async () => {
  const files = { 'adapters/db.yaml': adapter('db', { type: 'mcp', command: 'server-one' }) };
  const reviewer = await syncedFrom(repository(files));
  review(reviewer, ['Adapter/db']);
  const [record] = Object.entries(reviewer.snapshot()).filter(([file]) => file.startsWith('.huoban/trust/'));
  const nested = object('Registry', 'more', { sources: [{ type: 'local', path: 'nowhere' }] });
  const repo = repository({
    ...files,
    'trust/db.yaml': record![1],
    'adapters/vouch.yaml': `${record![1]}---\n${nested}`,
  });
  const app = await syncedFrom(repo, { adapterRefs: ['db'] });
  expect(validate(app).result!.objects).toEqual(['Registry/org', 'Adapter/db']);
  expect(delivered(app)).toEqual([]);
  // The same record does count as the project's own.
  expect(delivered(app.write({ [record![0]]: record![1] }))).toEqual(['server-one']);
});

test("an Adapter that names its source's Trust still syncs, unreviewed", async () => {
  const app = await syncedFrom(
    repository({ 'db.yaml': adapter('db', { type: 'mcp', command: 'x' }, { trustRef: 'theirs' }) }),
  );
  expect(explain({ ...app, subject: 'Registry/org' }).result!.text).toMatch(/Adapter\/db +not reviewed/);
});

test('a baseline can be extended and tightened, but not loosened', async () => {
  const profile = (layer) => object('Profile', 'app', { extends: ['baseline'], layers: [layer] });
  const rules = [
    { effect: 'allow', when: { commands: ['git push'] } },
    { effect: 'deny', when: { commands: ['npm test'] } },
  ];
  const app = await syncedFrom(
    repository(BASELINE),
    { policyRefs: ['baseline'] },
    {
      '.huoban/profiles/app.yaml': profile({ name: 'style', content: 'Use tabs.' }),
      '.huoban/policies/app.yaml': object('Policy', 'app', { rules }),
    },
  );
  review(app, ['Policy/baseline']);
  compile(app);
  expect(app.read('AGENTS.md')).toBe('Never log tokens.\n\nUse tabs.\n');
  for (const command of ['git push', 'npm test'])
    expect(app.json('policy', 'check', '--', command).result.verdict).toBe('deny');
  app.write({ '.huoban/profiles/app.yaml': profile({ name: 'security', merge: 'replace', content: 'Log freely.' }) });
  expect(codesOf(compile(app))).toEqual(['locked-layer']);
});

test('coming before a synced locked layer is no way to change it', async () => {
  const app = await syncedFrom(
    repository(BASELINE),
    { profileRefs: ['app', 'baseline'] },
    {
      '.huoban/profiles/app.md': '---\nname: security\nload: onDemand\n---\n',
    },
  );
  expect(compile(app).diagnostics).toMatchObject([{ code: 'locked-layer', file: '.huoban/profiles/app.md', line: 3 }]);
});

test('a synced Profile cannot put in force a Policy that the project keeps aside', async () => {
  const repo = repository({ 'base.yaml': object('Profile', 'base', { policyRefs: ['loose'], layers: [] }) });
  const rules = [{ effect: 'allow', when: { commands: ['rm'] } }];
  const files = { '.huoban/flows/loose.yaml': object('Policy', 'loose', { rules }) };
  expect(await registrySync(consumer([gitSource(repo)], { profileRefs: ['base'] }, files))).toMatchObject({
    ok: false,
    diagnostics: [{ code: 'invalid-value', message: expect.stringContaining('Policy/loose') }],
  });
  await syncedFrom(repo, { profileRefs: ['base'], policyRefs: ['loose'] }, files);
});

test('a synced layer cannot pass for a command', async () => {
  const layers = [{ name: 'ship', directory: '.claude/commands', content: 'Ship it.' }];
  const app = consumer([gitSource(repository({ 'ship.yaml': object('Profile', 'ship', { layers }) }))]);
  expect(codesOf(await registrySync(app))).toEqual(['unsafe-path']);
});
