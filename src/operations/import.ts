import { refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { CONFIG_FILE } from '../files/paths.js';
import { requireRoot } from '../files/root.js';
import { commit, exclusively } from '../files/transaction.js';
import { projectHosts } from '../hosts/context-places.js';
import { filesOfHosts, surveyProject } from '../import/survey.js';
import { readConfig } from '../workspace/config.js';
import { takeIn, type Imported } from './adopt.js';
import { operation, type CommonOptions, type Outcome } from './outcome.js';

export type ImportResult = Imported;

/** Carries hand edits and new host files into the workspace, all or none. It writes only inside `.huoban`. */
export function importEdits(options: CommonOptions = {}): Outcome<ImportResult> {
  return operation(options, () =>
    exclusively(requireRoot(options.cwd), (disk) => {
      if (!disk.type(CONFIG_FILE)) refuse('no-workspace', `There is no ${CONFIG_FILE}.`);
      const diagnostics: Diagnostic[] = [];
      const hosts = projectHosts(disk, readConfig(disk, []).config.hosts);
      const files = filesOfHosts(surveyProject(disk, diagnostics), hosts, diagnostics);
      const { changes, result } = takeIn(disk, hosts, files, diagnostics);
      commit(disk.root, changes);
      return { result, diagnostics };
    }),
  );
}
