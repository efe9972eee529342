import { collecting } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { baseName, normalizePath, parentOf } from '../files/paths.js';
import { hashContent } from '../files/text.js';
import { hashBytes, hashValue } from '../standard/hash.js';
import { groupBy, type StringMap } from '../standard/json.js';
import type { TrustLevel } from '../standard/kinds/trust.js';
import { SKILL_FOLDER } from '../standard/limits.js';
import { expand } from '../standard/shorthand.js';
import { adapterFile, findSourceFile, isSkillFile } from './adapter-sources.js';
import { isDataFile } from './discover.js';
import { isSkillPart } from './skill-parts.js';
import { idOf, isEntryOf, type Entry, type Workspace } from './workspace.js';

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|php|pl|sh|bash|ps1|cmd|bat|jar)$/i;

function skillFiles(disk: Disk, folder: string, seen = new Set<string>()): string[] {
  if (seen.has(disk.resolve(folder))) return [];
  seen.add(disk.resolve(folder));
  return disk
    .walk(folder, isSkillPart)
    .filter(isSkillPart)
    .flatMap((file) => (disk.type(file) === 'link' && disk.isFolder(file) ? skillFiles(disk, file, seen) : file));
}

/** The project's own program and scripts that a server or hook runs. */
function scriptFiles(disk: Disk, entry: Entry<'Adapter'>): [key: string, file: string][] {
  const { type, command = '', args = [] } = entry.object.spec.source;
  const words = [...(type === 'hook' ? command.replace(/["']/g, '').split(/[\s;&|]+/) : [command]), ...args];
  return words.flatMap((word, index): [string, string][] => {
    const typed = word.replace(/^\$\{?\w+\}?\//, '');
    const isProgram = SCRIPT.test(typed) || (index === 0 && /[\\/]/.test(word));
    if (!isProgram || /node_modules|venv[\\/]/.test(typed)) return [];
    const file = collecting([], () =>
      findSourceFile(disk, { ...entry, base: entry.origin === 'vendor' ? entry.base : '' }, typed),
    );
    return file === undefined ? [] : [[normalizePath(typed), file]];
  });
}

function pointedFiles(workspace: Workspace, entry: Entry<'Adapter'>): [key: string, file: string][] {
  const file = adapterFile(workspace.disk, entry);
  if (file === undefined) return [];
  const folder = parentOf(file);
  if (!folder || !isSkillFile(file)) return [[baseName(file), file]];
  // An object kept beside the skill, such as its own Trust record, has a hash of its own.
  const objects = objectFiles(workspace);
  return skillFiles(workspace.disk, folder)
    .filter((path) => !objects.has(path))
    .map((path) => [path.slice(folder.length + 1), path]);
}

function once<Key extends object, Value>(cache: WeakMap<Key, Value>, key: Key, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key)!;
}

const objectFileSets = new WeakMap<Workspace, Set<string>>();

const objectFiles = (workspace: Workspace): Set<string> =>
  once(objectFileSets, workspace, () => new Set(workspace.entries.map(({ file }) => file).filter(isDataFile)));

/** The hashes of the files that an object points at, keyed by their path from the file's or skill's own folder. */
export function fileHashes(workspace: Workspace, entry: Entry): StringMap {
  if (!isEntryOf(entry, 'Adapter')) return {};
  const { disk } = workspace;
  return Object.fromEntries(
    [...pointedFiles(workspace, entry), ...scriptFiles(disk, entry)].map(([key, file]) => {
      const bytes = disk.bytes(file, SKILL_FOLDER);
      return [key.normalize('NFC'), bytes ? hashContent(bytes) : hashBytes(disk.linkTarget(file))];
    }),
  );
}

const subjectHashes = new WeakMap<Entry, string>();

/** What a review pins: the object's spec and the files that it points at. */
export const subjectHash = (workspace: Workspace, entry: Entry): string =>
  once(subjectHashes, entry, () => hashValue({ spec: expand(entry.object).spec, files: fileHashes(workspace, entry) }));

export interface Review {
  /** `current` pins today's content, `expired` pins other content, and `unpinned` has no `subjectHash`. */
  state: 'none' | 'unpinned' | 'expired' | 'current';
  /** The level that counts: an expired review, or none, leaves the object untrusted. */
  level: TrustLevel;
  record?: Entry<'Trust'>;
}

const recordsBySubject = new WeakMap<Workspace, Map<string, Entry<'Trust'>[]>>();

/** The workspace's own Trust records about an object. A Registry's never count. */
export function recordsOf(workspace: Workspace, entry: Entry): Entry<'Trust'>[] {
  const index = once(recordsBySubject, workspace, () =>
    groupBy(
      workspace.all('Trust').filter(({ origin }) => origin === 'project'),
      ({ object }) => `${object.spec.subjectRef.kind}/${object.spec.subjectRef.name}`,
    ),
  );
  return index.get(idOf(entry)) ?? [];
}

export const TRUST_LEVELS: readonly TrustLevel[] = ['untrusted', 'unknown', 'reviewed', 'trusted'];

export const leastTrusting = (levels: readonly TrustLevel[]): TrustLevel =>
  TRUST_LEVELS.find((level) => levels.includes(level)) ?? 'untrusted';

/** How the workspace's own Trust records judge an object. Of several that hold, the least trusting counts. */
export function reviewOf(workspace: Workspace, entry: Entry): Review {
  const rank = (record: Entry<'Trust'>): number => TRUST_LEVELS.indexOf(record.object.spec.level);
  const records = recordsOf(workspace, entry).toSorted((a, b) => rank(a) - rank(b));
  if (records.length === 0) return { state: 'none', level: 'untrusted' };
  const hash = subjectHash(workspace, entry);
  const holding = records.filter(({ object }) => (object.spec.subjectHash ?? hash) === hash);
  if (!holding[0]) return { state: 'expired', level: 'untrusted', record: records[0] };
  const pinned = holding.find(({ object }) => object.spec.subjectHash);
  return { state: pinned ? 'current' : 'unpinned', level: holding[0].object.spec.level, record: pinned ?? holding[0] };
}

export const isApproved = ({ state, level }: Review): boolean =>
  state === 'current' && (level === 'reviewed' || level === 'trusted');

/** Whether an object may act or grant on a host. A synced one needs a current review. */
export const isAdmitted = (workspace: Workspace, entry: Entry): boolean =>
  entry.origin !== 'vendor' || isApproved(reviewOf(workspace, entry));
