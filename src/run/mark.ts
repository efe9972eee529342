import { refuse } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import type { RecordState, RunRecord } from '../standard/kinds/run-progress.js';
import { requireOpen } from './commands.js';
import { requireWords } from './decide.js';
import type { Verdict } from './events.js';
import { append, type Ledger } from './ledger.js';
import { projectHash } from './project-hash.js';
import { recordNamed } from './records.js';
import { folded } from './values.js';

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
