import { library } from '../libraries/library.js';
import { unique } from '../standard/json.js';

// huoban's globs start at the project's root, except that one with no `/` matches at any depth. `!` excludes.

export const isExclusion = (glob: string): boolean => glob.startsWith('!');

/** Drops the spellings of the root, on which hosts disagree. */
export const fromRoot = (glob: string): string => glob.replace(/^(!?)\.?\/+/, '$1');

/** A glob for a host that takes no exclusions and matches a folder's name only as a file. */
export function fileGlobs(glob: string): string[] {
  if (isExclusion(glob)) return [];
  const plain = fromRoot(glob);
  if (plain.endsWith('/')) return [`${plain}**`];
  return /[*?.\]}][^/]*$/.test(plain) ? [plain] : [plain, `${plain}/**`];
}

/** The same for a host where a glob with no `/` matches only at the root. */
export const deepGlobs = (glob: string): string[] =>
  fileGlobs(glob).map((each) => (glob.includes('/') || each.startsWith('**') ? each : `**/${each}`));

const MOST_BRACES = 5;

function expandBraces(glob: string): string[] {
  const isWorthIt =
    glob.includes(',') && !glob.includes('..') && glob.length < 400 && glob.split('{').length <= MOST_BRACES;
  return isWorthIt ? library('braces').braces.expand(glob) : [glob];
}

/** The same for a host that also splits a list at every comma, even inside braces. */
export const flatGlobs = (glob: string): string[] => deepGlobs(glob).flatMap(expandBraces);

/** The globs of a layer with a `directory`, from the project's root. */
export function globsBelow(directory: string, globs: readonly string[]): string[] {
  if (!directory) return [...globs];
  // `?` stands for a character that would be syntax, since hosts share no way to escape one.
  const folder = directory.replace(/[*[\]{}(),!]/g, '?');
  if (globs.length === 0) return [`${folder}/**`];
  return unique(
    globs.map((glob) => {
      const inner = fromRoot(glob).replace(/^!/, '');
      const below = inner.startsWith(`${directory}/`) ? inner : `${folder}/${glob.includes('/') ? '' : '**/'}${inner}`;
      return isExclusion(glob) ? `!${below}` : below;
    }),
  );
}

export function matchesGlobs(globs: readonly string[], file: string): boolean {
  const matches = (glob: string): boolean => library('picomatch').picomatch(deepGlobs(glob), { dot: true })(file);
  const given = globs.filter((glob) => fromRoot(glob).replace(/^!/, ''));
  return (
    given.some((glob) => !isExclusion(glob) && matches(glob)) &&
    !given.some((glob) => isExclusion(glob) && matches(glob.slice(1)))
  );
}
