import { table } from '../../../explain/view.js';
import { addPack, packNames, type AddResult, type Outcome } from '../../../index.js';
import { defineCommand, type Command } from '../../command.js';

function addedText({ pack, files, outdated }: AddResult): string {
  const rows = table(files.map(({ state, path }) => [state, path]));
  if (outdated)
    return `${rows}A newer version of ${pack} ships with this huoban. Get it with: huoban add ${pack} --update\n`;
  return `${rows}Next: \`huoban compile\` gives every host the skill ${pack}, and \`huoban explain Flow/${pack}\` shows it.\n`;
}

export const addCommand: Command = defineCommand({
  name: 'add',
  arguments: '[PACK]',
  summary: 'Copy a bundled workflow into the workspace; with no name, list them',
  options: { update: { summary: 'Bring it to the shipped version, keeping local changes' } },
  run: ({ args: [pack], options: { update }, cwd }): Outcome<AddResult | string[]> =>
    pack === undefined && !update
      ? { ok: true, diagnostics: [], result: packNames() }
      : addPack({ cwd, pack: pack ?? '', update }),
  text: (result) => (Array.isArray(result) ? `${result.join('\n')}\n` : addedText(result)),
});
