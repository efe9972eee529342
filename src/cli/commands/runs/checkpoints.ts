import { table } from '../../../explain/view.js';
import { decideCheckpoint, listCheckpoints, type Checkpoint, type DecideOptions } from '../../../index.js';
import { CHECKPOINT_LABEL } from '../../../run/status.js';
import { refName } from '../../../standard/envelope.js';
import { defineCommand, type Command, type Options } from '../../command.js';
import { printable } from '../../terminal.js';
import { BY, CHECKPOINT_ID, NOTE, via, whatNext } from './shared.js';

const deciding = (verb: string, action: DecideOptions['action'], summary: string, more: Options = {}): Command =>
  defineCommand({
    name: `checkpoint ${verb}`,
    arguments: '[RUN]',
    summary,
    options: { by: BY, note: NOTE, id: CHECKPOINT_ID, ...more },
    run: ({ args, options, cwd }) => decideCheckpoint({ ...options, cwd, run: args[0], action, via: via() }),
    text({ status, ...run }, _outcome, { options }) {
      const { record: id } = options as Pick<DecideOptions, 'record'>;
      const marked = status?.records?.find((record) => record.id === id?.toUpperCase());
      const settled = status?.checkpoints?.findLast(({ decision }) => decision);
      const hasMoved =
        !!settled && !['request', 'effect', 'policy'].includes(settled.cause) && Object.keys(settled.hashes).length > 0;
      return marked ? printable(`${marked.id} is ${marked.state}.\n`) : whatNext({ ...run, status }, hasMoved);
    },
  });

const checkpointRow = ({ metadata, spec, status }: Checkpoint): string[] => [
  refName(spec.runRef),
  metadata.labels![CHECKPOINT_LABEL]!,
  spec.stage ?? '',
  status?.phase ?? '',
  spec.reason,
];

export const checkpointCommands: Command[] = [
  defineCommand({
    name: 'checkpoint list',
    arguments: '[RUN]',
    summary: "List the Checkpoints that wait, or all of one Run's",
    run: ({ args, cwd }) => listCheckpoints({ cwd, run: args[0] }),
    text: (checkpoints, { diagnostics }) =>
      printable(table(checkpoints.map(checkpointRow), '')) || (diagnostics.length > 0 ? '' : 'No Checkpoint waits.\n'),
  }),
  deciding('approve', 'approve', 'Approve what the Run waits at'),
  deciding('request-changes', 'requestChanges', 'Send the work back', {
    to: { value: 'STAGE', summary: 'The stage to go back to; with this, no Checkpoint need be waiting' },
  }),
  deciding('reject', 'reject', 'End the Run as failed, or decline a request'),
  deciding('answer', 'answer', 'Answer a question, settle a finding, or choose a history', {
    record: { value: 'ID', summary: 'A finding or pinned decision to give a new state' },
    state: { value: 'STATE', summary: 'open, deferred, pendingVerification, resolved or dismissed' },
    evidence: { value: 'ID', summary: 'What a resolved finding rests on: a piece of evidence, or manual' },
    keep: { value: 'ID', summary: 'The history to keep, when two branches advanced the Run' },
  }),
];
