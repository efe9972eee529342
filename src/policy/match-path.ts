import { foldCase, isWithin } from '../files/paths.js';
import { library } from '../libraries/library.js';
import { matchIf, type Match } from './match-command.js';
import { isKnown, knownStart, UNKNOWN } from './shell/words.js';
import { withSlashes, type Folders } from './steps.js';
import { parsePathPattern } from '../standard/path-pattern.js';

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

/** `file` from `folder`, if it is inside. */
function below(folder: string | undefined, file: string): string | undefined {
  const start = folder === undefined ? undefined : withSlashes(folder).replace(/\/$/, '');
  return start !== undefined && (file === start || file.startsWith(`${start}/`))
    ? file.slice(start.length + 1)
    : undefined;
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

/** Whether a restriction's pattern matches a file, in any letter case. Deleting a folder deletes what is in it. */
export function matchPath(pattern: string, file: string, folders: Folders, isDeleted: boolean): Match {
  const { anchor, glob } = parsePathPattern(foldCase(pattern));
  const folded = foldCase(file);
  const name = folded.slice(folded.lastIndexOf('/') + 1);
  const lastPart = glob.slice(glob.lastIndexOf('/') + 1);
  const base = baseOf(anchor, folders);
  const relative = below(base && foldCase(base), folded);
  if (anchor === 'anywhere') {
    if (covers(`**/${glob}`, relative ?? folded.replace(/^\//, ''))) return 'yes';
  } else if (relative !== undefined) {
    if (relative !== '' && covers(glob, relative)) return 'yes';
    if (isDeleted && isWithin(relative.replace(/\/\*$/, ''), glob)) return 'yes';
  }
  if (isKnown(folded)) {
    // Any folder may hold a `*.pem`, so `src/*` is no reason to ask.
    const typed = anchor === 'anywhere' ? lastPart !== '**' && name.replace(/^\*.*/s, '') : relative;
    return typed && GLOB.test(typed) && mayExpandTo(typed, anchor === 'anywhere' ? lastPart : glob) ? 'maybe' : 'no';
  }
  // In `$ROOT/secrets/a`, what is unknown may be the folder that the pattern starts from.
  if (folded.startsWith(`${UNKNOWN}/`) && covers(glob, folded.slice(2))) return 'maybe';
  const start = knownStart(folded);
  const isElsewhere = anchor !== 'anywhere' && !foldCase(`${withSlashes(base ?? '')}/${glob}`).startsWith(start);
  const mayBeNamed = name.endsWith(UNKNOWN) || covers(name.replaceAll(UNKNOWN, '*'), lastPart.replaceAll('*', ''));
  return !isElsewhere && mayBeNamed ? 'maybe' : 'no';
}

export const matchDomain = (pattern: string, domain: string): Match =>
  pattern !== '*' && !isKnown(domain)
    ? 'maybe'
    : matchIf(
        pattern.startsWith('*') ? domain.endsWith(pattern.slice(1).toLowerCase()) : domain === pattern.toLowerCase(),
      );
