import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { addPack, compile, dryRun, packNames, validate } from '../../src/index.js';
import { codesOf, object, project, REPOSITORY, workspace } from '../support/project.js';

const PACKS = ['design-build-review', 'idea-to-spec-review', 'propose-apply', 'sdd'];

it.each([...PACKS.map((pack) => [[pack]]), [PACKS]])('%j is valid, compiles and plans in an empty project', (packs) => {
  const empty = project();
  const { cwd } = empty;
  expect(empty.run(['init']).status).toBe(0);
  for (const pack of packs) expect(addPack({ cwd, pack }).ok).toBe(true);
  expect([validate({ cwd }).diagnostics, compile({ cwd, strict: true }).diagnostics]).toEqual([[], []]);
  for (const target of packs) {
    expect(dryRun({ cwd, target })).toMatchObject({
      diagnostics: [],
      result: { spec: { policyRefs: [{ name: target }] } },
    });
    expect(empty.read(`.claude/skills/${target}/SKILL.md`)).toContain(`huoban run start ${target}`);
  }
});

it('lists each pack with its purpose, and says when one is there already', () => {
  const target = workspace(['agents']);
  expect(target.run(['add']).stdout).toMatch(/sdd +Spec-driven development/);
  addPack({ cwd: target.cwd, pack: 'sdd' });
  expect(target.run(['add', 'sdd']).stdout).toBe('sdd is in .huoban/flows/sdd already, and is up to date.\n');
});

it('has the stages and Checkpoints of the example of the same name', () => {
  const outlineOf = (file) => {
    const { stages, checkpoints } = parse(fs.readFileSync(path.join(REPOSITORY, file), 'utf8')).spec;
    return { stages: stages.map(({ uses: _provider, ...stage }) => stage), checkpoints };
  };
  expect(outlineOf('packs/idea-to-spec-review/flow.yaml')).toEqual(
    outlineOf('examples/idea-to-spec-review/.huoban/flows/idea-to-spec-review.yaml'),
  );
});

it('names none of the workflows in src', () => {
  const source = project({}, path.join(REPOSITORY, 'src')).snapshot();
  const names = new RegExp(`\\b(?:${packNames().join('|')}|codeflow|humanflow|hermes)\\b`, 'i');
  expect(packNames()).toEqual(PACKS);
  expect(Object.keys(source).filter((file) => names.test(source[file]))).toEqual([]);
});

it.each([
  ['sdx', {}, 'unknown-pack'],
  ['../schemas', {}, 'unknown-pack'],
  ['sdd', { '.huoban/flows/sdd/flow.yaml': '# mine\n' }, 'pack-conflict'],
  ['sdd', { '.huoban/policies/sdd.yaml': object('Policy', 'sdd', {}) }, 'duplicate-name'],
  ['sdd', { '.huoban/skills/sdd/SKILL.md': '---\nname: sdd\ndescription: Mine.\n---\nText.\n' }, 'output-clash'],
])('refuses %s beside %j, and writes nothing', (pack, files, code) => {
  const target = workspace(['agents'], files);
  const before = target.snapshot();
  expect(codesOf(addPack({ cwd: target.cwd, pack }))).toEqual([code]);
  expect(target.snapshot()).toEqual(before);
});

describe('--update', () => {
  const FOLDER = '.huoban/flows/sdd';
  const FLOW = `${FOLDER}/flow.yaml`;
  const shipped = fs.readFileSync(path.join(REPOSITORY, 'packs/sdd/flow.yaml'), 'utf8').replaceAll('\r\n', '\n');

  /** A project that added the pack when its overall limit was 5 and it had `old.yaml`. */
  function withOlderVersion() {
    const target = workspace(['agents']);
    addPack({ cwd: target.cwd, pack: 'sdd' });
    const base = JSON.parse(target.read(`${FOLDER}/.pack.json`));
    base.files['flow.yaml'] = shipped.replace('limit: 6', 'limit: 5');
    base.files['old.yaml'] = object('Policy', 'old', {});
    const files = Object.entries(base.files).map(([file, text]) => [`${FOLDER}/${file}`, text]);
    return target.write({ ...Object.fromEntries(files), [`${FOLDER}/.pack.json`]: JSON.stringify(base) });
  }

  it('brings the newer version, and keeps local changes and line endings', () => {
    const target = withOlderVersion().edit(FLOW, 'limit: 4', 'limit: 1').edit(FLOW, /\n/g, '\r\n');
    const before = target.snapshot();
    expect(target.json('add', 'sdd').result.outdated).toBe(true);
    expect(target.snapshot()).toEqual(before);
    expect(target.run(['add', 'sdd', '--update']).stdout).toMatch(/merged .*flow\.yaml[^]*removed .*old\.yaml/);
    expect(target.read(FLOW)).toBe(shipped.replace('limit: 4', 'limit: 1').replaceAll('\n', '\r\n'));
    expect(target.run(['add', 'sdd', '--update']).stdout).toMatch(/kept .*flow\.yaml/);
  });

  it('keeps a deletion, which adding the pack again undoes', () => {
    const target = withOlderVersion();
    target.remove(FLOW);
    const hasFlowAfter = (update) => addPack({ cwd: target.cwd, pack: 'sdd', update }).ok && target.exists(FLOW);
    expect([hasFlowAfter(true), hasFlowAfter(false)]).toEqual([false, true]);
  });

  it('shows a clash, and changes nothing', () => {
    const target = withOlderVersion().edit(FLOW, 'limit: 5', 'limit: 9');
    const before = target.snapshot();
    const { diagnostics } = addPack({ cwd: target.cwd, pack: 'sdd', update: true });
    expect(diagnostics).toMatchObject([
      { code: 'pack-conflict', file: FLOW, detail: expect.stringContaining('-  limit: 5\n+  limit: 6\n') },
    ]);
    expect(target.snapshot()).toEqual(before);
  });
});
