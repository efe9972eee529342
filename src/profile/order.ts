import { refName, type Ref } from '../standard/envelope.js';
import { applied, nameOf, resolveAll, type Entry, type Workspace } from '../workspace/workspace.js';

export type ProfileEntry = Entry<'Profile'>;

/** Puts what each Profile extends before it. Every Profile comes once, so a circle ends. */
export function withAncestors(workspace: Workspace, profiles: readonly ProfileEntry[]): ProfileEntry[] {
  if (profiles.every(({ object }) => !object.spec.extends)) return [...new Set(profiles)];
  const ordered: ProfileEntry[] = [];
  const seen = new Set<ProfileEntry>();
  const parentsOf = ({ object, origin }: ProfileEntry): ProfileEntry[] => [
    ...resolveAll(workspace, 'Profile', object.spec.extends),
    ...(origin === 'personal'
      ? workspace.personal.filter((entry) => object.spec.extends?.map(refName).includes(nameOf(entry)))
      : []),
  ];
  const stack = profiles.map((entry) => ({ entry, isReady: false })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.isReady) ordered.push(top.entry);
    if (seen.has(top.entry)) continue;
    seen.add(top.entry);
    stack.push({ entry: top.entry, isReady: true });
    for (const entry of parentsOf(top.entry).reverse()) stack.push({ entry, isReady: false });
  }
  return ordered;
}

/** The Profiles in force, in order: the workspace's, then those that a Flow or Run adds. Never personal ones. */
export const profilesInForce = (workspace: Workspace, added: readonly Ref[] = []): ProfileEntry[] =>
  withAncestors(workspace, [...applied(workspace, 'Profile'), ...resolveAll(workspace, 'Profile', added)]);
