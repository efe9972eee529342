import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import type { ValuePath } from '../standard/json.js';
import { SIDE_EFFECTS, toSideEffect } from '../standard/side-effects.js';
import { idOf, locate, type Entry } from './workspace.js';

function sideEffectLists({ object }: Entry): [ValuePath, string[]][] {
  if (object.kind === 'Skill' || object.kind === 'Adapter') {
    return [[['spec', 'sideEffects', 'declared'], object.spec.sideEffects.declared]];
  }
  if (object.kind !== 'Policy') return [];
  return (object.spec.rules ?? []).map(({ when }, index) => [
    ['spec', 'rules', index, 'when', 'sideEffects'],
    when.sideEffects ?? [],
  ]);
}

/** What the standard asks of any one object beyond its schema. */
export function checkObject(entry: Entry): Diagnostic[] {
  const diagnostics = sideEffectLists(entry).flatMap(([path, names]) =>
    names.flatMap((name, index) => {
      if (toSideEffect(name) === name) return [];
      const message = `"${name}" is not one of the standard's side effects, so it counts as unknown.`;
      const hint = didYouMean(name, SIDE_EFFECTS) ?? `Use ${listOf(SIDE_EFFECTS, 'or')}.`;
      return finding('unknown-side-effect', message, locate(entry, [...path, index]), hint);
    }),
  );
  const { generation = 1 } = entry.object.metadata;
  const observed = entry.object.status?.observedGeneration ?? generation;
  if (observed !== generation) {
    const message = `The status of ${idOf(entry)} describes generation ${observed}, and the object is at ${generation}.`;
    diagnostics.push(finding('stale-status', message, locate(entry, ['status', 'observedGeneration'])));
  }
  return diagnostics;
}
