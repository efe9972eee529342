import { describe, expect, it } from 'vitest';
import { explain } from '../../src/index.js';
import { object } from '../support/project.js';
import { example, flow, skill, withObjects } from './support.js';

const mermaid = ({ cwd }, subject?) => explain({ cwd, subject, format: 'mermaid' }).result!.text;

describe('explain', () => {
  it.each([
    ['Skill/draft-notes', /git >=2\.30[^]*Flow\/release +draft/],
    ['Adapter/forge', /publishRemote[^]*pins no hash[^]*FORGE_TOKEN/],
    ['Flow/release', /Adapter\/forge \(the only provider[^]*before publish +required +policy/],
    ['Run/release-2-0', /Adapter\/forge \(bound by the Run/],
    ['Checkpoint/release-2-0-publish', /approve, requestChanges, reject/],
    ['Artifact/release-2-0-notes', /notes\/2\.0\.md/],
    ['Trust/forge-review', /pins no hash/],
  ])('tells of %s', (subject, expected) => {
    expect(explain({ cwd: example('kinds').cwd, subject }).result!.text).toMatch(expected);
  });

  it('takes neither a signature nor an authored status at its word', () => {
    const kinds = example('kinds').edit('trust.yaml', 'level:', 'signatures: [abc]\n  level:');
    kinds.edit('checkpoint.yaml', /$/, 'status: { phase: Approved }\n');
    expect(explain({ cwd: kinds.cwd, subject: 'Trust/forge-review' }).result!.text).toContain('1, not verified');
    expect(explain({ cwd: kinds.cwd, subject: 'Checkpoint/release-2-0-publish' }).result!.text).not.toContain(
      'Approved',
    );
  });
});

describe('Mermaid', () => {
  it('draws routes, returns and ends', () => {
    const outcomes = [{ name: 'pass' }, { name: 'fail', next: 'build', limit: 2 }, { name: 'stop', end: 'Failed' }];
    const stages = [
      { id: 'build', uses: 'one' },
      { id: 'end', uses: 'one', outcomes },
    ];
    const text = mermaid(
      withObjects([flow(stages, { checkpoints: [{ after: 'build', returnTo: ['build'] }] }), skill('one')]),
    );
    expect(text.match(/.*->.*/g)!.map((line) => line.trim())).toEqual([
      'start --> s0',
      's0 --> s0gate0',
      's0gate0 --> s1',
      's0gate0 -.->|"changes requested"| s0',
      's1 -->|"pass"| completed',
      's1 -->|"fail (at most 2)"| s0',
      's1 -->|"stop"| failed',
    ]);
  });

  it("keeps a user's words as text", () => {
    const text = mermaid(withObjects([flow([{ id: '评审', name: '"] --> x\nclick a <b>`c` %% #9;' }])]));
    expect(text).toContain(
      's0["评审<br/>#34;#93; --#62; x click a #60;b#62;#96;c#96; #37;#37; #35;9#59;<br/>unbound"]',
    );
  });

  it('gives each of several Flows a box and nodes of its own', () => {
    const team = withObjects([flow(), object('Flow', 'other', { stages: [{ id: 'review' }] })]);
    expect(mermaid(team).match(/subgraph.*|\w+s0(?=\[)/g)).toEqual([
      'subgraph f0 ["main"]',
      'f0s0',
      'subgraph f1 ["other"]',
      'f1s0',
    ]);
    expect(mermaid(team, 'Flow/other')).not.toContain('subgraph');
  });
});
