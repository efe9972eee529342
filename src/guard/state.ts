import type { Location } from '../diagnostics/diagnostic.js';
import type { Permission } from '../hosts/permissions/dialect.js';
import type { Judged } from '../policy/evaluate.js';
import type { HostId } from '../standard/envelope.js';

export interface GuardRule extends Judged, Location {
  /** The object that it is in, as `Kind/name`. */
  policy: string;
}

/** All that the guard knows of a workspace. It is plain data, so that it can be cached. */
export interface GuardState {
  /** The restrictions in force. */
  rules: GuardRule[];
  /** For each host that has the guard and cannot always ask through it, the asks that are in its own files now. */
  asks: Partial<Record<HostId, Permission[]>>;
  /** Why the Policies cannot be read, and the files in which that can be mended. */
  broken?: { problem: string; files: string[] };
}

export interface ReadState {
  state: GuardState;
  /** The files and folders whose change may change the state. With none, it must not be cached. */
  sources: string[];
}
