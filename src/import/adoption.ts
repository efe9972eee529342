import type { Emission, EntryKey, PlannedEntry, PlannedText } from '../compile/emission.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Change } from '../files/change.js';
import type { Host, HostFeature } from '../hosts/host.js';
import type { HostId } from '../standard/envelope.js';
import type { StringMap } from '../standard/json.js';
import type { SourceEdit } from '../workspace/authoring.js';
import type { Workspace } from '../workspace/workspace.js';

/** A file that a host reads; for a skill, its folder. */
export interface FoundFile {
  /** As the host sees it. Reading it through the Disk follows the symlinks. */
  path: string;
  feature: HostFeature;
  /** The `path` of the table's place that it is in. */
  place: string;
  owner: Host;
  /** The folder of a nested context file, and otherwise `''`. */
  directory: string;
  /** The symlinks on the way to it, with their targets. They are recorded when it is adopted. */
  links: StringMap;
  /** huoban wrote or adopted it. In a shared settings file it owns entries only, so ask `owns`. */
  owned: boolean;
}

/** A found file before the lock is asked about it. */
export type SurveyedFile = Omit<FoundFile, 'owned'>;

export interface EditedFile {
  planned: PlannedText;
  /** The planned content with the hand edit merged in. */
  content: string | Buffer;
}

export interface EditedEntry {
  planned: PlannedEntry;
  /** The value that is in the file now; `undefined` if it was removed by hand. */
  value: unknown;
}

export interface ImportInput {
  /** The workspace as it is; at `init`, usually empty. */
  workspace: Workspace;
  /** The hosts among which limits are worked out. */
  hosts: readonly Host[];
  /** What the workspace compiles to now. */
  planned: Emission;
  found: readonly FoundFile[];
  editedFiles: readonly EditedFile[];
  editedEntries: readonly EditedEntry[];
  owns(entry: EntryKey): boolean;
  /** Whether huoban wrote or adopted the file, even if its source is gone. */
  ownsFile(path: string): boolean;
}

/** What one feature takes into the workspace. An error among its findings stops the whole import. */
export interface Adoption {
  /** New and replaced files, all inside `.huoban`. */
  changes: Change[];
  edits: SourceEdit[];
  /** The host files and skill folders that were adopted or carried back, and so are huoban's as they stand. */
  files: string[];
  /** The same for entries, each with the value that is in the file. */
  entries: EntryKey[];
  diagnostics: Diagnostic[];
}

export const emptyAdoption = (): Adoption => ({ changes: [], edits: [], files: [], entries: [], diagnostics: [] });

/** The `hosts` limit for something that these hosts had: none if all of them had it. */
export function limitTo(had: Iterable<Host>, among: readonly Host[]): HostId[] | undefined {
  const ids = new Set([...had].map((host) => host.id));
  return among.every((host) => ids.has(host.id))
    ? undefined
    : among.flatMap((host) => (ids.has(host.id) ? host.id : []));
}

export const joinAdoptions = (parts: readonly Adoption[]): Adoption => ({
  changes: parts.flatMap((part) => part.changes),
  edits: parts.flatMap((part) => part.edits),
  files: parts.flatMap((part) => part.files),
  entries: parts.flatMap((part) => part.entries),
  diagnostics: parts.flatMap((part) => part.diagnostics),
});
