import { refuse, refuseOnErrors } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { parseYaml } from '../formats/yaml.js';
import { sameValue } from '../standard/hash.js';
import { unique } from '../standard/json.js';
import type { ChangeBudget } from '../standard/kinds/flow.js';
import type { RunCheckpoint } from '../standard/kinds/run-progress.js';
import type { Fragment, Proposal } from '../standard/reports/proposal.js';
import { requireCheckpoint } from './decide.js';
import type { Verdict } from './events.js';
import { append, type Ledger } from './ledger.js';
import { fragmentChanges, overBudget, staleFiles } from './proposal.js';
import { isClosed, recordNamed } from './records.js';
import { inHand } from './state.js';

export interface PendingProposal {
  checkpoint: RunCheckpoint;
  proposal: Proposal;
  budget: ChangeBudget;
}

/** The proposal that the Run waits at. A stale one is refused. */
export function requireProposal({ disk, state }: Ledger, id: string | undefined): PendingProposal {
  const checkpoint = requireCheckpoint(state, 'apply', id);
  const { stage, result } = inHand(state);
  const output = result!.outputs.find(({ basis }) => basis)!;
  const stale = staleFiles(disk, output.basis!);
  if (stale.length > 0) refuse('proposal-stale', `The proposal is stale: ${listOf(stale)} changed after it was made.`);
  const file = `${state.folder}/${output.file}`;
  const proposal = parseYaml(file, disk.text(file)!)[0]!.value as Proposal;
  return { checkpoint, proposal, budget: stage.outputs!.find(({ name }) => name === output.name)!.proposal! };
}

/** Ticks fragments by number, in place of any ticked before. */
export function select(ledger: Ledger, { checkpoint, proposal }: PendingProposal, numbers: number[], by: string): void {
  const fragments = unique(numbers).sort((a, b) => a - b);
  const stranger = fragments.find((number) => !proposal.fragments[number - 1]);
  if (stranger !== undefined) {
    const hint = `Its fragments are numbered 1 to ${proposal.fragments.length}.`;
    refuse('invalid-decision', `The proposal has no fragment ${stranger}.`, undefined, hint);
  }
  if (!sameValue(fragments, checkpoint.selected ?? [])) append(ledger, { type: 'selected', fragments, by });
}

export const selectedFragments = ({ checkpoint, proposal }: PendingProposal): Fragment[] =>
  checkpoint.selected?.map((number) => proposal.fragments[number - 1]!) ?? [];

/** Writes the ticked fragments, in the same transaction as the decision. */
export function applySelected(ledger: Ledger, pending: PendingProposal, verdict: Verdict, confirmed: boolean): void {
  const { checkpoint, proposal, budget } = pending;
  const { disk, state } = ledger;
  const applied = checkpoint.selected ?? [];
  if (applied.length === 0) refuse('invalid-decision', 'No fragment is selected.', undefined, 'Pass --select 1,2.');
  if (proposal.dependencies?.length && !confirmed) {
    const message = `The proposal's dependencies are not confirmed: ${proposal.dependencies.join(' ')}`;
    refuse('invalid-decision', message, undefined, 'Once the person has read them, add --confirm-dependencies.');
  }
  refuseOnErrors(overBudget(disk, proposal, budget));
  const fragments = selectedFragments(pending);
  const ticked = new Set(applied);
  const left = proposal.fragments.flatMap((_, index) => (ticked.has(index + 1) ? [] : index + 1));
  const fixed = fragments.flatMap(({ fixes = [] }) => fixes.flatMap((id) => recordNamed(state, id) ?? []));
  ledger.changes.push(...fragmentChanges(disk, fragments));
  append(ledger, {
    type: 'decided',
    checkpoint: checkpoint.id,
    decision: { ...verdict, applied, left },
    hashes: checkpoint.hashes,
    fixes: unique(fixed.flatMap((finding) => (isClosed(finding) ? [] : finding.id))),
  });
}
