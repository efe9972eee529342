import fs from 'node:fs';
import path from 'node:path';
import { formatJson } from '../files/change.js';
import { joinPath, relativePath } from '../files/paths.js';
import { findRoot } from '../files/root.js';
import type { Outcome } from '../index.js';
import type { Options } from './command.js';
import type { Parsed } from './parse.js';
import { githubAnnotations } from './reporters/github.js';
import { sarifLog } from './reporters/sarif.js';

/** Options that every command takes, to print its findings for a CI system. A command's own `--format` comes first. */
export const REPORTER_OPTIONS: Options = {
  format: {
    value: 'FORMAT',
    choices: ['text', 'sarif', 'github'],
    summary: 'Print the findings as a SARIF log or as GitHub annotations',
  },
};

/** The project's path in its repository. CI systems count paths from the repository's root. */
function projectPrefix(cwd: string): string {
  const root = findRoot(cwd) ?? cwd;
  for (let folder = root; folder !== path.dirname(folder); folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, '.git'))) return relativePath(folder, root);
  }
  return '';
}

export const isCiFormat = (format: unknown): format is 'sarif' | 'github' => format === 'sarif' || format === 'github';

/** The outcome in the CI format that the call asked for, if it asked for one. */
export function formatForCi(outcome: Outcome<unknown>, values: Parsed['values']): string | undefined {
  if (!isCiFormat(values.format)) return undefined;
  const prefix = projectPrefix(path.resolve((values.directory as string | undefined) ?? '.'));
  const diagnostics = outcome.diagnostics.map((found) =>
    found.file ? { ...found, file: joinPath(prefix, found.file) } : found,
  );
  return values.format === 'sarif' ? formatJson(sarifLog({ ...outcome, diagnostics })) : githubAnnotations(diagnostics);
}
