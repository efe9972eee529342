import fs from 'node:fs';
import path from 'node:path';
import { isKnown } from '../policy/shell/words.js';
import { withSlashes, type Step } from '../policy/steps.js';

/** Where a path leads once symlinks are followed. Its last parts need not exist. */
export function followed(file: string): string {
  let existing = file;
  while (!fs.existsSync(existing) && existing !== path.dirname(existing)) existing = path.dirname(existing);
  return path.join(fs.realpathSync.native(existing), file.slice(existing.length));
}

/** The steps, and for a file behind a symlink the same step on the file that it leads to. */
export function withRealPaths(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => {
    const { path: file, sideEffect } = step;
    if (!file || !isKnown(file)) return step;
    // To delete a symlink leaves the file that it leads to.
    const real = withSlashes(
      sideEffect === 'deleteFile' ? path.join(followed(path.dirname(file)), path.basename(file)) : followed(file),
    );
    return real === file ? step : [step, { ...step, path: real, allow: 'covered', isBehindLink: true }];
  });
}
