import { paragraphs, section } from '../explain/view.js';
import { optionsOf, type Command, type Option, type Options } from './command.js';

export const usageOf = (command: Command): string => `${command.name} ${command.arguments ?? ''}`.trimEnd();

export function optionUsage(name: string, { short, value, choices }: Option): string {
  const placeholder = choices && choices.length <= 6 ? choices.join('|') : value;
  return `${short ? `-${short}, ` : ''}--${name}${placeholder ? ` ${placeholder}` : ''}`;
}

const optionRows = (options: Options): string[][] =>
  Object.entries(options).map(([name, option]) => [optionUsage(name, option), option.summary]);

export function commandHelp(command: Command): string {
  return paragraphs(
    `Usage: huoban ${usageOf(command)}`,
    `${command.summary}.`,
    section('Options', optionRows(optionsOf(command))),
  );
}

export function overview(commands: readonly Command[], group: string | undefined): string {
  const listed = commands.filter(({ name }) => !group || name.startsWith(`${group} `));
  return paragraphs(
    group
      ? ''
      : 'huoban keeps AI coding rules, skills, permissions and workflows once, and compiles them for every host.',
    `Usage: huoban ${group ? `${group} ` : ''}COMMAND [-C DIR] [--json]`,
    section(
      'Commands',
      listed.map(({ name, summary }) => [name, summary]),
    ),
    'Run `huoban COMMAND --help` for its options. Exit 0 is fine, 1 is findings, 2 is a wrong call or an I/O failure.',
  );
}
