import { refuse } from '../../diagnostics/diagnostic.js';
import { removing, writing } from '../../files/change.js';
import { readNamedBytes } from '../../files/named-files.js';
import { isWithin, normalizePath, pathProblem, WORKSPACE } from '../../files/paths.js';
import { requireRoot, typedPath } from '../../files/root.js';
import { commit, exclusively } from '../../files/transaction.js';
import { requireOpen } from '../../run/commands.js';
import { recordEntry, type EntryDetails } from '../../run/entries.js';
import { outputsIn } from '../../run/events.js';
import { append, changesToStore, openLedger } from '../../run/ledger.js';
import { ARCHIVE } from '../../run/names.js';
import type { GivenOutput } from '../../run/outputs.js';
import { runObject } from '../../run/status.js';
import { submit, type Claim } from '../../run/submit.js';
import type { Run } from '../../standard/kinds/run.js';
import { RUN_FILE } from '../../standard/limits.js';
import { operation, type Outcome } from '../outcome.js';
import { changeRun, currentUser, readLedger, type RunOptions } from './change.js';
import { refusePrivateFiles } from './permissions.js';

const ARTIFACT = { ...RUN_FILE, subject: 'an Artifact' };

export interface SubmitRunOptions extends RunOptions, Claim {
  /** By output name: the path of a file, or the text itself. */
  outputs?: { [name: string]: string | { text: string } };
}

/** Checks the outputs of the stage in hand, keeps a copy of each, and routes. */
export function submitRun(options: SubmitRunOptions = {}): Outcome<Run> {
  return operation(options, () => {
    const { cwd, outputs = {} } = options;
    // The step is read before waiting for other writers, so that two submissions at once cannot both count.
    const seen = readLedger(options);
    const { disk, state } = seen;
    const given = Object.entries(outputs).map(([name, source]): GivenOutput => {
      if (typeof source !== 'string') return { name, file: `${name}.md`, bytes: Buffer.from(source.text) };
      // The brief's command names its drafts from the root, and an agent's shell is often in a folder below.
      const from = isWithin(WORKSPACE, normalizePath(source)) ? disk.root : cwd;
      const file = typedPath(disk.root, from, source);
      refusePrivateFiles(seen, [file]);
      return {
        name,
        file,
        source: pathProblem(file) ? undefined : file,
        bytes: readNamedBytes(source, from, ARTIFACT),
      };
    });
    const claim = { ...options, by: options.by?.trim() || undefined, step: options.step ?? state.step };
    return changeRun({ cwd, run: state.name }, (ledger) => {
      const known = ledger.events.length;
      const diagnostics = submit(ledger, given, claim);
      const kept = ledger.events.slice(known).flatMap(outputsIn);
      const reliedOn = kept.flatMap(({ basis = {} }) => Object.keys(basis));
      refusePrivateFiles(seen, reliedOn);
      return diagnostics;
    });
  });
}

export interface RecordInRunOptions extends RunOptions, EntryDetails {
  /** `decision`, `question`, `finding`, `advice`, `request`, `effect`, `fingerprint` or `handler`. */
  type: string;
  /** The entry's words; or else the side effect, the file or the handler's role. */
  text: string;
}

/** Adds a typed entry to a Run. */
export function recordInRun(options: RecordInRunOptions): Outcome<Run> {
  const { cwd, type, text, path } = options;
  return operation(options, () =>
    changeRun(options, (ledger) => {
      const inProject = (typed: string): string => ledger.disk.place(typedPath(ledger.disk.root, cwd, typed));
      const isFile = type.toLowerCase() === 'fingerprint';
      const subject = isFile ? inProject(text) : text;
      if (isFile) refusePrivateFiles(ledger, [subject]);
      return recordEntry(ledger, type, subject, { ...options, path: path && inProject(path) });
    }),
  );
}

export interface CancelRunOptions extends RunOptions {
  by?: string;
  note?: string;
}

export function cancelRun(options: CancelRunOptions = {}): Outcome<Run> {
  return operation(options, () =>
    changeRun(options, (ledger) => {
      requireOpen(ledger.state);
      append(ledger, { type: 'cancelled', by: options.by?.trim() || currentUser(), note: options.note });
    }),
  );
}

/** Moves a Run that has ended to `.huoban/archive`, where it can still be read and verified. */
export function archiveRun(options: RunOptions = {}): Outcome<Run> {
  return operation(options, () =>
    exclusively(requireRoot(options.cwd), (disk) => {
      const ledger = openLedger(disk, options.run);
      const { name, folder, ended } = ledger.state;
      const target = `${ARCHIVE}/${name}`;
      if (!ended) refuse('run-open', `Run ${name} has not ended.`);
      if (disk.type(target)) refuse('run-exists', `${target} already exists.`, undefined, 'A Run is archived once.');
      append(ledger, { type: 'archived' });
      const logged = disk.with(changesToStore(ledger));
      const files = logged.walk(folder);
      const copies = files.map((file) => writing(target + file.slice(folder.length), logged.bytes(file) ?? ''));
      commit(disk.root, [...copies, ...disk.walk(folder).map(removing)]);
      return { result: runObject(readLedger({ cwd: options.cwd, run: name })) };
    }),
  );
}
