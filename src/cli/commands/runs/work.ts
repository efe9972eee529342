import { execInRun, nextInRun, recordInRun, startRun, submitRun, type Run } from '../../../index.js';
import { defineCommand, type Command } from '../../command.js';
import { printable, STDERR, STDOUT, write } from '../../terminal.js';
import { BIND, namedValues, whatNext, wholeNumber } from './shared.js';

function recorded(run: Run, type: string, text: string, isCheck = false): string {
  const record = run.status?.records?.findLast((each) => each.type === type.toLowerCase() && each.text === text);
  const news = isCheck ? `${text} is as it was read.` : `Recorded${record ? ` as ${record.id}` : ''}.`;
  return `${printable(news)}\n${run.status?.phase === 'WaitingForCheckpoint' ? whatNext(run) : ''}`;
}

function echo(): (chunk: Uint8Array, stream: 'stdout' | 'stderr') => void {
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  return (chunk, stream) =>
    write(stream === 'stdout' ? STDOUT : STDERR, decoders[stream].decode(chunk, { stream: true }));
}

export const workCommands: Command[] = [
  defineCommand({
    name: 'run start',
    arguments: 'FLOW|RUN',
    summary: 'Plan a Flow, check it against the Policy and this machine, and lock a Run',
    options: {
      name: { value: 'NAME', summary: "The Run's name (default: the Flow's, the date and a random part)" },
      input: { value: 'NAME=VALUE', multiple: true, summary: 'The value of user.NAME' },
      bind: BIND,
    },
    run: ({ args, options: { name, input, bind }, cwd }) =>
      startRun({ cwd, flow: args[0]!, name, inputs: namedValues('input', input), bind: namedValues('bind', bind) }),
    text: (run) => whatNext(run),
  }),
  defineCommand({
    name: 'run next',
    arguments: '[RUN]',
    summary: 'Print the brief of the stage in hand, or the decision that the Run waits for',
    run: ({ args, cwd }) => nextInRun({ cwd, run: args[0] }),
    text: ({ markdown }) => printable(markdown),
  }),
  defineCommand({
    name: 'run submit',
    arguments: '[RUN]',
    summary: 'Check and keep the outputs of the stage in hand, and go on',
    options: {
      output: { value: 'NAME=FILE', multiple: true, summary: 'The file that holds an output' },
      outcome: { value: 'NAME', summary: 'How the stage ended' },
      by: { value: 'NAME', summary: 'Who did the work' },
      auto: { summary: 'Pass the Checkpoints that the Flow marks waivable, this once' },
      step: { value: 'N', summary: 'Refuse unless the Run is at this step' },
      item: { value: 'ID', summary: 'Refuse unless this is the item in hand' },
      replace: { summary: 'Take the place of a proposal that is waiting' },
    },
    run: ({ args, options: { output, step, outcome, by, auto, item, replace }, cwd }) =>
      submitRun({
        cwd,
        run: args[0],
        outputs: namedValues('output', output),
        step: step === undefined ? undefined : wholeNumber('step', step),
        outcome,
        by,
        auto,
        item,
        replace,
      }),
    text: (run, { ok }) => (ok || run.status?.phase !== 'Running' ? whatNext(run, ok) : ''),
  }),
  defineCommand({
    name: 'run record',
    arguments: '[RUN] TYPE TEXT',
    summary: 'Record a decision, question, finding, advice, request, effect, fingerprint or handler',
    options: {
      by: { value: 'NAME', summary: 'Who it comes from' },
      id: { value: 'ID', summary: 'finding: its own id' },
      path: { value: 'FILE', summary: 'finding: the file that it is about' },
      line: { value: 'N', summary: 'finding: the line' },
      note: { value: 'TEXT', summary: 'finding, handler: more about it' },
      target: { value: 'TEXT', summary: 'request, effect: what the side effect in TEXT touches' },
      check: { summary: 'fingerprint: refuse if the file in TEXT has changed since' },
      failed: { summary: 'handler: the role in TEXT did not succeed' },
    },
    run({ args, options: { line, ...details }, cwd }) {
      const [type, text] = args.slice(-2) as [string, string];
      const number = line === undefined ? undefined : wholeNumber('line', line);
      return recordInRun({ ...details, cwd, run: args.at(-3), type, text, line: number });
    },
    text: (run, _outcome, { args, options }) => recorded(run, args.at(-2)!, args.at(-1)!, options.check),
  }),
  defineCommand({
    name: 'run exec',
    arguments: '[RUN] -- COMMAND...',
    summary: 'Run a command after a Policy check, and record it as evidence',
    options: {
      label: { value: 'NAME', summary: "The name that the stage's checks know it by" },
      finding: { value: 'ID', multiple: true, summary: 'A finding that it verifies' },
    },
    run: ({ args, rest, options: { label, finding }, cwd, json }) =>
      execInRun({ cwd, run: args[0], command: rest, label, findings: finding, onOutput: json ? undefined : echo() }),
    text: ({ id, label, exitCode }) => `Recorded as ${id}${label ? ` (${printable(label)})` : ''}: exit ${exitCode}.\n`,
  }),
];
