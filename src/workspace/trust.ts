import { parentOf } from '../files/paths.js';
import { isText, normalizeText } from '../files/text.js';
import { hashBytes, hashValue } from '../standard/hash.js';
import type { StringMap } from '../standard/json.js';
import type { TrustLevel } from '../standard/kinds/trust.js';
import { SKILL_FOLDER } from '../standard/limits.js';
import { expand } from '../standard/shorthand.js';
import { adapterFile } from './adapter-sources.js';
import { idOf, isEntryOf, type Entry, type Workspace } from './workspace.js';

/** The hash of a file, the same under any line endings. */
export const hashContent = (bytes: Buffer): string =>
  hashBytes(isText(bytes) ? normalizeText(bytes.toString()) : bytes);

/** The hashes of the files that an object points at, keyed by their path from the file's or skill's own folder. */
export function fileHashes({ disk }: Workspace, entry: Entry): StringMap {
  const file = isEntryOf(entry, 'Adapter') ? adapterFile(disk, entry) : undefined;
  if (file === undefined || !isEntryOf(entry, 'Adapter')) return {};
  const folder = parentOf(file);
  const files = entry.object.spec.source.type === 'skillMd' && folder ? disk.walk(folder) : [file];
  return Object.fromEntries(
    files.map((path) => {
      const bytes = disk.bytes(path, SKILL_FOLDER);
      return [
        path.slice((folder && folder.length + 1) || 0),
        bytes ? hashContent(bytes) : hashBytes(disk.linkTarget(path)),
      ];
    }),
  );
}

/** What a review pins: the object's spec and the files that it points at. */
export const subjectHash = (workspace: Workspace, entry: Entry): string =>
  hashValue({ spec: expand(entry.object).spec, files: fileHashes(workspace, entry) });

export interface Review {
  /** `current` pins today's content, `expired` pins other content, and `unpinned` has no `subjectHash`. */
  state: 'none' | 'unpinned' | 'expired' | 'current';
  /** The level that counts: an expired review, or none, leaves the object untrusted. */
  level: TrustLevel;
  record?: Entry<'Trust'>;
}

const recordsBySubject = new WeakMap<Workspace, Map<string, Entry<'Trust'>[]>>();

function recordsOf(workspace: Workspace, entry: Entry): Entry<'Trust'>[] {
  let index = recordsBySubject.get(workspace);
  if (!index) {
    recordsBySubject.set(workspace, (index = new Map<string, Entry<'Trust'>[]>()));
    for (const record of workspace.all('Trust').filter(({ origin }) => origin === 'project')) {
      const { kind, name } = record.object.spec.subjectRef;
      index.set(`${kind}/${name}`, [...(index.get(`${kind}/${name}`) ?? []), record]);
    }
  }
  return index.get(idOf(entry)) ?? [];
}

const LEVELS: readonly TrustLevel[] = ['untrusted', 'unknown', 'reviewed', 'trusted'];

/** How the workspace's own Trust records judge an object. Of several that hold, the least trusting counts. */
export function reviewOf(workspace: Workspace, entry: Entry): Review {
  const rank = (record: Entry<'Trust'>): number => LEVELS.indexOf(record.object.spec.level);
  const records = recordsOf(workspace, entry).toSorted((a, b) => rank(a) - rank(b));
  if (records.length === 0) return { state: 'none', level: 'untrusted' };
  const hash = subjectHash(workspace, entry);
  const holding = records.filter(({ object }) => (object.spec.subjectHash ?? hash) === hash);
  if (!holding[0]) return { state: 'expired', level: 'untrusted', record: records[0] };
  const pinned = holding.find(({ object }) => object.spec.subjectHash);
  return { state: pinned ? 'current' : 'unpinned', level: holding[0].object.spec.level, record: pinned ?? holding[0] };
}

export const isApproved = ({ state, level }: Review): boolean => state === 'current' && LEVELS.indexOf(level) > 1;

/** Whether an object may act or grant on a host. A synced one needs a current review. */
export const isAdmitted = (workspace: Workspace, entry: Entry): boolean =>
  entry.origin !== 'vendor' || isApproved(reviewOf(workspace, entry));
