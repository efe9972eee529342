import type { Emission } from '../compile/emission.js';
import { collecting, finding, isError, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import type { Host } from '../hosts/host.js';
import {
  joinAdoptions,
  type Adoption,
  type FoundFile,
  type ImportInput,
  type SurveyedFile,
} from '../import/adoption.js';
import { claimedFiles, isAtOrBelow, returningLines, takenPaths } from '../import/claims.js';
import { isAmong } from '../import/discover.js';
import { flattenedLinks, layoutEdits } from '../import/layout.js';
import { hostLimits } from '../import/limits.js';
import { ignoredNote } from '../import/survey.js';
import { unique } from '../standard/json.js';
import { backingUp } from '../sync/backups.js';
import { claimingChanges } from '../sync/claims.js';
import { trackGenerations } from '../sync/generations.js';
import { handEdits, type HandEdit } from '../sync/hand-edits.js';
import { readOwnership, type Ownership } from '../sync/lock.js';
import { isBlocked, type Output } from '../sync/output.js';
import { isRecordedAs, ownsEntry, ownsFile } from '../sync/owned.js';
import { reconcile } from '../sync/reconcile.js';
import { supportFileChanges } from '../workspace/authoring.js';
import { loadWorkspace } from '../workspace/load.js';
import { idOf } from '../workspace/workspace.js';
import { checkWorkspace, emitWorkspace, FEATURES } from './features.js';
import { valid } from './open.js';
import { afterEdits, type Edited } from './source-edits.js';

export interface Imported {
  /** The host files and skill folders that were adopted. */
  adopted: string[];
  /** The host files whose edits were carried back. */
  carriedBack: string[];
  /** The files of the workspace that were written. */
  written: string[];
  /** The host files that the next compile would change. */
  pending: string[];
  /** The folder with copies of the sources as they were. */
  backup?: string;
  /** The objects that only some hosts get, as `Kind/name`. */
  limited: string[];
}

/** The host files against the workspace, before anything is taken in. */
interface Situation {
  disk: Disk;
  ownership: Ownership;
  input: ImportInput;
  /** Hand edits, by the path that was edited. */
  edits: Map<string, HandEdit>;
  outputs: Output[];
  /** The planned files that are up to date, and not yet recorded so. */
  unrecorded: string[];
}

function assess(
  realDisk: Disk,
  hosts: readonly Host[],
  surveyed: readonly SurveyedFile[],
  diagnostics: Diagnostic[],
): Situation {
  const flattened = flattenedLinks(realDisk, surveyed);
  const disk = realDisk.with([...flattened].map(([path, target]) => ({ type: 'link', path, target })));
  const { workspace } = valid(loadWorkspace(disk));
  const ownership = readOwnership(disk);
  const planned = emitWorkspace(workspace);
  const { outputs, editedEntries, written } = reconcile(disk, planned, ownership, new Map());
  const edits = handEdits(disk, planned, outputs, ownership, diagnostics);
  refuseOnErrors(diagnostics);

  // An edited file with no planned text behind it, such as one that became a symlink, is adopted afresh.
  const owned = new Set(outputs.flatMap((output) => (!isBlocked(output) || edits.has(output.path) ? output.path : [])));
  const found = surveyed.map((file): FoundFile => {
    const links = flattened.has(file.path) ? { [file.path]: flattened.get(file.path)! } : file.links;
    return { ...file, links, owned: isAmong(disk, file, owned) };
  });
  const input: ImportInput = {
    workspace,
    hosts,
    planned,
    found,
    editedFiles: [...edits.values()],
    editedEntries,
    ownsFile: (path) => ownsFile(ownership, path),
    owns: (entry) => ownsEntry(ownership, entry),
  };
  const unrecorded = outputs.flatMap(({ state, path }) => {
    const wanted = written.files.get(path);
    return state === 'current' && wanted && !isRecordedAs(ownership, path, wanted) ? path : [];
  });
  return { disk, ownership, input, edits, outputs, unrecorded };
}

/** Asks every feature. An edit that none of them takes stops the import. */
function adoptAll({ input, edits }: Situation, diagnostics: Diagnostic[]): Adoption {
  const adoption = joinAdoptions(
    FEATURES.flatMap((feature) => collecting(diagnostics, () => feature.adopt?.(input)) ?? []),
  );
  for (const found of adoption.diagnostics) diagnostics.push(found);
  refuseOnErrors(diagnostics);
  const taken = takenPaths(adoption);
  for (const [file, { planned }] of edits) {
    if (isAtOrBelow(taken, planned.path)) adoption.files.push(file);
    else
      diagnostics.push(
        finding('import-conflict', `${file} is computed from ${planned.origin.locate(0).file}.`, { file }),
      );
  }
  refuseOnErrors(diagnostics);
  return adoption;
}

/** An error in sources that were never written, so it has no place in the files as they are. */
function asConflict(found: Diagnostic): Diagnostic {
  if (found.code === 'io-error') return found;
  return finding(
    'import-conflict',
    `The import would make ${found.file} invalid: ${found.message}`,
    undefined,
    found.hint,
  );
}

/** The workspace with the adoption in it, and what that compiles to. */
function applied(
  { disk, ownership, input }: Situation,
  adoption: Adoption,
  fresh: readonly FoundFile[],
): Edited & { emission: Emission } {
  const edits = [...adoption.edits, ...layoutEdits(input.workspace, fresh)];
  if (adoption.changes.length + edits.length === 0)
    return { workspace: input.workspace, changes: [], emission: input.planned };
  const after = afterEdits(disk, adoption.changes, edits, ownership);
  refuseOnErrors(checkWorkspace(after.workspace).filter(isError).map(asConflict));
  return { ...after, emission: emitWorkspace(after.workspace) };
}

/** What the next compile would change. */
function pendingPaths(all: readonly Output[], diagnostics: Diagnostic[]): string[] {
  const outputs = all.filter(({ state }) => state !== 'current');
  const hint = 'Make the change in the source, then run `huoban compile --force`.';
  for (const { path: file } of outputs.filter(({ state }) => state === 'edited')) {
    diagnostics.push(finding('not-adopted', `An edit in ${file} could not be carried back.`, { file }, hint));
  }
  return outputs.map(({ path }) => path);
}

/** Adopts unowned host files and carries hand edits back. Returns the changes, all inside `.huoban`. */
export function takeIn(
  realDisk: Disk,
  hosts: readonly Host[],
  surveyed: readonly SurveyedFile[],
  diagnostics: Diagnostic[],
): { changes: Change[]; result: Imported } {
  const situation = assess(realDisk, hosts, surveyed, diagnostics);
  const { disk, ownership, input, edits, unrecorded } = situation;
  const adoption = adoptAll(situation, diagnostics);
  const taken = takenPaths(adoption);
  const fresh = input.found.filter(({ path }) => taken.has(path));

  const after = applied(situation, adoption, fresh);
  const { emission } = after;
  refuseOnErrors(returningLines(input.editedFiles, emission));
  // Text over a budget is still the user's, and compile will say so.
  refuseOnErrors(emission.diagnostics.filter((found) => isError(found) && found.code !== 'budget-exceeded'));
  const unowned = fresh.filter(({ owned }) => !owned);
  const claims = {
    files: [...unrecorded, ...claimedFiles(disk, adoption, unowned, emission, diagnostics)],
    entries: adoption.entries,
  };
  const { records } = trackGenerations(after.workspace, ownership);
  const changes = [...after.changes, ...claimingChanges(disk, emission, ownership, claims, records)];

  const personal = new Set(emission.files.flatMap((file) => (file.personal ? file.path : [])));
  diagnostics.push(
    ...ignoredNote(
      disk,
      unowned.flatMap(({ path }) => (personal.has(path) ? [] : path)),
    ),
  );
  const edited = new Set([...edits.keys(), ...input.editedEntries.map(({ planned }) => planned.file)]);
  const written = unique(after.changes.map(({ path }) => path));
  const backup = backingUp(disk, edited.size > 0 ? written : []);
  const done = disk.with(changes);
  const isIdle = taken.size + after.changes.length === 0;
  const { outputs } = isIdle ? situation : reconcile(done, emission, readOwnership(done), new Map());
  const stillEdited = new Set(outputs.flatMap(({ state, path }) => (state === 'edited' ? path : [])));
  const result = {
    backup: backup.folder,
    adopted: [...taken].filter((path) => !edited.has(path)).sort(),
    carriedBack: [...edited].filter((path) => !stillEdited.has(path)),
    written: written.toSorted(),
    pending: pendingPaths(outputs, diagnostics),
    limited: unique(hostLimits(after.workspace).map(({ entry }) => idOf(entry))),
  };
  return { changes: [...backup.changes, ...changes, ...supportFileChanges(disk)], result };
}
