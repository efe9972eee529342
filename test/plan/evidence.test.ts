import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import canonicalize from 'canonicalize';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { compile, dryRun } from '../../src/index.js';
import { codesOf, object, REPOSITORY, scratch } from '../support/project.js';
import { example, flow, server, skill, statusOf, withObjects } from './support.js';

const FLOW = '.huoban/flows/idea-to-spec-review.yaml';
const PROFILE = '.huoban/profiles/tidemark.yaml';
const POLICY = '.huoban/policies/baseline.yaml';
const SKILL = '.huoban/skills/question-the-idea/SKILL.md';
const RUN = 'proof/flows/idea-to-spec-review.run.yaml';
const REPORT = 'proof/flows/idea-to-spec-review.preflight.json';

const independentHash = (value) => `sha256:${createHash('sha256').update(canonicalize(value)!).digest('hex')}`;
const prove = ({ cwd }, more = {}) => compile({ cwd, evidence: 'proof', ...more });
const evidenceOf = (team) => team.snapshot(undefined, 'proof/');

describe('evidence', () => {
  it('is the same in any directory, locale, time zone and line endings, and whatever the machine or person has', () => {
    const extra = {
      '.huoban/profiles/more.yaml': object('Profile', 'Işık', {
        layers: [{ name: '风格', data: { ä: 1.5, Z: 1e21, i: '“é”' } }],
      }),
    };
    const plain = example().write(extra);
    const other = example(undefined, path.join(scratch(), '目录 with spaces')).write(extra);
    for (const [file, text] of Object.entries(other.snapshot()))
      other.write({ [file]: `\uFEFF${text.replaceAll('\n', '\r\n')}` });
    other.write({ '.huoban/local/mine.md': 'Call me Captain.\n', '.huoban/skills/question-the-idea/.env': 'x' });
    expect(plain.run(['compile', '--evidence', 'proof'], { env: { LC_ALL: 'C', TZ: 'UTC' } }).status).toBe(0);
    const env = { LC_ALL: 'tr_TR.UTF-8', TZ: 'Asia/Kathmandu', PATH: '' };
    expect(other.run(['compile', '--evidence', '../proof'], { env, cwd: '.huoban' }).status).toBe(0);
    expect(Object.keys(evidenceOf(plain))).toHaveLength(4);
    expect(evidenceOf(other)).toEqual(evidenceOf(plain));
    expect(statusOf(JSON.parse(plain.read(REPORT)), 'PreflightReady')).toBe('Unknown');
  });

  it('can be recomputed with another RFC 8785 library, and checked against the published schemas', () => {
    const team = example();
    prove(team);
    const [run, report] = [parse(team.read(RUN)), JSON.parse(team.read(REPORT))];
    expect(report.snapshotHash).toBe(independentHash(run.spec));
    expect(team.json('preflight', 'idea-to-spec-review').result.snapshotHash).toBe(report.snapshotHash);
    expect(run.spec.snapshot.profileSpecHash).toBe(
      independentHash(parse(team.read('proof/effective-profile.yaml')).spec),
    );
    expect(run.spec.snapshot.policySpecHash).toBe(
      independentHash(parse(team.read('proof/effective-policy.yaml')).spec),
    );
    for (const [name, value] of Object.entries({ run, 'preflight-report': report })) {
      const schema = JSON.parse(fs.readFileSync(path.join(REPOSITORY, `schemas/v1alpha1/${name}.schema.json`), 'utf8'));
      const ajv = new Ajv({ strict: false });
      expect(ajv.validate(schema, value), ajv.errorsText()).toBe(true);
    }
  });

  it('is checked for drift, and goes with its Flow', () => {
    const team = example();
    prove(team);
    team.write({
      'proof/flows/notes.md': 'Mine.\n',
      'proof/flows/old.run.yaml': team.read(RUN),
      'proof/flows/old.preflight.json': team.read(REPORT),
    });
    expect(prove(team, { check: true }).ok).toBe(true);
    team.edit(RUN, 'dryRun', 'execute');
    expect(prove(team, { check: true }).diagnostics).toContainEqual(
      expect.objectContaining({ code: 'output-stale', file: RUN }),
    );
    team.remove(FLOW);
    expect(prove(team).ok).toBe(true);
    expect(fs.readdirSync(team.at('proof/flows')).sort()).toEqual(['notes.md', 'old.preflight.json', 'old.run.yaml']);
  });

  it('replaces no file that is not evidence, and stays out of the object folders', () => {
    const team = example().write({ 'proof/effective-policy.yaml': 'mine: true\n' });
    expect(codesOf(prove(team))).toContain('output-occupied');
    expect(team.read('proof/effective-policy.yaml')).toBe('mine: true\n');
    expect(codesOf(prove(team, { evidence: '.huoban' }))).toEqual(['usage']);
    expect(codesOf(prove(team, { evidence: '../outside' }))).toEqual(['unsafe-path']);
  });
});

describe('a snapshot', () => {
  function moved(team, target, change) {
    const hashes = () => dryRun({ cwd: team.cwd, target }).result!.spec.snapshot!;
    const before = hashes();
    change();
    return Object.entries(hashes()).flatMap(([field, hash]) => (hash === before[field] ? [] : field));
  }

  it.each([
    ['flowSpecHash', FLOW, 'Agree on', 'Settle'],
    ['profileSpecHash', PROFILE, 'Sailors', 'Anglers'],
    ['policySpecHash', POLICY, ', spendMoney', ''],
    ['skillBindingHash', SKILL, 'one question', 'two questions'],
    ['skillBindingHash', '.huoban/flows/skills.yaml', 'three lines', 'a word'],
  ])('moves only %s when %s changes', (field, file, from, to) => {
    const team = example();
    expect(moved(team, 'idea-to-spec-review', () => team.edit(file, from, to))).toEqual([field]);
  });

  it("covers a skill's other files, through a symlink too, and a server's script", () => {
    const team = example().write({
      'shared/a.md': 'a',
      '.huoban/skills/question-the-idea/refs': { link: '../../../shared' },
    });
    expect(moved(team, 'idea-to-spec-review', () => team.write({ 'shared/a.md': 'b' }))).toEqual(['skillBindingHash']);
    const served = withObjects(
      [flow(), skill('one', { adapterRef: 's' }), server('s', { command: 'node', args: ['tools/s.js'] })],
      { 'tools/s.js': '1' },
    );
    expect(moved(served, 'main', () => served.write({ 'tools/s.js': '2' }))).toEqual(['skillBindingHash']);
  });

  it('does not move for a comment, or for shorthand', () => {
    const team = example();
    const respell = () => {
      for (const file of [FLOW, PROFILE, POLICY, '.huoban/adapters/question-the-idea.yaml'])
        team.edit(file, 'spec:\n', '# A note.\nspec:\n');
      team.edit(FLOW, / {2}checkpoints:\n.*\n.*reason: (.*)\n([^]*)/, '$2');
      team.edit(
        FLOW,
        '- id: question\n',
        '- id: question\n      checkpoint: { required: true, reason: Agree on the direction before anything is specified. }\n',
      );
      team.edit('.huoban/adapters/question-the-idea.yaml', /trustRef: (.*)/, 'trustRef: { name: $1 }');
    };
    expect(moved(team, 'idea-to-spec-review', respell)).toEqual([]);
  });
});
