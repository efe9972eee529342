import type { Diagnostic, Location } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import type { SourceDocument } from '../formats/document.js';
import type { Config } from '../standard/config.js';
import { refName, type Ref } from '../standard/envelope.js';
import type { ValuePath } from '../standard/json.js';
import type { Kind, ObjectOf } from '../standard/objects.js';

/** Where a file of objects sits, which decides whether they apply and how their paths are read. */
export interface Placement {
  file: string;
  /** The folder that holds the object folders: `.huoban`, a vendored source, or a loose folder. */
  base: string;
  origin: 'project' | 'personal' | 'vendor';
  /** The kinds that apply from here without being referred to. */
  applies: readonly Kind[];
  /** The Registry that a vendored file came from. */
  registry?: string;
}

/** A valid object and where it is written. Shorthand stays as written; `expand` writes it out. */
export interface Entry<K extends Kind = Kind> extends Placement {
  object: ObjectOf<K>;
  document: SourceDocument;
  /** An Adapter that stands for a skill, subagent or command that no Adapter points at. */
  implied?: true;
}

export interface Workspace {
  disk: Disk;
  /** Files named on the command line, with no `.huoban` around them. */
  loose: boolean;
  config: Config;
  configDocument: SourceDocument | undefined;
  /** Every valid object but the personal ones, in path order. */
  entries: Entry[];
  /** Personal Profiles, which enter no tracked file, hash, evidence or Run. */
  personal: Entry<'Profile'>[];
  /** What loading found. With no error among them, every reference resolves. */
  diagnostics: Diagnostic[];
  get<K extends Kind>(kind: K, ref: Ref): Entry<K> | undefined;
  all<K extends Kind>(kind: K): Entry<K>[];
  /** Whether an object of this name may be written somewhere that failed to load. */
  isBroken(kind: Kind, name: string): boolean;
}

export const isEntryOf = <K extends Kind>(entry: Entry, kind: K): entry is Entry<K> => entry.object.kind === kind;

export const nameOf = (entry: Entry): string => entry.object.metadata.name;

export const idOf = (entry: Entry): string => `${entry.object.kind}/${nameOf(entry)}`;

export const locate = (entry: Entry, path: ValuePath = ['metadata', 'name'], part?: 'key' | 'value'): Location =>
  entry.document.locate(path, part);

/** The objects that the references name; one that dangles has its own finding. */
export const resolveAll = <K extends Kind>(workspace: Workspace, kind: K, refs: readonly Ref[] = []): Entry<K>[] =>
  refs.flatMap((ref) => workspace.get(kind, refName(ref)) ?? []);

const CONFIG_LISTS = { Profile: 'profileRefs', Policy: 'policyRefs', Adapter: 'adapterRefs' } as const;

/** What applies to the whole workspace: the config's list in its order, then the kind's own folder by path. */
export function applied<K extends keyof typeof CONFIG_LISTS>(workspace: Workspace, kind: K): Entry<K>[] {
  const listed = resolveAll(workspace, kind, workspace.config[CONFIG_LISTS[kind]]);
  return [...new Set([...listed, ...workspace.all(kind).filter((entry) => entry.applies.includes(kind))])];
}
