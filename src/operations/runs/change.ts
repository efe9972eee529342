import path from 'node:path';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { relativePath } from '../../files/paths.js';
import { realPath, requireRoot } from '../../files/root.js';
import { commit, exclusively, settledDisk } from '../../files/transaction.js';
import { effectivePolicy, policiesInForce } from '../../policy/effective.js';
import { openLedger, type Ledger } from '../../run/ledger.js';
import { runObject } from '../../run/status.js';
import type { PolicyRule } from '../../standard/kinds/policy.js';
import type { Run } from '../../standard/kinds/run.js';
import { loadWorkspace } from '../../workspace/load.js';
import { valid } from '../open.js';
import type { CommonOptions, Report } from '../outcome.js';

export interface RunOptions extends CommonOptions {
  /** The Run's name. The default is the only open one. */
  run?: string;
}

export const readLedger = ({ cwd, run }: RunOptions): Ledger => openLedger(settledDisk(requireRoot(cwd)), run);

/** Stores what was added to a ledger, and gives the Run as it then is. */
export function save(ledger: Ledger, diagnostics?: Diagnostic[]): Report<Run> {
  commit(ledger.disk.root, ledger.changes);
  return { result: runObject({ ...ledger, disk: ledger.disk.with(ledger.changes) }), diagnostics };
}

/** Reads, changes and stores a Run as the only writer. If `work` refuses, nothing is stored. */
export function changeRun({ cwd, run }: RunOptions, work: (ledger: Ledger) => Diagnostic[] | void): Report<Run> {
  return exclusively(requireRoot(cwd), (disk) => {
    const ledger = openLedger(disk, run);
    return save(ledger, work(ledger) ?? []);
  });
}

/** A path as the caller typed it, from the project's root. */
export const fromRoot = (disk: Disk, cwd: string | undefined, typed: string): string =>
  relativePath(disk.root, path.resolve(realPath(cwd ?? '.'), typed));

/** The Run's own rules and today's: a Policy that was tightened after the start holds too. */
export function rulesNow({ disk, state }: Ledger): PolicyRule[] {
  const { workspace } = valid(loadWorkspace(disk));
  const added = workspace.get('Flow', state.locked.run.spec.flowRef)?.object.spec.policyRefs;
  const current = effectivePolicy(policiesInForce(workspace, added)).rules.map(({ rule }) => rule);
  return [...(state.locked.policy.spec.rules ?? []), ...current];
}

export const currentUser = (): string => process.env.USER || process.env.USERNAME || 'unnamed';
