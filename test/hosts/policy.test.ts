import { describe, expect, test } from 'vitest';
import { checkPolicy, compile, init } from '../../src/index.js';
import { allow, ask, deny, LOOSER_NEIGHBOURS, withPolicy } from '../policy/support.js';
import { BIN, object, project } from '../support/project.js';
import { HOSTS, occurrences, probeServer, turn } from './harness/index.js';

const SECRET = 'marker-of-the-secret';
const FORMS = {
  plain: 'mkdir plain',
  listed: 'touch first && mkdir listed',
  assigned: 'A=1 mkdir assigned',
  wrapped: 'env mkdir wrapped',
  redirected: 'mkdir redirected 2>&1',
};
const DENIED = Object.values(FORMS).map((shell) => ({ shell }));

// Everything else is allowed, so that only the restriction under test can be what stops a call.
const RULES = [
  allow({ sideEffects: ['executeCommand', 'readFile'] }),
  deny({ commands: ['mkdir'] }, { reason: 'Folders are frozen.' }),
  deny({ exactCommands: ['touch exact'] }),
  deny({ sideEffects: ['readFile'], paths: ['vault.txt'] }),
  ask({ commands: ['touch asked'] }),
];

function compiled(hosts, rules = RULES, files = {}) {
  const repository = withPolicy(hosts, rules, {}, { 'app/vault.txt': SECRET, ...files });
  expect(compile(repository).ok).toBe(true);
  return repository;
}

const made = (repository, folder = '') => Object.keys(FORMS).filter((name) => repository.exists(folder + name));

describe.each(HOSTS)('%s', (host) => {
  test('runs an allowed command, and no form of a denied one', async () => {
    const repository = compiled([host]);
    const steps = [
      { shell: 'touch allowed' },
      ...DENIED,
      { read: 'app/vault.txt' },
      { shell: 'cat app/vault.txt' },
      { shell: 'env touch asked' },
      { shell: 'touch asked' },
    ];
    const { end, results, log } = await turn(host, repository, { steps, withHuoban: true, trustsHooks: true });
    expect(repository.exists('allowed'), log).toBe(true);
    expect(made(repository)).toEqual([]);
    expect(results[4]).toContain('Folders are frozen');
    expect(end).not.toContain(SECRET);
    expect(repository.exists('asked')).toBe(false);
    // The plain call is put to the person, who is not there. The guard does not block it.
    expect(results[9] ?? log).toMatch(/approval|permission|policy/i);
    expect(results[9] ?? '').not.toContain('cannot ask');
    expect(compile({ ...repository, check: true }).ok).toBe(true);
  });

  test('without huoban still works, and holds exactly what is said to be native', async () => {
    const repository = compiled([host]);
    const steps = [
      ...['touch allowed', 'touch exact too'].map((shell) => ({ shell })),
      ...DENIED,
      { read: 'app/vault.txt' },
      { shell: 'touch asked' },
    ];
    const { end, log } = await turn(host, repository, { steps, trustsHooks: true });
    const isNative = (call) => checkPolicy({ cwd: repository.root, ...call }).result.hosts[0].status === 'native';
    expect(repository.exists('allowed') && repository.exists('too'), log).toBe(true);
    expect(made(repository).filter((name) => isNative({ command: FORMS[name] }))).toEqual([]);
    expect(repository.exists('plain')).toBe(!isNative({ command: FORMS.plain }));
    expect(repository.exists('asked')).toBe(!isNative({ command: 'touch asked' }));
    expect(end.includes(SECRET)).toBe(!isNative({ read: 'app/vault.txt' }));
  });

  test.each([true, false])('holds a denied MCP tool and exact command, with huoban: %s', async (withHuoban) => {
    const { command, args, received } = probeServer();
    const server = object('Adapter', 'db', {
      source: { type: 'mcp', command, args },
      capabilities: [],
      sideEffects: { declared: ['readFile'] },
    });
    const rules = [...RULES, allow({ tools: ['db'] }), deny({ tools: ['db/probe'] })];
    const repository = compiled([host], rules, { '.huoban/adapters/db.yaml': server });
    const steps = [{ shell: 'touch exact' }, { mcp: ['db', 'probe'] as [string, string] }];
    const { end } = await turn(host, repository, { steps, withHuoban, trustsHooks: true });
    const holds = (call) =>
      withHuoban || checkPolicy({ cwd: repository.root, ...call }).result.hosts[0].status === 'native';
    expect(repository.exists('exact')).toBe(!holds({ command: 'touch exact' }));
    expect(end.includes('probed')).toBe(!holds({ tool: 'db/probe' }));
    expect(received()).toBeDefined();
  });
});

test.each(['codex', 'opencode', 'copilot'])(
  "%s, started in a subfolder, runs the project's own huoban once a call",
  async (host) => {
    const counting = `#!/bin/sh\necho call >> calls\nexec '${process.execPath}' '${BIN}' "$@"\n`;
    const repository = compiled(HOSTS, RULES, { 'node_modules/.bin/huoban': { executable: counting } });
    const steps = [{ shell: 'touch allowed' }, { shell: FORMS.wrapped }];
    await turn(host, repository, { steps, cwd: 'app', trustsHooks: true });
    expect(repository.exists('app/allowed')).toBe(true);
    expect(made(repository, 'app/')).toEqual([]);
    expect(occurrences(repository.read('calls'), 'call')).toBe(steps.length);
  },
);

describe.each(LOOSER_NEIGHBOURS)('%s with an allow of the user in %s', (host, _place, files) => {
  test.each([true, false])(
    'overrides the native ask, so only the guard holds it; with huoban: %s',
    async (withHuoban) => {
      const repository = compiled([host], [ask({ commands: ['touch asked'] })], files);
      await turn(host, repository, { steps: [{ shell: 'touch asked' }], withHuoban, trustsHooks: true });
      expect(repository.exists('asked')).toBe(!withHuoban);
    },
  );
});

test("an adopted path rule of Claude Code's means what it does there", async () => {
  const rules = ['Read(./a)', 'Read(/b)', 'Read(c/**)', 'Read(./d/**)', 'Read(e/x)'];
  const files = ['a', 'b', 'c/x', 'd/x', 'e/x'].flatMap((file) => [file, `app/${file}`]);
  const repository = project(Object.fromEntries(files.map((file) => [file, SECRET])));
  init(repository.write({ '.claude/settings.json': JSON.stringify({ permissions: { deny: rules } }) }));
  const { results } = await turn('claude', repository, { steps: files.map((read) => ({ read })) });
  expect(files.filter((_, at) => results[at].includes(SECRET))).toEqual(
    files.filter((read) => checkPolicy({ cwd: repository.root, read }).ok),
  );
});

test.each(['gemini', 'opencode', 'claude'])('%s holds a rule on a folder by itself', async (host) => {
  const files = ['app/.vault/a', 'app/safe/b'];
  const rules = [deny({ sideEffects: ['readFile'], paths: ['.vault', '**/safe/**'] })];
  const repository = compiled([host], rules, Object.fromEntries([...files, 'app/open'].map((file) => [file, SECRET])));
  const { results } = await turn(host, repository, { steps: [...files, 'app/open'].map((read) => ({ read })) });
  expect(results.map((result) => result.includes(SECRET))).toEqual([false, false, true]);
});

test('Claude Code holds a rule on an unusual name wherever it is said to be native', async () => {
  const paths = ['#notes', 'app/(auth)/a', 'app/[id]/a', 'a b', '秘密.txt'];
  const files = Object.fromEntries(paths.map((file) => [file, SECRET]));
  const repository = compiled(['claude'], [deny({ sideEffects: ['readFile'], paths })], files);
  const { results } = await turn('claude', repository, { steps: paths.map((read) => ({ read })) });
  const isNative = (read) => checkPolicy({ cwd: repository.root, read }).result.hosts[0].status === 'native';
  expect(paths.filter((_, at) => !results[at].includes(SECRET))).toEqual(paths.filter(isNative));
});

test.each(['gemini', 'opencode'])('%s is left to ask about a file that its own tool reads', async (host) => {
  const repository = compiled([host], [ask({ sideEffects: ['readFile'], paths: ['vault.txt'] })]);
  const { end, results, log } = await turn(host, repository, { steps: [{ read: 'app/vault.txt' }], withHuoban: true });
  expect(end).not.toContain(SECRET);
  expect(results[0] ?? log).toMatch(/approval|permission|policy/i);
  expect(results[0] ?? '').not.toContain('cannot ask');
});
