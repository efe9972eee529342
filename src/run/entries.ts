import { finding, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { compact } from '../standard/json.js';
import { SIDE_EFFECTS } from '../standard/side-effects.js';
import { requireOpen } from './commands.js';
import type { NewRecord } from './events.js';
import { newFinding } from './findings.js';
import { append, type Ledger } from './ledger.js';
import { fileHash } from './project-hash.js';
import { repeatedRecord } from './records.js';
import { handlersDue, inHand, lockedRules } from './state.js';
import { folded } from './values.js';

const MOST_DECISIONS = 50;

export interface EntryDetails {
  /** Who it comes from. */
  by?: string;
  /** A finding's own id. */
  id?: string;
  /** The file that a finding is about. */
  path?: string;
  /** The line that a finding is about. */
  line?: number;
  /** What a side effect touches. */
  target?: string;
  /** More about a finding, or about what a handler did. */
  note?: string;
  /** The handler did not succeed. */
  failed?: boolean;
  /** Compares a file with its fingerprint, where it would be taken. */
  check?: boolean;
}

type Recorder = (ledger: Ledger, text: string, details: EntryDetails) => Diagnostic[] | void;

function addOnce(ledger: Ledger, record: NewRecord): Diagnostic[] {
  const known = repeatedRecord(ledger.state, record);
  append(ledger, { type: 'recorded', record: compact(record) });
  if (!known) return [];
  return [
    finding('record-repeated', `That is ${known.id}, which is ${known.state}${known.note ? `: ${known.note}` : '.'}`),
  ];
}

function sideEffectNamed(name: string): string {
  const hint = didYouMean(name, SIDE_EFFECTS) ?? `Use ${listOf(SIDE_EFFECTS, 'or')}.`;
  const known = SIDE_EFFECTS.find((effect) => folded(effect) === folded(name));
  return known ?? refuse('usage', `"${name}" is not a side effect.`, undefined, hint);
}

const RECORDERS = {
  decision(ledger, text, { by }) {
    const pinned = [...ledger.state.records.values()].filter(
      ({ type, state }) => type === 'decision' && state === 'open',
    );
    if (pinned.length >= MOST_DECISIONS) {
      const hint = 'Unpin one with `huoban checkpoint answer --record ID --state dismissed`.';
      refuse('limit-exceeded', `The Run has its limit of ${MOST_DECISIONS} pinned decisions.`, undefined, hint);
    }
    return addOnce(ledger, { type: 'decision', text, by });
  },
  question: (ledger, text, { by }) => addOnce(ledger, { type: 'question', text, by }),
  finding: (ledger, text, { id, path, line, note, by }) =>
    addOnce(ledger, newFinding(ledger.disk, ledger.state, { id, text, path, line, detail: note, by })),
  advice(ledger, text, { by }) {
    if (!ledger.state.pending[0]?.checkpoint.selected?.length) {
      const hint = 'A person selects first, with `huoban run apply --preview --select NUMBERS`.';
      refuse('invalid-record', 'Advice is about selected fragments, and none is selected.', undefined, hint);
    }
    if (!by || folded(by) === folded(inHand(ledger.state).result?.by))
      refuse('invalid-record', 'Advice comes from someone other than the proposer.', undefined, 'Pass --by NAME.');
    return addOnce(ledger, { type: 'advice', text, by });
  },
  request(ledger, name, { target }) {
    const effect = sideEffectNamed(name);
    // A rule with further keys is about particular calls, which a request does not name.
    const denial = lockedRules(ledger.state).find(
      (rule) =>
        rule.effect === 'deny' && Object.keys(rule.when).length === 1 && rule.when.sideEffects?.includes(effect),
    );
    if (denial) refuse('run-denied', `The Policy denies ${effect}. ${denial.reason ?? ''}`.trim());
    append(ledger, { type: 'requested', reason: `Allow ${effect}${target ? ` on ${target}` : ''}?`, grant: effect });
  },
  effect: (ledger, name, { target }) => append(ledger, { type: 'observed', effect: sideEffectNamed(name), target }),
  fingerprint(ledger, path, { check }) {
    if (ledger.disk.isFolder(path)) refuse('usage', `${path} is a folder, not a file.`, undefined, 'Name one file.');
    const [known, hash] = [ledger.state.fingerprints.get(path), fileHash(ledger.disk, path)];
    if (!check) return append(ledger, { type: 'fingerprinted', path, hash });
    if (known === undefined) refuse('file-changed', `${path} has no fingerprint to compare with.`, { file: path });
    if (known !== hash) refuse('file-changed', `${path} has changed since it was read.`, { file: path });
  },
  handler(ledger, role, { failed, note }) {
    if (!handlersDue(ledger.state).some(({ handler }) => handler.role === role))
      refuse('invalid-record', `No handler "${role}" is due.`, undefined, '`huoban run next` lists those that are.');
    append(ledger, { type: 'handled', role, ok: !failed, note });
  },
} satisfies Record<string, Recorder>;

export type EntryType = keyof typeof RECORDERS;

export const ENTRY_TYPES = Object.keys(RECORDERS) as EntryType[];

/** Adds a typed entry. `text` is its words, or else its side effect, file or handler. */
export function recordEntry(ledger: Ledger, type: string, text: string, details: EntryDetails): Diagnostic[] {
  const hint = didYouMean(type, ENTRY_TYPES) ?? `Use ${listOf(ENTRY_TYPES, 'or')}.`;
  const known = ENTRY_TYPES.find((each) => each === folded(type));
  if (!known) return refuse('usage', `A Run keeps no entry of the type "${type}".`, undefined, hint);
  if (text.trim() === '') refuse('usage', `The ${known} is empty.`);
  if (known !== 'handler') requireOpen(ledger.state);
  return (RECORDERS[known] as Recorder)(ledger, text, details) ?? [];
}
