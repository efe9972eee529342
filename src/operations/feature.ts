import type { CompileInput, Emission, GeneratedSkill } from '../compile/emission.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { View } from '../explain/view.js';
import type { Adoption, ImportInput } from '../import/adoption.js';
import type { HuobanObject, Kind } from '../standard/objects.js';
import type { Entry, Workspace } from '../workspace/workspace.js';

export interface FileToConvert {
  /** From the workspace's root or, with no workspace, as the caller typed it. */
  file: string;
  text: string;
  /** The lower-case names of the workspace's Profiles and layers, which an import must not merge with. */
  takenNames(): Set<string>;
}

export interface Conversion {
  objects: HuobanObject[];
  diagnostics: Diagnostic[];
}

/** What one part of huoban adds to the operations that they all share. */
export interface Feature {
  /** What is wrong beyond schemas and references. Every command runs it, also when other objects failed to load. */
  check?(workspace: Workspace): Diagnostic[];
  /** Skills to give every host, made from objects. */
  skills?(workspace: Workspace): GeneratedSkill[];
  /** Its host files and entries. It is called only for a workspace with no errors. */
  emit?(input: CompileInput): Emission;
  /** Takes new host files and hand edits into the workspace, for `init` and `import`. */
  adopt?(input: ImportInput): Adoption;
  /** Reads one file as objects, for `import FILE --as KIND`; `undefined` if the file is another feature's. */
  convert?: { [K in Kind]?: (input: FileToConvert) => Conversion | undefined };
  /** The whole answer of `explain --format`, for one object or, with none, for the workspace. */
  formats?: { [Format in 'mermaid' | 'html']?: (workspace: Workspace, entry: Entry | undefined) => string };
  /** An object that is kept outside the object folders, for `explain Kind/name`. */
  find?(workspace: Workspace, id: string): Entry | undefined;
  /** Its part of `explain Kind/name`. The parts of all features are joined. */
  explain?: { [K in Kind]?: (workspace: Workspace, entry: Entry<K>) => View };
}
