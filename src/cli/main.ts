import { finding, findingsOf } from '../diagnostics/diagnostic.js';
import type { Diagnostic, Outcome } from '../index.js';
import { version } from '../libraries/version.js';
import type { Call } from './command.js';
import { COMMANDS } from './commands.js';
import { commandHelp, overview } from './help.js';
import { parseCall, type Parsed } from './parse.js';
import { exitCodeOf, formatDocument, formatFindings } from './print.js';
import { formatForCi, REPORTER_OPTIONS } from './reporters.js';
import { STDERR, STDOUT, write } from './terminal.js';

function report(outcome: Outcome<unknown>, { command, values }: Pick<Parsed, 'command' | 'values'>, call?: Call): void {
  process.exitCode = exitCodeOf(outcome);
  const document = formatForCi(outcome, values) ?? (values.json ? formatDocument(outcome) : undefined);
  if (document !== undefined) return write(STDOUT, document);
  write(STDERR, formatFindings(outcome.diagnostics));
  if (call && outcome.result !== null) write(STDOUT, command?.text?.(outcome.result, outcome, call) ?? '');
}

async function dispatch(parsed: Parsed): Promise<void> {
  const { command, group, args, rest, values } = parsed;
  if (values.version) return write(STDOUT, `${version()}\n`);
  if (!command || values.help) {
    if (!values.help) process.exitCode = 2;
    return write(
      values.help ? STDOUT : STDERR,
      command ? commandHelp(command, REPORTER_OPTIONS) : overview(COMMANDS, group),
    );
  }
  const call: Call = {
    args,
    rest,
    options: values as Call['options'],
    cwd: values.directory as string | undefined,
    json: values.json === true,
    report: (outcome) => report(outcome, parsed, call),
  };
  const outcome = await command.run(call);
  if (outcome) call.report(outcome);
}

function explainFailure(error: unknown): Diagnostic[] {
  try {
    return findingsOf(error);
  } catch {
    const detail = process.env.HUOBAN_DEBUG ? (error as Error).stack : undefined;
    return [{ ...finding('internal-error', String(error)), detail }];
  }
}

export async function main(argv: string[]): Promise<void> {
  try {
    await dispatch(parseCall(COMMANDS, argv, REPORTER_OPTIONS));
  } catch (error) {
    const json = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
    report({ ok: false, diagnostics: explainFailure(error), result: null }, { values: { json } });
  }
}
