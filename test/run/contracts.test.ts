import { describe, expect, it } from 'vitest';
import { submitRun } from '../../src/index.js';
import { accepted, errorsOf, started } from './support.js';

const TABLE = '| ID | Result |\n|---|---|\n';
const template = `---\nverdict:\n---\n## Goal\n<!-- Why. -->\n## 验收\n${TABLE}## Notes (optional)\n`;
const good = `---\nverdict: ok\n---\n# Title\n\n## Goal\nText.\n\n## 验收\n${TABLE}| AC1 | pass |\n| AC2 | pass |\n`;
const checks = [
  { message: 'Numbered.', require: { of: 'outputs.doc.验收.id', numbered: 'AC', atLeast: 2 } },
  { message: 'All pass.', require: { of: 'outputs.doc.验收.result', is: 'pass' } },
];
const begin = () => started({ stages: [{ id: 'a', outputs: [{ name: 'doc', template }], checks }] });

describe('templates and checks', () => {
  it.each([
    ['clean', good],
    ['with a BOM and CRLF', `\uFEFF${good.replaceAll('\n', '\r\n')}`],
    ['in other letter case', good.replace('## Goal', '## 1. GOAL').replace('| pass |', '| **Pass** |')],
    ['with a bare table', good.replaceAll(/^\| | \|$/gm, '')],
    ['with a blank line in the table', good.replace('| AC2', '\n| AC2')],
    ['with comments, rules and code', good.replace('Text.', '<!--\n## 验收\n-->\n~~~\n## 验收\n~~~\n\n---')],
    ['with subsections', good.replace('Text.', '### Detail\nText.')],
    ['with adorned titles', good.replace('## Goal', '## 🎯 **1.Goal:**').replace('## 验收', '## 二、验收（2 项）')],
    ['with adorned cells', good.replace('| pass |', '| ✅ *Pass* |').replace('verdict', 'Verdict')],
    ['with rows that say nothing', `${good}| - | - |\n| — | N/A |\n| None | None |\n`],
  ])('accepts a document %s', (_name, doc) => expect(accepted(begin().submit({ doc })).status.phase).toBe('Completed'));

  it.each([
    [good.replace('## Goal', '```\n## Goal\n```'), '"Goal" is missing'],
    [good.replace('Text.', '<!-- Why. -->'), '"Goal" is empty'],
    [good.replace('verdict: ok', 'verdict:'), 'no value for "verdict"'],
    [`${good.replace('## Goal\nText.', '')}\n## Goal\nText.\n`, "out of the template's order"],
    [`${good}\n## 验收\nNone\n`, 'there twice'],
    [good.replace(/\| ID[^]*/, '- AC1 fails'), 'as rows of a table'],
    [good.replace('AC2', 'AC1'), 'lists AC1 twice'],
    [good.replace('AC2', 'AC3'), 'found "AC3" in place of AC2'],
    [good.replace('AC2 | pass', 'AC2 | pass | x'), 'too many cells'],
    [good.replace('| AC2 | pass', '\n| AC2 | partial'), 'All pass. Not met: found "partial".'],
  ])('refuses, and changes nothing: %#', (doc, words) => {
    const run = begin();
    const before = run.snapshot();
    const { ok, diagnostics } = run.submit({ doc });
    expect([ok, diagnostics[0].message]).toEqual([false, expect.stringContaining(words)]);
    expect(run.snapshot()).toEqual(before);
  });

  it('never passes over the rows of an optional section for its title', () => {
    const outputs = [
      { name: 'doc', template: '## Findings (optional)\n| Title | Path |\n|-|-|\n', records: { findings: 'finding' } },
    ];
    const under = (title) => ({ doc: `## ${title}\n| Title | Path |\n|-|-|\n| Crash | \`a.js:2\` |\n` });
    const run = started({ stages: [{ id: 'a', outputs }] });
    expect(run.submit(under('What I found')).diagnostics).toMatchObject([
      { code: 'template-unmet', hint: expect.stringContaining('"What I found"') },
    ]);
    expect(accepted(run.submit(under('Findings (1)'))).status.records).toMatchObject([
      { text: 'Crash', path: 'a.js', line: 2 },
    ]);
  });

  it.each(['', '-', '—', 'None', 'n/a', '无'])('takes the cell %j for empty', (cell) => {
    const filled = { message: 'Filled.', require: { of: 'outputs.doc.验收', where: { result: '' }, atMost: 0 } };
    const run = started({ stages: [{ id: 'a', outputs: [{ name: 'doc', template }], checks: [filled] }] });
    expect(run.submit({ doc: good.replace('pass', cell) }).diagnostics).toMatchObject([
      { message: 'Filled. Not met: found AC1.' },
    ]);
  });

  it.each(['T1, T2, T3', 'T1-T3', 'T1–T2、T3', '`T1`, T2 and T3'])('reads %j as three ids', (cell) => {
    const outputs = [{ name: 'doc', template: '## Tasks\n| ID | Depends on |\n|-|-|\n' }];
    const covered = {
      message: 'Covered.',
      require: { of: 'outputs.doc.tasks.depends-on', covers: 'outputs.doc.tasks.id' },
    };
    const run = started({ stages: [{ id: 'a', outputs, checks: [covered] }] });
    const doc = `${outputs[0].template}| T1 | — |\n| T2 | |\n| T3 | |\n| T4 | ${cell} |\n`;
    expect(run.submit({ doc }).diagnostics).toMatchObject([{ message: 'Covered. Not met: missing T4.' }]);
  });

  it("takes the brief's command from a folder below the root", () => {
    const run = begin();
    const { command, outputs } = run.brief().stage;
    run.write({ [outputs[0].path]: good, 'src/a.js': '' });
    expect([run.run(command.split(' ').slice(1), { cwd: 'src' }).status, run.where()]).toEqual([0, 'Completed']);
  });

  it('names a missing, unknown or empty output', () => {
    expect(errorsOf(begin().submit({ docs: good }))).toEqual(['invalid-output', 'invalid-output']);
    expect(errorsOf(begin().submit({ doc: ' \n' }))).toEqual(['invalid-output']);
  });
});

describe('revisions', () => {
  const stages = [
    { id: 'a', outputs: [{ name: 'doc' }], checkpoint: { required: true } },
    { id: 'b', inputs: [{ name: 'source', from: 'stages.a.outputs.doc' }] },
  ];

  it('keeps every round, and gives the last to later stages', () => {
    const run = started({ stages });
    run.submit({ doc: 'first' });
    run.decide('requestChanges', { note: 'Shorter.\n## Finish' });
    expect(run.brief().markdown).toContain('Shorter.\n    ## Finish');
    run.submit({ doc: 'second ```' });
    run.decide('approve');
    expect(run.status().artifacts.map(({ round, path }) => [round, run.read(path)])).toEqual([
      [1, 'first'],
      [2, 'second ```'],
    ]);
    expect(run.brief().markdown).toContain('````\nsecond ```\n````');
  });

  it('shows whoever redoes a stage its last round, and the work that sent it back', () => {
    const outcomes = [{ name: 'failed', next: 'a' }];
    const run = started({
      stages: [
        { id: 'a', outputs: [{ name: 'doc' }] },
        { id: 'b', outputs: [{ name: 'review' }], outcomes },
      ],
    });
    run.submit({ doc: 'work' });
    expect(run.brief().stage.earlier).toEqual([]);
    run.submit({ review: 'poor' });
    const { stage, markdown } = run.brief();
    expect(stage.earlier.map(run.read)).toEqual(['work', 'poor']);
    expect(markdown).toContain(stage.earlier[1]);
  });

  it('keeps a binary output byte for byte', () => {
    const run = started({ stages }, { 'shot.png': Buffer.from([137, 0, 13, 10]) });
    const [{ path }] = accepted(submitRun({ ...run.options, outputs: { doc: 'shot.png' } })).status.artifacts;
    expect([path.endsWith('.png'), run.read(path)]).toEqual([true, run.read('shot.png')]);
  });

  it('voids an approval when its Artifact changes, until it is restored or redone', () => {
    const run = started({ stages });
    run.submit({ doc: 'agreed\n' });
    run.decide('approve', { note: 'Fine.' });
    const [{ path, hash }] = run.status().artifacts;
    expect(run.status().checkpoints).toMatchObject([
      { hashes: { [path]: hash }, decision: { by: 'maintainer', note: 'Fine.', via: 'relayed' } },
    ]);
    run.write({ [path]: 'something else\n' });
    expect(run.status().checkpoints.map(({ phase }) => phase)).toEqual(['Expired', 'Pending']);
    expect([errorsOf(run.submit()), errorsOf(run.decide('approve'))]).toEqual([
      ['checkpoint-pending'],
      ['run-altered'],
    ]);
    run.write({ [path]: 'agreed\r\n' });
    expect(run.where()).toBe('b');
    run.remove(path);
    run.decide('requestChanges');
    expect(run.where()).toBe('a');
    run.submit({ doc: 'new\n' });
    expect(run.where()).toBe('a:flow');
  });
});
