import type { Envelope, Extensions, HostId, Ref, Status } from '../envelope.js';
import type { HostFile } from '../host-file.js';
import type { JsonMap } from '../json.js';
import type { Requirement } from '../requirement.js';

/**
 * How a layer meets an earlier one of the same name. `append` merges deeply and reports a changed scalar;
 * `override` means such changes and replaces the content; `replace` drops the earlier layer.
 */
export type MergeStrategy = 'append' | 'override' | 'replace';

/** One topic of context. Layers of equal name, `paths` and `directory` merge. */
export interface Layer {
  /**
   * The topic, such as `style`, `architecture`, `commands` or `testing`.
   * @minLength 1
   */
  name: string;
  /** Values for tools to merge, check and hash. A layer with no content shows them as a list. */
  data?: JsonMap;
  /** Markdown for the agent. */
  content?: string;
  /** A heading to write above the content. */
  title?: string;
  /** When the layer is useful. Hosts use it to choose layers that load on demand. */
  description?: string;
  /** How this layer meets an earlier one of the same name. The Profile's `merge` is the default. */
  merge?: MergeStrategy;
  /** Makes any later change to this layer an error. */
  locked?: boolean;
  /** Fills `{{ key }}` in this content from the merged layer's data. */
  template?: boolean;
  /** Globs of the files that the layer is about. */
  paths?: string[];
  /** The folder whose nested context file holds the layer. */
  directory?: string;
  /** Limits the layer to these hosts. */
  hosts?: HostId[];
  /** Whether the layer is always in context, or read when the agent needs it. */
  load?: 'always' | 'onDemand';
  /** The host files that held this text when it was adopted. `compile` keeps it there. */
  files?: HostFile[];
  /** Front matter keys that only one host knows, keyed by host id. */
  extensions?: Extensions;
}

export interface ProfileSpec {
  /** The context, in order. */
  layers: Layer[];
  /** Profiles to apply first, each once. */
  extends?: Ref[];
  /** The default strategy of this Profile's layers. */
  merge?: MergeStrategy;
  /** Policies that apply wherever this Profile does. */
  policyRefs?: Ref[];
  /** What a machine needs for work under this Profile. */
  requirements?: Requirement[];
}

/** Layered context: what an agent should know about a project. */
export interface Profile extends Envelope {
  /** Layered context. */
  kind: 'Profile';
  /** What is wanted. */
  spec: ProfileSpec;
  status?: Status;
}
