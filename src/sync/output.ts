import type { Change } from '../files/change.js';

/** `edited` and `occupied` outputs hold something of the user's, so only `--force` makes their changes. */
export type OutputState = 'current' | 'create' | 'update' | 'remove' | 'edited' | 'occupied';

/** One host path, as the disk has it and as `compile` wants it. */
export interface Output {
  path: string;
  state: OutputState;
  /** What brings the disk into line. */
  changes: Change[];
  /** For a shared file, the entries that are in the way. */
  blockedKeys?: string[];
}

export const isBlocked = ({ state }: Output): boolean => state === 'edited' || state === 'occupied';
