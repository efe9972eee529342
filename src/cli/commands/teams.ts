import { countOf, listOf } from '../../diagnostics/wording.js';
import { paragraphs, table } from '../../explain/view.js';
import { registrySync, type RegistrySyncOptions, type RegistrySyncResult, type SyncedSource } from '../../index.js';
import { serve } from '../../mcp/server.js';
import { defineCommand, type Command } from '../command.js';
import { isTerminal, paintDiff, painter, printable, STDERR, STDOUT, write } from '../terminal.js';

// Plain lines, not a spinner, since git may need the terminal to ask for a password.
const showProgress: RegistrySyncOptions['onProgress'] = ({ source, number, total }) =>
  write(STDERR, painter(STDERR)('dim', `[${number}/${total}] Reading ${printable(source)}\n`));

function sourceRow({ state, source, commit, previousCommit, objects }: SyncedSource): string[] {
  const commits = [previousCommit, commit].flatMap((id) => id?.slice(0, 12) ?? []).join(' → ');
  return [state, printable(source), commits, state === 'removed' ? '' : countOf(objects.length, 'object')];
}

function syncSummary({ sources, backup }: RegistrySyncResult): string {
  if (sources.length === 0) return 'Nothing to sync: there is no Registry in .huoban/registries.\n';
  const diffs = sources.flatMap(({ files }) => files.map(({ diff }) => diff ?? '')).join('');
  const added = sources.flatMap(({ state, objects }) => (state === 'added' ? objects : []));
  return paragraphs(
    paintDiff(diffs, painter(STDOUT)),
    table(sources.map(sourceRow)),
    backup ? `The vendored files that had been edited are in ${backup}.` : '',
    added.length > 0
      ? `New: ${listOf(added, 'and', 12)}.\nEach applies once you name it: in profileRefs, policyRefs or adapterRefs of the config, or in extends.`
      : '',
  );
}

export const teamsCommands: Command[] = [
  defineCommand({
    name: 'registry sync',
    summary: "Copy and pin each Registry's sources",
    options: { update: { summary: 'Move the pins to what the sources hold now, and show what changed' } },
    run: ({ options, cwd }) =>
      registrySync({ cwd, update: options.update, onProgress: isTerminal(STDERR) ? showProgress : undefined }),
    text: syncSummary,
  }),
  defineCommand({
    name: 'mcp',
    summary: 'Serve the workspace to an agent over MCP on standard input and output',
    run: async ({ cwd }) => {
      await serve(cwd);
      return undefined;
    },
  }),
];
