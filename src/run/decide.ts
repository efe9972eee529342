import { refuse } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import type { DecisionAction, RecordState, RunCheckpoint, RunRecord } from '../standard/kinds/run-progress.js';
import { optionsAt, requireOpen } from './commands.js';
import type { Verdict } from './events.js';
import { readHistory, shortHash } from './history.js';
import { append, ledgerAt, refuseDiverged, type Ledger } from './ledger.js';
import { folded } from './predicate.js';
import { projectHash } from './project-hash.js';
import { recordNamed } from './records.js';
import type { RunState } from './state.js';
import { DECIDED } from './timeline.js';

/** The Checkpoint that is to be decided, if it takes this action and is the one that the caller saw. */
export function requireCheckpoint(state: RunState, action: DecisionAction, id: string | undefined): RunCheckpoint {
  requireOpen(state);
  const back =
    action === 'requestChanges' ? 'To send the work back all the same, pass --to STAGE and no --id.' : undefined;
  const checkpoint =
    state.pending[0]?.checkpoint ??
    refuse('no-checkpoint', `Run ${state.name} waits for no decision.`, undefined, back);
  if (id !== undefined && folded(id) !== folded(checkpoint.id))
    refuse('run-moved', `The decision is for ${id}, and the Run waits at ${checkpoint.id}: ${checkpoint.reason}`);
  if (checkpoint.actions.includes(action)) return checkpoint;
  const commands = optionsAt(state.name, checkpoint).map(({ command }) => `\`${command}\``);
  const hint = `Use ${listOf(commands, 'or')}.`;
  const code = checkpoint.cause === 'altered' ? 'run-altered' : 'invalid-decision';
  return refuse(code, `${checkpoint.id} cannot be ${DECIDED[action]}: ${checkpoint.reason}`, undefined, hint);
}

function requireWords({ note }: Verdict, what: string): void {
  if (!note?.trim()) refuse('usage', `${what} needs the person's words.`, undefined, 'Pass --note TEXT.');
}

/** Settles the Checkpoint that the Run waits at. With none, a person can still send the work back to a named stage. */
export function decide(ledger: Ledger, verdict: Verdict, id: string | undefined): void {
  requireOpen(ledger.state);
  if (verdict.action === 'requestChanges' && verdict.to !== undefined && ledger.state.pending.length === 0 && !id)
    append(ledger, { type: 'interrupted' });
  const checkpoint = requireCheckpoint(ledger.state, verdict.action, id);
  if (verdict.action === 'answer') requireWords(verdict, 'An answer');
  const { returnTo, hashes } = checkpoint;
  const to = verdict.action === 'requestChanges' ? (verdict.to ?? returnTo[0]!) : undefined;
  if (to !== undefined && !returnTo.includes(to)) {
    const hint = `Pass --to ${listOf(returnTo, 'or')}.`;
    refuse('invalid-decision', `${checkpoint.id} cannot send the work back to "${to}".`, undefined, hint);
  }
  append(ledger, { type: 'decided', checkpoint: checkpoint.id, decision: { ...verdict, to }, hashes });
}

const STATES: Partial<Record<RunRecord['type'], RecordState[]>> = {
  finding: ['open', 'deferred', 'pendingVerification', 'resolved', 'dismissed'],
  decision: ['dismissed'],
};

function requireProof({ disk, state }: Ledger, finding: string, cited: string | undefined): string {
  if (folded(cited) === 'manual') return 'manual';
  const evidence = state.evidence.find(({ id }) => folded(id) === folded(cited));
  const unfit = (problem: string): never => refuse('evidence-unfit', `${finding} cannot be resolved: ${problem}.`);
  if (!evidence) return unfit(cited === undefined ? 'no evidence is cited' : `there is no evidence "${cited}"`);
  if (!evidence.findings?.includes(finding)) unfit(`${evidence.id} was not run for it`);
  if (evidence.exitCode !== 0) unfit(`${evidence.id} exited with ${evidence.exitCode}`);
  if (evidence.projectHash !== projectHash(disk)) unfit(`the project has changed since ${evidence.id}`);
  return evidence.id;
}

export interface Marking {
  record: string;
  state?: string;
  evidence?: string;
}

/** A person moves a finding to another state, or unpins a decision. */
export function mark(ledger: Ledger, verdict: Verdict, marking: Marking): void {
  requireOpen(ledger.state);
  const unknown = `The Run has no record "${marking.record}".`;
  const { id, type } =
    recordNamed(ledger.state, marking.record) ??
    refuse('invalid-record', unknown, undefined, didYouMean(marking.record, ledger.state.records.keys()));
  const allowed = STATES[type] ?? refuse('invalid-decision', `${id} is a ${type}, whose state is not set by hand.`);
  const state =
    allowed.find((known) => folded(known) === folded(marking.state).replace('-', '')) ??
    refuse('usage', `${id} needs a state.`, undefined, `Pass --state ${listOf(allowed, 'or')}.`);
  if (type === 'finding' && (state === 'resolved' || state === 'dismissed')) requireWords(verdict, 'Closing a finding');
  const evidence = state === 'resolved' ? requireProof(ledger, id, marking.evidence) : undefined;
  append(ledger, { type: 'marked', record: id, state, decision: verdict, evidence });
}

/** A person keeps one of the histories of a Run that was advanced apart. The others' files stay. */
export function keepHistory(disk: Disk, folder: string, verdict: Verdict, keep: string): Ledger {
  const history = readHistory(disk, folder);
  if (history.heads.length === 1) refuse('no-checkpoint', `${folder} has only one history.`);
  const [head, rival] = history.heads.filter((hash) => shortHash(hash).startsWith(folded(keep)));
  if (!head || rival) return refuseDiverged(folder, history);
  const ledger = ledgerAt(disk, folder, history, head);
  append(ledger, { type: 'chose', dropped: history.heads.filter((hash) => hash !== head), decision: verdict });
  return ledger;
}
