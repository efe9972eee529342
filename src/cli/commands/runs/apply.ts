import { listOf } from '../../../diagnostics/wording.js';
import { paragraphs, section } from '../../../explain/view.js';
import { toList } from '../../../formats/lists.js';
import {
  applyProposal,
  previewProposal,
  type ApplyOptions,
  type Outcome,
  type ProposalPreview,
  type Run,
} from '../../../index.js';
import { library } from '../../../libraries/library.js';
import { defineCommand, type Command } from '../../command.js';
import { isTerminal, paintDiff, painter, printable, STDOUT, write } from '../../terminal.js';
import { BY, CHECKPOINT_ID, NOTE, via, whatNext, wholeNumber } from './shared.js';

function previewText({
  summary,
  explanation = '',
  dependencies = [],
  checks = [],
  fragments,
}: ProposalPreview): string {
  const paint = painter(STDOUT);
  const listed = (title: string, items: string[]): string =>
    printable(
      section(
        title,
        items.map((item) => [item]),
      ),
    );
  return paragraphs(
    paint('bold', printable(summary)),
    printable(explanation),
    ...fragments.map(
      ({ number, path, reason, selected, diff }) =>
        `${paint('bold', printable(`[${selected ? 'x' : ' '}] ${number}. ${path}: ${reason}`))}\n${paintDiff(diff, paint)}`,
    ),
    listed('Dependencies, which --confirm-dependencies confirms', dependencies),
    listed('Suggested checks', checks),
  );
}

function appliedText(run: Run): string {
  const { applied = [], left = [] } = run.status!.checkpoints!.findLast(({ cause }) => cause === 'proposal')!.decision!;
  return `Applied ${listOf(applied.map(String))}; left ${listOf(left.map(String)) || 'none'}.\n${whatNext(run, true)}`;
}

/** Shows every diff, and lets the person tick fragments. None is ticked to begin with. */
async function applyByHand(options: ApplyOptions): Promise<Outcome<Run | ProposalPreview>> {
  const shown = previewProposal(options);
  if (!shown.result) return shown;
  const { run, checkpoint, fragments, dependencies = [] } = shown.result;
  const { confirm, isCancel, multiselect } = library('prompts');
  write(STDOUT, previewText(shown.result));
  const ticked = await multiselect({
    message: 'Which fragments are to be written? Space ticks, Enter applies.',
    options: fragments.map(({ number, path, reason }) => ({
      value: number,
      label: printable(`${number}. ${path}: ${reason}`),
    })),
    initialValues: fragments.flatMap(({ number, selected }) => (selected ? number : [])),
    required: false,
  });
  const select = isCancel(ticked) ? [] : ticked;
  const isToConfirm = select.length > 0 && dependencies.length > 0 && !options.confirmDependencies;
  const confirmed =
    !isToConfirm || (await confirm({ message: 'Does that meet the dependencies?', initialValue: false }));
  return applyProposal({ ...options, run, id: checkpoint, select, confirmDependencies: confirmed === true });
}

export const applyCommand: Command = defineCommand({
  name: 'run apply',
  arguments: '[RUN]',
  summary: 'Write the fragments of a proposal that a person selects, all or none',
  options: {
    select: { value: 'NUMBERS', multiple: true, summary: 'The fragments to tick, such as 1,3, or all' },
    preview: { summary: "Show each fragment's diff, keep the selection, and write no fragment" },
    'confirm-dependencies': { summary: 'The person has read how the fragments rely on one another' },
    by: BY,
    note: NOTE,
    id: CHECKPOINT_ID,
  },
  run({
    args,
    options: { select: typed, preview, by, note, id, ...flags },
    cwd,
    json,
  }): Promise<Outcome<Run | ProposalPreview>> | Outcome<Run | ProposalPreview> {
    const words = typed && toList(typed);
    const select = words?.join() === 'all' ? 'all' : words?.map((word) => wholeNumber('select', word));
    const confirmDependencies = flags['confirm-dependencies'];
    const options: ApplyOptions = { cwd, run: args[0], select, by, note, id, confirmDependencies, via: via() };
    if (preview) return previewProposal(options);
    return !select && !json && options.via === 'terminal' && isTerminal(STDOUT)
      ? applyByHand(options)
      : applyProposal(options);
  },
  text: (result) => ('fragments' in result ? previewText(result) : appliedText(result)),
});
