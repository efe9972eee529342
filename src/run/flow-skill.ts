import { oneLine } from '../files/text.js';
import { writeMarkdown } from '../formats/front-matter.js';
import type { Flow, Parameter } from '../standard/kinds/flow.js';
import { shellWord } from './commands.js';
import { describeValues, isRequired, parametersOf } from './parameters.js';
import { textOf } from './values.js';

const MOST_DESCRIPTION = 1024;

const mustBeGiven = (parameter: Parameter): boolean => isRequired(parameter) && !parameter.cases;

function describeParameter(parameter: Parameter): string {
  const { name, description = '', default: usual, cases } = parameter;
  const fallback = cases ? '; worked out if left out' : usual === undefined ? '' : `; default ${textOf(usual)}`;
  const kind = `${mustBeGiven(parameter) ? 'required, ' : ''}${describeValues(parameter)}${fallback}`;
  return `   - \`${name}\` (${kind})${description && `: ${oneLine(description)}`}\n`;
}

/** The SKILL.md that has an agent drive a Run of the Flow. The work itself is in each stage's brief. */
export function flowSkill(skillName: string, { metadata: { name }, spec }: Flow): string {
  const parameters = parametersOf(spec);
  const inputs = parameters.filter(mustBeGiven).map((each) => ` --input ${shellWord(each.name)}="…"`);
  const purpose = oneLine(spec.description ?? `Runs the ${name} workflow, one checked stage at a time.`);
  const trigger = ` Use when asked for ${name}, or to continue one of its Runs.`;
  const body = `
# ${name}

You do the work. The \`huoban\` command keeps the Run: it says what is next, checks what you hand in and holds the gates. Run it from the project's root.

1. To continue earlier work, find its Run with \`huoban run list\`; if several fit, ask which. For new work, run \`huoban run start ${name}${inputs.join('')}\`, which prints the Run's name.${parameters.length > 0 ? ' Each input is one `--input NAME=VALUE`:' : ''}
${parameters.map(describeParameter).join('')}2. Run \`huoban run next RUN\` and do what the brief says, for that stage only.
3. Finish with the brief's \`huoban run submit\` command. If it is refused, mend every point that it names and submit again.
4. Repeat from 2 until the Run ends, waits for a person, or tells you to stop.

## Rules

- When the Run waits, show the person what is to be decided and end your turn. Run a \`huoban checkpoint\` or \`huoban run apply\` command only for a decision that they have made, with their exact words in \`--note\`. A yes in the chat counts only once it is recorded.
- Before you delete data, migrate, publish, spend money, change production or write outside the project, run \`huoban run record RUN request EFFECT --target "WHAT"\` and wait. EFFECT is \`deleteFile\`, \`migrateData\`, \`publishRemote\`, \`spendMoney\`, \`changeProduction\` or \`writeFile\`. No mode waives this. If you caused a side effect that the brief does not declare, report it with \`effect\` in place of \`request\`.
- When the person settles something that later stages must respect, pin it: \`huoban run record RUN decision "THEIR WORDS" --by NAME\`.
- \`huoban run exec\` records a command as evidence. Never use it for a command that you would not be allowed to run directly.
- Never edit \`.huoban/runs/\`. It is meant to be committed with the work, as is \`.huoban/archive/\`. \`huoban run status RUN\` shows where things stand, \`huoban run verify RUN\` finds altered files, and \`huoban run cancel RUN\` gives up, if the person says so.
`;
  const description = purpose.slice(0, MOST_DESCRIPTION - trigger.length).toWellFormed() + trigger;
  return writeMarkdown({ name: skillName, description }, body);
}
