import { baseName, foldCase, isWithin } from '../files/paths.js';
import { library } from '../libraries/library.js';
import { matchIf, type Match } from './match-command.js';
import { isKnown, knownStart, UNKNOWN } from './shell/words.js';
import { withSlashes, type Folders } from './steps.js';
import { parsePathPattern, type PathPattern } from '../standard/path-pattern.js';

const GLOB = /[*?[{]/;
const matchers = new Map<string, (file: string) => boolean>();

/** Whether a glob matches a path or one of its folders. */
function covers(glob: string, file: string): boolean {
  if (!GLOB.test(glob)) return isWithin(glob, file);
  // Compiling a glob costs more than the rest of a verdict, and most fail on their literal parts.
  const literals = /[[{\\]/.test(glob) ? [] : glob.split(/[*?/]/);
  if (!literals.every((literal) => file.includes(literal))) return false;
  if (!matchers.has(glob)) {
    const options = { dot: true, nonegate: true, noextglob: true };
    const escaped = glob.replace(/[()|]/g, '\\$&');
    matchers.set(glob, library('picomatch').picomatch([escaped, `${escaped}/**`], options));
  }
  return matchers.get(glob)!(file);
}

/** `C:/Users` is `/c/Users`, as Claude Code and Git Bash spell it, so that a pattern with `//` can match it. */
const fromTop = (file: string): string =>
  withSlashes(file).replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);

/** `file` from `folder`, if it is inside. */
function below(folder: string | undefined, file: string): string | undefined {
  if (folder === undefined) return undefined;
  const [start, whole] = [fromTop(folder).replace(/\/$/, ''), fromTop(file)];
  return whole === start || whole.startsWith(`${start}/`) ? whole.slice(start.length + 1) : undefined;
}

function baseOf(anchor: string, { root, home }: Folders): string | undefined {
  return anchor === 'home' ? home : anchor === 'absolute' ? '' : root;
}

/** Whether an allow's pattern covers a file. One with no `/` stops at the project's edge. */
export function coversPath(pattern: string, file: string, folders: Folders): boolean {
  const { anchor, glob } = parsePathPattern(pattern);
  const relative = below(baseOf(anchor, folders), file);
  return isKnown(file) && !!relative && covers(anchor === 'anywhere' ? `**/${glob}` : glob, relative);
}

/** Whether the shell could expand a glob to a file that a pattern matches. Its `*` passes over hidden names. */
function mayExpandTo(typed: string, glob: string): boolean {
  const [parts, wanted] = [typed.split('/'), glob.replace(/\/\*\*$/, '').split('/')];
  const finds = (part: string, name: string): boolean =>
    covers(name, part) || ((part.startsWith('.') || !name.startsWith('.')) && covers(part, name.replaceAll('*', '')));
  return parts.length >= wanted.length && wanted.every((name, at) => finds(parts[at]!, name));
}

/** Whether a path that is typed as a glob may stand for a file that a pattern matches. */
function globMayMatch({ anchor, glob }: PathPattern, file: string, relative = ''): boolean {
  if (anchor !== 'anywhere') return GLOB.test(relative) && mayExpandTo(relative, glob);
  const [name, wanted] = [baseName(file), baseName(glob)];
  // Any folder may hold a `*.pem`, so `src/*` is no reason to ask.
  return wanted !== '**' && !name.startsWith('*') && GLOB.test(name) && mayExpandTo(name, wanted);
}

/** Whether a path with an unknown part may turn out to be a file that a pattern matches. */
function unknownMayMatch({ anchor, glob }: PathPattern, file: string, base = ''): boolean {
  // In `$ROOT/secrets/a`, what is unknown may be the folder that the pattern starts from.
  if (file.startsWith(`${UNKNOWN}/`) && covers(glob, file.slice(2))) return true;
  if (anchor !== 'anywhere' && !`${fromTop(base)}/${glob}`.startsWith(fromTop(knownStart(file)))) return false;
  const name = baseName(file);
  return name.endsWith(UNKNOWN) || covers(name.replaceAll(UNKNOWN, '*'), baseName(glob).replaceAll('*', ''));
}

/** Whether a restriction's pattern matches a file, in any letter case. Deleting a folder deletes what is in it. */
export function matchPath(pattern: string, named: string, folders: Folders, isDeleted: boolean): Match {
  const parsed = parsePathPattern(foldCase(pattern));
  const { anchor, glob } = parsed;
  const file = foldCase(named);
  const folder = baseOf(anchor, folders);
  const base = folder && foldCase(folder);
  const relative = below(base, file);
  if (anchor === 'anywhere') {
    if (covers(`**/${glob}`, relative ?? file.replace(/^\//, ''))) return 'yes';
  } else if (relative !== undefined) {
    if (relative !== '' && covers(glob, relative)) return 'yes';
    if (isDeleted && isWithin(relative.replace(/\/\*$/, ''), glob)) return 'yes';
  }
  const mayMatch = isKnown(file) ? globMayMatch(parsed, file, relative) : unknownMayMatch(parsed, file, base);
  return mayMatch ? 'maybe' : 'no';
}

export const matchDomain = (pattern: string, domain: string): Match =>
  pattern !== '*' && !isKnown(domain)
    ? 'maybe'
    : matchIf(
        pattern.startsWith('*') ? domain.endsWith(pattern.slice(1).toLowerCase()) : domain === pattern.toLowerCase(),
      );
