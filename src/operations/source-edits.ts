import type { Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { generationEdits, trackGenerations } from '../sync/generations.js';
import type { Ownership } from '../sync/lock.js';
import { editingSources, type SourceEdit } from '../workspace/authoring.js';
import { loadWorkspace } from '../workspace/load.js';
import type { Workspace } from '../workspace/workspace.js';

export interface Edited {
  workspace: Workspace;
  changes: Change[];
}

/** The workspace after these changes, with every stated generation raised where they changed its spec. */
export function afterEdits(disk: Disk, changes: Change[], edits: SourceEdit[], ownership: Ownership): Edited {
  const edited = [...changes, ...editingSources(disk, edits)];
  const workspace = loadWorkspace(disk.with(edited));
  const generations = trackGenerations(workspace, ownership);
  const paths = new Set(edited.map(({ path }) => path));
  const owed = generations.owed.filter(({ entry }) => paths.has(entry.file));
  if (owed.length === 0) return { workspace, changes: edited };
  const raised = [...edited, ...editingSources(workspace.disk, generationEdits({ ...generations, owed }))];
  return { workspace: loadWorkspace(disk.with(raised)), changes: raised };
}
