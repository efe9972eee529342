import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import { WORKSPACE } from '../files/paths.js';
import type { SourceDocument } from '../formats/document.js';
import { refName } from '../standard/envelope.js';
import { configReferences, referencesOf, type Reference } from '../standard/references.js';
import { idOf, locate, nameOf, type Entry, type Workspace } from './workspace.js';

function* namesOf(workspace: Workspace, kind: Reference['kind']): Generator<string> {
  for (const entry of workspace.all(kind)) yield nameOf(entry);
}

function elsewhere(workspace: Workspace): string | undefined {
  if (workspace.loose) return 'Name the file that holds it too.';
  return workspace.all('Registry').length > 0 ? 'If a Registry provides it, run `huoban registry sync`.' : undefined;
}

function checkReference(
  workspace: Workspace,
  reference: Reference,
  document: SourceDocument,
  isPersonal: boolean,
): Diagnostic[] {
  const { kind, ref, path } = reference;
  const name = refName(ref);
  const target = workspace.get(kind, name);
  if (target) {
    const actual = target.object.metadata.generation ?? 1;
    if (typeof ref === 'string' || (ref.generation ?? actual) === actual) return [];
    const message = `The reference is pinned to generation ${ref.generation}, and ${idOf(target)} is at ${actual}.`;
    return [finding('generation-mismatch', message, document.locate([...path, 'generation']))];
  }
  if (workspace.isBroken(kind, name)) return [];
  if (kind === 'Run' && workspace.disk.type(`${WORKSPACE}/runs/${name}`)) return [];
  const at = document.locate(typeof ref === 'string' ? path : [...path, 'name']);
  if (kind === 'Profile' && workspace.personal.some((entry) => nameOf(entry) === name)) {
    return isPersonal ? [] : [finding('personal-reference', `Profile/${name} is personal.`, at)];
  }
  const hint = didYouMean(name, namesOf(workspace, kind)) ?? elsewhere(workspace);
  return [finding('unresolved-reference', `There is no ${kind} named "${name}".`, at, hint)];
}

function checkCycles(workspace: Workspace): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const state = new Map<Entry, 'open' | 'done'>();
  for (const start of workspace.all('Profile')) {
    // An explicit stack, because a chain of `extends` may be thousands long.
    const stack = state.has(start) || !start.object.spec.extends ? [] : [{ entry: start, next: 0 }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      state.set(top.entry, 'open');
      const ref = top.entry.object.spec.extends?.[top.next++];
      const parent = ref && workspace.get('Profile', ref);
      if (!ref) state.set(stack.pop()!.entry, 'done');
      else if (parent && !state.has(parent)) stack.push({ entry: parent, next: 0 });
      else if (parent && state.get(parent) === 'open') {
        const circle = stack.slice(stack.findIndex(({ entry }) => entry === parent)).map(({ entry }) => nameOf(entry));
        const message = `Profiles extend one another in a circle: ${[...circle, nameOf(parent)].join(' → ')}.`;
        diagnostics.push(finding('reference-cycle', message, locate(top.entry, ['spec', 'extends', top.next - 1])));
      }
    }
  }
  return diagnostics;
}

export function checkReferences(workspace: Workspace): Diagnostic[] {
  const { config, configDocument } = workspace;
  return [
    ...(configDocument
      ? configReferences(config).flatMap((ref) => checkReference(workspace, ref, configDocument, false))
      : []),
    ...[...workspace.entries, ...workspace.personal].flatMap(({ object, document, origin }) =>
      referencesOf(object).flatMap((ref) => checkReference(workspace, ref, document, origin === 'personal')),
    ),
    ...checkCycles(workspace),
  ];
}
