import { CATALOGUE } from '../../src/policy/catalogue.js';
import { groupBy } from '../../src/standard/json.js';
import { table } from '../markdown-table.js';

const INTRODUCTION = `# The catalogue of side effects

A rule with \`sideEffects\` matches the commands and files listed here, in \`huoban policy check\`, in the guard and in the
rules that \`compile\` writes. The catalogue is huoban's addition to the standard, and the library exports it as \`CATALOGUE\`.
It holds what is well known, and cannot see into a script: add your own \`commands\` and \`paths\` to the Policy.

\`executeCommand\` is every command, \`readFile\` and \`writeFile\` every file, and \`networkAccess\` also every domain. A file
listed here has its side effect when it is read. [Policies](../policy.md) says how commands and paths are matched.
`;

export function generate(): Map<string, string> {
  const sections = [...groupBy(CATALOGUE, ({ sideEffect }) => sideEffect)].map(([sideEffect, entries]) => {
    const rows = entries.map(({ title, commands, paths }) => {
      const values = (commands ?? paths ?? []).map((value) => `\`${value}\``);
      return [title, commands ? 'commands' : 'files', values.join(', ')];
    });
    return `\n## ${sideEffect}\n\n${table(['What', 'Type', 'Matches'], rows)}`;
  });
  return new Map([['docs/reference/catalogue.md', INTRODUCTION + sections.join('')]]);
}
