import type { Emission } from '../compile/emission.js';
import { collecting, finding, isError, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { isWithin } from '../files/paths.js';
import type { Host } from '../hosts/host.js';
import { joinAdoptions, type Adoption, type FoundFile } from '../import/adoption.js';
import { isAmong } from '../import/discover.js';
import { flattenedLinks, layoutEdits } from '../import/layout.js';
import { hostLimits } from '../import/limits.js';
import { ignoredNote, type SurveyedFile } from '../import/survey.js';
import { unique } from '../standard/json.js';
import { claimingChanges } from '../sync/claims.js';
import { entryId } from '../sync/entry-outputs.js';
import { generationEdits, trackGenerations } from '../sync/generations.js';
import { handEdits } from '../sync/hand-edits.js';
import { readOwnership, recorded, type Ownership } from '../sync/lock.js';
import { isBlocked } from '../sync/output.js';
import { reconcile } from '../sync/reconcile.js';
import { editingSources, editorSchemaChanges, type SourceEdit } from '../workspace/authoring.js';
import { loadWorkspace } from '../workspace/load.js';
import { idOf, type Workspace } from '../workspace/workspace.js';
import { emitWorkspace, FEATURES } from './features.js';
import { valid } from './open.js';

export interface Imported {
  /** The host files and skill folders that were adopted. */
  adopted: string[];
  /** The host files whose edits were carried back. */
  carriedBack: string[];
  /** The files of the workspace that were written. */
  written: string[];
  /** The host files that the next compile would change. */
  pending: string[];
  /** The objects that only some hosts get, as `Kind/name`. */
  limited: string[];
}

/** The workspace after these changes, with every stated generation raised where they changed its spec. */
export function afterEdits(
  disk: Disk,
  changes: Change[],
  edits: SourceEdit[],
  ownership: Ownership,
): { workspace: Workspace; changes: Change[] } {
  const edited = [...changes, ...editingSources(disk, edits)];
  const workspace = loadWorkspace(disk.with(edited));
  const generations = trackGenerations(workspace, ownership);
  const owed = generations.owed.filter(({ entry }) => edited.some(({ path }) => path === entry.file));
  if (owed.length === 0) return { workspace, changes: edited };
  const raised = [...edited, ...editingSources(workspace.disk, generationEdits({ ...generations, owed }))];
  return { workspace: loadWorkspace(disk.with(raised)), changes: raised };
}

/** The files on disk that an adopted path stands for: the symlinks on the way, and for a folder what is planned in it. */
function claimedFiles(disk: Disk, adoption: Adoption, found: readonly FoundFile[], emission: Emission): string[] {
  const adopted = new Set([...adoption.files, ...adoption.entries.map(({ file }) => file)]);
  const links = found.flatMap((file) => (adopted.has(file.path) ? Object.keys(file.links) : []));
  const real = new Set(adoption.files.map((path) => disk.resolve(path)));
  const isInAdopted = (path: string): boolean =>
    path !== '' && (real.has(path) || isInAdopted(path.slice(0, Math.max(0, path.lastIndexOf('/')))));
  return unique([
    ...links,
    ...adoption.files.map((path) => disk.place(path)),
    ...real,
    ...emission.files.map(({ path }) => path).filter(isInAdopted),
  ]);
}

/** Adopts unowned host files and carries hand edits back. Returns the changes, all inside `.huoban`. */
export function takeIn(
  realDisk: Disk,
  hosts: readonly Host[],
  surveyed: readonly SurveyedFile[],
  diagnostics: Diagnostic[],
): { changes: Change[]; result: Imported } {
  const flattened = flattenedLinks(realDisk, surveyed);
  const disk = realDisk.with([...flattened].map(([path, target]) => ({ type: 'link', path, target })));
  const { workspace } = valid(loadWorkspace(disk));
  const ownership = readOwnership(disk);
  const planned = emitWorkspace(workspace);
  const before = reconcile(disk, planned, ownership, new Map());
  const edits = handEdits(disk, planned, before.outputs, ownership, diagnostics);

  // An edited file with no planned text behind it, such as one that became a symlink, is adopted afresh.
  const owned = new Set(
    before.outputs.filter((output) => !isBlocked(output) || edits.has(output.path)).map(({ path }) => path),
  );
  const found = surveyed.map((file): FoundFile => {
    const links = flattened.has(file.path) ? { [file.path]: flattened.get(file.path)! } : file.links;
    return { ...file, links, owned: isAmong(disk, file, owned) };
  });
  refuseOnErrors(diagnostics);
  const input = {
    workspace,
    hosts,
    planned,
    found,
    editedFiles: [...edits.values()],
    editedEntries: before.editedEntries,
    ownsFile: (path: string) => recorded(ownership, 'files', path).length > 0,
    owns: (entry: Parameters<typeof entryId>[0]) => recorded(ownership, 'entries', entryId(entry)).length > 0,
  };
  const adoption = joinAdoptions(
    FEATURES.flatMap((feature) => collecting(diagnostics, () => feature.adopt?.(input)) ?? []),
  );
  const taken = new Set([...adoption.files, ...adoption.entries.map(({ file }) => file)]);
  for (const found of adoption.diagnostics) diagnostics.push(found);
  for (const [path, { planned: file }] of edits) {
    if (taken.has(file.path) || [...taken].some((folder) => isWithin(folder, file.path))) adoption.files.push(path);
    else if (!diagnostics.some(isError))
      diagnostics.push(
        finding('import-conflict', `${path} is computed from ${file.origin.locate(0).file}.`, { file: path }),
      );
  }
  refuseOnErrors(diagnostics);

  const layout = layoutEdits(
    workspace,
    found.filter((file) => taken.has(file.path)),
  );
  const after = afterEdits(disk, adoption.changes, [...adoption.edits, ...layout], ownership);
  const emission = emitWorkspace(valid(after.workspace).workspace);
  refuseOnErrors(emission.diagnostics.filter(({ code }) => code !== 'budget-exceeded').filter(isError));
  const current = before.outputs
    .filter(({ state, path }) => state === 'current' && before.written.files.has(path))
    .map(({ path }) => path);
  const claims = { files: [...current, ...claimedFiles(disk, adoption, found, emission)], entries: adoption.entries };
  const { records } = trackGenerations(after.workspace, ownership);
  const recording = claimingChanges(disk, emission, ownership, claims, records);

  const settled = disk.with([...after.changes, ...recording]);
  const pending = reconcile(settled, emission, readOwnership(settled), records).outputs.filter(
    (output) => output.state !== 'current',
  );
  for (const { path } of pending.filter((output) => output.state === 'edited')) {
    diagnostics.push(
      finding(
        'not-adopted',
        `An edit in ${path} could not be carried back.`,
        { file: path },
        'Make the change in the source, then run `huoban compile --force`.',
      ),
    );
  }
  const carriedBack = unique([...edits.keys(), ...before.editedEntries.map((entry) => entry.planned.file)]);
  const adopted = [...taken].filter((path) => !carriedBack.includes(path)).sort();
  const personal = new Set(emission.files.flatMap((file) => (file.personal ? file.path : [])));
  diagnostics.push(
    ...ignoredNote(
      disk,
      adopted.filter((path) => !personal.has(path) && !owned.has(path)),
    ),
  );
  const result = {
    adopted,
    carriedBack,
    written: unique(after.changes.map(({ path }) => path)).sort(),
    pending: pending.map(({ path }) => path),
    limited: unique(hostLimits(after.workspace).map(({ entry }) => idOf(entry))),
  };
  return { changes: [...after.changes, ...recording, ...editorSchemaChanges(disk)], result };
}
