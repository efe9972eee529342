import { table } from '../../../explain/view.js';
import { addPack, listPacks, type AddResult, type Outcome, type PackSummary } from '../../../index.js';
import { defineCommand, type Command } from '../../command.js';

function addedText({ pack, folder, files, outdated }: AddResult): string {
  const rows = table(files.flatMap(({ state, path }) => (state === 'current' ? [] : [[state, path]])));
  if (outdated)
    return `${rows}A newer version of ${pack} ships with this huoban. Get it with: huoban add ${pack} --update\n`;
  if (!rows) return `${pack} is in ${folder} already, and is up to date.\n`;
  return `${rows}Next: \`huoban compile\` gives every host the skill ${pack}, and \`huoban explain Flow/${pack}\` shows it.\n`;
}

const packsText = (packs: PackSummary[]): string =>
  `${table(packs.map(({ name, description }) => [name, description]))}Add one with: huoban add PACK\n`;

export const addCommand: Command = defineCommand({
  name: 'add',
  arguments: '[PACK]',
  summary: 'Copy a bundled workflow into the workspace; with no name, list them',
  options: { update: { summary: 'Bring it to the shipped version, keeping local changes' } },
  run: ({ args: [pack], options: { update }, cwd }): Outcome<AddResult | PackSummary[]> =>
    pack === undefined && !update
      ? { ok: true, diagnostics: [], result: listPacks() }
      : addPack({ cwd, pack: pack ?? '', update }),
  text: (result) => (Array.isArray(result) ? packsText(result) : addedText(result)),
});
