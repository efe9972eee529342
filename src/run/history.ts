import { collecting, finding, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { baseName } from '../files/paths.js';
import { hashValue } from '../standard/hash.js';
import { isDeeperThan, isMap, type JsonMap } from '../standard/json.js';
import { MAX_NESTING, RUN_FILE } from '../standard/limits.js';
import { RUN_FORMAT, type LockedRun, type RunEvent } from './events.js';
import { LOCKED_FILE, RESOLVED_FILE } from './names.js';

/** The digits of a hash that name files and histories. */
export const shortHash = (hash: string): string => hash.slice('sha256:'.length).slice(0, 12);

// Two branches that advance one Run write different names, so git merges them and huoban sees both.
const eventName = (event: RunEvent, hash = hashValue(event)): string =>
  `${String(event.sequence).padStart(5, '0')}-${shortHash(hash)}`;

export const eventFile = (folder: string, event: RunEvent): string => `${folder}/events/${eventName(event)}.json`;

const MARK = 'last-';

/** A file whose name says which event is the last. It is empty, since git follows no rename of an empty file. */
export const lastMark = (folder: string, event: RunEvent): string => `${folder}/${MARK}${eventName(event)}`;

export const lastMarks = (disk: Disk, folder: string): string[] =>
  disk.list(folder).flatMap(([name]) => (name.startsWith(MARK) ? `${folder}/${name}` : []));

// What huoban stores wraps objects that are themselves within the limit.
function readStored(disk: Disk, file: string): JsonMap {
  let value: unknown;
  try {
    value = JSON.parse(disk.text(file, RUN_FILE) ?? '');
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (!isMap(value) || isDeeperThan(value, 2 * MAX_NESTING))
    return refuse('run-altered', `${file} is missing, or is not the JSON that huoban wrote.`, { file });
  if (Number(value.format) > RUN_FORMAT) refuse('run-format', `${file} was written by a newer huoban.`, { file });
  return value;
}

export interface History {
  locked: LockedRun;
  /** By hash. */
  events: Map<string, RunEvent>;
  /** The hashes of the last events. There are several when branches advanced the Run apart. */
  heads: string[];
}

function readEvents(disk: Disk, folder: string, diagnostics: Diagnostic[]): Map<string, RunEvent> {
  const events = new Map<string, RunEvent>();
  for (const [name] of disk.list(`${folder}/events`).filter(([entry]) => /^[^.].*\.json$/.test(entry))) {
    const file = `${folder}/events/${name}`;
    const event = collecting(diagnostics, () => readStored(disk, file)) as RunEvent | undefined;
    if (!event) continue;
    const hash = hashValue(event);
    if (`${eventName(event, hash)}.json` === name) events.set(hash, event);
    else diagnostics.push(finding('run-altered', `${file} has changed since it was written.`, { file }));
  }
  return events;
}

/** Reads a Run's files, and refuses unless each is as it was written and none is missing. */
export function readHistory(disk: Disk, folder: string): History {
  const diagnostics: Diagnostic[] = [];
  const files = { run: `${folder}/${LOCKED_FILE}`, resolved: `${folder}/${RESOLVED_FILE}` };
  const stored = { resolved: readStored(disk, files.resolved), run: readStored(disk, files.run) };
  const locked = { ...stored.resolved, run: stored.run } as unknown as LockedRun;
  const events = readEvents(disk, folder, diagnostics);
  refuseOnErrors(diagnostics);
  for (const mark of lastMarks(disk, folder)) {
    const file = `${folder}/events/${baseName(mark).slice(MARK.length)}.json`;
    if (!disk.isFile(file)) refuse('run-altered', `The last event, ${file}, is missing.`, { file: mark });
  }
  if (events.size === 0) refuse('run-altered', `${folder} has no events.`, { file: files.run });
  const followed = new Set<string | undefined>();
  for (const event of events.values()) {
    for (const part of ['run', 'resolved'] as const) {
      if (event.type === 'started' && event[part] !== hashValue(stored[part]))
        refuse('run-altered', `${files[part]} has changed since the Run started.`, { file: files[part] });
    }
    if (event.type !== 'started' && !events.has(event.previous ?? '')) {
      const file = eventFile(folder, event);
      refuse('run-altered', `The event before ${file} is missing.`, { file });
    }
    for (const hash of [event.previous, ...(event.type === 'chose' ? event.dropped : [])]) followed.add(hash);
  }
  // A choice follows what it dropped too, so that opposite choices on two branches are still two heads.
  return { locked, events, heads: [...events.keys()].filter((hash) => !followed.has(hash)) };
}

/** The events that lead to a head, in order. */
export function chainTo({ events }: History, head: string): RunEvent[] {
  const chain: RunEvent[] = [];
  for (let event = events.get(head); event; event = events.get(event.previous ?? '')) chain.push(event);
  return chain.reverse();
}
