import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { requireRoot } from '../../files/root.js';
import { commit, exclusively, settledDisk } from '../../files/transaction.js';
import { baselineChanges } from '../../run/drift.js';
import { changesToStore, openLedger, type Ledger } from '../../run/ledger.js';
import { runObject } from '../../run/status.js';
import type { Run } from '../../standard/kinds/run.js';
import type { CommonOptions, Report } from '../outcome.js';

export interface RunOptions extends CommonOptions {
  /** The Run's name. The default is the only open one. */
  run?: string;
}

export const readLedger = ({ cwd, run }: RunOptions): Ledger => openLedger(settledDisk(requireRoot(cwd)), run);

/** Stores what was added to a ledger, and gives the Run as it then is. */
export function save(ledger: Ledger, diagnostics?: Diagnostic[], stepBefore?: number): Report<Run> {
  const changes = changesToStore(ledger);
  const { state } = ledger;
  const disk = ledger.disk.with(changes);
  const hasMoved = state.step !== stepBefore || state.ended;
  commit(disk.root, hasMoved ? [...changes, ...baselineChanges(disk, state)] : changes);
  return { result: runObject({ ...ledger, disk }), diagnostics };
}

/** Reads, changes and stores a Run as the only writer. If `work` refuses, nothing is stored. */
export function changeRun({ cwd, run }: RunOptions, work: (ledger: Ledger) => Diagnostic[] | void): Report<Run> {
  return exclusively(requireRoot(cwd), (disk) => {
    const ledger = openLedger(disk, run);
    const { step } = ledger.state;
    return save(ledger, work(ledger) ?? [], step);
  });
}

export const currentUser = (): string => process.env.USER || process.env.USERNAME || 'unnamed';
