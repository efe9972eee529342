import { parseArgs } from 'node:util';
import { refuse } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { COMMON_OPTIONS, type Command, type Options } from './command.js';

export interface Parsed {
  /** The command; none when help or the version was asked for. */
  command?: Command;
  /** The first word, when it names a group of subcommands. */
  group?: string;
  args: string[];
  rest: string[];
  values: Record<string, string | string[] | boolean | undefined>;
}

function tokenize(argv: string[], options: Options): NonNullable<ReturnType<typeof parseArgs>['tokens']> {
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
  const known = siblings.length > 0 ? siblings : commands.map(({ name }) => name.split(' ')[0]!);
  return refuse('usage', `There is no command "${typed}".`, undefined, didYouMean(typed, known));
}

function checkArguments({ name, arguments: usage = '' }: Command, { args, rest }: Parsed): void {
  const [positional = '', trailing] = usage.split(/\[?-- /);
  const slots = positional.replace(/ \| /g, '|').split(' ').filter(Boolean);
  const hint = `Usage: huoban ${name} ${usage}`.trimEnd();
  const missing =
    slots.filter((slot) => !slot.startsWith('['))[args.length] ??
    (trailing && !usage.includes('[-- ') && rest.length === 0 && `-- ${trailing}`);
  if (missing) refuse('usage', `huoban ${name} needs ${missing}.`, undefined, hint);
  if (args.length > slots.length && !positional.includes('...'))
    refuse('usage', `huoban ${name} does not take "${args[slots.length]}".`, undefined, hint);
}

/** Reads the words of a call, and refuses those that the command does not take. */
export function parseCall(commands: readonly Command[], argv: string[], extraOptions: Options): Parsed {
  const common = { ...COMMON_OPTIONS, ...extraOptions };
  const words = tokenize(argv, common).flatMap((token) => (token.kind === 'positional' ? token.value : []));
  const asksHelp = words[0] === 'help';
  const found = findCommand(commands, words.slice(Number(asksHelp)));
  const options: Options = {
    ...common,
    ...(found.command ? found.command.options : { version: { short: 'v', summary: '' } }),
  };
  const parsed: Parsed = { ...found, args: [], rest: [], values: asksHelp ? { help: true } : {} };
  const help = `Run \`huoban ${found.command ? `${found.command.name} ` : ''}--help\`.`;
  let target = parsed.args;
  for (const token of tokenize(argv, options)) {
    if (token.kind === 'option-terminator' && found.command?.arguments?.includes('-- ')) target = parsed.rest;
    if (token.kind === 'positional') target.push(token.value);
    if (token.kind !== 'option') continue;
    const option = Object.hasOwn(options, token.name) ? options[token.name] : undefined;
    const wrong = (problem: string, hint = help): never =>
      refuse('usage', `${token.rawName} ${problem}.`, undefined, hint);
    if (!option)
      return wrong(
        'is not an option here',
        didYouMean(
          token.rawName,
          Object.keys(options).map((name) => `--${name}`),
        ),
      );
    if (option.value && (token.value === undefined || (!token.inlineValue && /^--[a-z-]+$/.test(token.value))))
      wrong(`needs ${option.value}`);
    if (!option.value && token.value !== undefined) wrong('takes no value');
    const choice = option.choices?.find((known) => known.toLowerCase() === token.value!.toLowerCase());
    if (option.choices && !choice)
      wrong(
        `cannot be "${token.value}"`,
        didYouMean(token.value!, option.choices) ?? `Use ${listOf(option.choices, 'or')}.`,
      );
    const value = choice ?? token.value ?? true;
    parsed.values[token.name] = option.multiple
      ? [...((parsed.values[token.name] ?? []) as string[]), value as string]
      : value;
  }
  if (!found.command || parsed.values.help) return parsed;
  parsed.args.splice(0, found.command.name.split(' ').length);
  checkArguments(found.command, parsed);
  for (const [name, option] of Object.entries(options)) {
    if (option.required && parsed.values[name] === undefined)
      refuse('usage', `huoban ${found.command.name} needs --${name} ${option.value}.`, undefined, help);
  }
  return parsed;
}
