import type { Outcome } from '../index.js';
import { REPORTER_OPTIONS } from './reporters.js';

export interface Option {
  summary: string;
  /** The placeholder of its value. Without one, the option is a switch. */
  value?: string;
  choices?: readonly string[];
  /** It may be given several times. */
  multiple?: true;
  required?: true;
  short?: string;
}

export type Options = { readonly [name: string]: Option };

type ValueOf<O extends Option> = O extends { multiple: true }
  ? string[]
  : O extends { choices: readonly (infer Choice)[] }
    ? Choice
    : O extends { value: string }
      ? string
      : boolean;

export interface Call<O extends Options = Options> {
  /** The positional arguments; as many as `arguments` allows. */
  args: string[];
  /** The words after `--`, for a command whose `arguments` end in `-- COMMAND...`. */
  rest: string[];
  options: { [Name in keyof O]: ValueOf<O[Name]> | (O[Name] extends { required: true } ? never : undefined) };
  /** The value of `-C`. */
  cwd: string | undefined;
  json: boolean;
  /** Prints an outcome now, for a command that keeps running. */
  report(outcome: Outcome<unknown>): void;
}

/** One command, as data. Parsing, help, completion and the reference are all made from it. */
export interface Command<O extends Options = Options, Result = unknown> {
  /** One word, or two for a subcommand: `run start`. */
  name: string;
  /** As help shows them: `FLOW`, `[RUN]`, `[PATH...]`, `-- COMMAND...`. */
  arguments?: string;
  summary: string;
  options?: O;
  /** Returns `undefined` if the command has spoken for itself and set its own exit code. */
  run(call: Call<O>): Outcome<Result> | undefined | Promise<Outcome<Result> | undefined>;
  /** The result for people, on standard output. Findings go to standard error. */
  text?(result: Result, outcome: Outcome<Result>, call: Call<O>): string;
}

export const defineCommand = <const O extends Options, Result>(command: Command<O, Result>): Command =>
  command as unknown as Command;

export const COMMON_OPTIONS: Options = {
  directory: { short: 'C', value: 'DIR', summary: 'Run as if started in DIR' },
  json: { summary: 'Print one JSON document: {ok, diagnostics, result}' },
  help: { short: 'h', summary: 'Show this help' },
};

/** A command's own options, then the shared ones that it has not given another meaning. */
export const optionsOf = (command?: Command): Options => ({
  ...command?.options,
  ...REPORTER_OPTIONS,
  ...COMMON_OPTIONS,
  ...command?.options,
});
