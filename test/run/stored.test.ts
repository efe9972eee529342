import fs from 'node:fs';
import { expect, it } from 'vitest';
import { decideCheckpoint, runStatus, runTimeline, verifyRun } from '../../src/index.js';
import { workspace } from '../support/project.js';
import { accepted } from './support.js';

// Users have Runs like this one. Never write it again: add a file for each new format instead.
const FORMAT_1 = JSON.parse(fs.readFileSync(new URL('stored/format-1.json', import.meta.url), 'utf8'));

it('opens a Run of format 1 whole, with no Flow in the workspace, and finishes it', () => {
  const { cwd } = workspace(['agents'], FORMAT_1);
  expect(accepted(verifyRun({ cwd }))).toEqual({ run: 'stored', events: 23, artifacts: 3 });
  expect(accepted(runTimeline({ cwd }))).toHaveLength(23);
  const { spec, status } = accepted(runStatus({ cwd }));
  expect(spec.inputs).toEqual({ goal: 'Greet' });
  expect(status).toMatchObject({
    phase: 'WaitingForCheckpoint',
    stages: [
      { id: 'plan', state: 'done', rounds: 2 },
      { id: 'edit', state: 'done', rounds: 1 },
      { id: 'check', state: 'waiting', rounds: 1 },
    ],
    checkpoints: [
      { cause: 'question', phase: 'Approved' },
      { cause: 'flow', phase: 'Expired' },
      { cause: 'user', phase: 'ChangesRequested', decision: { to: 'plan', note: 'Once more.' } },
      { cause: 'flow', phase: 'Approved', decision: { by: 'maintainer', via: 'relayed' } },
      { cause: 'proposal', phase: 'Approved', decision: { applied: [1] } },
      { cause: 'request', phase: 'Approved' },
      { cause: 'flow', phase: 'Pending' },
    ],
    records: [
      { id: 'D1', text: 'Plain shell.' },
      { id: 'Q1', state: 'answered', note: '你好' },
      { id: 'F1', state: 'resolved', evidence: 'E1' },
    ],
    evidence: [{ command: 'sh greet.sh', label: 'tests', exitCode: 0 }],
    observedSideEffects: [{ type: 'deleteFile', target: 'old.sh' }],
  });
  expect(accepted(decideCheckpoint({ cwd, action: 'approve' })).status.phase).toBe('Completed');
  accepted(verifyRun({ cwd }));
});
