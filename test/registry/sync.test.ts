import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { registrySync, validate } from '../../src/index.js';
import { codesOf, object, project } from '../support/project.js';
import { BASELINE, consumer, gitSource, inCopy, pinsOf, REGISTRY_FILE, repository, skill } from './support.js';

const sync = ({ cwd }, update = false) => registrySync({ cwd, update });
const objectsOf = ({ result }) => result.sources.flatMap(({ objects }) => objects).sort();
const PROVIDED = ['Adapter/review', 'Policy/baseline', 'Profile/baseline'];
const NEWER = { 'profiles/baseline.md': 'Never log passwords.\n' };

describe('a git source', () => {
  test('is copied and pinned, and then is not needed', async () => {
    const repo = repository();
    const app = consumer([gitSource(repo)], { profileRefs: ['baseline'] });
    const before = validate(app);
    expect(codesOf(before)).toEqual(['unresolved-reference', 'source-not-synced']);
    expect(objectsOf(await sync(app))).toEqual(PROVIDED);
    expect(pinsOf(app)[0].commit).toBe(repo.first);
    expect(app.exists(inCopy(app, 'README.md'))).toBe(false);
    if (process.platform !== 'win32')
      expect(fs.statSync(app.at(inCopy(app, 'skills/review/check.sh'))).mode & 0o100).toBe(0o100);
    repo.remove('.git');
    expect(validate(app)).toMatchObject({ ok: true, diagnostics: [] });
  });

  test('stays pinned when its tag moves, until an update that shows the change', async () => {
    const repo = repository();
    const app = consumer([gitSource(repo)]);
    await sync(app);
    const pinned = app.snapshot();
    const second = repo.release(NEWER);
    expect(codesOf(await sync(app))).toEqual(['source-moved']);
    app.remove('.huoban/vendor');
    expect(codesOf(validate(app))).toEqual(['vendor-changed']);
    expect((await sync(app)).result!.sources[0]!.state).toBe('restored');
    expect(app.snapshot()).toEqual(pinned);
    const { status, stdout } = app.run(['registry', 'sync', '--update']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/-Never log tokens.\n\+Never log passwords./);
    expect(stdout).toContain(`${repo.first.slice(0, 12)} → ${second.slice(0, 12)}`);
  });

  test('takes a branch, a commit, a short commit or no ref, and a relative URL', async () => {
    const repo = repository();
    const second = repo.release(NEWER);
    for (const [ref, commit] of [
      ['main', second],
      [repo.first, repo.first],
      [repo.first.slice(0, 9), repo.first],
      [undefined, second],
    ]) {
      const app = consumer([{ type: 'git', url: `../${path.basename(repo.root)}`, ref }]);
      expect((await sync(app)).result!.sources[0]!.commit).toBe(commit);
      expect(codesOf(await sync(app))).toEqual([]);
    }
  });

  test('follows an edited ref without an update, in the same folder', async () => {
    const repo = repository();
    const app = consumer([gitSource(repo, { ref: repo.first })]);
    await sync(app);
    repo.release(NEWER);
    app.edit(REGISTRY_FILE, repo.first, 'main');
    expect((await sync(app)).result!.sources).toMatchObject([{ state: 'updated', files: [{ state: 'update' }] }]);
  });

  test.each([
    [{ url: '../no-such-repository' }, /does not appear to be a git repository/],
    [{ ref: 'v9' }, /no branch or tag "v9"/],
    [{ ref: 'abcdef12' }, /no commit abcdef12/],
    [{ path: 'nowhere' }, /no folder nowhere/],
  ])('that is missing (%j) leaves the last good state, of other sources too', async (change, message) => {
    const repo = repository();
    const app = consumer([gitSource(repo)]);
    await sync(app);
    repo.release(NEWER);
    app.write({ [REGISTRY_FILE]: object('Registry', 'org', { sources: [gitSource(repo), gitSource(repo, change)] }) });
    const before = app.snapshot();
    expect((await sync(app, true)).diagnostics).toMatchObject([
      { code: 'source-unavailable', file: REGISTRY_FILE, message: expect.stringMatching(message) },
    ]);
    expect(app.snapshot()).toEqual(before);
  });

  test.each([
    { url: '--upload-pack=touch ran' },
    { url: 'ext::sh -c touch% ran' },
    { url: 'ssh://-oProxyCommand=true/x' },
    { ref: '--upload-pack=touch ran' },
    { ref: 'main:refs/heads/x' },
    { path: '../up' },
  ])('is refused before git sees %j', async (change) => {
    const app = consumer([{ type: 'git', url: '../repo', ...change }]);
    expect(codesOf(await sync(app))).toEqual(['invalid-value']);
    expect(validate(app).ok).toBe(false);
  });

  test("runs no filter or hook, and ignores a calling hook's repository", () => {
    const repo = repository({ ...BASELINE, '.gitattributes': '* filter=mark eol=crlf\n' });
    const app = consumer([gitSource(repo)]);
    const touch = `touch ${app.at('ran').replaceAll('\\', '/')}`;
    const hook = { executable: `#!/bin/sh\n${touch}\n` };
    const home = project({
      'hooks/post-index-change': hook,
      'hooks/reference-transaction': hook,
      'hooks/post-checkout': hook,
    });
    home.git('config', '-f', 'config', 'filter.mark.smudge', touch);
    home.git('config', '-f', 'config', 'core.hooksPath', home.at('hooks'));
    const env = { GIT_CONFIG_GLOBAL: home.at('config'), GIT_INDEX_FILE: app.at('index'), GIT_DIR: app.at('git') };
    expect(app.run(['registry', 'sync'], { env })).toMatchObject({ status: 0, stderr: '' });
    expect(app.hostFiles()).toEqual({});
    expect(app.read(inCopy(app, 'profiles/baseline.md'))).toBe(BASELINE['profiles/baseline.md']);
  });

  test.each(['user:hunter2', 'hunter2', 'user:hun/ter2@x'])(
    'never stores or prints the credential %s',
    (credential) => {
      const repo = repository();
      const url = `https://${credential}@git.invalid/org.git`;
      const app = consumer([{ type: 'git', url }]);
      // git is sent to the local repository instead, so nothing leaves the machine.
      const redirected = (target) => ({
        env: { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: `url.${target}.insteadOf`, GIT_CONFIG_VALUE_0: url },
      });
      const runs = [
        app.run(['registry', 'sync'], redirected(repo.at('gone'))),
        app.run(['registry', 'sync'], redirected(repo.root)),
        app.run(['validate']),
      ];
      expect(runs.map(({ status }) => status)).toEqual([1, 0, 0]);
      expect(runs[2]!.stderr).toContain('source-credential');
      app.remove(REGISTRY_FILE);
      expect(JSON.stringify([runs, app.snapshot(/^$/)])).not.toMatch(/ter2/);
    },
  );
});

describe('what is taken', () => {
  const moved = (prefix) => Object.fromEntries(Object.entries(BASELINE).map(([file, text]) => [prefix + file, text]));

  test.each([
    [
      'a workspace',
      { ...moved('.huoban/'), '.huoban/local/me.md': 'Mine.', '.huoban/config.yaml': 'hosts: []' },
      undefined,
      PROVIDED,
    ],
    ['a subfolder', { ...moved('team/'), 'profiles/other.md': 'Other.' }, 'team', PROVIDED],
    [
      'loose files',
      { 'a.yaml': BASELINE['policies/baseline.yaml'], 'package.json': '{}' },
      undefined,
      ['Policy/baseline'],
    ],
    ['a folder of skills', BASELINE, 'skills', ['Adapter/review']],
    [
      'skills beside other things, less a mirror and a README',
      {
        ...BASELINE,
        'profiles/README.md': 'About.\n',
        'pdf/SKILL.md': skill('pdf'),
        'plugins/a/skills/review/SKILL.md': skill('review'),
      },
      undefined,
      ['Adapter/pdf', ...PROVIDED],
    ],
    ['one skill', BASELINE, 'skills/review', ['Adapter/review']],
  ])('%s', async (_layout, files, subfolder, provided) => {
    const repo = repository(files);
    expect(objectsOf(await sync(consumer([gitSource(repo, { path: subfolder })])))).toEqual(provided);
    expect(objectsOf(await sync(consumer([{ type: 'local', path: repo.at(subfolder ?? '') }])))).toEqual(provided);
  });

  test('a file that an Adapter points at, and what a symlink inside the source leads to', async () => {
    const spec = {
      source: { type: 'agentMd', path: 'docs/helper.md' },
      capabilities: [],
      sideEffects: { declared: [] },
    };
    const repo = repository({
      'adapters/helper.yaml': object('Adapter', 'helper', spec),
      'docs/helper.md': skill('helper'),
      'docs/style.md': 'Be brief.\n',
      'profiles/style.md': { link: '../docs/style.md' },
    });
    const app = consumer([gitSource(repo)]);
    expect((await sync(app)).ok).toBe(true);
    expect(Object.keys(pinsOf(app)[0].files)).toEqual(['adapters/helper.yaml', 'docs/helper.md', 'profiles/style.md']);
    expect(app.snapshot()[inCopy(app, 'profiles/style.md')]).toBe('Be brief.\n');
  });

  test.each(['profiles/leak.md', 'skills/review/notes.txt', 'skills/elsewhere'])(
    'not a symlink %s that points outside',
    async (file) => {
      const outside = project({ 'secret.md': 'Outside.\n' });
      const repo = repository({
        ...BASELINE,
        [file]: { link: file.includes('.') ? outside.at('secret.md') : outside.root },
      });
      for (const source of [gitSource(repo), { type: 'local', path: repo.root }]) {
        const app = consumer([source]);
        expect((await sync(app)).diagnostics).toMatchObject([
          { code: 'unsafe-path', message: expect.stringContaining(file) },
        ]);
        expect(app.exists('.huoban/vendor')).toBe(false);
      }
    },
  );

  test('nothing from a hidden folder that is not named, and it says so', async () => {
    const repo = repository({ '.claude/skills/review/SKILL.md': skill('review') });
    expect(codesOf(await sync(consumer([gitSource(repo)])))).toEqual(['source-empty']);
    expect(objectsOf(await sync(consumer([gitSource(repo, { path: '.claude' })])))).toEqual(['Adapter/review']);
  });

  test('a source that is written wrongly is one finding', () => {
    expect(codesOf(validate(consumer([{ type: 'git', path: 'org' }])))).toEqual(['invalid-value']);
  });

  test('only the kinds that the index includes', async () => {
    const spec = { sources: [gitSource(repository())], index: { includeKinds: ['Policy'] } };
    const app = consumer([], {}, { [REGISTRY_FILE]: object('Registry', 'org', spec) });
    expect(objectsOf(await sync(app))).toEqual(['Policy/baseline']);
  });

  test('an invalid object of a kind that is not taken stops nothing', async () => {
    const repo = repository({
      'policies/baseline.yaml': BASELINE['policies/baseline.yaml'],
      'profiles/open.md': '---\nname: open\n',
      'flows/bad.yaml': object('Flow', 'bad', { stage: [] }),
    });
    const spec = { sources: [gitSource(repo)], index: { includeKinds: ['Policy'] } };
    const app = consumer([], {}, { [REGISTRY_FILE]: object('Registry', 'org', spec) });
    expect(objectsOf(await sync(app))).toEqual(['Policy/baseline']);
  });

  test.each([false, true])("a skill's own files, and no hidden folder or local file; Adapter: %s", async (adapted) => {
    const source = { type: 'skillMd', path: 'skills/review' };
    const spec = { source, capabilities: [], sideEffects: { declared: [] } };
    const org = project({
      ...(adapted && { 'adapters/review.yaml': object('Adapter', 'review', spec) }),
      'lib/notes.txt': 'Notes.',
      'skills/review/SKILL.md': skill('review'),
      'skills/review/lib': { link: '../../lib' },
      'skills/review/.env': 'TOKEN=mine',
      'skills/review/.env.example': 'TOKEN=',
      'skills/review/.claude/skills/unreviewed/SKILL.md': skill('unreviewed'),
      'skills/review/node_modules/a/index.js': '',
      'skills/review/__pycache__/a.pyc': '',
    });
    const app = consumer([{ type: 'local', path: org.root }]);
    await sync(app);
    expect(Object.keys(pinsOf(app)[0].files).filter((file) => !file.startsWith('adapters/'))).toEqual(
      ['.env.example', 'SKILL.md', 'lib/notes.txt'].map((file) => `skills/review/${file}`),
    );
  });

  test('a command named "skill" is a command', async () => {
    const repo = repository({ 'commands/skill.md': 'Make a skill.', 'commands/ship.md': 'Ship.' });
    expect(objectsOf(await sync(consumer([gitSource(repo)])))).toEqual(['Adapter/ship', 'Adapter/skill']);
  });

  test('what a symlink leads to, also where git makes no symlinks', () => {
    const repo = repository({ 'notes.txt': 'Use tabs.', 'profiles/style.md': { link: '../notes.txt' } });
    const app = consumer([gitSource(repo)]);
    const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.symlinks', GIT_CONFIG_VALUE_0: 'false' };
    app.run(['registry', 'sync'], { env });
    expect(app.read(inCopy(app, 'profiles/style.md'))).toBe('Use tabs.');
  });

  test('nothing from a source with an invalid object', async () => {
    const app = consumer([gitSource(repository({ 'policies/bad.yaml': object('Policy', 'bad', { rule: [] }) }))]);
    expect((await sync(app)).diagnostics).toMatchObject([
      { code: 'unknown-field', file: REGISTRY_FILE, message: expect.stringContaining('policies/bad.yaml:6') },
    ]);
    expect(app.exists('.huoban/pins.json')).toBe(false);
  });

  test('nothing when two sources use one name, and both are named', async () => {
    const org = project({ 'first/profiles/style.md': 'One.', 'second/profiles/style.md': 'Two.' });
    const app = consumer(['first', 'second'].map((name) => ({ type: 'local', path: org.at(name) })));
    expect((await sync(app)).diagnostics).toMatchObject([
      { code: 'duplicate-name', message: expect.stringMatching(/org\/first\/.*org\/second\//) },
    ]);
  });

  test('nothing from http and mcp sources, which stay valid', async () => {
    const others = ['http', 'mcp'].map((type) => ({ type, url: 'https://registry.invalid/objects' }));
    expect(validate(consumer(others)).ok).toBe(true);
    expect((await sync(consumer(others))).ok).toBe(false);
    const outcome = await sync(consumer([...others, gitSource(repository())]));
    expect(codesOf(outcome)).toEqual(['source-unsupported', 'source-unsupported']);
    expect(objectsOf(outcome)).toEqual(PROVIDED);
  });
});

describe('the copy', () => {
  async function synced() {
    const org = project(BASELINE);
    const app = consumer([{ type: 'local', path: `../${path.basename(org.root)}` }]);
    await sync(app);
    return { org, app };
  }

  test('is checked for edited, added and removed files, and restored with a backup', async () => {
    const { app } = await synced();
    const pinned = app.snapshot();
    const [edited, added] = [inCopy(app, 'policies/baseline.yaml'), inCopy(app, 'skills/review/more.sh')];
    app
      .edit(edited, 'deny', 'allow')
      .write({ [added]: 'true\n' })
      .remove(inCopy(app, 'profiles/baseline.md'));
    expect(codesOf(app.json('compile'))).toEqual(['vendor-changed', 'vendor-changed', 'vendor-changed']);
    const { backup } = (await sync(app)).result!;
    expect(app.snapshot()).toEqual(pinned);
    expect(app.read(`${backup}/${edited}`)).not.toContain('deny');
    expect(app.read(`${backup}/${added}`)).toBe('true\n');
  });

  test('survives a checkout with other line endings', async () => {
    const { app } = await synced();
    for (const [file, text] of Object.entries(app.snapshot())) app.write({ [file]: text.replaceAll('\n', '\r\n') });
    expect(validate(app).diagnostics).toEqual([]);
    expect((await sync(app)).result!.sources[0]!.state).toBe('current');
  });

  test('of a local source is never restored from other content', async () => {
    const { org, app } = await synced();
    org.write(NEWER);
    expect(codesOf(await sync(app))).toEqual(['source-moved']);
    app.remove('.huoban/vendor');
    expect(codesOf(await sync(app))).toEqual(['source-unavailable']);
    expect((await sync(app, true)).ok).toBe(true);
  });

  test('goes with its Registry, but not because the Registry has a typo', async () => {
    const { app } = await synced();
    app.edit(REGISTRY_FILE, 'sources:', 'source:');
    expect((await sync(app)).ok).toBe(false);
    expect(pinsOf(app)).toHaveLength(1);
    app.remove(REGISTRY_FILE);
    expect((await sync(app)).result!.sources[0]!.state).toBe('removed');
    expect(Object.keys(app.snapshot())).toEqual(['.huoban/config.yaml']);
  });

  test.each([
    ['conflict markers', /^ {6}"registry.*\n/m, '<<<<<<< ours\n$&=======\n$&>>>>>>> theirs\n'],
    ['a newer format', '"version": 1', '"version": 2'],
    ['a folder outside', /"folder": ".*"/, '"folder": "../.."'],
  ])('is left alone when the pins have %s', async (_fault, from, to) => {
    const { app } = await synced();
    const before = app.edit('.huoban/pins.json', from, to).snapshot();
    for (const outcome of [validate(app), await sync(app), await sync(app, true)])
      expect(codesOf(outcome)).toEqual(['pins-invalid']);
    expect(app.snapshot()).toEqual(before);
  });
});

test('a copy that git would ignore is pointed out, with lines that mend it', async () => {
  const repo = repository();
  const { diagnostics } = await sync(consumer([gitSource(repo)], {}, { '.gitignore': 'vendor/\n' }));
  expect(diagnostics).toMatchObject([{ code: 'vendor-ignored' }]);
  const lines = ['vendor/', ...diagnostics[0]!.hint.match(/![^`]+/g)!];
  expect(codesOf(await sync(consumer([gitSource(repo)], {}, { '.gitignore': lines.join('\n') })))).toEqual([]);
});
