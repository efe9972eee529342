import { parseArgs } from 'node:util';
import { refuse } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { optionsOf, type Command, type Options } from './command.js';
import { usageOf } from './help.js';

export interface Parsed {
  /** The command; none when help or the version was asked for. */
  command?: Command;
  /** The first word, when it names a group of subcommands. */
  group?: string;
  args: string[];
  rest: string[];
  values: Record<string, string | string[] | boolean | undefined>;
}

type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];

function tokenize(argv: string[], options: Options): Token[] {
  const entries = Object.entries(options).map(([name, { value, short }]) => [
    name,
    { type: value ? 'string' : 'boolean', ...(short && { short }) },
  ]);
  return parseArgs({ args: argv, options: Object.fromEntries(entries) as never, strict: false, tokens: true }).tokens;
}

function findCommand(commands: readonly Command[], words: string[]): Pick<Parsed, 'command' | 'group'> {
  const [first, second] = words;
  if (first === undefined) return {};
  const command = commands.find(({ name }) => name === first || name === `${first} ${second}`);
  if (command) return { command };
  const siblings = commands.filter(({ name }) => name.startsWith(`${first} `)).map(({ name }) => name);
  if (siblings.length > 0 && second === undefined) return { group: first };
  const typed = siblings.length > 0 ? `${first} ${second}` : first;
  const names = commands.map(({ name }) => name);
  const known = siblings.length > 0 ? siblings : [...names.map((name) => name.split(' ')[0]!), ...names];
  const hint = didYouMean(typed, known) ?? (siblings.length > 0 ? `Use ${listOf(siblings, 'or')}.` : undefined);
  return refuse('usage', `There is no command "${typed}".`, undefined, hint);
}

function checkArguments(command: Command, { args, rest }: Parsed): void {
  const { name, arguments: usage = '' } = command;
  const [positional = '', trailing] = usage.split(/\[?-- /);
  const slots = positional.replace(/ \| /g, '|').split(' ').filter(Boolean);
  const hint = `Usage: huoban ${usageOf(command)}`;
  const missing =
    slots.filter((slot) => !slot.startsWith('['))[args.length] ??
    (trailing && !usage.includes('[-- ') && rest.length === 0 && `-- ${trailing}`);
  if (missing) refuse('usage', `huoban ${name} needs ${missing}.`, undefined, hint);
  if (args.length > slots.length && !positional.includes('...'))
    refuse('usage', `huoban ${name} does not take "${args[slots.length]}".`, undefined, hint);
}

const takesCommand = (command: Command | undefined): boolean => command?.arguments?.includes('-- ') ?? false;

export const helpHint = (command: Command | undefined): string =>
  `Run \`huoban ${command ? `${command.name} ` : ''}--help\`.`;

function valueOf(token: Token & { kind: 'option' }, options: Options, command: Command | undefined): string | true {
  const { name, rawName, value, inlineValue } = token;
  const wrong = (problem: string, hint = helpHint(command)): never =>
    refuse('usage', `${rawName} ${problem}.`, undefined, hint);
  if (!Object.hasOwn(options, name)) {
    const flags = Object.keys(options).map((known) => `--${known}`);
    const otherwise = takesCommand(command) ? 'Put -- before the command that it belongs to.' : undefined;
    wrong('is not an option here', didYouMean(`--${name}`, flags) ?? otherwise);
  }
  const { value: placeholder, choices } = options[name]!;
  if (!placeholder) return value === undefined || wrong('takes no value');
  if (value === undefined || (!inlineValue && /^--[a-z-]+$/.test(value))) return wrong(`needs ${placeholder}`);
  if (!choices) return value;
  return (
    choices.find((known) => known.toLowerCase() === value.toLowerCase()) ??
    wrong(`cannot be "${value}"`, didYouMean(value, choices) ?? `Use ${listOf(choices, 'or')}.`)
  );
}

/** Reads the words of a call, and refuses those that the command does not take. */
export function parseCall(commands: readonly Command[], argv: string[]): Parsed {
  const words = tokenize(argv, optionsOf()).flatMap((token) => (token.kind === 'positional' ? token.value : []));
  // `help` and `version` are the options of those names.
  const asked = ['help', 'version'].find((word) => word === words[0]);
  const { command, group } = findCommand(commands, words.slice(asked ? 1 : 0));
  const options: Options = command ? optionsOf(command) : { ...optionsOf(), version: { short: 'v', summary: '' } };
  const parsed: Parsed = { command, group, args: [], rest: [], values: asked ? { [asked]: true } : {} };
  const { values } = parsed;
  let target = parsed.args;
  for (const token of tokenize(argv, options)) {
    if (token.kind === 'option-terminator' && takesCommand(command)) target = parsed.rest;
    if (token.kind === 'positional') target.push(token.value);
    if (token.kind !== 'option') continue;
    const value = valueOf(token, options, command);
    const earlier = (values[token.name] ?? []) as string[];
    values[token.name] = options[token.name]!.multiple ? [...earlier, value as string] : value;
  }
  if (!command || values.help || values.version) return parsed;
  parsed.args.splice(0, command.name.split(' ').length);
  checkArguments(command, parsed);
  for (const [name, { required, value }] of Object.entries(command.options ?? {})) {
    if (required && values[name] === undefined)
      refuse('usage', `huoban ${command.name} needs --${name} ${value}.`, undefined, helpHint(command));
  }
  return parsed;
}
