import { refuse } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import type { DecisionAction, RunCheckpoint } from '../standard/kinds/run-progress.js';
import type { RunState } from './state.js';

/** A word that a shell passes on as it is. */
export const shellWord = (word: string): string =>
  /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const execCommand = (run: string, label: string): string =>
  `\`huoban run exec ${run} --label ${shellWord(label)} -- COMMAND\``;

const APPROVING: Partial<Record<RunCheckpoint['cause'], string>> = {
  limit: 'accept the work as it is',
  attempts: 'accept the refused submission as it is',
  request: 'allow it',
  policy: 'let it run',
};

export interface Option {
  action: DecisionAction;
  meaning: string;
  command: string;
}

/** Each decision that a Checkpoint takes, and the command that records it. */
export function optionsAt(run: string, { id, stage, cause, actions, returnTo, approves }: RunCheckpoint): Option[] {
  const flags = `${run} --id ${id} --by NAME --note "THEIR WORDS"`;
  const decide = (verb: string): string => `huoban checkpoint ${verb} ${flags}`;
  const [first, ...others] = returnTo;
  const elsewhere = others.length > 0 ? ` (or add --to ${listOf(others, 'or')})` : '';
  const options: Record<DecisionAction, [meaning: string, command: string]> = {
    approve: [APPROVING[cause] ?? 'approve', decide('approve')],
    answer: [approves ? 'answer, and so approve' : 'answer', decide('answer')],
    apply: ['write the fragments that they select, such as 1,3', `huoban run apply ${flags} --select NUMBERS`],
    requestChanges: [
      `${cause === 'question' ? 'answer, and ' : ''}${first === stage ? 'redo' : 'go back to'} ${first}${elsewhere}`,
      decide('request-changes'),
    ],
    reject: [cause === 'request' ? 'decline it' : 'end the Run as failed', decide('reject')],
  };
  return actions.map((action) => ({ action, meaning: options[action][0], command: options[action][1] }));
}

export function requireOpen({ name, ended }: RunState): void {
  if (ended) refuse('run-ended', `Run ${name} has ended as ${ended}.`);
}

export function refuseWaiting({ name, pending }: RunState): never {
  const { id, reason } = pending[0]!.checkpoint;
  const hint = `A person must decide. \`huoban run next ${name}\` shows the choices.`;
  return refuse('checkpoint-pending', `Run ${name} waits at Checkpoint ${id}: ${reason}`, undefined, hint);
}

export function requireRunning(state: RunState): void {
  requireOpen(state);
  if (state.pending.length > 0) refuseWaiting(state);
}
