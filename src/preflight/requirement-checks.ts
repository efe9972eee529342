import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import { normalizePath, pathProblem } from '../files/paths.js';
import { library } from '../libraries/library.js';
import type { Requirement } from '../standard/requirement.js';
import { locate } from '../workspace/workspace.js';
import { parsePlatforms, PLATFORM_NAMES } from './platforms.js';
import type { Requester } from './resolve.js';

type Problem = (message: string, field: keyof Requirement, hint?: string) => Diagnostic;

// The usual ranges, which are known to be valid without loading the library.
const PLAIN_RANGE = /^(?:[<>]=?|[~^])?(?:0|[1-9]\d{0,8})(?:\.(?:0|[1-9]\d{0,8})){0,2}$/;

function* problemsOf(
  { type, name, version, tools, origin, reviewStatus }: Requirement,
  problem: Problem,
): Generator<Diagnostic> {
  if (origin === 'inferred' && !reviewStatus)
    yield problem('An inferred Requirement must carry reviewStatus.', 'origin', 'Add `reviewStatus: pending`.');
  if (version !== undefined && type !== 'executable')
    yield problem('Only an executable has a version.', 'version', 'Remove it.');
  else if (version !== undefined && !PLAIN_RANGE.test(version) && !library('programs').validRange(version))
    yield problem(`"${version}" is not a semver range.`, 'version', 'Write a range such as ">=20" or "^2.40".');
  if (tools && type !== 'mcpServer') yield problem('Only an mcpServer has tools.', 'tools', 'Remove them.');
  if (type === 'env' && /[\s=${}]/.test(name))
    yield problem('This is not the name of a variable.', 'name', 'Write the name alone, with no `$` and no value.');
  const unsafe = type === 'file' && pathProblem(normalizePath(name));
  if (unsafe) yield problem(`The required file ${unsafe}.`, 'name', "Write a path from the project's root.");
  for (const { system } of type === 'platform' ? parsePlatforms(name) : []) {
    if (PLATFORM_NAMES.includes(system)) continue;
    const hint = didYouMean(system, PLATFORM_NAMES) ?? 'Use linux, macos, windows or unix.';
    yield { ...problem(`No machine has the platform "${system}".`, 'name', hint), severity: 'warning' };
  }
}

/** What makes an object's Requirements impossible to check. */
export const checkRequirements = (entry: Requester): Diagnostic[] =>
  (entry.object.spec.requirements ?? []).flatMap((requirement, index) => [
    ...problemsOf(requirement, (message, field, hint) =>
      finding('invalid-requirement', message, locate(entry, ['spec', 'requirements', index, field]), hint),
    ),
  ]);
