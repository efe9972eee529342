import { countOf } from '../../diagnostics/wording.js';
import { table } from '../../explain/view.js';
import { compile, explain, validate, watch, type CompileResult } from '../../index.js';
import { defineCommand, type Command } from '../command.js';
import { paintDiff, painter, printable, STDOUT } from '../terminal.js';
import { exportCommand, importCommand, initCommand, shareCommand } from './adoption.js';

const MOST_LISTED = 20;

function compileSummary({ written, files, backup }: CompileResult, isOk: boolean): string {
  const changed = files.filter(({ state }) => state !== 'current');
  const diffs = changed.map(({ diff }) => diff ?? '').join('');
  if (diffs) return paintDiff(diffs, painter(STDOUT));
  if (!isOk) return 'Nothing was written.\n';
  if (!written || changed.length === 0) return `${countOf(files.length, 'host file')} up to date.\n`;
  const verbs: Record<string, string> = { create: 'created', update: 'updated', remove: 'removed' };
  const rows = changed.slice(0, MOST_LISTED).map(({ state, path }) => [verbs[state] ?? 'replaced', printable(path)]);
  if (changed.length > MOST_LISTED) rows.push(['…', `and ${changed.length - MOST_LISTED} more`]);
  const kept = backup ? ` What was replaced is in ${backup}.` : '';
  return `${table(rows)}${countOf(changed.length, 'file')} changed, ${files.length - changed.length} up to date.${kept}\n`;
}

export const workspaceCommands: Command[] = [
  initCommand,
  defineCommand({
    name: 'validate',
    arguments: '[PATH...]',
    summary: 'Check schemas, references and meaning',
    options: { fix: { summary: 'Raise each stated generation that did not rise with its spec' } },
    run: ({ args, options, cwd }) => validate({ cwd, paths: args, fix: options.fix }),
    text: ({ objects, fixed }, { ok, diagnostics }) =>
      fixed.map((id) => `Raised the generation of ${id}.\n`).join('') +
      (ok
        ? `${countOf(objects.length, 'object')} valid.\n`
        : `${countOf(diagnostics.filter(({ severity }) => severity === 'error').length, 'error')}.\n`),
  }),
  defineCommand({
    name: 'compile',
    summary: "Write each host's files",
    options: {
      check: { summary: 'Write nothing; fail if a host file is not up to date' },
      diff: { summary: 'Write nothing; show what would change' },
      strict: { summary: 'Fail on anything that a host cannot express' },
      force: { summary: 'Replace edited and unadopted files, keeping a backup' },
      watch: { summary: 'Keep running, and compile after every change to the sources' },
      evidence: {
        value: 'DIR',
        summary:
          "Also write the effective Profile and Policy, and each Flow's dry run and Preflight, to this folder of the project",
      },
    },
    run: ({ options, cwd, report }) =>
      options.watch ? void watch({ cwd, ...options }, report) : compile({ cwd, ...options }),
    text: (result, { ok }) => compileSummary(result, ok),
  }),
  importCommand,
  exportCommand,
  shareCommand,
  defineCommand({
    name: 'explain',
    arguments: '[KIND/NAME | PATH[:LINE] | CODE]',
    summary: 'Explain the workspace, an object, a generated line, a finding, or what a host loads',
    options: {
      host: { value: 'HOST', summary: 'Show the files that this host loads, their size and its losses' },
      path: { value: 'PATH', summary: 'With --host: the folder that it starts in, or a file that it reads' },
      format: {
        value: 'FORMAT',
        choices: ['text', 'mermaid', 'html'],
        summary: 'Text, a graph of the Flows, or one self-contained page',
      },
    },
    run: ({ args, options, cwd }) => explain({ cwd, subject: args[0], ...options }),
    text: ({ text }) => printable(text),
  }),
];
