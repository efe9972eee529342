import fs from 'node:fs';
import path from 'node:path';
import { huoban, measure } from '../measure.js';
import { peer } from '../peers.js';
import { atLeast, cost, table, type SuiteOptions } from '../report.js';
import { remove, scratch } from '../scratch.js';

/** rulesync imports one host at a time. It is given the first of these whose files the repository has. */
const TARGETS = [
  ['CLAUDE.md', 'claudecode'],
  ['.claude', 'claudecode'],
  ['.cursor', 'cursor'],
  ['.github/copilot-instructions.md', 'copilot'],
] as const;

export function init({ rounds, repositories }: SuiteOptions): void {
  if (repositories === undefined) return console.log('\nThe `init` suite needs `--repositories FOLDER`.');
  const columns = ['Repository', 'huoban', 'rulesync', 'Its host', 'Speed (at least 1×)'];
  const row = table("`init` of every host, against rulesync's import of one", columns);
  for (const entry of fs.readdirSync(repositories, { withFileTypes: true }).filter((each) => each.isDirectory())) {
    const copy = scratch();
    fs.cpSync(path.join(repositories, entry.name), copy, { recursive: true, verbatimSymlinks: true });
    const target = TARGETS.find(([file]) => fs.existsSync(path.join(copy, file)))?.[1] ?? 'agentsmd';
    const prepare = (): void => remove(copy, '.huoban', '.rulesync', 'rulesync.jsonc');
    const importing = peer('rulesync', copy, 'import', '--silent', '--targets', target, '--features', '*');
    try {
      const jobs = { ours: { ...huoban(copy, 'init'), prepare }, theirs: { ...importing, prepare } };
      const { ours, theirs } = measure(jobs, rounds);
      row(entry.name, cost(ours), cost(theirs), target, atLeast(1, theirs.ms / ours.ms));
    } catch {
      // If the failure was huoban's, this throws it again.
      const { ours } = measure({ ours: { ...huoban(copy, 'init'), prepare } }, rounds);
      row(entry.name, cost(ours), 'fails', target, 'no comparison');
    }
    remove(copy, '');
  }
}
