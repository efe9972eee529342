import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { compile } from '../../src/index.js';
import { codesOf, object, project } from '../support/project.js';
import { connect, team } from './support.js';

const READS = {
  validate: [{}, ['validate']],
  explain: [{ subject: 'Profile/style' }, ['explain', 'Profile/style']],
  export: [{ file: 'Profile/style' }, ['export', 'Profile/style']],
  dry_run: [{ target: 'note' }, ['print', '--dry-run', 'note']],
  preflight: [{ target: 'note' }, ['preflight', 'note']],
  policy_check: [{ command: 'git push -f' }, ['policy', 'check', '--', 'git push -f']],
  run_next: [{}, ['run', 'next']],
  run_status: [{}, ['run', 'status']],
} as const;

test('each tool that says it only reads answers as the command does, and writes nothing', async () => {
  const app = team();
  app.run(['run', 'start', 'note']);
  const before = app.snapshot(/^$/);
  const { tools, call } = await connect(app.root);
  const namesOf = (readOnly) =>
    tools.filter(({ annotations }) => annotations!.readOnlyHint === readOnly).map(({ name }) => name);
  expect(namesOf(true)).toEqual(Object.keys(READS));
  expect(namesOf(false)).toEqual(['import', 'run_start', 'run_submit']);
  for (const [name, [input, words]] of Object.entries(READS)) {
    const { status: _status, ...document } = app.json(...words);
    expect(await call(name, input), name).toEqual({ ...document, isError: false });
  }
  expect(app.snapshot(/^$/)).toEqual(before);
});

test('a Run goes as far as its Checkpoint, and no input passes it', async () => {
  const app = team({ 'final.md': 'The note.\n' });
  const { call, read } = await connect(app.root);
  expect((await call('run_start', { flow: 'note', name: '第一' })).ok).toBe(true);
  expect(await read(`huoban://runs/${encodeURIComponent('第一')}/brief`)).toContain('Write the note.');
  expect((await call('run_submit', { texts: { draft: 'A draft.' } })).result.status.currentStage).toBe('final');
  const outputs = { final: 'final.md' };
  expect((await call('run_submit', { outputs, auto: true })).isError).toBe(true);
  expect((await call('run_submit', { outputs })).result.status.phase).toBe('WaitingForCheckpoint');
  expect((await call('run_submit', { outputs, outcome: 'approve' })).isError).toBe(true);
  expect((await call('run_status')).result.status.phase).toBe('WaitingForCheckpoint');
  app.run(['checkpoint', 'approve', '--by', 'maintainer']);
  expect((await call('run_status')).result.status.phase).toBe('Completed');
});

test('import carries an edit back, or converts one file without writing', async () => {
  const app = team({ 'notes/AGENTS.old.md': '# Notes\n\nBe brief.\n' });
  compile(app);
  const { call } = await connect(app.root);
  const before = app.snapshot();
  expect((await call('import', { file: 'notes/AGENTS.old.md', as: 'Profile' })).result.text).toContain('Be brief.');
  expect(app.snapshot()).toEqual(before);
  app.edit(
    Object.keys(app.hostFiles()).find(
      (file) => /^(?:AGENTS|CLAUDE)\.md$/.test(file) && app.read(file).includes('tabs'),
    )!,
    'tabs',
    'spaces',
  );
  expect((await call('import')).ok).toBe(true);
  expect(app.read('.huoban/profiles/style.md')).toBe('Use spaces.\n');
});

test('resources and tools see edits without a restart', async () => {
  const app = team({ 'src/a.ts': '' });
  const { client, call, read } = await connect(app.at('src'));
  expect(await read('huoban://objects/Profile/style')).toContain('Use tabs.');
  app.write({
    '.huoban/profiles/team.yaml': object('Profile', '团队/base', { layers: [] }),
    '.huoban/profiles/style.md': 'Use spaces.\n',
  });
  expect(await read('huoban://objects/Profile/style')).toContain('Use spaces.');
  const { resources } = await client.listResources();
  expect(resources).toHaveLength(5);
  for (const { uri, name } of resources) {
    const { kind, metadata } = parse(await read(uri));
    expect(`${kind}/${metadata.name}`).toBe(name);
  }
  await expect(read('huoban://objects/Profile/gone')).rejects.toMatchObject({ code: -32002 });
  app.edit('.huoban/policies/safe.yaml', 'effect', 'efect');
  expect(await call('validate')).toMatchObject({
    ok: false,
    isError: false,
    diagnostics: [{ file: '.huoban/policies/safe.yaml' }],
  });
  await expect(read('huoban://objects/Policy/safe')).rejects.toThrow(
    /^MCP error -32603: \.huoban\/policies\/safe\.yaml:\d/,
  );
});

test('an optional input that is an empty string counts as not given', async () => {
  const { call } = await connect(team().root);
  expect(await call('explain', { subject: '', host: 'claude', path: '' })).toEqual(
    await call('explain', { host: 'claude' }),
  );
  expect(await call('run_start', { flow: 'note', name: '' })).toMatchObject({ ok: true });
  expect(await call('run_next', { run: '' })).toMatchObject({ ok: true });
});

const withPath = (path) =>
  [
    ['validate', { paths: [path] }],
    ['explain', { subject: path }],
    ['explain', { subject: `${path}:1` }],
    ['import', { file: path, as: 'Profile' }],
    ['export', { file: path }],
    ['dry_run', { target: path }],
    ['preflight', { target: path }],
    ['run_submit', { outputs: { draft: path } }],
  ] as const;

test('no path leads out of the project, to something personal, or round the Policy', async () => {
  const outside = project({ 'other.md': 'Hidden.\n' });
  const app = team({
    'link.md': { link: outside.at('other.md') },
    'mine.md': { link: '.huoban/local/me.md' },
    '.git/config': 'Hidden.\n',
    'nested/.git/HEAD': '',
    '.env': 'Hidden.\n',
    'ledger.md': 'Hidden.\n',
    '.mcp.json': '{"key": "Hidden"}',
    'settings.md': { link: '.mcp.json' },
    'books/profiles/ledger.md': 'Hidden.\n',
    '.huoban/skills/pdf/.env': 'Hidden.\n',
    '.huoban/local/me.md': 'Hidden.\n',
  });
  app.run(['run', 'start', 'note']);
  const { call } = await connect(app.root);
  const paths = [
    outside.at('other.md'),
    '../other.md',
    'link.md',
    '.git/config',
    'nested',
    '.env',
    'ledger.md',
    'books',
    '.huoban/skills/pdf/.env',
    'mine.md',
    '.huoban/local/me.md',
    'CLAUDE.local.md',
  ];
  for (const [name, input] of paths.flatMap(withPath)) {
    const answer = await call(name, input);
    expect([answer.isError, codesOf(answer)], JSON.stringify(input)).toEqual([true, ['unsafe-path']]);
    expect(JSON.stringify(answer)).not.toContain('Hidden');
  }
  for (const file of ['.mcp.json', 'settings.md'])
    expect(codesOf(await call('import', { file, as: 'Profile' }))).toEqual(['usage']);
});

test('personal Profiles appear in no answer', async () => {
  const app = team({ '.huoban/local/private-notes.md': 'Call me private-words.\n' });
  compile(app);
  expect(app.read('CLAUDE.local.md')).toContain('private-words');
  const { client, call } = await connect(app.root);
  const answers = () =>
    Promise.all([
      call('validate'),
      call('explain'),
      call('explain', { host: 'claude' }),
      call('import'),
      call('run_start', { flow: 'note' }),
      client.listResources(),
    ]);
  expect(JSON.stringify(await answers())).not.toMatch(/private|\.local\.md/);
  expect((await call('explain', { subject: 'Profile/private-notes' })).isError).toBe(true);
  app.edit('CLAUDE.local.md', 'Call', 'Name').edit('.huoban/local/private-notes.md', 'Call', 'Greet');
  expect(JSON.stringify(await answers())).not.toMatch(/private/);
  app.write({ '.huoban/local/private-notes.md': '---\nprivate-key: 1\n---\n' });
  expect(JSON.stringify(await answers())).not.toMatch(/private/);
});

test('with no workspace it starts, and says so on each call', async () => {
  const folder = project({ '.git/HEAD': '' });
  const { client, call } = await connect(folder.root);
  expect(codesOf(await call('validate'))).toEqual(['no-workspace']);
  expect((await client.listResources()).resources).toEqual([]);
});

test('it ends when its input does, having printed nothing', () => {
  expect(team().run(['mcp'], { input: '' })).toEqual({ status: 0, stdout: '', stderr: '' });
});
