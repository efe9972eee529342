import { compact } from '../standard/json.js';
import type { RunRecord } from '../standard/kinds/run-progress.js';
import type { NewRecord } from './events.js';
import { raise } from './gates.js';
import type { RunState } from './state.js';
import { folded } from './values.js';

export const isClosed = ({ state }: RunRecord): boolean => state === 'resolved' || state === 'dismissed';

export const recordNamed = (state: Pick<RunState, 'records'>, id: string): RunRecord | undefined =>
  state.records.get(id.toUpperCase());

const wordingOf = ({ type, text, path = '' }: NewRecord): string => `${type}\n${path}\n${folded(text)}`;

/** The record that a new one repeats: a finding of the same id or the same file and title, or the same question. */
export function repeatedRecord(state: RunState, given: NewRecord): RunRecord | undefined {
  if (given.type !== 'finding' && given.type !== 'question') return undefined;
  const known = recordNamed(state, given.id ?? '') ?? recordNamed(state, state.wordings.get(wordingOf(given)) ?? '');
  return known?.state === 'void' ? undefined : known;
}

function freeId(state: RunState, type: RunRecord['type'], from: number): string {
  const prefix = type[0]!.toUpperCase();
  let count = from;
  while (state.records.has(`${prefix}${count}`)) count++;
  return `${prefix}${count}`;
}

/** Adds a record unless it repeats one. A new question stops the Run. */
export function addRecord(state: RunState, given: NewRecord): void {
  const known = repeatedRecord(state, given);
  if (known?.type === 'finding' && isClosed(known)) known.reportedAgain = true;
  if (known) return;
  const count = (state.recordCounts.get(given.type) ?? 0) + 1;
  const id = given.id?.toUpperCase() ?? freeId(state, given.type, count);
  state.recordCounts.set(given.type, count);
  state.wordings.set(wordingOf(given), id);
  state.records.set(id, compact({ ...given, id, state: 'open' }));
  if (given.type === 'question') raise(state, 'question', given.text, { record: id, detail: given.detail });
}
