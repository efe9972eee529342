import { finding, refuse, refuseOnErrors, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../../diagnostics/wording.js';
import { removing, writing } from '../../files/change.js';
import { gitIgnores } from '../../files/gitignore.js';
import { readNamedBytes } from '../../files/named-files.js';
import { isWithin, normalizePath, pathProblem, WORKSPACE } from '../../files/paths.js';
import { requireRoot, typedPath } from '../../files/root.js';
import { commit, exclusively } from '../../files/transaction.js';
import { parseBindings } from '../../plan/parse-bindings.js';
import { planRun, type Plan, type PlanRequest } from '../../plan/plan.js';
import { flowOfRun, replanRun } from '../../plan/stored-run.js';
import { preflightOffline } from '../../preflight/preflight.js';
import { requireOpen } from '../../run/commands.js';
import { recordEntry, type EntryDetails } from '../../run/entries.js';
import { append, changesToStore, openLedger, startLedger } from '../../run/ledger.js';
import { lockRun } from '../../run/lock-run.js';
import { ARCHIVE, newRunName, RUNS } from '../../run/names.js';
import type { GivenOutput } from '../../run/outputs.js';
import { resolveInputs } from '../../run/parameters.js';
import { runObject } from '../../run/status.js';
import { submit, type Claim } from '../../run/submit.js';
import type { JsonMap, StringMap } from '../../standard/json.js';
import type { Run } from '../../standard/kinds/run.js';
import { RUN_FILE } from '../../standard/limits.js';
import { loadWorkspace } from '../../workspace/load.js';
import { isEntryOf, nameOf, type Entry, type Workspace } from '../../workspace/workspace.js';
import { valid } from '../open.js';
import { operation, type CommonOptions, type Outcome } from '../outcome.js';
import { objectNamed } from '../plan-target.js';
import { changeRun, currentUser, readLedger, save, type RunOptions } from './change.js';
import { refusePrivateFiles } from './permissions.js';

const ARTIFACT = { ...RUN_FILE, subject: 'an Artifact' };

export interface StartRunOptions extends CommonOptions {
  /** A Flow, or an authored Run of one. */
  flow: string;
  /** The default is the Flow's, with the date and a random part. */
  name?: string;
  /** The values of `user.*`. */
  inputs?: JsonMap;
  /** Providers by role or capability. */
  bind?: StringMap;
}

function refuseNoFlow(workspace: Workspace, word: string): never {
  const names = workspace.all('Flow').map(nameOf);
  const others = names.length > 0 ? `Name ${listOf(names, 'or')}.` : '`huoban add` lists the bundled ones.';
  return refuse(
    'unresolved-reference',
    `There is no Flow named "${word}".`,
    undefined,
    didYouMean(word, names) ?? others,
  );
}

/** An authored Run brings its bindings, inputs, Profiles and Policies, and starts only while its snapshot holds. */
function planToStart(workspace: Workspace, options: StartRunOptions, diagnostics: Diagnostic[]): Plan {
  const target = objectNamed(workspace, options.flow) ?? refuseNoFlow(workspace, options.flow);
  const requestFor = ({ object }: Entry<'Flow'>, authored?: JsonMap): Omit<PlanRequest, 'flow'> => ({
    name: newRunName(workspace.disk, nameOf(target), options.name),
    inputs: resolveInputs(object.spec, { ...authored, ...options.inputs }, diagnostics),
    bindings: parseBindings(workspace, options.bind),
    mode: 'execute',
  });
  if (isEntryOf(target, 'Flow')) return planRun(workspace, { flow: target, ...requestFor(target) });
  const plan = replanRun(workspace, target, requestFor(flowOfRun(workspace, target), target.object.spec.inputs));
  for (const found of plan.diagnostics) if (found.code === 'snapshot-changed') found.severity = 'error';
  return plan;
}

/** Plans a Flow, checks the Policy and this machine, and keeps a locked copy of what it resolved. */
export function startRun(options: StartRunOptions): Outcome<Run> {
  return operation(options, () =>
    exclusively(requireRoot(options.cwd), (disk) => {
      const { workspace, diagnostics } = valid(loadWorkspace(disk));
      const plan = planToStart(workspace, options, diagnostics);
      const preflight = preflightOffline(workspace, plan);
      const found = [...diagnostics, ...plan.diagnostics, ...preflight.diagnostics];
      refuseOnErrors(found);
      if (gitIgnores(disk)(`${RUNS}/`)) found.push(finding('run-ignored', `git ignores ${RUNS}.`));
      return save(startLedger(disk, plan.run.metadata.name, lockRun(workspace, plan, preflight.report)), found);
    }),
  );
}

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
      const diagnostics = submit(ledger, given, claim);
      const last = ledger.events.at(-1)!;
      const kept = ('submission' in last && last.submission?.outputs) || [];
      refusePrivateFiles(
        ledger,
        kept.flatMap(({ basis = {} }) => Object.keys(basis)),
      );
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
