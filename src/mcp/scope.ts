import { refuse, Refusal } from '../diagnostics/diagnostic.js';
import { isWithin, WORKSPACE } from '../files/paths.js';
import { typedPath } from '../files/root.js';
import { checkPolicy, personalAmong, resolveTeamPath, type Outcome } from '../index.js';
import { unique } from '../standard/json.js';
import type { Scope } from './tool.js';

function resultOf<Result>({ result, diagnostics }: Outcome<Result>): Result {
  if (result === null) throw new Refusal(diagnostics);
  return result;
}

export const scopeAt = (cwd: string | undefined): Scope => ({
  cwd: resultOf(resolveTeamPath({ cwd, path: '' })).root,
  personal: false,
});

/** Gives a path back, once it is known to stay in the project and to lead to nothing personal. */
export function confined(scope: Scope, path: string): string {
  resultOf(resolveTeamPath({ ...scope, path }));
  return path;
}

const CREDENTIAL_FILE = /(?:^|\/)\.(?:env(?:rc|\.[^/]*)?|npmrc|netrc|pypirc)$|\.(?:pem|key|p12|tfvars)$/i;

function refuseUnreadable(scope: Scope, file: string): void {
  const hint = 'Ask the user to run the command.';
  if (CREDENTIAL_FILE.test(file)) refuse('unsafe-path', `${file} may hold credentials.`, undefined, hint);
  if (isWithin(WORKSPACE, file)) return;
  const { verdict } = resultOf(checkPolicy({ ...scope, read: file }));
  if (verdict === 'deny' || verdict === 'requireApproval')
    refuse('unsafe-path', `The Policy does not let ${file} be read unasked.`, undefined, hint);
}

/** The same for a word that may name a file or folder to read. A tool is no way round the Policy's rules on reading. */
export function readable(scope: Scope, word: string): string {
  const { root, path, files } = resultOf(resolveTeamPath({ ...scope, path: word }));
  // A rule may name a symlink as well as what it leads to.
  const typed = files.includes(path) ? [typedPath(root, root, word)] : [];
  for (const file of unique([...typed, ...files])) refuseUnreadable(scope, file);
  return word;
}

/** The same for a file that is given back word for word, which a settings file with its credentials must not be. */
export function readableProse(scope: Scope, word: string): string {
  if (/\.(?:jsonc?|toml|ya?ml)$/i.test(resultOf(resolveTeamPath({ ...scope, path: word })).path))
    refuse('usage', `${word} is no prose.`, undefined, 'Give a file such as AGENTS.md.');
  return readable(scope, word);
}

export const personalIn = (scope: Scope, paths: string[]): Set<string> =>
  new Set(resultOf(personalAmong({ ...scope, paths })));

/** An operation that writes must see personal Profiles, so its findings about them are emptied. */
export function withoutPersonalFindings<Result>(scope: Scope, outcome: Outcome<Result>): Outcome<Result> {
  const personal = personalIn(
    scope,
    outcome.diagnostics.flatMap(({ file }) => file ?? []),
  );
  const diagnostics = outcome.diagnostics.flatMap((found) => {
    const { file = '', code, severity } = found;
    if (!personal.has(file)) return found;
    const hint = 'Ask the user to run the same command in a terminal.';
    return severity === 'error'
      ? { code, severity, message: "One of the user's personal files stops this.", hint }
      : [];
  });
  return { ...outcome, diagnostics };
}
