import fs from 'node:fs';
import type { Disk } from '../files/disk.js';
import { foldersAbove, LOCAL } from '../files/paths.js';
import { version } from '../libraries/version.js';
import type { GuardState, ReadState } from './state.js';

const CACHE_FOLDER = `${LOCAL}/cache`;
const CACHE_FILE = `${CACHE_FOLDER}/guard.json`;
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

/**
 * Caches a state, unless a source changed so close to `readAt` that its next change could go unseen.
 * `written` are the files that this process has just written, as the workspace's only writer.
 */
export function cacheState(disk: Disk, { state, sources }: ReadState, readAt: number, written: string[]): void {
  const own = new Set(written.flatMap((file) => [file, ...foldersAbove(file)]));
  const stamps = sources.map((file) => stampOf(disk.root, file));
  const isSettled = stamps.every((stamp, at) =>
    stamp % 1000 === 0 ? stamp < readAt - COARSE_TICK_MS : stamp < readAt - FINE_TICK_MS || own.has(sources[at]!),
  );
  if (!isSettled || sources.length === 0) return;
  // A hook must not wait for another writer, and needs no transaction: a torn cache is no JSON, and so no cache.
  const placeOf = (file: string): string => disk.absolute(disk.resolve(file));
  fs.mkdirSync(placeOf(CACHE_FOLDER), { recursive: true });
  fs.writeFileSync(placeOf(`${CACHE_FOLDER}/.gitignore`), '*\n');
  fs.writeFileSync(
    placeOf(CACHE_FILE),
    JSON.stringify({ version: version(), sources, stamps, state } satisfies Cached),
  );
}
