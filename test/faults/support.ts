import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { BIN, object, project, scratch } from '../support/project.js';

export const rule = (text, globs?) => (globs ? `---\npaths:\n  - ${globs}\n---\n${text}\n` : `${text}\n`);

const stage = (id) => ({ id, uses: 'worker', outputs: [{ name: 'notes', artifactType: 'markdown' }] });

/** The Flow `work`, whose stages `find` and `fix` each give `notes`. */
export const TWO_STAGE_FLOW = {
  '.huoban/flows/work.yaml': object('Flow', 'work', {
    stages: [stage('find'), { ...stage('fix'), inputs: [{ name: 'found', from: 'stages.find.outputs.notes' }] }],
  }),
  '.huoban/flows/worker.yaml': object('Skill', 'worker', {
    capabilities: ['example.com/work'],
    sideEffects: { declared: ['readFile'] },
    instructions: 'Write your notes.',
  }),
};

export function copyOf(original) {
  const root = scratch();
  fs.cpSync(original.root, root, { recursive: true, verbatimSymlinks: true });
  return project({}, root);
}

/** Starts the built command with `--json`. `launcher` is what goes before its path. */
export function start(folder, args, { launcher = [process.execPath], env = {} } = {}) {
  const child = spawn(launcher[0], [...launcher.slice(1), BIN, '--json', ...args], {
    cwd: folder.root,
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const finished = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr, [status, signal]]) => ({ status, signal, stderr, ...(stdout && JSON.parse(stdout)) }),
  );
  return { child, finished };
}

export const expectOk = (outcome) => expect(outcome, JSON.stringify(outcome.diagnostics)).toMatchObject({ ok: true });
