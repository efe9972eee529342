import { hashValue } from './hash.js';
import { valueAt, type JsonMap } from './json.js';
import type { FlowCheckpoint, FlowSpec } from './kinds/flow.js';
import type { HuobanObject } from './objects.js';
import { referencesOf } from './references.js';

function expandFlow(spec: FlowSpec): FlowSpec {
  const stages = spec.stages.map(({ checkpoint: _shorthand, ...stage }) => ({
    ...stage,
    requires: { ...stage.requires, role: stage.requires?.role ?? stage.id },
  }));
  const order = new Map(stages.map((stage, index) => [stage.id, index]));
  const written: FlowCheckpoint[] = [
    ...(spec.checkpoints ?? []),
    ...spec.stages.flatMap(({ id, checkpoint }) => (checkpoint ? [{ after: id, ...checkpoint }] : [])),
  ];
  const checkpoints = written
    .map((checkpoint) => ({ type: 'humanApproval', required: true, ...checkpoint }))
    .sort((a, b) => (order.get(a.after) ?? 0) - (order.get(b.after) ?? 0));
  return { ...spec, stages, checkpoints };
}

/** A copy of the object with every shorthand written out, so that two spellings of one meaning are equal. */
export function expand<T extends HuobanObject>(object: T): T {
  const copy: HuobanObject = JSON.parse(JSON.stringify(object)) as T;
  for (const { ref, path } of copy.kind === 'Trust' ? referencesOf(copy).slice(0, -1) : referencesOf(copy)) {
    if (typeof ref === 'string') (valueAt(copy, path.slice(0, -1)) as JsonMap)[path.at(-1)!] = { name: ref };
  }
  if (copy.kind === 'Flow') copy.spec = expandFlow(copy.spec);
  return copy as T;
}

export const specHash = (object: HuobanObject): string => hashValue(expand(object).spec);
