import { finding, findingsOf, refuse } from '../diagnostics/diagnostic.js';
import { isFolderPath, realPath } from '../files/root.js';
import { CODES, type Diagnostic, type Outcome } from '../index.js';
import { version } from '../libraries/version.js';
import type { Call } from './command.js';
import { COMMANDS } from './commands.js';
import { commandHelp, overview } from './help.js';
import { helpHint, parseCall, type Parsed } from './parse.js';
import { exitCodeOf, formatDocument, formatFindings } from './print.js';
import { formatForCi, isCiFormat } from './reporters.js';
import { STDERR, STDOUT, write } from './terminal.js';

function report(given: Outcome<unknown>, { command, values }: Pick<Parsed, 'command' | 'values'>, call?: Call): void {
  const diagnostics = given.diagnostics.map((found) =>
    found.hint === CODES.usage.hint ? { ...found, hint: helpHint(command) } : found,
  );
  const outcome = { ...given, diagnostics };
  process.exitCode = exitCodeOf(outcome);
  const document = values.json ? formatDocument(outcome) : formatForCi(outcome, values);
  if (document !== undefined) return write(STDOUT, document);
  write(STDERR, formatFindings(diagnostics));
  if (call && outcome.result !== null) write(STDOUT, command?.text?.(outcome.result, outcome, call) ?? '');
}

/** Answers a call that asks for help or the version, or that names no command. */
function describe({ command, group, values }: Parsed): void {
  const text = values.version ? `${version()}\n` : command ? commandHelp(command) : overview(COMMANDS, group);
  if (values.help || values.version)
    return write(STDOUT, values.json ? formatDocument({ ok: true, diagnostics: [], result: { text } }) : text);
  if (values.json) refuse('usage', `huoban ${group ? `${group} ` : ''}needs a command.`);
  process.exitCode = 2;
  write(STDERR, text);
}

async function dispatch(parsed: Parsed): Promise<void> {
  const { command, args, rest, values } = parsed;
  if (!command || values.help || values.version) return describe(parsed);
  const cwd = values.directory as string | undefined;
  if (cwd !== undefined && !isFolderPath(realPath(cwd))) refuse('usage', `-C needs a folder, and ${cwd} is a file.`);
  if (values.json && isCiFormat(values.format))
    refuse('usage', `--json and --format ${values.format} cannot be combined.`, undefined, 'Choose one of them.');
  const call: Call = {
    args,
    rest,
    options: values as Call['options'],
    cwd,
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
    await dispatch(parseCall(COMMANDS, argv));
  } catch (error) {
    const asksJson = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
    // If standard output itself has failed, as on a full disk, only standard error is left.
    const json = asksJson && (error as NodeJS.ErrnoException | undefined)?.syscall !== 'write';
    report({ ok: false, diagnostics: explainFailure(error), result: null }, { values: { json } });
  }
}
