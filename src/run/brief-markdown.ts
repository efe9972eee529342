import { listOf } from '../diagnostics/wording.js';
import type { JsonMap } from '../standard/json.js';
import type { ChangeBudget } from '../standard/kinds/flow.js';
import type { RunCheckpoint, RunRecord } from '../standard/kinds/run-progress.js';
import type { Assignment, Brief } from './brief.js';
import { execCommand, shellWord } from './commands.js';
import { DECIDED } from './timeline.js';
import { textOf } from './values.js';

type Part = string | false | undefined;

const blocks = (...parts: Part[]): string => parts.flatMap((part) => (part ? part.trimEnd() : [])).join('\n\n');

const titled = (title: string, ...parts: Part[]): string => blocks(...parts) && blocks(`## ${title}`, ...parts);

// Further lines are indented, so that a person's text cannot pass for a heading of the brief.
const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${item.trimEnd().replaceAll('\n', '\n    ')}`).join('\n');

function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

const pairs = (values: JsonMap): string =>
  bullets(Object.entries(values).map(([key, value]) => `${key}: ${textOf(value)}`));

const PROPOSAL_FORM = `summary: The change in one line
explanation: Why, and what you ruled out
dependencies: [] # sentences, where one fragment needs another
references: [] # files that it does not edit, but relies on
checks: [] # commands worth running afterwards
fragments: # numbered from 1; they only edit or create files, and do not overlap
  - path: src/example.js
    reason: Why this edit
    before: |2 # text that occurs exactly once in the file; leave it out to create the file
      old line
    after: |2
      new line
    fixes: [] # ids of the findings that it fixes, new ones too`;

const PROPOSAL_NOTE =
  'Under `|2`, indent each line two spaces past the key, and then as it is in the file. `after: ""` removes the text.';

const templateNote = (template: string): string =>
  [
    template.startsWith('---') && 'Fill in the front matter.',
    'Keep the `##` headings, and replace the comments. A section with nothing to say has only "None".',
    template.includes('(optional)') && 'An optional one can go, unless a check needs it.',
    template.includes('|') && 'A table with rows keeps its columns; write a `|` inside a cell as `\\|`.',
  ]
    .filter(Boolean)
    .join(' ');

function describeBudget({ paths, files, added, removed }: ChangeBudget): Part {
  const most = Object.entries({ files, 'lines added': added, 'lines removed': removed });
  const limits = most.flatMap(([what, count]) => (count === undefined ? [] : `at most ${count} ${what}`));
  return (
    (limits.length > 0 || paths) && `Budget: ${listOf([...limits, ...(paths ? [`only in ${paths.join(', ')}`] : [])])}.`
  );
}

function describeOutput({ name, type, path, optional, template, proposal }: Assignment['outputs'][number]): string {
  const flag = `\`--output ${shellWord(`${name}=${path}`)}\``;
  return blocks(
    `### ${name}${type && !template && !proposal ? ` (${type})` : ''}`,
    optional
      ? `Optional. To give it, write \`${path}\` and add ${flag} to the command.`
      : `Write \`${path}\`, making its folder if need be.`,
    proposal && blocks(fenced(PROPOSAL_FORM, 'yaml'), PROPOSAL_NOTE, describeBudget(proposal)),
    template && blocks(fenced(template, 'markdown'), templateNote(template)),
  );
}

export function describeRecord({ id, state, text, path, line, detail, note, by, ...flags }: RunRecord): string {
  // An answer such as "yes" means nothing without what was recommended.
  if (flags.type !== 'finding')
    return [`${id}${by ? ` (${by})` : ''}: ${text}`, detail, note && `Answer: ${note}`].filter(Boolean).join('\n');
  const marks = [
    state,
    flags.evidence && `evidence ${flags.evidence}`,
    flags.reportedAgain && 'reported again',
    flags.unanchored && 'its line has changed',
  ].filter(Boolean);
  const place = path ? ` ${path}${line ? `:${line}` : ''}` : '';
  return `${id} (${marks.join(', ')})${place}: ${[text, detail, note && `the person said: ${note}`].filter(Boolean).join('; ')}`;
}

function describeProposal({ id, decision, hashes }: RunCheckpoint): string {
  const { action, applied, left, note } = decision!;
  const what = applied ? `applied [${applied.join(', ')}], left [${left?.join(', ')}]` : DECIDED[action];
  return `${id}: ${what}${note ? ` (${note})` : ''}. \`${Object.keys(hashes).at(-1)}\``;
}

function standing({ records, proposals, evidence }: Brief): string {
  const ofType = (type: RunRecord['type']): string =>
    bullets(records.filter((record) => record.type === type).map(describeRecord));
  const runs = evidence.map(
    ({ id, label, command, exitCode }) => `${id}${label ? ` (${label})` : ''}: exit ${exitCode}: ${command}`,
  );
  return blocks(
    titled('Pinned decisions', ofType('decision')),
    titled('Answered questions', ofType('question')),
    titled('Findings', ofType('finding')),
    titled('Advice on the selection', ofType('advice')),
    titled('Earlier proposals', bullets(proposals.map(describeProposal))),
    titled('Evidence of this step', bullets(runs)),
  );
}

function handlers({ run, handlers: due }: Brief): string {
  const each = due.map(({ role, event, stage, instructions, timeoutSeconds }) =>
    blocks(
      `### ${role}, on ${event} at ${stage}, within ${timeoutSeconds} s`,
      instructions,
      `Then run \`huoban run record ${run} handler ${shellWord(role)}\`, with \`--failed\` if it did not succeed.`,
    ),
  );
  return titled('Handlers that are due', ...each);
}

function finishing(run: string, { command, outcomes, evidence, waivable }: Assignment): string {
  return titled(
    'Finish',
    evidence.length > 0 &&
      `Record evidence with ${listOf(evidence.map((label) => execCommand(run, label)))}. COMMAND gets no shell. Unless a check says otherwise, evidence counts only while the project's files stay as they were.`,
    "From the project's root:",
    fenced(command),
    bullets([
      ...outcomes.map(
        ({ name, description, derived, then }) =>
          `Outcome \`${name}\`${derived ? ' (huoban derives it)' : ''} ${then}. ${description ?? ''}`,
      ),
      ...(command.endsWith('--by YOU')
        ? ['YOU is a short name for this conversation. Keep the same one for all the work that you do in it.']
        : []),
      ...(waivable
        ? [
            '`--auto` skips the approval that follows. Add it only if the person asked for that in their current request.',
          ]
        : []),
      `If only the person can settle something: \`huoban run record ${run} question "TEXT"\`, then ask them.`,
    ]),
  );
}

function working(brief: Brief, stage: Assignment): string {
  const inputs = stage.inputs.map(({ name, stage: from, round, item, path, content }) =>
    blocks(
      `### ${name}, from round ${round} of ${from}${item ? `, for item ${item}` : ''}`,
      content === undefined ? `Read \`${path}\`.` : blocks(`\`${path}\`:`, fenced(content)),
    ),
  );
  const earlier = stage.earlier.map((path) => `Earlier work: \`${path}\``);
  return blocks(
    `# Run ${brief.run}: stage ${stage.id}${stage.name ? ` (${stage.name})` : ''}, round ${stage.round}`,
    titled('How the Run got here', bullets([...stage.changesAsked, stage.returned ?? [], ...earlier].flat())),
    titled(
      'Instructions',
      stage.instructions,
      stage.folder && `The skill's other files are in \`${stage.folder}\`.`,
      stage.readOnly && 'This stage is read-only: a file of the project that changes during it is reported.',
      `Declared side effects: ${listOf(stage.sideEffects) || 'none'}.`,
    ),
    titled('Item in hand', stage.item && pairs(stage.item)),
    titled('Inputs', pairs(brief.inputs), ...inputs),
    standing(brief),
    titled('Context', stage.context.trim() && fenced(stage.context, 'markdown')),
    titled('Outputs', ...stage.outputs.map(describeOutput)),
    titled('Checks', bullets(stage.checks)),
    handlers(brief),
    finishing(brief.run, stage),
  );
}

/** What a person is to decide, and how the decision is recorded. */
export function decisionRequest(run: string, checkpoint: NonNullable<Brief['checkpoint']>): string {
  const { id, stage, item, reason, detail, hashes, options, cause, stale, selected, approves } = checkpoint;
  const proposal = [
    `see each fragment's diff: \`huoban run apply ${run} --preview\``,
    'if that lists dependencies, applying also needs `--confirm-dependencies`, once they have read them',
    'propose something else: the same `run submit` command with `--replace`',
  ];
  return blocks(
    `Run ${run} waits for a person at Checkpoint ${id}, stage ${stage}${item ? `, item ${item}` : ''}:`,
    bullets([
      [reason, detail].filter(Boolean).join('\n'),
      ...Object.keys(hashes).map((path) => `To read: \`${path}\``),
    ]),
    approves && `An answer also settles this, so the person reads the work first: ${approves.join(' ')}`,
    stale && `The proposal is stale, and cannot be applied: ${listOf(stale)} changed.`,
    selected && `Selected so far: ${selected.join(', ')}.`,
    'An agent shows this to the person, stops, and records only what they decide:',
    bullets([
      ...options.map(({ meaning, command }) => `${meaning}: \`${command}\``),
      ...(cause === 'proposal' ? proposal : []),
    ]),
  );
}

export function briefMarkdown(brief: Brief): string {
  const { run, stage, checkpoint, phase } = brief;
  if (stage) return `${working(brief, stage)}\n`;
  const news = checkpoint ? decisionRequest(run, checkpoint) : `Run ${run} has ended as ${phase}.`;
  return `${blocks(news, standing(brief), handlers(brief))}\n`;
}
