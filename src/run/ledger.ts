import { refuse } from '../diagnostics/diagnostic.js';
import { formatJson, removing, writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { baseName } from '../files/paths.js';
import { hashValue } from '../standard/hash.js';
import { RUN_FORMAT, type LockedRun, type Occurrence, type RunEvent } from './events.js';
import { applyEvent, fold } from './fold.js';
import { chainTo, eventFile, lastMark, lastMarks, readHistory, shortHash, type History } from './history.js';
import { ENDED_FILE, LOCKED_FILE, requireRunFolder, RESOLVED_FILE, RUNS } from './names.js';
import { fileHash } from './project-hash.js';
import { hashesOf, initialState, type RunState } from './state.js';
import { describeEvent } from './timeline.js';

/** One open copy of a Run: its state, and the changes that would store what has been added to it. */
export interface Ledger {
  disk: Disk;
  state: RunState;
  events: RunEvent[];
  changes: Change[];
  /** An Artifact was found altered. The state shows it, and it is stored only with a decision about it. */
  alteration?: Occurrence;
}

function stamp({ events }: Ledger, occurrence: Occurrence): RunEvent {
  const last = events.at(-1);
  const place = { sequence: events.length + 1, previous: last && hashValue(last), time: new Date().toISOString() };
  return JSON.parse(JSON.stringify({ format: RUN_FORMAT, ...place, ...occurrence })) as RunEvent;
}

function store(ledger: Ledger, occurrence: Occurrence): RunEvent {
  const event = stamp(ledger, occurrence);
  ledger.events.push(event);
  ledger.changes.push(writing(eventFile(ledger.state.folder, event), formatJson(event)));
  return event;
}

/** Adds an event. Nothing is on disk until the ledger's changes are committed. */
export function append(ledger: Ledger, occurrence: Occurrence): void {
  if (ledger.alteration && occurrence.type === 'decided') store(ledger, ledger.alteration);
  applyEvent(ledger.state, store(ledger, occurrence));
}

/** The ledger's changes, and then those to the files that say which event is the last and whether the Run has ended. */
export function changesToStore({ disk, state: { folder, ended }, events, changes }: Ledger): Change[] {
  if (changes.length === 0) return [];
  const ending = `${folder}/${ENDED_FILE}`;
  return [
    ...changes,
    ...lastMarks(disk, folder).map(removing),
    writing(lastMark(folder, events.at(-1)!), ''),
    ended ? writing(ending, '') : removing(ending),
  ];
}

export function startLedger(disk: Disk, name: string, locked: LockedRun): Ledger {
  const folder = `${RUNS}/${name}`;
  const { run, ...resolved } = locked;
  const changes = [
    writing(`${folder}/${RESOLVED_FILE}`, formatJson(resolved)),
    writing(`${folder}/${LOCKED_FILE}`, formatJson(run)),
    // Many projects ignore `artifacts/` or `*.log`, and git converts the line endings of text that is not UTF-8 too.
    writing(`${folder}/.gitignore`, '![!.]*\n'),
    writing(`${folder}/.gitattributes`, '/artifacts/* -text\n'),
  ];
  const ledger: Ledger = { disk, state: initialState(name, folder, locked), events: [], changes };
  append(ledger, { type: 'started', run: hashValue(run), resolved: hashValue(resolved) });
  return ledger;
}

/** The first Artifact that the Run rests on and that is no longer what was submitted. */
function findAlteration(disk: Disk, state: RunState): Occurrence | undefined {
  const standing = state.trail.flatMap(({ at, skipped }) => (skipped ? [] : state.stages[at]!.result!));
  const awaited = state.departure ? state.stages[state.at]!.result : state.pending[0]?.held;
  for (const submission of awaited ? [...standing, awaited] : standing) {
    for (const [path, hash] of Object.entries(hashesOf(state, submission))) {
      if (fileHash(disk, path) !== hash) return { type: 'altered', stage: submission.stage, path };
    }
  }
  return undefined;
}

export function ledgerAt(disk: Disk, folder: string, history: History, head: string): Ledger {
  const events = chainTo(history, head);
  const state = fold(baseName(folder), folder, history.locked, events);
  const ledger: Ledger = { disk, state, events, changes: [], alteration: findAlteration(disk, state) };
  if (ledger.alteration) applyEvent(state, stamp(ledger, ledger.alteration));
  return ledger;
}

export function refuseDiverged(folder: string, { heads, events }: History): never {
  const sides = heads.map((head) => `${shortHash(head)} (${describeEvent(events.get(head)!)})`);
  const hint = `A person chooses the one to keep: huoban checkpoint answer ${baseName(folder)} --keep ID`;
  const message = `Run ${baseName(folder)} was advanced in ${heads.length} ways, which end at ${sides.join(' and ')}.`;
  return refuse('run-diverged', message, undefined, hint);
}

/** Opens the named Run, or the only open one. It needs nothing of the workspace but the Run's own folder. */
export function openLedger(disk: Disk, name: string | undefined): Ledger {
  const folder = requireRunFolder(disk, name);
  const history = readHistory(disk, folder);
  if (history.heads.length > 1) refuseDiverged(folder, history);
  return ledgerAt(disk, folder, history, history.heads[0]!);
}
