import { nextInRun, runStatus, startRun, submitRun, type SubmitRunOptions } from '../index.js';
import { refuse } from '../diagnostics/diagnostic.js';
import { library } from '../libraries/library.js';
import type { StringMap } from '../standard/json.js';
import { readable } from './scope.js';
import { defineTool, type Scope, type Tool } from './tool.js';

function outputsOf(scope: Scope, files: StringMap = {}, texts: StringMap = {}): SubmitRunOptions['outputs'] {
  const twice = Object.keys(files).find((name) => Object.hasOwn(texts, name));
  if (twice) refuse('usage', `The output "${twice}" is given as a file and as text.`, undefined, 'Give one of them.');
  return {
    ...Object.fromEntries(Object.entries(files).map(([name, file]) => [name, readable(scope, file)])),
    ...Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, { text }])),
  };
}

export function runTools(): Tool[] {
  const { boolean, number, record, string, unknown } = library('mcpServer');
  const run = string().optional().describe("The Run's name; the default is the only open one");
  const byName = record(string(), string()).optional();
  return [
    defineTool({
      name: 'run_start',
      title: 'Start a Run',
      description: 'Start a Run of a Flow, and keep it in .huoban/runs/. It runs nothing. Call run_next after it.',
      effect: 'adds',
      input: {
        flow: string().describe("The Flow's name"),
        name: string().optional().describe('A name for the Run'),
        inputs: record(string(), unknown()).optional().describe("The Flow's inputs, by name"),
        bind: byName.describe('Providers by role'),
      },
      run: (input, scope) => startRun({ ...scope, ...input }),
    }),
    defineTool({
      name: 'run_next',
      title: "Get a Run's brief",
      description:
        'Return what the Run needs now: the stage to do and its outputs, or the Checkpoint that waits for a person.',
      effect: 'reads',
      input: { run },
      run: (input, scope) => nextInRun({ ...scope, ...input }),
    }),
    defineTool({
      name: 'run_submit',
      title: "Submit a stage's work",
      description:
        'Hand in the outputs of the stage in hand. They are checked and kept, and the Run moves on. It passes no Checkpoint.',
      effect: 'adds',
      input: {
        run,
        outputs: byName.describe('By output name: the path of its file'),
        texts: byName.describe('By output name: its text, instead of a file'),
        outcome: string().optional().describe("One of the stage's outcomes, if it has any"),
        by: string().optional().describe('Who did the work'),
        step: number().int().optional().describe("The brief's step, so that a repeated call is refused"),
        item: string().optional().describe('The id of the item in hand, for a stage that repeats'),
        replace: boolean().optional().describe('Take the place of a proposal that is waiting'),
      },
      run: ({ outputs, texts, ...claim }, scope) =>
        submitRun({ ...scope, ...claim, outputs: outputsOf(scope, outputs, texts) }),
    }),
    defineTool({
      name: 'run_status',
      title: "Get a Run's status",
      description: 'Return the Run as an object: its phase, stages, Artifacts and Checkpoints.',
      effect: 'reads',
      input: { run },
      run: (input, scope) => runStatus({ ...scope, ...input }),
    }),
  ];
}
