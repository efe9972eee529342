import type { FlowSpec } from '../standard/kinds/flow.js';
import { readDocument } from './document.js';
import { parametersOf } from './parameters.js';
import { sectionsOf } from './template.js';

/** The keys that can follow each key of a fact's path. `undefined` takes any. */
export type FactTree = Map<string, FactTree | undefined>;

const leaves = (keys: readonly string[]): FactTree => new Map(keys.map((key) => [key, new Map()]));

function templateFacts(template: string | undefined): FactTree {
  if (template === undefined) return new Map();
  const document = readDocument('template', template);
  const tables = sectionsOf(document).flatMap(({ key, tables: [table] }) =>
    table ? [[key, leaves(table.columns)] as const] : [],
  );
  return new Map([...Object.keys(document.fields).map((key) => [key, undefined] as const), ...tables]);
}

/** The facts that a Run of the Flow can have. */
export function knownFacts(flow: FlowSpec): FactTree {
  const outputs: FactTree = new Map();
  for (const { name, template } of flow.stages.flatMap((stage) => stage.outputs ?? []))
    outputs.set(name, new Map([...(outputs.get(name) ?? []), ...templateFacts(template)]));
  const ofStage = leaves(['outcome', 'rounds']);
  return new Map([
    ...leaves(['run', 'outcome', 'independence']),
    ['user', leaves(parametersOf(flow).map(({ name }) => name))],
    ['outputs', outputs],
    ['stages', new Map(flow.stages.map(({ id }) => [id, ofStage]))],
    ['findings', leaves(['id', 'text', 'state', 'path', 'line', 'detail'])],
    ['git', leaves(['branch', 'uncommitted'])],
    ['profile', undefined],
    ['item', undefined],
    ['evidence', undefined],
  ]);
}
