import { spawn } from 'node:child_process';
import { expect } from 'vitest';
import { decideCheckpoint, nextInRun, runStatus, startRun, submitRun } from '../../src/index.js';
import { BIN, object, workspace } from '../support/project.js';

export const skill = (name, declared = ['readFile'], instructions = `Act as ${name}.`) =>
  object('Skill', name, { capabilities: ['example.com/work'], sideEffects: { declared }, instructions });

/** A workspace with the Flow `work`, whose stages use the Skill `worker` unless they name another. */
export const withFlow = (spec, files = {}) =>
  workspace(['agents', 'claude'], {
    '.huoban/flows/work.yaml': object('Flow', 'work', {
      ...spec,
      stages: spec.stages.map((stage) => ({ uses: 'worker', ...stage })),
    }),
    '.huoban/flows/worker.yaml': skill('worker'),
    ...files,
  });

export const policy = (...rules) => ({ '.huoban/policies/p.yaml': object('Policy', 'p', { rules }) });

/** A Flow whose first stage proposes, and the output that proposes these fragments. */
export const proposing = { stages: [{ id: 'a', outputs: [{ name: 'edits', proposal: {} }] }, { id: 'b' }] };
export const edits = (...fragments) => ({
  edits: JSON.stringify({ summary: 's', fragments: fragments.map((each) => ({ reason: 'r', ...each })) }),
});

export function accepted(outcome) {
  expect(outcome.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return outcome.result;
}

export const errorsOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code);

/** A started Run `r` of such a Flow, driven through the library. */
export function started(spec, files = {}, inputs = {}) {
  const project = withFlow(spec, files);
  const at = { cwd: project.cwd, run: 'r' };
  accepted(startRun({ cwd: project.cwd, flow: 'work', name: 'r', inputs }));
  const status = () => accepted(runStatus(at)).status;
  return {
    ...project,
    options: at,
    status,
    /** The stage in hand, with the cause of the Checkpoint that waits; or how the Run ended. */
    where() {
      const { phase, stage, checkpoint } = accepted(nextInRun(at));
      return stage?.id ?? (checkpoint ? `${checkpoint.stage}:${checkpoint.cause}` : phase);
    },
    brief: () => accepted(nextInRun(at)),
    submit: (texts = {}, claim = {}) =>
      submitRun({
        ...at,
        ...claim,
        outputs: Object.fromEntries(Object.entries<string>(texts).map(([name, text]) => [name, { text }])),
      }),
    decide: (action, more = {}) => decideCheckpoint({ ...at, action, by: 'maintainer', ...more }),
  };
}

/** Starts the built command without waiting for it. */
export const launch = (cwd, args, flags: string[] = [], env = {}) =>
  new Promise<number | null>((resolve) =>
    spawn(process.execPath, [...flags, BIN, ...args], {
      cwd,
      stdio: 'ignore',
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    }).on('close', resolve),
  );
