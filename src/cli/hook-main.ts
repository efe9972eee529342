import { findRoot, realPath } from '../files/root.js';
import { cachedState } from '../guard/cache.js';
import { parseCall } from '../guard/calls.js';
import { guardCall } from '../guard/guard.js';
import { hookedHost } from '../hosts/permissions/launchers.js';
import { loadBundle } from '../libraries/bundles.js';
import { readInput, speak } from './hook-io.js';

/**
 * The entry of `huoban hook HOST`. It has a bundle of its own, since hosts run it before every tool call.
 * It answers from the cache; without a fresh one, the whole program reads the workspace and makes it.
 */
export function main(argv: string[]): void {
  const host = hookedHost(argv[1]!);
  const root = findRoot(realPath('.'));
  const state = host && root && cachedState(root);
  if (state) speak(() => guardCall(state, host, parseCall(readInput()), root));
  else (loadBundle('cli') as { main(argv: string[]): void }).main(argv);
}
