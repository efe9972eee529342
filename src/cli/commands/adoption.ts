import { refuse } from '../../diagnostics/diagnostic.js';
import { countOf, listOf } from '../../diagnostics/wording.js';
import {
  exportProfile,
  importEdits,
  importFile,
  init,
  share,
  type ImportFileResult,
  type ImportResult,
  type InitResult,
  type Outcome,
} from '../../index.js';
import { defineCommand } from '../command.js';

const some = (paths: readonly string[]): string => listOf(paths, 'and', 6);

const limitedLine = (limited: readonly string[]): string =>
  `Limited to the hosts that had them: ${countOf(limited.length, 'object')}. \`huoban share\` gives them to all.`;

function initSummary({ hosts, adopted, written, pending, limited }: InitResult): string {
  if (written.length === 0) return '';
  const lines = [
    adopted.length > 0
      ? `Adopted ${countOf(adopted.length, 'file')} into .huoban: ${some(adopted)}.`
      : 'Started an empty workspace in .huoban.',
    `Hosts: ${hosts.join(', ')}. Nothing outside .huoban was changed.`,
  ];
  if (adopted.length === 0)
    lines.push('Next: write your rules in .huoban/profiles/project.md, then run `huoban compile`.');
  else if (pending.length > 0) lines.push(`Next: run \`huoban compile\` to write ${some(pending)}.`);
  else lines.push('Next: commit .huoban. From now on, edit there and run `huoban compile`.');
  if (limited.length > 0) lines.push(limitedLine(limited));
  return `${lines.join('\n')}\n`;
}

function importSummary({ adopted, carriedBack, written, pending, backup, limited }: ImportResult): string {
  const lines = [
    carriedBack.length > 0 && `Carried back the edits in ${some(carriedBack)}.`,
    adopted.length > 0 && `Adopted ${some(adopted)}.`,
    written.length > 0 && `Wrote ${some(written)}.${backup ? ` The old text is in ${backup}.` : ''}`,
    adopted.length + carriedBack.length + written.length === 0 && 'There is nothing to import.',
    pending.length > 0 && `Next: run \`huoban compile\` to update ${some(pending)}.`,
    adopted.length > 0 && limited.length > 0 && limitedLine(limited),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

const FORCE = { summary: 'Replace the file if it holds something else, keeping a backup' };

export const initCommand = defineCommand({
  name: 'init',
  summary: "Adopt a project's host files, or start an empty workspace",
  options: {
    hosts: {
      value: 'A,B',
      multiple: true,
      summary: 'The hosts to compile for; by default, those whose files are found',
    },
  },
  run: ({ options, cwd }) =>
    init({ cwd, hosts: options.hosts?.flatMap((list) => list.split(/[,，\s]+/)).filter(Boolean) }),
  text: initSummary,
});

export const importCommand = defineCommand({
  name: 'import',
  arguments: '[FILE]',
  summary: 'Carry hand edits and new host files into the workspace, or convert one FILE',
  options: {
    as: { value: 'KIND', choices: ['Profile', 'Adapter', 'Policy'], summary: 'What to read FILE as' },
    out: { value: 'FILE', summary: 'Write the objects here instead of printing them' },
    force: FORCE,
  },
  run({ args: [file], options: { as, out, force }, cwd }): Outcome<ImportResult | ImportFileResult> {
    if (file !== undefined && as) return importFile({ cwd, file, as, out, force });
    if (file === undefined && !as && !out && !force) return importEdits({ cwd });
    return refuse(
      'usage',
      'FILE and --as go together, and --out and --force with them.',
      undefined,
      `Run \`huoban import\` alone to carry back hand edits, or convert one file: \`huoban import ${file ?? 'FILE'} --as Profile\`.`,
    );
  },
  text: (result) =>
    'objects' in result ? (result.written ? `Wrote ${result.written}.\n` : result.text) : importSummary(result),
});

export const exportCommand = defineCommand({
  name: 'export',
  arguments: 'FILE',
  summary: 'Write the Profiles of a file as readable Markdown',
  options: {
    to: { value: 'FILE', summary: 'The file to write, such as AGENTS.md; by default the text is printed' },
    force: FORCE,
  },
  run: ({ args, options: { to, force }, cwd }) =>
    exportProfile({ cwd, file: args[0]!, to: to === '-' ? undefined : to, force }),
  text: ({ text, written }) => (written ? `Wrote ${written}.\n` : text),
});

export const shareCommand = defineCommand({
  name: 'share',
  arguments: '[KIND/NAME...]',
  summary: 'Give host-limited objects to every host',
  run: ({ args, cwd }) => share({ cwd, objects: args }),
  text: ({ shared }) =>
    shared.length > 0 ? `Shared ${some(shared)}.\nNext: run \`huoban compile\`.\n` : 'Nothing was shared.\n',
});
