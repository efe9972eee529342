import fs from 'node:fs';
import { writing, type Change } from '../files/change.js';
import { LOCAL } from '../files/paths.js';
import { version } from '../libraries/version.js';
import type { GuardState } from './state.js';

const CACHE_FILE = `${LOCAL}/cache/guard.json`;
// A file that changes twice within one tick of its file system's clock keeps its stamp.
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

interface Cached {
  version: string;
  /** The files and folders that the state was made from, and the stamp of each. */
  sources: string[];
  stamps: number[];
  state: GuardState;
}

/** The time of a path's last change, which no program can set back, and which a checkout cannot bring along. */
const stampOf = (root: string, file: string): number =>
  fs.statSync(`${root}/${file}`, { throwIfNoEntry: false })?.ctimeMs ?? 0;

/** The cached state, unless a source has changed. It looks at no file's content, and so needs no parser. */
export function cachedState(root: string): GuardState | undefined {
  try {
    const cached = JSON.parse(fs.readFileSync(`${root}/${CACHE_FILE}`, 'utf8')) as Cached;
    const isBound = cached.version === version() && cached.stamps.some((stamp) => stamp > 0);
    return isBound && cached.stamps.every((stamp, at) => stampOf(root, cached.sources[at]!) === stamp)
      ? cached.state
      : undefined;
  } catch {
    // Whatever is wrong with a cache, the sources are still there.
    return undefined;
  }
}

/** Caches a state, unless a source changed so close to `readAt` that its next change could go unseen. */
export function cachingState(root: string, state: GuardState, sources: string[], readAt: number): Change[] {
  const stamps = sources.map((file) => stampOf(root, file));
  const isSettled = stamps.every((stamp) => stamp < readAt - (stamp % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS));
  const cached: Cached = { version: version(), sources, stamps, state };
  return isSettled && sources.length > 0 ? [writing(CACHE_FILE, JSON.stringify(cached))] : [];
}
