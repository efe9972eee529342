import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { compile, exportProfile, importFile, init } from '../../src/index.js';
import { markdown } from '../support/markdown.js';
import { codesOf, project, workspace } from '../support/project.js';

const layersOf = (text, file = 'AGENTS.md') =>
  (importFile({ ...project({ [file]: text }), file, as: 'Profile' }).result!.objects[0] as any).spec.layers;

test('layers and commands are inferred from English and Chinese headings, and marked for review', () => {
  const text =
    '# Shop\n\n## 代码风格\n两个空格。\n## Testing\n\n```sh\n# not a heading\npnpm test\n```\n\nMascots\n-------\n\n## 测试\n';
  const { status, stdout } = project({ 'AGENTS.md': text }).run(['import', 'AGENTS.md', '--as', 'profile']);
  const profile = parse(stdout);
  expect(status).toBe(0);
  expect(profile.spec.layers.map(({ name }) => name)).toEqual(['context', 'style', 'testing', 'mascots', 'testing-2']);
  expect(profile.spec.layers[2].data).toEqual({ testCommand: 'pnpm test' });
  expect(profile.spec.layers.map(({ content }) => content).join('')).toBe(text);
  expect(profile.status.conditions[1]).toMatchObject({
    type: 'ImportNeedsReview',
    status: 'True',
    message: expect.stringContaining('mascots'),
  });
});

test('a rule file keeps its scope', () => {
  expect(layersOf('---\nglobs: *.ts\npriority: 1\n---\n# A\n', 'ts.mdc')).toEqual([
    { name: 'ts', paths: ['*.ts'], extensions: { cursor: { priority: 1 } }, content: '# A\n' },
  ]);
});

test('imported layers stay clear of those in the workspace, and the file names a schema that is there', () => {
  const team = project({ 'notes.txt': '## Style\n\nImported.\n', '.huoban/profiles/style.md': 'Ours.\n' });
  init(team);
  const out = '.huoban/profiles/notes.yaml';
  importFile({ ...team, file: 'notes.txt', as: 'Profile', out });
  const { $schema, spec } = parse(team.read(out));
  expect(spec.layers[0].name).toBe('style-2');
  expect(fs.existsSync(path.resolve(team.at('.huoban/profiles'), $schema))).toBe(true);
});

test('--out writes JSON to a .json file, and refuses an ending that is not read as objects', () => {
  const loose = project({ 'AGENTS.md': '# A\n' });
  loose.run(['import', 'AGENTS.md', '--as', 'Profile', '--out', 'p.json']);
  expect(JSON.parse(loose.read('p.json')).kind).toBe('Profile');
  expect(loose.run(['import', 'AGENTS.md', '--as', 'Profile', '--out', 'p.md']).status).toBe(2);
});

test("a skill's folder stands for its SKILL.md", () => {
  const loose = project({ 'ship/SKILL.md': '---\nname: ship\ndescription: Ships.\n---\nShip.\n' });
  expect(importFile({ ...loose, file: 'ship', as: 'Adapter' }).result!.objects).toMatchObject([
    { spec: { source: { path: 'ship/SKILL.md' } } },
  ]);
});

test('export does not replace a file with other text unless forced, and then keeps it', () => {
  const loose = project({ 'a.md': '---\npaths: [src/**]\ntitle: Source\n---\nText.\n', 'AGENTS.md': 'Mine.\n' });
  expect(codesOf(loose.json('export', 'a.md', '--to', 'AGENTS.md'))).toEqual(['output-occupied']);
  loose.run(['export', 'a.md', '--to', 'AGENTS.md', '--force']);
  expect(loose.hostFiles()).toMatchObject({
    'AGENTS.md': '## Source\n\n_The following applies to `src/**`._\n\nText.\n',
    'AGENTS.md.bak': 'Mine.\n',
  });
});

test('a megabyte of lists or of headings imports whole', () => {
  for (const text of [`# A\n\n${'- *a* [b\n  - c\n'.repeat(65_000)}\n## Testing\n`, '# h\n'.repeat(250_000)]) {
    expect(
      layersOf(text)
        .map(({ content }) => content)
        .join(''),
    ).toBe(text);
  }
});

test('import then compile, or export, keeps the text of any Markdown', () => {
  fc.assert(
    fc.property(markdown, fc.constantFrom('\n', '\r\n'), (text, ending) => {
      const team = workspace(['agents'], { 'in.md': text.replaceAll('\n', ending) });
      const out = '.huoban/profiles/in.yaml';
      expect(importFile({ ...team, file: 'in.md', as: 'Profile', out }).ok && compile(team).ok).toBe(true);
      expect(team.read('AGENTS.md')).toBe(text);
      expect(exportProfile({ ...team, file: out }).result!.text).toBe(text);
    }),
    { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 120) },
  );
});

test('front matter in a context file makes no layer of its own', () => {
  const opening = '---\ntitle: Shop\n---\nIntro.\n\n';
  expect(layersOf(`${opening}## Style\n`)).toEqual([
    { name: 'context', content: opening },
    { name: 'style', content: '## Style\n' },
  ]);
});
