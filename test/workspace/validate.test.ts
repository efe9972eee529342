import { describe, expect, test } from 'vitest';
import { compile, validate } from '../../src/index.js';
import { codesOf, object, project, workspace } from '../support/project.js';

const profile = (name, spec = {}, metadata = {}) =>
  object('Profile', name, { layers: [{ name, content: name }], ...spec }, metadata);
const HEAD = 'apiVersion: huoban.dev/v1alpha1\nkind: Profile\nmetadata:\n  name: a\n';
const POLICY = `${HEAD.replace('Profile', 'Policy')}spec:\n  rules:\n`;
const findings = (text, file = 'a.yaml') =>
  validate(workspace(['claude'], { [`.huoban/profiles/${file}`]: text })).diagnostics;

describe('one mistake gives one finding, with its position and a hint', () => {
  test.each([
    [`${HEAD}spec:\n  layer:\n    - name: x\n`, 'unknown-field', 6, 3, '"layers"'],
    [`${HEAD}spec:\n  layers:\n    - content: x\n`, 'missing-field', 7, 7, '"name"'],
    [`${HEAD}spec:\n  layers: x\n`, 'invalid-value', 6, 11, 'list'],
    [`${HEAD}spec:\n  layers: []\n  merge: overide\n`, 'invalid-value', 7, 10, '"override"'],
    [`${HEAD}spec:\n  layers: []\n  extends: [{ nme: b }]\n`, 'unknown-field', 7, 15, '"name"'],
    [`${HEAD}spec:\n  layers: []\n  extends: [7]\n`, 'invalid-value', 7, 13, 'quotes'],
    [`${HEAD}spec:\n  layers: []\n  extends: [{ name: b, generation: 0 }]\n`, 'invalid-value', 7, 36, 'generation'],
    [`${HEAD}  version: 1.0\nspec:\n  layers: []\n`, 'invalid-value', 5, 12, 'quotes'],
    [`${HEAD}spec:\n  layers:\n    - name: x\n      data: { n: .nan }\n`, 'invalid-value', 8, 18, 'quoted'],
    [`${HEAD}spec:\n  layers:\n    - name: x\n      name: y\n`, 'syntax-error', 8, 7, 'Keep one'],
    [`${HEAD}spec:\n  layers:\n    - name: x\n      paths: [*.ts]\n`, 'syntax-error', 8, 15, 'quotes'],
    [`${HEAD}spec:\n  layers:\n    - name: x\n      hosts: [claud]\n`, 'invalid-value', 8, 15, '"claude"'],
    [`${HEAD.replace('Profile', 'Profil')}spec: {}\n`, 'unknown-kind', 2, 7, '"Profile"'],
    [`${HEAD.replace('Profile', 'Lifecycle')}spec: {}\n`, 'unknown-kind', 2, 7, 'spec.lifecycle'],
    [`${HEAD.replace('name: a', 'name: a b')}spec: { layers: [] }\n`, 'invalid-value', 4, 9, 'owner/'],
    [`${HEAD.replace('  name', 'name')}spec: { layers: [] }\n`, 'unknown-field', 4, 1, 'belongs in metadata'],
    [`${HEAD}layers: []\n`, 'unknown-field', 5, 1, 'belongs in spec'],
    [`${HEAD}spec:\nlayers: []\n`, 'unknown-field', 6, 1, 'belongs in spec'],
    [`${HEAD}  spec: { layers: [] }\n`, 'unknown-field', 5, 3, 'at the top'],
    [`${HEAD}spec:\n  layers:\n  - name: x\n  content: y\n`, 'unknown-field', 8, 3, 'in spec.layers[0]'],
    [`${HEAD}spec:\n  layers:\n  - name: x\n    extends: [b]\n`, 'unknown-field', 8, 5, 'less: it belongs in spec.'],
    [`${HEAD}spec:\n  layers:\n    name: x\n`, 'invalid-value', 6, 3, '"- "'],
    [`${HEAD}spec:\n  layers: []\n  rules: []\n`, 'unknown-field', 7, 3, 'Policy'],
    [`${HEAD.replace('name: a', 'name:a')}spec: { layers: [] }\n`, 'invalid-value', 4, 3, 'space after the colon'],
    [`${HEAD.replace(/.*\n/, '')}spec: { layers: [] }\n`, 'missing-field', 1, 1, 'huoban.dev/v1alpha1'],
    [`${POLICY}  - effect: deny\n    commands: [rm]\n`, 'unknown-field', 8, 5, 'in spec.rules[0].when'],
    [`${POLICY}  - when: { commands: [rm] }\n`, 'missing-field', 7, 5, 'allow, deny or requireApproval'],
    [`${POLICY}  - { effect: deny, when: rm }\n`, 'invalid-value', 7, 27, 'exactCommands'],
    [`${HEAD.replace('Profile', 'evals')}spec: {}\n`, 'unknown-kind', 2, 7, "stage's outputs"],
    [`${HEAD.replace('Profile', 'Hook')}spec: {}\n`, 'unknown-kind', 2, 7, 'Adapter'],
    [`${HEAD.replace('kind: ', 'kind:')}spec: {}\n`, 'syntax-error', 2, 1, 'space after the colon'],
    [`${HEAD}spec: { layers: [] }\n${HEAD}`, 'syntax-error', 6, 1, '---'],
    [`${HEAD}<<<<<<< HEAD\nspec: {}\n=======\nspec: []\n>>>>>>> b\n`, 'syntax-error', 5, 1, 'merge conflict'],
    [`${HEAD}spec:\n  layers:\n  - name: x\n    content: {{ a }} b\n`, 'syntax-error', 8, 22, 'quotes'],
    [`${HEAD}spec:\n  extends: [b, c\n  layers: []\n`, 'syntax-error', 6, 12, 'End it with ]'],
    [`${HEAD}  version: "1\nspec:\n  layers: []\n`, 'syntax-error', 5, 12, 'End it with "'],
    [`${HEAD}spec:\n  layers:\n  - { name: x, paths: [a]\n`, 'syntax-error', 7, 5, 'End it with }'],
  ])('%#', (text, code, line, column, hint) => {
    expect(findings(text)).toEqual([
      expect.objectContaining({
        code,
        file: '.huoban/profiles/a.yaml',
        line,
        column,
        hint: expect.stringContaining(hint),
        frame: expect.stringContaining('^'),
      }),
    ]);
  });

  test.each([
    ['&a { name: a, contnet: x }', '*a', 'unknown-field'],
    ['&a { content: x }', '*a', 'missing-field'],
    ['&a { name: a, locked: 1 }', '{ <<: *a, name: b }', 'invalid-value'],
    ['&a { name: a, locked: 1 }', '{ <<: [{ title: t }, *a] }', 'invalid-value'],
    ['{ name: a, hosts: &h [claud] }', '{ name: b, hosts: *h }', 'invalid-value'],
  ])('inside the anchor of %s, used by %s', (anchor, use, code) => {
    const text = `${HEAD}spec:\n  layers:\n    - ${anchor}\n    - ${use}\n    - ${use}\n`;
    expect(validate(project({ 'a.yaml': text })).diagnostics).toMatchObject([{ code, line: 7 }]);
  });

  test('in JSON', () => {
    const text =
      '{\n  "apiVersion": "huoban.dev/v1alpha1", "kind": "Profile",\n  "metadata": {"name": "a"},\n  "spec": {"layers": [], "extend": []}\n}';
    expect(findings(text, 'a.json')).toMatchObject([{ code: 'unknown-field', line: 4, column: 26 }]);
  });

  test('`glob:` for `paths:` in front matter, and an unknown host, get the nearest name', () => {
    const { diagnostics } = validate(
      workspace(['claude', 'cursr'], { '.huoban/profiles/a.md': '---\nglob: *.ts\n---\nText\n' }),
    );
    expect(diagnostics).toMatchObject([
      { code: 'invalid-value', file: '.huoban/config.yaml', hint: 'Did you mean "cursor"?' },
      { code: 'unknown-field', line: 2, hint: 'Did you mean "paths"?' },
    ]);
  });

  test('front matter that is misplaced or never closes does not become always-on prose', () => {
    expect(findings('\n---\npaths: [a]\n---\nText\n', 'a.md')).toMatchObject([{ code: 'syntax-error', line: 2 }]);
    expect(findings('---\npaths: [a]\nText\n', 'a.md')).toMatchObject([{ code: 'syntax-error', line: 1 }]);
  });

  test('text in another encoding is placed at its first foreign byte, also in a loose folder', () => {
    const gbk = Buffer.from('one\ntwo \xd6\xd0\xce\xc4\n', 'latin1');
    expect(findings(gbk, 'a.md')).toMatchObject([{ code: 'not-utf8', line: 2, column: 5 }]);
    const loose = project({ 'a.yaml': Buffer.from(`\ufeff${profile('a')}`, 'utf16le'), 'b.yaml': profile('b') });
    expect(codesOf(validate(loose))).toEqual(['not-utf8']);
  });

  test('the caret stays under its value when a credential before it is hidden', () => {
    const [{ frame }] = findings(
      `${HEAD}spec:\n  layers: [{ name: x, data: { token: ${'k3'.repeat(12)} }, locked: 7 }]\n`,
    );
    const [source, caret] = frame!.split('\n');
    expect(source).not.toContain('k3');
    expect(source[caret.indexOf('^')]).toBe('7');
  });

  test('an object that has lost its name is not missed by each of its users', () => {
    const files = {
      '.huoban/profiles/x.yaml': profile('base').replace('name: base', 'nmae: base').replace('name: base', 'name: x'),
      '.huoban/profiles/b.yaml': profile('b', { extends: ['base'] }),
    };
    expect(codesOf(validate(workspace(['claude'], files)))).toEqual(['unknown-field']);
  });

  test('a reference to a broken object is not reported again', () => {
    const files = {
      '.huoban/profiles/a.yaml': `${HEAD}spec: [\n`,
      '.huoban/profiles/b.yaml': profile('b', { extends: ['a'] }),
    };
    expect(codesOf(validate(workspace(['claude'], files)))).toEqual(['syntax-error']);
  });
});

test('every finding comes in one go, across files and the objects of one file', () => {
  const { ok, diagnostics } = validate(
    workspace(['claude'], {
      '.huoban/profiles/a.yaml': [
        profile('a', { extends: ['b'] }),
        profile('b', { extends: ['a'] }),
        profile('c', { nope: 1 }),
      ].join('---\n'),
      '.huoban/profiles/d.yaml': profile('d', { policyRefs: ['missing'], extends: [{ name: 'a', generation: 3 }] }),
      '.huoban/profiles/e.yaml': profile('d'),
    }),
  );
  expect(ok).toBe(false);
  expect(diagnostics.map(({ code }) => code)).toEqual([
    'reference-cycle',
    'unknown-field',
    'unresolved-reference',
    'generation-mismatch',
    'duplicate-name',
  ]);
  expect(diagnostics[0].message).toContain('a → b → a');
  expect(diagnostics[4].message).toMatch(/d\.yaml:4.*e\.yaml:4/);
});

test('a mistake in an object does not hide its dangling references', () => {
  const text = profile('a', { merge: 'nope', policyRefs: [{ name: 'missing' }], extends: 7, flowRef: 'x' });
  expect(findings(text).map(({ code }) => code)).toEqual([
    'invalid-value',
    'unresolved-reference',
    'invalid-value',
    'unknown-field',
  ]);
});

test('a file that looks meant as an object is never passed over in silence', () => {
  const unread = ['flows/a.jsonc', 'policies/a.md', 'profile', 'profiles/a.yaml.txt'];
  const team = workspace(['claude'], {
    '.huoban/flows/a.jsonc': '{}',
    '.huoban/flows/template.md': 'Text\n',
    '.huoban/policies/a.md': 'Never push.\n',
    '.huoban/policies/README.md': 'Text\n',
    '.huoban/profile/a.md': 'Text\n',
    '.huoban/profiles/a.yaml.txt': profile('a'),
  });
  const { diagnostics } = validate(team);
  expect(diagnostics).toMatchObject(unread.map((file) => ({ code: 'ignored-file', file: `.huoban/${file}` })));
  expect(diagnostics[2].hint).toBe('Did you mean "profiles"?');
});

test('an authored Run may sit in runs/', () => {
  const team = workspace(['claude'], { '.huoban/runs/mine.yaml': object('Run', 'mine', { flowRef: 'nope' }) });
  expect(validate(team)).toMatchObject({
    diagnostics: [{ code: 'unresolved-reference' }],
    result: { objects: ['Run/mine'] },
  });
});

test('a loose skill is an Adapter, alone or beside the objects that use it', () => {
  const loose = project({
    'org/skills/pdf/SKILL.md': '---\nname: pdf\ndescription: Read PDFs.\nallowed-tools: Read\n---\nRead it.\n',
    'org/flows/read.yaml': object('Flow', 'read', { stages: [{ id: 'read', uses: 'pdf' }] }),
  });
  const objectsIn = (cwd, path) => {
    const { ok, result } = validate({ cwd: loose.at(cwd), paths: [path] });
    return ok && result.objects;
  };
  expect(objectsIn('', 'org')).toEqual(['Flow/read', 'Adapter/pdf']);
  expect(objectsIn('', 'org/skills/pdf')).toEqual(['Adapter/pdf']);
  expect(objectsIn('org/skills/pdf', 'SKILL.md')).toEqual(['Adapter/pdf']);
});

test('a mistake in one setting of the config does not hide those in the others', () => {
  const team = project({ '.huoban/config.yaml': 'hosts: [vim]\nprofileRefs: [nope]\nbudgets: { cluade: 9 }\n' });
  expect(codesOf(validate(team))).toEqual(['invalid-value', 'unresolved-reference', 'unknown-field']);
});

test.each([
  ['profileRefs: [Profile/style]', 'Did you mean "style"?'],
  ['profileRefs: [profiles/style.md]', 'Did you mean "style"?'],
  ['profileRefs: [stlye]', 'Did you mean "style"?'],
  ['profileRefs: [scope]', 'Add it, or name style.'],
  ['policyRefs: [style]', 'Profile/style is of another kind.'],
])('the reference %s is told what there is', (line, hint) => {
  const team = project({ '.huoban/config.yaml': `hosts: [claude]\n${line}\n`, '.huoban/profiles/style.md': 'Tabs.\n' });
  expect(validate(team).diagnostics).toMatchObject([{ code: 'unresolved-reference', hint }]);
});

test('a Policy among the Profiles is pointed out, until something refers to it', () => {
  const team = workspace(['claude'], { '.huoban/profiles/safe.yaml': object('Policy', 'safe', {}) });
  expect(validate(team).diagnostics).toMatchObject([{ code: 'ignored-file', severity: 'warning' }]);
  team.write({ '.huoban/profiles/a.yaml': profile('a', { policyRefs: ['safe'] }) });
  expect(validate(team).diagnostics).toEqual([]);
});

test('paths in several workspaces are each checked with their own, and findings count from the caller', () => {
  const repository = project({
    '.git/HEAD': '',
    'api/.huoban/profiles/a.yaml': profile('a', { extends: ['b'] }),
    'api/.huoban/profiles/b.md': 'B\n',
    'web/.huoban/profiles/a.yaml': profile('a', { extends: ['b'] }),
    'loose/c.yaml': profile('c', { nope: 1 }),
  });
  expect(validate({ ...repository, paths: ['api/.huoban/profiles/a.yaml', 'web', 'loose'] })).toMatchObject({
    ok: false,
    diagnostics: [
      { code: 'unresolved-reference', file: 'web/.huoban/profiles/a.yaml', frame: expect.stringContaining('- b') },
      { code: 'unknown-field', file: 'loose/c.yaml' },
    ],
  });
  expect(repository.run(['validate', 'web', '--format', 'github']).stdout).toContain(
    'file=web/.huoban/profiles/a.yaml,',
  );
  expect(validate({ cwd: repository.at('loose'), paths: ['../web'] }).diagnostics).toMatchObject([
    { file: '../web/.huoban/profiles/a.yaml' },
  ]);
});

test('loose files and folders need no workspace, and other YAML in a folder is passed over', () => {
  const loose = project({ 'objects/a.yaml': profile('a'), 'objects/ci.yaml': 'jobs: {}\n', 'b.md': '# B\n' });
  expect(validate({ ...loose, paths: ['objects', 'b.md'] })).toMatchObject({
    ok: true,
    result: { objects: ['Profile/a', 'Profile/b'] },
  });
  expect(codesOf(validate({ ...loose, paths: ['objects/ci.yaml'] }))).toEqual(['missing-field']);
  expect(loose.run(['validate', 'nowhere.yaml']).status).toBe(2);
});

test('naming a file of a workspace reports that file alone, with the others at hand', () => {
  const files = {
    '.huoban/profiles/a.yaml': profile('a', { extends: ['b'] }),
    '.huoban/profiles/b.yaml': profile('b', { policyRefs: ['x'] }),
  };
  expect(validate({ ...workspace(['claude'], files), paths: ['.huoban/profiles/a.yaml'] })).toMatchObject({
    ok: true,
    diagnostics: [],
  });
});

test.each(['.huoban/profiles/a.yaml', '.huoban/profiles', 'shared/a.yaml', 'shared'])(
  '%s names what a symlinked object folder holds, and no second copy',
  (named) => {
    const team = workspace(['agents'], { 'shared/a.yaml': profile('a'), '.huoban/profiles': { link: '../shared' } });
    expect(validate({ ...team, paths: [named] })).toMatchObject({ ok: true, result: { objects: ['Profile/a'] } });
  },
);

test('a generation that did not rise with the spec is found, and mended in place', () => {
  const text = `# Keep me.\n${HEAD}  generation: 4 # and me\nspec:\n  layers: [{ name: a, content: one }]\n`;
  const team = workspace(['claude'], { '.huoban/profiles/a.yaml': text });
  compile(team);
  team.edit('.huoban/profiles/a.yaml', '# Keep me.', '# Keep me!');
  expect(validate(team).ok).toBe(true);

  team.edit('.huoban/profiles/a.yaml', 'one', 'two');
  expect(compile(team)).toMatchObject({
    ok: true,
    diagnostics: [{ code: 'generation-not-raised', severity: 'warning' }],
  });
  expect(validate(team)).toMatchObject({ ok: false, diagnostics: [{ code: 'generation-not-raised', line: 6 }] });
  expect(validate({ ...team, fix: true })).toMatchObject({ ok: true, result: { fixed: ['Profile/a'] } });
  expect(team.read('.huoban/profiles/a.yaml')).toBe(
    text.replace('me.', 'me!').replace('one', 'two').replace('4 #', '5 #'),
  );
});

test('a tracked object cannot lean on a personal one', () => {
  const files = {
    '.huoban/profiles/a.yaml': profile('a', { extends: ['mine'] }),
    '.huoban/local/profiles/mine.md': 'Mine\n',
  };
  expect(codesOf(validate(workspace(['claude'], files)))).toEqual(['personal-reference']);
});

test.each(['../out', '/tmp', '.git/hooks', 'a/../../b', 'C:\\x', 'linked', 'vendor/lib', '.huoban/profiles'])(
  'directory %s is refused',
  (directory) => {
    const team = workspace(['claude'], {
      '.huoban/profiles/a.yaml': object('Profile', 'a', { layers: [{ name: 'a', directory, content: 'x' }] }),
      linked: { link: project().root },
      'vendor/lib/.git': 'gitdir: elsewhere',
    });
    const before = team.hostFiles();
    expect(compile(team).diagnostics).toMatchObject([
      { code: 'unsafe-path', file: '.huoban/profiles/a.yaml', line: 8 },
    ]);
    expect(team.hostFiles()).toEqual(before);
  },
);
