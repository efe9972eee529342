import { toChange, type PlannedFile } from '../compile/emission.js';
import { removing } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { isWithin, WORKSPACE } from '../files/paths.js';
import { normalizeText } from '../files/text.js';
import { isHostPath, isPersonalPath } from '../hosts/lookup.js';
import { diskFingerprint, fingerprint, type Fingerprint } from './fingerprint.js';
import { conflictSides, recorded, recordedKeys, type Ownership } from './lock.js';
import type { Output } from './output.js';

export const sidesAt = (disk: Disk, path: string): string[] =>
  disk.type(path) === 'file' ? conflictSides(normalizeText(disk.bytes(path)!.toString())) : [];

/** Whether the path holds one of the known versions; after a git merge, one on each side of the conflicts. */
function isUntouched(disk: Disk, path: string, known: Fingerprint[]): boolean {
  if (known.some((like) => diskFingerprint(disk, path, like) === like)) return true;
  const sides = sidesAt(disk, path);
  return (
    sides.length > 1 &&
    sides.every((side) =>
      (['text', 'frontMatter'] as const).some((format) => known.includes(fingerprint(format, side))),
    )
  );
}

/** A file that git left with conflict markers, and that has no line which the sources lack. */
function isSpareMerge(disk: Disk, file: PlannedFile): boolean {
  const sides = sidesAt(disk, file.path);
  if (sides.length < 2 || file.type !== 'file') return false;
  const planned = new Set(file.content.toString().split('\n'));
  return sides.every((side) => side.split('\n').every((line) => planned.has(line)));
}

function isCurrent(disk: Disk, file: PlannedFile, wanted: Fingerprint): boolean {
  if (file.type === 'link' || disk.type(file.path) !== 'file')
    return diskFingerprint(disk, file.path, wanted) === wanted;
  const bytes = disk.bytes(file.path)!;
  const isSame = typeof file.content === 'string' ? bytes.toString() === file.content : bytes.equals(file.content);
  return isSame || fingerprint(file.format, bytes) === wanted;
}

function plannedOutput(disk: Disk, file: PlannedFile, wanted: Fingerprint, ownership: Ownership): Output {
  const { path } = file;
  const changes = [toChange(file)];
  const type = disk.type(path);
  if (type === 'folder') return { path, state: disk.walk(path).length > 0 ? 'occupied' : 'create', changes };
  if (!type) {
    const twin = disk.caseTwin(path);
    return twin
      ? { path: twin, state: 'occupied', changes: [removing(twin), ...changes] }
      : { path, state: 'create', changes };
  }
  if (isCurrent(disk, file, wanted)) {
    // An executable bit that somebody added is theirs, and Windows has none.
    const lacksMode =
      file.type === 'file' && file.executable && process.platform !== 'win32' && !disk.stat(path).executable;
    return lacksMode ? { path, state: 'update', changes } : { path, state: 'current', changes: [] };
  }
  const known = recorded(ownership, 'files', path);
  if (known.length === 0) return { path, state: 'occupied', changes };
  return { path, state: isUntouched(disk, path, known) || isSpareMerge(disk, file) ? 'update' : 'edited', changes };
}

function leftovers(disk: Disk, planned: ReadonlyMap<PlannedFile, Fingerprint>, ownership: Ownership): Output[] {
  const paths = new Set([...planned.keys()].map(({ path }) => path));
  return [...recordedKeys(ownership, 'files')].flatMap((path): Output[] => {
    if (paths.has(path) || !(isHostPath(path) || isWithin(WORKSPACE, path))) return [];
    const type = disk.type(path);
    // Behind a new symlink the old path is another file, which may be a planned one.
    if (!type || type === 'folder' || paths.has(disk.place(path))) return [];
    if (isUntouched(disk, path, recorded(ownership, 'files', path)))
      return [{ path, state: 'remove', changes: [removing(path)] }];
    // Known only from another branch, it is this branch's own file. A personal one is in no lock.
    return isPersonalPath(path) || ownership.locks.some((lock) => lock.files.has(path))
      ? [{ path, state: 'edited', changes: [removing(path)] }]
      : [];
  });
}

/** Compares the planned files, given with their fingerprints, with the disk. */
export function fileOutputs(
  disk: Disk,
  planned: ReadonlyMap<PlannedFile, Fingerprint>,
  ownership: Ownership,
): Output[] {
  const old = leftovers(disk, planned, ownership);
  const cleared = old.length > 0 ? disk.with(old.flatMap(({ changes }) => changes)) : disk;
  return [...old, ...[...planned].map(([file, wanted]) => plannedOutput(cleared, file, wanted, ownership))];
}
