import type { Output } from '../sync/output.js';
import type { Workspace } from '../workspace/workspace.js';

/** The evidence files of a valid workspace against what is in `folder`, a path from the project's root. */
export function evidenceOutputs(_workspace: Workspace, _folder: string): Output[] {
  return [];
}
