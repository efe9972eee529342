import { compact } from '../standard/json.js';
import type { RunRecord } from '../standard/kinds/run-progress.js';
import type { NewRecord } from './events.js';
import { raise } from './gates.js';
import { folded } from './predicate.js';
import type { RunState } from './state.js';

export const isClosed = ({ state }: RunRecord): boolean => state === 'resolved' || state === 'dismissed';

export const recordsOf = (state: RunState, type: RunRecord['type']): RunRecord[] =>
  [...state.records.values()].filter((record) => record.type === type);

export const recordNamed = (state: Pick<RunState, 'records'>, id: string): RunRecord | undefined =>
  state.records.get(id.toUpperCase());

/** The record that a new one repeats: a finding of the same id or the same file and title, or the same question. */
export function repeatedRecord(state: RunState, { id, type, text, path }: NewRecord): RunRecord | undefined {
  if (type !== 'finding' && type !== 'question') return undefined;
  const isSame = (known: RunRecord): boolean =>
    known.state !== 'void' && known.path === path && folded(known.text) === folded(text);
  return (id === undefined ? undefined : recordNamed(state, id)) ?? recordsOf(state, type).find(isSame);
}

function freeId(state: RunState, type: RunRecord['type']): string {
  const prefix = type[0]!.toUpperCase();
  let count = recordsOf(state, type).length + 1;
  while (state.records.has(`${prefix}${count}`)) count++;
  return `${prefix}${count}`;
}

/** Adds a record unless it repeats one. A new question stops the Run. */
export function addRecord(state: RunState, given: NewRecord): void {
  const known = repeatedRecord(state, given);
  if (known?.type === 'finding' && isClosed(known)) known.reportedAgain = true;
  if (known) return;
  const id = given.id?.toUpperCase() ?? freeId(state, given.type);
  state.records.set(id, compact({ ...given, id, state: 'open' }));
  if (given.type === 'question') raise(state, 'question', given.text, { record: id, detail: given.detail });
}
