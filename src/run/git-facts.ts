import type * as ChildProcess from 'node:child_process';
import { createRequire } from 'node:module';
import { WORKSPACE } from '../files/paths.js';

export interface GitFacts {
  /** Empty while `HEAD` is detached. */
  branch: string;
  /** The files that are changed, staged or new, from the repository's root. */
  uncommitted: string[];
}

const STATUS_CODE = 'XY ';

/** What git prints, unless it fails, as it does outside a repository. */
function askGit(root: string, args: readonly string[]): string | undefined {
  // Loaded only here, since the module costs start-up time.
  const { spawnSync } = createRequire(import.meta.url)('node:child_process') as typeof ChildProcess;
  const options = { cwd: root, encoding: 'utf8', maxBuffer: Infinity } as const;
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', ...args], options);
  return status === 0 ? stdout : undefined;
}

/** Where the project stands in git, leaving out the workspace and the files in `apartFrom`. */
export function gitFacts(root: string, apartFrom: readonly string[]): GitFacts | undefined {
  const paths = ['.', ...[WORKSPACE, ...apartFrom].map((path) => `:(exclude,literal)${path}`)];
  const status = askGit(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--', ...paths]);
  const branch = askGit(root, ['branch', '--show-current']);
  if (status === undefined || branch === undefined) return undefined;
  const entries = status.split('\0').filter(Boolean);
  return { branch: branch.trim(), uncommitted: entries.map((entry) => entry.slice(STATUS_CODE.length)) };
}
