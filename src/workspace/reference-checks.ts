import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf, MOST_CANDIDATES } from '../diagnostics/wording.js';
import { WORKSPACE } from '../files/paths.js';
import type { SourceDocument } from '../formats/document.js';
import { refName } from '../standard/envelope.js';
import { KINDS } from '../standard/objects.js';
import { configReferences, referencesOf, type Reference } from '../standard/references.js';
import { idOf, locate, nameOf, type Entry, type Workspace } from './workspace.js';

function hintFor(workspace: Workspace, kind: Reference['kind'], name: string): string | undefined {
  const names = workspace.all(kind).slice(0, MOST_CANDIDATES).map(nameOf);
  const likely = didYouMean(name.replace(/\.(?:md|ya?ml|json)$/, ''), names);
  if (likely) return likely;
  const namesake = KINDS.find((other) => workspace.get(other, name));
  if (namesake) return `${namesake}/${name} is of another kind.`;
  if (workspace.loose) return 'Name the file that holds it too, or their folder.';
  if (workspace.all('Registry').length > 0 && kind !== 'Trust' && kind !== 'Run')
    return 'If a Registry provides it, run `huoban registry sync`; add --update if it is new there.';
  return names.length > 0 ? `Add it, or name ${listOf(names, 'or', 8)}.` : undefined;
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
  return [finding('unresolved-reference', `There is no ${kind} named "${name}".`, at, hintFor(workspace, kind, name))];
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

/** A Policy dropped among the Profiles, or the reverse, looks as if it applied. */
function checkPlacement(workspace: Workspace): Diagnostic[] {
  const homes = { Profile: 'profiles', Policy: 'policies' } as const;
  const misplaced = [...workspace.all('Profile'), ...workspace.all('Policy')].filter(
    ({ applies, object }) => applies.length > 0 && !applies.includes(object.kind),
  );
  if (misplaced.length === 0) return [];
  const references = [
    ...configReferences(workspace.config),
    ...workspace.entries.flatMap(({ object }) => referencesOf(object)),
  ];
  const referred = new Set<Entry | undefined>(references.map(({ kind, ref }) => workspace.get(kind, ref)));
  return misplaced
    .filter((entry) => !referred.has(entry))
    .map((entry) => {
      const home = `${WORKSPACE}/${homes[entry.object.kind]}`;
      const message = `${idOf(entry)} has no effect: it is outside ${home}, and nothing refers to it.`;
      return finding('ignored-file', message, locate(entry, ['kind']), `Move it to ${home}, or name it in the config.`);
    });
}

const hasSubject = ({ object }: Entry): boolean => object.kind !== 'Trust' || 'subjectRef' in object.spec;

/** `faulty` holds what is sound of the objects that did not load. */
export function checkReferences(workspace: Workspace, faulty: readonly Entry[]): Diagnostic[] {
  const { config, configDocument } = workspace;
  return [
    ...(configDocument
      ? configReferences(config).flatMap((ref) => checkReference(workspace, ref, configDocument, false))
      : []),
    ...[...workspace.entries, ...workspace.personal, ...faulty.filter(hasSubject)].flatMap(
      ({ object, document, origin }) =>
        referencesOf(object).flatMap((ref) => checkReference(workspace, ref, document, origin === 'personal')),
    ),
    ...checkCycles(workspace),
    ...checkPlacement(workspace),
  ];
}
