import path from 'node:path';
import { collecting } from '../diagnostics/diagnostic.js';
import { isWithin, LOCAL, parentOf, relativePath, WORKSPACE } from '../files/paths.js';
import { findRoot, realPath } from '../files/root.js';
import { library } from '../libraries/library.js';
import { LOCK_FILE } from '../sync/lock.js';
import { isDataFile, isMarkdownFile } from '../workspace/discover.js';
import { compile, type CompileOptions, type CompileResult } from './compile.js';
import type { Outcome } from './outcome.js';

// An editor's save is several events, and the watcher drops repeats for 50 ms.
const SETTLE_MS = 80;

function isSource(file: string): boolean {
  if (parentOf(file) === LOCAL && (isDataFile(file) || isMarkdownFile(file))) return true;
  if (isWithin(LOCAL, file)) return file === LOCAL || isWithin(`${LOCAL}/profiles`, file);
  return ![LOCK_FILE, `${WORKSPACE}/runs`, `${WORKSPACE}/schemas`].some((ignored) => isWithin(ignored, file));
}

/** Compiles now and after every change to the sources, until the returned function is called. */
export function watch(
  options: CompileOptions,
  onOutcome: (outcome: Outcome<CompileResult>) => void,
): () => Promise<void> {
  const run = (): void => onOutcome(compile(options));
  const root = collecting([], () => findRoot(realPath(options.cwd ?? '.')));
  if (root === undefined) {
    run();
    return () => Promise.resolve();
  }
  let timer: NodeJS.Timeout | undefined;
  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(run, SETTLE_MS);
  };
  const watcher = library('watch').watch(path.join(root, WORKSPACE), {
    ignoreInitial: true,
    ignored: (file) => !isSource(relativePath(root, file)),
  });
  watcher.on('ready', run).on('all', schedule).on('error', schedule);
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
