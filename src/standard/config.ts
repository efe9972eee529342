import type { HostId, Ref } from './envelope.js';
import type { Bindings } from './kinds/run.js';

/**
 * A number of bytes or tokens.
 * @TJS-type integer
 * @minimum 1
 */
export type Size = number;

/** The most context that a host may load at the start of a session. */
export interface Budget {
  /** In bytes of UTF-8. */
  bytes?: Size;
  /** In estimated tokens. */
  tokens?: Size;
}

/** Budgets by host id; `default` covers the other hosts. A bare number is bytes. */
export interface Budgets {
  [host: string]: Budget | Size;
}

/** How one host path is laid out, where it is not a plain copy. */
export interface PathLayout {
  /** Makes the path a symlink with this target. */
  symlink?: string;
  /** Makes the file this text, which imports another host file, such as `@AGENTS.md`. */
  import?: string;
  /** Gives the file the executable bit. */
  executable?: boolean;
}

/** Layouts by path from the project's root. */
export interface Layout {
  [path: string]: PathLayout;
}

/** The settings of a workspace: `.huoban/config.yaml`. */
export interface Config {
  /** Where editors find the schema. huoban ignores it. */
  $schema?: string;
  /** The hosts that `huoban compile` writes files for. */
  hosts: HostId[];
  /** Profiles to apply first, in this order. The rest of `profiles/` follows by path. */
  profileRefs?: Ref[];
  /** Policies to apply besides those in `policies/`. */
  policyRefs?: Ref[];
  /** Adapters to apply besides those in `adapters/`. */
  adapterRefs?: Ref[];
  bindings?: Bindings;
  budgets?: Budgets;
  layout?: Layout;
  /** Set to false to write nested context files as copies, where huoban would link them to spare a host duplicates. */
  symlinks?: boolean;
}

export const DEFAULT_HOSTS: readonly HostId[] = ['agents', 'claude'];
