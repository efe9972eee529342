import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { contextPlace, isShadowed } from '../../hosts/context-places.js';
import type { Host } from '../../hosts/host.js';
import { PERSONAL_RULE } from '../../hosts/lookup.js';
import { ALWAYS } from '../../hosts/rules.js';
import { layerSources } from '../../profile/layer-source.js';
import { withAncestors, type ProfileEntry } from '../../profile/order.js';
import { scopeNote } from '../../profile/render.js';
import { loss } from '../emission.js';
import { contextItems, originOf, type Item } from './items.js';
import { readingsOf } from './readers.js';
import type { Target, Targets } from './targets.js';

/** What personal Profiles add to the team's. */
function personalItems({ workspace, hosts }: Targets, team: readonly ProfileEntry[]): Item[] {
  const shared = new Set(team);
  const isPersonal = ({ entry }: { entry: ProfileEntry }): boolean => !shared.has(entry);
  return contextItems(layerSources(withAncestors(workspace, [...team, ...workspace.personal])), hosts).flatMap(
    (item) => {
      const showsData = item.layer.pieces.length === 0 && item.layer.sources.some(isPersonal);
      const blocks = item.blocks.filter((block) => showsData || isPersonal(block.source));
      return blocks.length > 0 ? { ...item, blocks, group: -1 - item.group } : [];
    },
  );
}

/** The item for a file that is always loaded, with a line that says where it applies. */
function withScopeAsText(item: Item, keepsDirectory: boolean): Item {
  const { layer, blocks } = item;
  const text = scopeNote({ ...layer, data: undefined, directory: keepsDirectory ? undefined : layer.directory });
  const note = text ? [{ ...blocks[0]!, text, literal: false }] : [];
  return {
    ...item,
    scope: ALWAYS,
    blocks: [...note, ...blocks],
    layer: keepsDirectory ? layer : { ...layer, directory: '' },
  };
}

/** A file of the team's that the host reads, and skips once it has a personal file. */
interface HiddenFile {
  path: string;
  directory: string;
  target: Target;
}

function filesHiddenBy(targets: Targets, host: Host, personalFile: string): HiddenFile[] {
  return targets.all().flatMap((target) =>
    target.addresses.flatMap(({ path, context }) => {
      const place = context && contextPlace(host, context.place, context.directory);
      const isHidden = place && isShadowed(host, place, context.directory, (file) => file === personalFile);
      return isHidden &&
        readingsOf(targets, target).some((reading) => reading.host === host && reading.address.path === path)
        ? { path, directory: context.directory, target }
        : [];
    }),
  );
}

/** Whether personal text may go to a path: it holds none of the team's, and is no symlink. */
const isFree = (targets: Targets, path: string): boolean =>
  (targets.at(path)?.personal ?? !targets.at(path)) && targets.realPath(path) === path;

/** A personal file that hides the team's must hold the team's text too. An adopted one stays as it was. */
function copyHiddenText(targets: Targets, host: Host, personalFile: string, adopted: ReadonlySet<string>): void {
  for (const { directory, target } of filesHiddenBy(targets, host, personalFile)) {
    const address = targets.contextAddress(host.context.personal!, directory);
    if (adopted.has(address.path) || targets.at(address.path) || !isFree(targets, address.path)) continue;
    for (const [item, pin] of target.items) targets.put(address, item, pin).personal = true;
  }
}

function placeFor(targets: Targets, host: Host, item: Item, adopted: ReadonlySet<string>): Target | undefined {
  const { personal } = host.context;
  const keepsDirectory = contextPlace(host, personal, item.layer.directory) !== undefined;
  const shown = withScopeAsText(item, keepsDirectory);
  const [rules] = host.rules ?? [];
  if (!personal)
    return rules && targets.putRule(host, rules, shown, { path: `${rules.path}/${PERSONAL_RULE}${rules.suffix}` });
  const address = targets.contextAddress(personal, shown.layer.directory);
  if (!isFree(targets, address.path)) return undefined;
  if (!targets.at(address.path) && !adopted.has(address.path)) copyHiddenText(targets, host, address.path, adopted);
  return targets.put(
    address,
    shown,
    item.pins.find(({ path }) => path === address.path),
  );
}

/** Takes the team's text that a personal layer overrides out of a personal file, and says whether any still reaches the host. */
function stillOverridden(targets: Targets, host: Host, item: Item, target: Target): boolean {
  const overridden = new Set(
    item.layer.overridden.flatMap(({ source, by }) => (by.entry.origin === 'personal' ? source.layer : [])),
  );
  const isOverridden = (other: Item): boolean =>
    other.audience.has(host) && other.blocks.some(({ source }) => overridden.has(source.layer));
  const copies = [...target.items.keys()].filter(isOverridden);
  for (const copy of copies) target.items.delete(copy);
  return (
    overridden.size > 0 &&
    copies.length === 0 &&
    targets.all().some(({ items }) => [...items.keys()].some(isOverridden))
  );
}

/** The team's file that an adopted personal one hides without holding its text. */
function hiddenTeamFile(targets: Targets, host: Host, { addresses, items }: Target): string | undefined {
  const textOf = (item: Item): string => item.blocks.map(({ text }) => text.trim()).join('\n');
  const own = [...items.keys()].map(textOf).join('\n');
  const isMissing = (item: Item): boolean => item.audience.has(host) && !own.includes(textOf(item));
  return filesHiddenBy(targets, host, addresses[0]!.path).find(({ target }) => [...target.items.keys()].some(isMissing))
    ?.path;
}

/** Puts personal text in git-ignored files only. */
export function placePersonal(targets: Targets, team: readonly ProfileEntry[]): Diagnostic[] {
  if (targets.workspace.personal.length === 0) return [];
  const hint = 'Limit the layer with `hosts`, or use the settings in your home folder for this host.';
  const items = personalItems(targets, team);
  const adopted = new Set(items.flatMap(({ pins }) => pins.map(({ path }) => path)));
  return items.flatMap((item) =>
    [...item.audience].flatMap((host) => {
      const lost = (effect: string, fix = hint): Diagnostic =>
        loss('loss-unsupported', originOf(item.blocks[0]!), host, effect, fix);
      const target = placeFor(targets, host, item, adopted);
      if (!target) return host.id === 'agents' ? [] : lost('has no project file for personal text');
      target.personal = true;
      const { path } = target.addresses[0]!;
      const hidden = adopted.has(path) && hiddenTeamFile(targets, host, target);
      if (hidden)
        return lost(
          `reads ${path} in place of ${hidden}, and it lacks some of that text`,
          "Remove `files` and the team's text from the layer, and huoban writes both.",
        );
      return stillOverridden(targets, host, item, target)
        ? lost("still loads the team's text that this overrides")
        : [];
    }),
  );
}
