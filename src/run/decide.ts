import { refuse } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import type { DecisionAction, RunCheckpoint } from '../standard/kinds/run-progress.js';
import { optionsAt, requireOpen } from './commands.js';
import type { Verdict } from './events.js';
import { readHistory, shortHash } from './history.js';
import { append, ledgerAt, refuseDiverged, type Ledger } from './ledger.js';
import type { RunState } from './state.js';
import { DECIDED } from './timeline.js';
import { folded } from './values.js';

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

export function requireWords({ note }: Verdict, what: string): void {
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
