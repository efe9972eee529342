import { refuse, Refusal } from '../diagnostics/diagnostic.js';
import { isWithin, WORKSPACE } from '../files/paths.js';
import { checkPolicy, personalAmong, resolveTeamPath, type Outcome } from '../index.js';
import type { Scope } from './tool.js';

export function resultOf<Result>({ result, diagnostics }: Outcome<Result>): Result {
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

/** The same for a word that may name a file to read. A tool is no way round the Policy's rules on reading. */
export function readable(scope: Scope, word: string): string {
  const { path, isFile } = resultOf(resolveTeamPath({ ...scope, path: word }));
  if (!isFile || isWithin(WORKSPACE, path)) return word;
  const hint = 'Ask the user to run the command.';
  if (CREDENTIAL_FILE.test(path)) refuse('unsafe-path', `${word} may hold credentials.`, undefined, hint);
  const { verdict } = resultOf(checkPolicy({ ...scope, read: word }));
  if (verdict === 'deny' || verdict === 'requireApproval')
    refuse('unsafe-path', `The Policy does not let ${word} be read unasked.`, undefined, hint);
  return word;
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
