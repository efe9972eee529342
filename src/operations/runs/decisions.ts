import { refuse, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { normalizePath } from '../../files/paths.js';
import { requireRoot } from '../../files/root.js';
import { exclusively } from '../../files/transaction.js';
import type { Action } from '../../policy/steps.js';
import { applySelected, requireProposal, select, selectedFragments, type PendingProposal } from '../../run/apply.js';
import { decide, keepHistory } from '../../run/decide.js';
import { editedSources } from '../../run/drift.js';
import type { Verdict } from '../../run/events.js';
import { refuseInsideExec } from '../../run/execute.js';
import type { Ledger } from '../../run/ledger.js';
import { mark } from '../../run/mark.js';
import { requireRunFolder } from '../../run/names.js';
import { fragmentChanges, overBudget } from '../../run/proposal.js';
import { unique } from '../../standard/json.js';
import type { DecisionAction } from '../../standard/kinds/run-progress.js';
import type { Run } from '../../standard/kinds/run.js';
import type { Proposal } from '../../standard/reports/proposal.js';
import { changeDiff } from '../../sync/diff.js';
import { operation, type Outcome } from '../outcome.js';
import { changeRun, currentUser, readLedger, save, type RunOptions } from './change.js';
import { reasonToAsk } from './permissions.js';

export interface DeciderOptions extends RunOptions {
  /** Who decided. The default is the login name. */
  by?: string;
  /** Their words, exactly. */
  note?: string;
  /** The default is `relayed`. */
  via?: 'terminal' | 'relayed';
  /** Refuses unless this is the Checkpoint that waits. */
  id?: string;
}

function verdictOf(action: DecisionAction, { cwd, by, note, via = 'relayed' }: DeciderOptions): Verdict {
  refuseInsideExec(requireRoot(cwd));
  return { action, by: by?.trim() || currentUser(), via, note };
}

/** The Checkpoint is read before waiting for other writers, so that two decisions at once cannot pass two gates. */
function pinned(options: DeciderOptions): DeciderOptions {
  const { name, pending } = readLedger(options).state;
  return { ...options, run: name, id: options.id ?? pending[0]?.checkpoint.id };
}

export interface DecideOptions extends DeciderOptions {
  action: Exclude<DecisionAction, 'apply'>;
  /** For `requestChanges`: the stage to go back to. */
  to?: string;
  /** For `answer`: a finding or pinned decision to give `state`, in place of a question. */
  record?: string;
  state?: string;
  /** What a resolved finding rests on: the id of a piece of evidence, or `manual`. */
  evidence?: string;
  /** For `answer`: the history to keep, of a Run that two branches advanced. */
  keep?: string;
}

/** Records a person's decision. */
export function decideCheckpoint(options: DecideOptions): Outcome<Run> {
  return operation(options, () => {
    const { cwd, record, keep, to } = options;
    const verdict = { ...verdictOf(options.action, options), to };
    if (keep !== undefined) {
      return exclusively(requireRoot(cwd), (disk) =>
        save(keepHistory(disk, requireRunFolder(disk, options.run), verdict, keep)),
      );
    }
    if (record !== undefined) return changeRun(options, (ledger) => mark(ledger, verdict, { ...options, record }));
    if (options.state ?? options.evidence) refuse('usage', '--state and --evidence need --record ID.');
    const seen = pinned(options);
    return changeRun(seen, (ledger) => {
      decide(ledger, verdict, seen.id);
      return editedSources(ledger);
    });
  });
}

export interface ApplyOptions extends DeciderOptions {
  /** The numbers of the fragments to tick. The default is those ticked before. */
  select?: number[] | 'all';
  /** The person has read how the fragments rely on one another. */
  confirmDependencies?: boolean;
}

export interface ProposalPreview extends Omit<Proposal, 'fragments'> {
  run: string;
  checkpoint: string;
  fragments: { number: number; path: string; reason: string; selected: boolean; diff: string }[];
}

function tick(ledger: Ledger, options: ApplyOptions, by: string): PendingProposal {
  const pending = requireProposal(ledger, options.id);
  const numbers = options.select === 'all' ? pending.proposal.fragments.map((_, index) => index + 1) : options.select;
  if (numbers) select(ledger, pending, numbers, by);
  return pending;
}

/** Each fragment of the waiting proposal as a diff. With `select`, it keeps that selection. It writes no fragment. */
export function previewProposal(options: ApplyOptions = {}): Outcome<ProposalPreview> {
  return operation(options, () => {
    if (options.select) changeRun(options, (ledger) => void tick(ledger, options, verdictOf('apply', options).by));
    const ledger = readLedger(options);
    const { checkpoint, proposal, budget } = requireProposal(ledger, options.id);
    const fragments = proposal.fragments.map((fragment, index) => ({
      number: index + 1,
      path: fragment.path,
      reason: fragment.reason,
      selected: !!checkpoint.selected?.includes(index + 1),
      diff: changeDiff(ledger.disk, fragmentChanges(ledger.disk, [fragment])[0]!),
    }));
    return {
      result: { run: ledger.state.name, checkpoint: checkpoint.id, ...proposal, fragments },
      diagnostics: overBudget(ledger.disk, proposal, budget).map((found): Diagnostic => ({
        ...found,
        severity: 'warning',
      })),
    };
  });
}

/** Writes the selected fragments of the waiting proposal, all or none. */
export function applyProposal(options: ApplyOptions = {}): Outcome<Run> {
  return operation(options, () => {
    const verdict = verdictOf('apply', options);
    const seen = pinned(options);
    return changeRun(seen, (ledger) => {
      const pending = tick(ledger, seen, verdict.by);
      const paths = unique(selectedFragments(pending).map(({ path }) => normalizePath(path)));
      const actions = paths.map((path): Action => ({ type: 'write', path: `./${path}` }));
      // Judged while the proposing stage is still in hand. A rule that asks is answered by this very decision.
      reasonToAsk(ledger, { actions, what: `writing ${listOf(paths, 'or')}`, caller: 'huoban run apply' });
      applySelected(ledger, pending, verdict, !!options.confirmDependencies);
    });
  });
}
