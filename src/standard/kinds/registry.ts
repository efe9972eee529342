import type { Envelope, Ref, Status } from '../envelope.js';
import type { Kind } from '../objects.js';

export interface RegistrySource {
  /** What sort of place it is. `local` and `git` sources can be synced. */
  type: 'local' | 'git' | 'http' | 'mcp';
  /** A local source's folder, from the project's root; or the subfolder of a git source. */
  path?: string;
  /** The address of a source that is not local. */
  url?: string;
  /** The branch, tag or commit of a git source. The default is its default branch. */
  ref?: string;
}

export interface RegistryIndex {
  /** Takes only objects of these kinds. */
  includeKinds?: Kind[];
}

export interface RegistrySpec {
  /**
   * Where the objects are.
   * @minItems 1
   */
  sources: RegistrySource[];
  /** Which objects to take. */
  index?: RegistryIndex;
  /** The Policy that applies to what this Registry provides. */
  trustPolicyRef?: Ref;
}

/** Where to find objects. */
export interface Registry extends Envelope {
  /** Where to find objects. */
  kind: 'Registry';
  /** What is wanted. */
  spec: RegistrySpec;
  status?: Status;
}
