import { expect, test } from 'vitest';
import { compile, explain, validate } from '../../src/index.js';
import { codesOf, object, workspace } from '../support/project.js';

/** Profiles a, b, c…, each of one layer named `style`. */
function layered(...layers) {
  const files = layers.map((layer, index) => [
    `.huoban/profiles/${'abcd'[index]}.yaml`,
    object('Profile', 'abcd'[index], { layers: [{ name: 'style', ...layer }] }),
  ]);
  return workspace(['agents', 'claude'], Object.fromEntries(files));
}
const explained = (team, name = 'a') => explain({ ...team, subject: `Profile/${name}` }).result as any;
const merged = (...layers) => explained(layered(...layers)).effective.spec.layers[0];

test('append merges maps deeply, adds list items once and appends new content', () => {
  expect(
    merged(
      { data: { lint: { tool: 'eslint' }, globs: ['a', 'b'] }, content: 'One.\n\nTwo.' },
      { data: { lint: { fix: true }, globs: ['b', 'c'] }, content: 'Two.\n' },
      { content: 'Tw' },
    ),
  ).toEqual({
    name: 'style',
    data: { lint: { tool: 'eslint', fix: true }, globs: ['a', 'b', 'c'] },
    content: 'One.\n\nTwo.\n\nTw\n',
  });
});

test('a changed scalar wins, and is a condition that names both places', () => {
  const team = layered({ data: { indent: 2 } }, { data: { indent: 4 } });
  const { conditions, layers } = explained(team);
  expect(conditions[1]).toMatchObject({
    type: 'ProfileConflictDetected',
    status: 'True',
    message: expect.stringMatching(/a\.yaml:9.*b\.yaml:9/),
  });
  expect(layers[0].values).toEqual([
    {
      path: 'indent',
      value: 4,
      setBy: { object: 'Profile/b', at: '.huoban/profiles/b.yaml:9' },
      overrode: [{ object: 'Profile/a', at: '.huoban/profiles/a.yaml:9', value: 2 }],
    },
  ]);
  expect(validate(team)).toMatchObject({ ok: true, diagnostics: [{ code: 'profile-conflict' }] });
});

test('override means its changes and replaces content; replace drops the earlier layer', () => {
  const first = { data: { indent: 2, list: ['a'] }, content: 'Old.\n' };
  const team = layered(first, { merge: 'override', data: { indent: 4, list: ['b'] }, content: 'New.\n' });
  expect(validate(team).diagnostics).toEqual([]);
  expect(explained(team).effective.spec.layers[0]).toMatchObject({
    data: { indent: 4, list: ['a', 'b'] },
    content: 'New.\n',
  });
  expect(merged(first, { merge: 'replace', data: { list: {} } })).toEqual({ name: 'style', data: { list: {} } });
});

test('a map meeting a list is an error', () => {
  expect(codesOf(validate(layered({ data: { x: {} } }, { merge: 'override', data: { x: [] } })))).toEqual([
    'merge-type-mismatch',
  ]);
});

test.each([
  { data: { indent: 4 } },
  { data: { more: 1 } },
  { content: 'More.' },
  { merge: 'replace' },
  { load: 'onDemand' },
  { hosts: ['zed'], merge: 'override', content: 'Mine.' },
])('a locked layer refuses %j', (change) => {
  const locked = { locked: true, data: { indent: 2 }, content: 'Rule.\n' };
  expect(codesOf(validate(layered(locked, change)))).toEqual(['locked-layer']);
  expect(validate(layered(locked, { data: { indent: 2 }, content: 'Rule.' })).ok).toBe(true);
});

test('the config orders Profiles, and a diamond of `extends` applies its top once', () => {
  const profile = (name, parents = []) =>
    object('Profile', name, { extends: parents, layers: [{ name: 'log', content: `<${name}>` }] });
  const team = workspace(['agents'], {
    '.huoban/config.yaml': 'hosts: [agents]\nprofileRefs: [z]\n',
    '.huoban/profiles/1.yaml': profile('bottom', ['left', 'right']),
    '.huoban/profiles/2.yaml': profile('z'),
    '.huoban/flows/bases.yaml': [
      profile('left', ['top']),
      profile('right', ['top']),
      profile('top'),
      profile('unused'),
    ].join('---\n'),
  });
  compile(team);
  expect(team.read('AGENTS.md').match(/\w+/g)).toEqual(['z', 'top', 'left', 'right', 'bottom']);
});

test('only a template is filled, from the merged data', () => {
  const template = { template: true, data: { test: { command: 'npm test' } }, content: 'Run {{ test.command }}.\n' };
  const { content } = merged(
    template,
    { merge: 'append', content: 'Keep {{ these }}.\n' },
    { merge: 'override', data: { test: { command: 'make' } } },
  );
  expect(content).toBe('Run make.\n\nKeep {{ these }}.\n');
  expect(validate(layered({ ...template, content: 'a\n{{ tset }}\n' })).diagnostics).toMatchObject([
    { code: 'template-key', line: 14, hint: 'Did you mean "test"?' },
  ]);
});

test('a template cannot multiply a value without limit', () => {
  const team = layered({ template: true, data: { a: 'x'.repeat(100_000) }, content: '{{a}}'.repeat(10_000) });
  expect(validate(team).diagnostics).toMatchObject([{ code: 'limit-exceeded', file: '.huoban/profiles/a.yaml' }]);
});

test('overriding a text with itself as a template is a change', () => {
  const plain = { content: 'Run {{ test }}.\n', data: { test: 'make' } };
  const filled = { content: plain.content, template: true, merge: 'override' };
  expect(merged(plain, filled).content).toBe('Run make.\n');
  expect(codesOf(validate(layered({ ...plain, locked: true }, filled)))).toEqual(['locked-layer']);
});

test('a layer with no content shows its data, in key order, and each line has its origin', () => {
  const team = layered({ data: { z: ['x'], quotes: 'single' } }, { data: { indent: 2 } });
  compile(team);
  expect(team.read('AGENTS.md')).toBe('## style\n\n- indent: 2\n- quotes: single\n- z:\n  - x\n');
  expect(explain({ ...team, subject: 'AGENTS.md:3' }).result!.source).toMatchObject({
    file: '.huoban/profiles/b.yaml',
    line: 9,
    literal: false,
  });
});

test('a host-limited layer overrides a shared one for that host alone', () => {
  const team = layered({ content: 'Shared.\n' }, { hosts: ['claude'], merge: 'override', content: 'Claude.\n' });
  compile(team);
  expect(team.hostFiles()).toEqual({ 'AGENTS.md': 'Shared.\n', 'CLAUDE.md': 'Claude.\n' });
});

test.each([{ extensions: { cursor: { alwaysApply: false } } }, { files: ['.cursor/rules/style.mdc'] }])(
  'a locked layer cannot be given %j',
  (later) => {
    expect(codesOf(validate(layered({ locked: true, content: 'One.' }, later)))).toEqual(['locked-layer']);
  },
);

test.each(['z', { name: 'z' }])('a personal Profile extends another, named as %j', (ref) => {
  const team = workspace(['claude'], {
    '.huoban/local/a.yaml': object('Profile', 'a', { extends: [ref], layers: [{ name: 'a', content: 'A.' }] }),
    '.huoban/local/z.md': 'Z.\n',
  });
  compile(team);
  expect(team.read('CLAUDE.local.md')).toBe('Z.\n\nA.\n');
});

test('a data key named __proto__ is data', () => {
  expect(
    JSON.stringify(
      merged({ data: JSON.parse('{"__proto__":{"a":1}}') }, { data: JSON.parse('{"__proto__":{"b":2}}') }).data,
    ),
  ).toBe('{"__proto__":{"a":1,"b":2}}');
});
