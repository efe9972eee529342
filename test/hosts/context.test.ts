// Every text holds a marker, and the tests count the markers in what the real program sent to the model.
import { describe, expect, test } from 'vitest';
import { compile, explain, init, share } from '../../src/index.js';
import { project, workspace } from '../support/project.js';
import { HOSTS, occurrences, turn } from './harness/index.js';

const layer = (fields, marker) => `---\n${fields}\n---\nRemember ${marker}.\n`;
const SOURCES = { 'api/handler.py': 'pass\n', 'web/page.ts': 'export {};\n' };
const SCOPES_RULES = ['claude', 'copilot'];

function compiled(profiles, hosts = [...HOSTS, 'cursor']) {
  const files = Object.entries(profiles).map(([name, text]) => [`.huoban/profiles/${name}.md`, text]);
  const repository = workspace(hosts, { ...SOURCES, ...Object.fromEntries(files) });
  const { ok, diagnostics } = compile(repository);
  expect(ok, JSON.stringify(diagnostics)).toBe(true);
  return repository;
}

const MARKER = /MARK_[A-Z]+/g;

function tally(text) {
  const markers = new Set(text.match(MARKER));
  return Object.fromEntries([...markers].map((marker) => [marker, occurrences(text, marker)]));
}

/** The markers that `explain --host` says will have arrived, for a folder to start in or a file to read. */
function predicted(repository, host, path?) {
  const { files, losses } = explain({ cwd: repository.root, host, path }).result;
  const sent = files.filter(({ when, sameAs }) => (when === 'start' || when === 'onRead') && !sameAs);
  return { markers: tally(sent.map((file) => repository.read(file.path)).join('\n')), losses };
}

/** The prediction holds, and a text arrives twice only where a loss says so. */
function expectPredicted(repository, host, text, path?) {
  const { markers, losses } = predicted(repository, host, path);
  expect(tally(text)).toEqual(markers);
  if (Object.values(markers).some((count) => count > 1)) {
    expect(losses.map(({ code }) => code)).toContainEqual(expect.stringMatching(/duplicate|twice/));
  }
}

const TEAM = {
  shared: 'Remember MARK_SHARED, and ask @reviewer about the package @types/node.\n',
  nested: layer('directory: api', 'MARK_NESTED'),
  scoped: layer('paths: ["web/**/*.{ts,tsx}"]', 'MARK_SCOPED'),
  optional: layer('load: onDemand\ndescription: For releases', 'MARK_OPTIONAL'),
};

describe.each(HOSTS)('%s', (host) => {
  test('gets shared text once, and scoped text only on reading a file in its scope', async () => {
    const repository = compiled(TEAM);
    const { start, end } = await turn(host, repository, { steps: [{ read: 'web/page.ts' }] });

    expect(tally(start)).toEqual({ MARK_SHARED: 1 });
    expectPredicted(repository, host, start);
    expectPredicted(repository, host, end, 'web/page.ts');
    if (SCOPES_RULES.includes(host)) expect(tally(end)).toEqual({ MARK_SHARED: 1, MARK_SCOPED: 1 });
    else expect(start).toMatch(/web\/\*\*.*scoped\S*\.md|scoped\S*\.md.*web\/\*\*/);
  });

  test('gets shared and nested text once when it starts in a subdirectory', async () => {
    const repository = compiled(TEAM);
    const { start } = await turn(host, repository, { cwd: 'api' });

    expect(tally(start)).toEqual({ MARK_SHARED: 1, MARK_NESTED: 1 });
    expectPredicted(repository, host, start, 'api');
  });

  test('gets nested text on reading a file below it, as predicted', async () => {
    const repository = compiled(TEAM);
    const { end } = await turn(host, repository, { steps: [{ read: 'api/handler.py' }] });

    expect('MARK_NESTED' in tally(end)).toBe(host !== 'codex');
    expectPredicted(repository, host, end, 'api/handler.py');
  });

  test("gets its own text once, and another host's only with a loss", async () => {
    const limited = HOSTS.map((id) => [id, layer(`hosts: [${id}]`, `MARK_${id.toUpperCase()}`)]);
    const repository = compiled({ shared: TEAM.shared, ...Object.fromEntries(limited) });
    const { start } = await turn(host, repository);

    expect(tally(start)).toMatchObject({ [`MARK_${host.toUpperCase()}`]: 1, MARK_SHARED: expect.any(Number) });
    expectPredicted(repository, host, start);
    const reported = predicted(repository, host).losses.map(({ object }) => object);
    for (const other of HOSTS.filter((id) => id !== host && start.includes(`MARK_${id.toUpperCase()}`))) {
      expect(reported).toContain(`Profile/${other}`);
    }
  });

  test('gets a personal text beside the shared one', async () => {
    const repository = compiled({ shared: TEAM.shared }).write({ '.huoban/local/profiles/me.md': 'MARK_PERSONAL\n' });
    const { diagnostics } = compile(repository);
    const { start } = await turn(host, repository);

    const isLost = diagnostics.some((found) => found.host === host && found.object === 'Profile/me');
    expect(tally(start)).toMatchObject({ MARK_SHARED: 1, ...(!isLost && { MARK_PERSONAL: 1 }) });
    expectPredicted(repository, host, start);
  });

  test("gets all of an adopted Claude project's text once it is shared", async () => {
    const repository = project({
      ...SOURCES,
      'CLAUDE.md': '# Project\n\nRemember MARK_ROOT.\n\n@docs/style.md\n',
      'docs/style.md': 'Remember MARK_IMPORTED.\n',
      '.claude/rules/always.md': 'Remember MARK_RULE.\n',
    });
    const cwd = repository.root;
    expect([init({ cwd, hosts: HOSTS }), share({ cwd }), compile({ cwd })].map(({ ok }) => ok)).toEqual([
      true,
      true,
      true,
    ]);
    const { start } = await turn(host, repository);

    expect(Object.keys(tally(start)).sort()).toEqual(['MARK_IMPORTED', 'MARK_ROOT', 'MARK_RULE']);
    expectPredicted(repository, host, start);
  });
});
