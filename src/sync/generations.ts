import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { specHash } from '../standard/shorthand.js';
import type { SourceEdit } from '../workspace/authoring.js';
import { idOf, locate, type Entry, type Workspace } from '../workspace/workspace.js';
import type { Ownership } from './lock.js';

const GENERATION = ['metadata', 'generation'];

export interface Generations {
  /** For the lock. An object whose generation is owed keeps its old record, so the finding stays until it is mended. */
  records: Map<string, string>;
  owed: { entry: Entry; next: number }[];
}

export function trackGenerations(workspace: Workspace, { locks }: Ownership): Generations {
  const generations: Generations = { records: new Map(), owed: [] };
  for (const entry of workspace.entries) {
    const { generation } = entry.object.metadata;
    if (generation === undefined || entry.origin !== 'project') continue;
    const hash = specHash(entry.object);
    const old = locks.flatMap((lock) => lock.generations.get(idOf(entry)) ?? []);
    const highest = Math.max(...old.map((record) => Number.parseInt(record)));
    const isOwed = generation <= highest && !old.some((record) => record.endsWith(` ${hash}`));
    if (isOwed) generations.owed.push({ entry, next: highest + 1 });
    generations.records.set(
      idOf(entry),
      isOwed ? old.find((record) => Number.parseInt(record) === highest)! : `${generation} ${hash}`,
    );
  }
  return generations;
}

export const generationFindings = ({ owed }: Generations): Diagnostic[] =>
  owed.map(({ entry, next }) =>
    finding(
      'generation-not-raised',
      `The spec of ${idOf(entry)} changed, so its generation should be ${next}.`,
      locate(entry, GENERATION),
    ),
  );

export const generationEdits = ({ owed }: Generations): SourceEdit[] =>
  owed.map(({ entry, next }) => ({ source: entry, path: GENERATION, value: next }));
