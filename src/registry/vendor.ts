import { removing, writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { hashContent } from '../files/text.js';
import { compact } from '../standard/json.js';
import { claimName } from '../standard/objects.js';
import { formatPins, pinFolder, PINS_FILE, publicSource, type Pin } from '../workspace/pins.js';
import { driftOf, filesInCopy } from '../workspace/vendored.js';
import { nameOf } from '../workspace/workspace.js';
import { folderName, hashesOf, sourceName, type Fetched } from './fetch.js';
import type { SourceFiles } from './select.js';
import type { DeclaredSource } from './sources.js';

/** What a sync does to one folder of `.huoban/vendor`. */
export interface CopyPlan {
  /** Absent for a source that is no longer listed. */
  declared?: DeclaredSource;
  before?: Pin;
  after?: Pin;
  changes: Change[];
  /** The files that somebody changed by hand, and that `changes` replace or remove. */
  handEdits: string[];
}

function planCopy(disk: Disk, before: Pin | undefined, after: Pin | undefined, files: SourceFiles): CopyPlan {
  const pin = (before ?? after)!;
  const at = (file: string): string => `${pinFolder(pin)}/${file}`;
  const present = new Set(filesInCopy(disk, pin));
  const writes = [...files].flatMap(([file, { content, executable }]): Change[] => {
    const path = at(file);
    const isThere =
      present.has(file) && disk.type(path) === 'file' && hashContent(disk.bytes(path)!) === hashContent(content);
    // Windows has no executable bit to compare.
    return isThere && (process.platform === 'win32' || disk.stat(path).executable === executable)
      ? []
      : [{ type: 'write', path, content, executable }];
  });
  const changes = [...[...present].filter((file) => !files.has(file)).map((file) => removing(at(file))), ...writes];
  const changed = new Set(changes.map(({ path }) => path));
  const handEdits = driftOf(disk, before ?? { ...pin, files: {} })
    .map(({ file }) => at(file))
    .filter((path) => changed.has(path) && disk.type(path) === 'file');
  return { before, after, changes, handEdits };
}

/** Plans every copy. A source that was not fetched keeps its pin, and a pin with no source goes. */
export function planCopies(
  disk: Disk,
  pins: readonly Pin[],
  sources: Map<DeclaredSource, Fetched | undefined>,
): CopyPlan[] {
  const taken = new Set([...sources.keys()].flatMap(({ pin }) => pin?.folder ?? []));
  const byFolder = new Map(pins.map((pin) => [pin.folder, pin]));
  const kept = [...sources].map(([declared, fetched]): CopyPlan => {
    if (!fetched) return { declared, before: declared.pin, after: declared.pin, changes: [], handEdits: [] };
    const registry = nameOf(declared.registry);
    // An edited source has lost its pin, and takes its old folder again by name, so that the diff is small.
    const folder = declared.pin?.folder ?? claimName(`${folderName(registry)}/${sourceName(declared)}`, taken);
    const source = publicSource(declared.source);
    const after = compact({ registry, source, folder, commit: fetched.commit, files: hashesOf(fetched.files) });
    return { declared, ...planCopy(disk, byFolder.get(folder), after, fetched.files) };
  });
  const dropped = pins.filter(({ folder }) => !taken.has(folder));
  return [...kept, ...dropped.map((pin) => planCopy(disk, pin, undefined, new Map()))];
}

export function pinChanges(disk: Disk, plans: readonly CopyPlan[]): Change[] {
  const pins = plans.flatMap(({ after }) => after ?? []);
  if (pins.length === 0) return [removing(PINS_FILE)];
  const text = formatPins(pins);
  return text === disk.text(PINS_FILE) ? [] : [writing(PINS_FILE, text)];
}
