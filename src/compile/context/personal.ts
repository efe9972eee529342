import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { joinPath } from '../../files/paths.js';
import { contextPlace } from '../../hosts/context-places.js';
import type { Host } from '../../hosts/host.js';
import { PERSONAL_RULE } from '../../hosts/lookup.js';
import { ALWAYS } from '../../hosts/rules.js';
import { layerSources } from '../../profile/layer-source.js';
import { withAncestors, type ProfileEntry } from '../../profile/order.js';
import { scopeNote } from '../../profile/render.js';
import { loss } from '../emission.js';
import { contextItems, originOf, type Item } from './items.js';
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

function placeFor(targets: Targets, host: Host, item: Item): Target | undefined {
  const { personal, home } = host.context;
  const keepsDirectory = contextPlace(host, personal, item.layer.directory) !== undefined;
  const shown = withScopeAsText(item, keepsDirectory);
  const [rules] = host.rules ?? [];
  if (!personal)
    return rules && targets.putRule(host, rules, shown, { path: `${rules.path}/${PERSONAL_RULE}${rules.suffix}` });
  const { directory } = shown.layer;
  const address = targets.contextAddress(personal, directory);
  const existing = targets.at(address.path);
  if ((existing && !existing.personal) || targets.realPath(address.path) !== address.path) return undefined;
  const pin = item.pins.find(({ path }) => path === address.path);
  // A personal file that hides the team's must hold the team's text too.
  const hidden =
    !existing &&
    !pin &&
    contextPlace(host, home, directory)?.unless?.includes(personal) &&
    targets.at(joinPath(directory, home!));
  for (const [teamItem, teamPin] of hidden ? hidden.items : []) targets.put(address, teamItem, teamPin);
  return targets.put(address, shown, pin);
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
function hiddenTeamFile(targets: Targets, host: Host, { addresses: [address], items }: Target): string | undefined {
  const { context } = address!;
  const home = context && contextPlace(host, host.context.home, context.directory);
  const path =
    home?.unless?.includes(context!.place) && [...items.values()].some(Boolean)
      ? joinPath(context!.directory, home.path)
      : undefined;
  const textOf = (item: Item): string => item.blocks.map(({ text }) => text.trim()).join('\n');
  const own = [...items.keys()].map(textOf).join('\n');
  return path &&
    [...(targets.at(path)?.items.keys() ?? [])].some((item) => item.audience.has(host) && !own.includes(textOf(item)))
    ? path
    : undefined;
}

/** Puts personal text in git-ignored files only. */
export function placePersonal(targets: Targets, team: readonly ProfileEntry[]): Diagnostic[] {
  if (targets.workspace.personal.length === 0) return [];
  const hint = 'Limit the layer with `hosts`, or use the settings in your home folder for this host.';
  return personalItems(targets, team).flatMap((item) =>
    [...item.audience].flatMap((host) => {
      const lost = (effect: string, fix = hint): Diagnostic =>
        loss('loss-unsupported', originOf(item.blocks[0]!), host, effect, fix);
      const target = placeFor(targets, host, item);
      if (!target) return host.id === 'agents' ? [] : lost('has no project file for personal text');
      target.personal = true;
      const hidden = hiddenTeamFile(targets, host, target);
      if (hidden)
        return lost(
          `reads ${target.addresses[0]!.path} in place of ${hidden}, and it lacks some of that text`,
          "Remove `files` and the team's text from the layer, and huoban writes both.",
        );
      return stillOverridden(targets, host, item, target)
        ? lost("still loads the team's text that this overrides")
        : [];
    }),
  );
}
