import { finding, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import type { ProviderFacts } from '../policy/provider-verdict.js';
import { groupBy, unique } from '../standard/json.js';
import type { Binding } from '../standard/kinds/run.js';
import type { TrustLevel } from '../standard/kinds/trust.js';
import { toSideEffect } from '../standard/side-effects.js';
import { leastTrusting, reviewOf } from '../workspace/trust.js';
import { isEntryOf, nameOf, resolveAll, type Entry, type Workspace } from '../workspace/workspace.js';

export type Provider = Entry<'Skill'> | Entry<'Adapter'>;

export const allProviders = (workspace: Workspace): Provider[] => [
  ...workspace.all('Skill'),
  ...workspace.all('Adapter'),
];

const indexes = new WeakMap<Workspace, Map<string, Provider[]>>();

/** The providers of each capability that the workspace has. */
export function providersByCapability(workspace: Workspace): ReadonlyMap<string, Provider[]> {
  let index = indexes.get(workspace);
  if (!index) {
    const offers = allProviders(workspace).flatMap((provider) =>
      unique(provider.object.spec.capabilities).map((capability) => ({ capability, provider })),
    );
    const groups = [...groupBy(offers, ({ capability }) => capability)];
    index = new Map(groups.map(([capability, group]) => [capability, group.map(({ provider }) => provider)]));
    indexes.set(workspace, index);
  }
  return index;
}

/** A provider and, for a Skill, the Adapter that carries it out. */
export function partsOf(workspace: Workspace, provider: Provider): Provider[] {
  const ref = isEntryOf(provider, 'Skill') ? provider.object.spec.adapterRef : undefined;
  return [provider, ...resolveAll(workspace, 'Adapter', ref ? [ref] : [])];
}

/** What `name`, `Skill/name` or `Adapter/name` can mean. A Skill stands for its own Adapter of the same name. */
export function providersNamed(workspace: Workspace, name: string): Provider[] {
  const [skill, adapter] = [workspace.get('Skill', name), workspace.get('Adapter', name)];
  if (skill && adapter) return partsOf(workspace, skill).includes(adapter) ? [skill] : [skill, adapter];
  const [, skillName = '', adapterName = ''] = /^(?:skill\/(.+)|adapter\/(.+))$/i.exec(name) ?? [];
  const found = skill ?? adapter ?? workspace.get('Skill', skillName) ?? workspace.get('Adapter', adapterName);
  return found ? [found] : [];
}

function* providerNames(workspace: Workspace): Generator<string> {
  for (const kind of ['Skill', 'Adapter'] as const) for (const entry of workspace.all(kind)) yield nameOf(entry);
}

/** The finding for a name that means no provider, or two. */
export function unclearName(workspace: Workspace, name: string, at?: Location): Diagnostic {
  if (providersNamed(workspace, name).length > 0) {
    const hint = `Write Skill/${name} or Adapter/${name}.`;
    return finding('ambiguous-binding', `"${name}" is both a Skill and an Adapter.`, at, hint);
  }
  const hint = didYouMean(name, providerNames(workspace));
  return finding('unresolved-reference', `There is no Skill or Adapter named "${name}".`, at, hint);
}

export const boundProvider = (workspace: Workspace, { skillRef, adapterRef }: Binding): Provider | undefined =>
  skillRef ? workspace.get('Skill', skillRef) : workspace.get('Adapter', adapterRef ?? '');

export const pinnedRef = (entry: Entry): { name: string; generation: number } => ({
  name: nameOf(entry),
  generation: entry.object.metadata.generation ?? 1,
});

export const bindingTo = (provider: Provider): Binding =>
  isEntryOf(provider, 'Skill') ? { skillRef: pinnedRef(provider) } : { adapterRef: pinnedRef(provider) };

/** The team's own Skill is trusted unless a record says otherwise. Everything from outside starts untrusted. */
export function trustLevelOf(workspace: Workspace, entry: Entry): TrustLevel {
  const { state, level } = reviewOf(workspace, entry);
  return state === 'none' && entry.origin === 'project' && !isEntryOf(entry, 'Adapter') ? 'trusted' : level;
}

export const isMcpServer = (entry: Entry): entry is Entry<'Adapter'> =>
  isEntryOf(entry, 'Adapter') && entry.object.spec.source.type === 'mcp';

/** A Skill answers for its Adapter too, so wrapping one hides nothing from a Policy. */
export function factsOf(workspace: Workspace, provider: Provider): ProviderFacts {
  const parts = partsOf(workspace, provider);
  const server = parts.find(isMcpServer);
  return {
    sideEffects: unique(parts.flatMap(({ object }) => object.spec.sideEffects.declared).map(toSideEffect)),
    capabilities: unique(parts.flatMap(({ object }) => object.spec.capabilities)),
    trustLevel: leastTrusting(parts.map((part) => trustLevelOf(workspace, part))),
    server: server && nameOf(server),
  };
}
