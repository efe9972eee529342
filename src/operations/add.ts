import { isError, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { requireRoot } from '../files/root.js';
import { commit, exclusively } from '../files/transaction.js';
import { installedBase, packChanges, packFolder, type PackFile } from '../packs/install.js';
import { shippedFiles } from '../packs/shipped.js';
import { sameValue } from '../standard/hash.js';
import { supportFileChanges } from '../workspace/authoring.js';
import { loadWorkspace } from '../workspace/load.js';
import { checkWorkspace, emitWorkspace } from './features.js';
import { operation, type CommonOptions, type Outcome } from './outcome.js';

export interface AddOptions extends CommonOptions {
  pack: string;
  /** Brings a pack that is there already to the shipped version, keeping local changes. */
  update?: boolean;
}

export interface AddResult {
  pack: string;
  folder: string;
  files: PackFile[];
  /** A newer version ships, and `update` was not asked for. */
  outdated: boolean;
}

function errorsIn(disk: Disk): Diagnostic[] {
  const workspace = loadWorkspace(disk);
  const errors = checkWorkspace(workspace).filter(isError);
  return errors.length > 0 ? errors : emitWorkspace(workspace).diagnostics.filter(isError);
}

/** Copies a bundled workflow into the workspace, or updates the copy. It refuses to make the workspace less valid. */
export function addPack(options: AddOptions): Outcome<AddResult> {
  const { pack, update, cwd } = options;
  return operation(options, () =>
    exclusively(requireRoot(cwd), (disk) => {
      const shipped = shippedFiles(pack);
      const wanted = (update ? undefined : installedBase(disk, pack)) ?? shipped;
      const { files, changes } = packChanges(disk, pack, wanted, !!update);
      const known = new Set(errorsIn(disk).map(({ message }) => message));
      refuseOnErrors(errorsIn(disk.with(changes)).filter(({ message }) => !known.has(message)));
      commit(disk.root, [...changes, ...supportFileChanges(disk)]);
      return { result: { pack, folder: packFolder(pack), files, outdated: !sameValue(wanted, shipped) } };
    }),
  );
}
