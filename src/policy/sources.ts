import { isWithin } from '../files/paths.js';
import type { ProfileEntry } from '../profile/order.js';
import type { Ref } from '../standard/envelope.js';
import { groupBy, unique } from '../standard/json.js';
import { isMarkdownFile } from '../workspace/discover.js';
import { resolveAll, type Entry, type Workspace } from '../workspace/workspace.js';

/** Whether the guard reads a file, or something in a folder. */
export type Reach = (path: string) => boolean;

/** These folders may hold thousands of files, of which few bear on a Policy. */
const IN_BULK = /^\.huoban\/(?:profiles|vendor)\//;
/** The guard can check this many files before each call, and cost about a millisecond more. */
const MOST_UNLISTED = 200;

/** The Profiles without which some Policy might not be in force. What applies by its place needs none. */
function bringingProfiles(workspace: Workspace): ProfileEntry[] {
  const brought = (kind: 'Policy' | 'Profile', refs?: Ref[]): Entry[] =>
    resolveAll(workspace, kind, refs).filter(({ applies }) => !applies.includes(kind));
  const referring = workspace.all('Profile').filter(({ object: { spec } }) => spec.policyRefs ?? spec.extends);
  const bringing = new Set(referring.filter(({ object }) => brought('Policy', object.spec.policyRefs).length > 0));
  const links = referring.flatMap((heir) =>
    brought('Profile', heir.object.spec.extends).map((parent) => ({ parent, heir })),
  );
  const byParent = groupBy(links, ({ parent }) => parent);
  for (const profile of bringing) for (const { heir } of byParent.get(profile) ?? []) bringing.add(heir);
  return [...bringing];
}

/** The objects that say which Policies are in force, and what they hold. */
export const policySources = (workspace: Workspace): Entry[] => [
  ...workspace.all('Policy'),
  ...workspace.all('Registry'),
  ...bringingProfiles(workspace),
];

/** The files in `profiles/` and `vendor/` that the guard has to read. */
export const guardReads = (workspace: Workspace): string[] =>
  unique(
    [...policySources(workspace), ...workspace.all('Flow'), ...workspace.all('Trust')].map(({ file }) => file),
  ).filter((file) => IN_BULK.test(file));

/** Whether those two folders hold so much that the lock has to list what the guard reads there. */
export const isBulky = ({ entries }: Workspace): boolean =>
  entries.filter(({ file }) => IN_BULK.test(file)).length > MOST_UNLISTED;

/** In those two folders the guard reads only the `listed` files. With no list it skips just Markdown, which bears on no Policy. */
export const reachOf =
  (listed: readonly string[] | undefined): Reach =>
  (path) =>
    !IN_BULK.test(path) || (listed?.some((file) => isWithin(path, file)) ?? !isMarkdownFile(path));
