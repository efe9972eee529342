import { compile, startRun, submitRun } from '../../src/index.js';
import { object, workspace } from '../support/project.js';

export const MARKUP = `"'></style></pre></svg><img src=x onerror=alert(1)><script>alert(1)</script>&amp;`;
export const CHINESE = '提交之前先运行全部测试，并请另一位同事审阅这次改动';

/** A workspace with a Run, that has `words` wherever a user may write free text. */
export function sample(words) {
  const stages = [
    { id: '起草', name: words, uses: 'writer', outputs: [{ name: 'draft' }] },
    {
      id: 'review',
      uses: 'writer',
      outcomes: [
        { name: 'pass' },
        { name: 'redo', next: '起草', limit: 2 },
        { name: 'again', next: 'review', limit: 1 },
      ],
    },
  ];
  const layer = { name: words, description: words, content: words, data: { [words]: words, list: [words] } };
  const app = workspace([], {
    '.huoban/config.yaml': 'hosts: [claude, codex]\nbudgets: { claude: 9000 }\n',
    '.huoban/profiles/a.yaml': object('Profile', '基线', {
      layers: [layer, { name: 'ui', paths: ['src/<b>/**'], content: words }],
    }),
    '.huoban/profiles/b.yaml': object('Profile', 'app', {
      merge: 'override',
      layers: [{ ...layer, content: `${words}!`, data: { [words]: 2 } }],
    }),
    '.huoban/policies/safe.yaml': object('Policy', 'safe', {
      rules: [{ effect: 'deny', when: { commands: ['git push'] }, reason: words }],
    }),
    '.huoban/flows/writer.yaml': object('Skill', 'writer', {
      capabilities: ['example.com/write'],
      sideEffects: { declared: ['readFile'] },
    }),
    '.huoban/flows/note.yaml': object('Flow', 'note', {
      description: words,
      stages,
      checkpoints: [{ after: '起草', reason: words }],
    }),
    '.huoban/local/private-notes.md': 'Call me private-words.\n',
  });
  for (const { ok, diagnostics } of [
    compile(app),
    startRun({ ...app, flow: 'note', name: 'first' }),
    submitRun({ cwd: app.cwd, by: words, outputs: { draft: { text: words } } }),
  ]) {
    if (!ok) throw new Error(JSON.stringify(diagnostics));
  }
  return app;
}
