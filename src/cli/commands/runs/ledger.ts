import { countOf } from '../../../diagnostics/wording.js';
import { progressText } from '../../../explain/run-view.js';
import { paragraphs, table } from '../../../explain/view.js';
import { archiveRun, cancelRun, listRuns, runStatus, verifyRun, type RunSummary } from '../../../index.js';
import { ARCHIVE } from '../../../run/names.js';
import { defineCommand, type Command } from '../../command.js';
import { printable } from '../../terminal.js';
import { BY, NOTE, whatNext } from './shared.js';

const summaryRow = ({ name, flow, phase, currentStage = '', subject = '' }: RunSummary): string[] => [
  name,
  flow,
  phase,
  currentStage,
  subject.length > 60 ? `${subject.slice(0, 59).toWellFormed()}…` : subject,
];

export const ledgerCommands: Command[] = [
  defineCommand({
    name: 'run status',
    arguments: '[RUN]',
    summary: 'Show where a Run stands',
    run: ({ args, cwd }) => runStatus({ cwd, run: args[0] }),
    text: (run) => paragraphs(printable(progressText(run)), whatNext(run)),
  }),
  defineCommand({
    name: 'run list',
    summary: 'List the kept Runs',
    options: { archived: { summary: 'List the archived ones instead' } },
    run: ({ options, cwd }) => listRuns({ cwd, archived: options.archived }),
    text(runs, { diagnostics }, { options }) {
      if (runs.length + diagnostics.length > 0) return printable(table(runs.map(summaryRow), ''));
      return options.archived
        ? 'No Run is archived.\n'
        : 'There is no Run. --archived lists those that were put away.\n';
    },
  }),
  defineCommand({
    name: 'run verify',
    arguments: '[RUN]',
    summary: 'Find an altered or missing event or Artifact',
    run: ({ args, cwd }) => verifyRun({ cwd, run: args[0] }),
    text: ({ run, events, artifacts }, { ok }) =>
      ok ? `Run ${run} is as it was written: ${countOf(events, 'event')} and ${countOf(artifacts, 'Artifact')}.\n` : '',
  }),
  defineCommand({
    name: 'run cancel',
    arguments: '[RUN]',
    summary: 'End a Run without finishing it',
    options: { by: BY, note: NOTE },
    run: ({ args, options: { by, note }, cwd }) => cancelRun({ cwd, run: args[0], by, note }),
    text: (run) => whatNext(run),
  }),
  defineCommand({
    name: 'run archive',
    arguments: '[RUN]',
    summary: `Move a Run that has ended to ${ARCHIVE}`,
    run: ({ args, cwd }) => archiveRun({ cwd, run: args[0] }),
    text: ({ metadata: { name } }) => `Run ${name} is now in ${ARCHIVE}/${name}.\n`,
  }),
];
