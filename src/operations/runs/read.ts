import { collecting, finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { baseName } from '../../files/paths.js';
import { requireRoot } from '../../files/root.js';
import { settledDisk } from '../../files/transaction.js';
import { briefMarkdown } from '../../run/brief-markdown.js';
import { briefOf, type Brief } from '../../run/brief.js';
import { editedSources } from '../../run/drift.js';
import { readHistory } from '../../run/history.js';
import { openLedger, type Ledger } from '../../run/ledger.js';
import { ARCHIVE, requireRunFolder, runNames, RUNS } from '../../run/names.js';
import { inHand } from '../../run/state.js';
import { checkpointObject, phaseOf, runObject } from '../../run/status.js';
import { timelineOf, type TimelineEntry } from '../../run/timeline.js';
import { alteredArtifacts, alteredEnding, namedArtifacts } from '../../run/verify.js';
import { refName } from '../../standard/envelope.js';
import { compact } from '../../standard/json.js';
import type { Checkpoint } from '../../standard/kinds/checkpoint.js';
import type { Run, RunPhase } from '../../standard/kinds/run.js';
import { operation, type CommonOptions, type Outcome } from '../outcome.js';
import { readLedger, type RunOptions } from './change.js';

function driftOf(ledger: Ledger): Diagnostic[] {
  const { alteration } = ledger;
  if (alteration?.type !== 'altered') return editedSources(ledger);
  const message = `${alteration.path} has changed since it was submitted, so any approval of it is void.`;
  const hint = 'Restore the file, or have the stage redone with `huoban checkpoint request-changes`.';
  return [{ ...finding('run-altered', message, { file: alteration.path }, hint), severity: 'warning' }];
}

/** What the Run needs now, as data and in `markdown`. It loads none of the workspace's objects. */
export function nextInRun(options: RunOptions = {}): Outcome<Brief & { markdown: string }> {
  return operation(options, () => {
    const ledger = readLedger(options);
    const brief = briefOf(ledger);
    return { result: { ...brief, markdown: briefMarkdown(brief) }, diagnostics: driftOf(ledger) };
  });
}

export function runStatus(options: RunOptions = {}): Outcome<Run> {
  return operation(options, () => {
    const ledger = readLedger(options);
    return { result: runObject(ledger), diagnostics: driftOf(ledger) };
  });
}

/** A Run's events, a line each. */
export const runTimeline = (options: RunOptions = {}): Outcome<TimelineEntry[]> =>
  operation(options, () => ({ result: timelineOf(readLedger(options).events) }));

/** Reads each Run in turn. One that cannot be read gives a warning, and does not hide the others. */
function eachRun<T>(
  disk: Disk,
  parent: string,
  view: (ledger: Ledger) => T[],
): { result: T[]; diagnostics: Diagnostic[] } {
  const found: Diagnostic[] = [];
  const result = runNames(disk, parent).flatMap((name) => collecting(found, () => view(openLedger(disk, name))) ?? []);
  return { result, diagnostics: found.map((each) => ({ ...each, severity: 'warning' })) };
}

export interface RunSummary {
  name: string;
  flow: string;
  phase: RunPhase;
  currentStage?: string;
  /** The time of its last event. */
  updated: string;
  /** The value of its first input, which usually says what it is about. */
  subject?: string;
}

export function listRuns(options: CommonOptions & { archived?: boolean } = {}): Outcome<RunSummary[]> {
  return operation(options, () =>
    eachRun(settledDisk(requireRoot(options.cwd)), options.archived ? ARCHIVE : RUNS, ({ state, events }) => {
      const { flowRef, inputs = {} } = state.locked.run.spec;
      const subject = Object.values(inputs).find((value) => typeof value === 'string');
      const currentStage = state.ended ? undefined : inHand(state).stage.id;
      const [name, flow, phase] = [state.name, refName(flowRef), phaseOf(state)];
      return [compact({ name, flow, phase, currentStage, updated: events.at(-1)!.time, subject })];
    }),
  );
}

/** The Checkpoints that wait, in every Run; or every Checkpoint of one Run. */
export function listCheckpoints(options: RunOptions = {}): Outcome<Checkpoint[]> {
  return operation(options, () => {
    if (options.run === undefined) {
      return eachRun(settledDisk(requireRoot(options.cwd)), RUNS, ({ state }) =>
        state.pending.map(({ checkpoint }) => checkpointObject(state, checkpoint)),
      );
    }
    const { state } = readLedger(options);
    return { result: state.checkpoints.map((checkpoint) => checkpointObject(state, checkpoint)) };
  });
}

export interface VerifyResult {
  run: string;
  events: number;
  artifacts: number;
}

/** Finds an altered or missing event or Artifact. Someone who rewrites the hashes too is not found. */
export function verifyRun(options: RunOptions = {}): Outcome<VerifyResult> {
  return operation(options, () => {
    const disk = settledDisk(requireRoot(options.cwd));
    const folder = requireRunFolder(disk, options.run);
    const history = readHistory(disk, folder);
    const named = namedArtifacts(folder, history);
    const diagnostics = alteredArtifacts(disk, folder, named);
    collecting(diagnostics, () => diagnostics.push(...alteredEnding(openLedger(disk, baseName(folder)))));
    return { result: { run: baseName(folder), events: history.events.size, artifacts: named.size }, diagnostics };
  });
}
