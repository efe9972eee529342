import path from 'node:path';
import { parentOf } from '../../files/paths.js';
import { withProjectSettings } from '../../hosts/context-places.js';
import type { Host } from '../../hosts/host.js';
import { isHostPath } from '../../hosts/lookup.js';
import { layerSources } from '../../profile/layer-source.js';
import { profilesInForce } from '../../profile/order.js';
import { compareText, groupBy } from '../../standard/json.js';
import { toChange, type CompileInput, type Emission, type PlannedEntry, type PlannedFile } from '../emission.js';
import { assemble, copyOf, followImports, needsInlining, type ContextFile } from './assemble.js';
import { budgetFindings } from './budgets.js';
import { hiddenFileLosses } from './hidden-files.js';
import { Includes } from './includes.js';
import { contextItems } from './items.js';
import { deliveryFaults, faultLosses, fileLosses, type Delivery } from './losses.js';
import { placePersonal } from './personal.js';
import { placeItems, twinHomes } from './place.js';
import { readingsOf } from './readers.js';
import { Targets, type Target } from './targets.js';
import { truncationLosses } from './truncation.js';

function deliver(targets: Targets, includes: Includes): Delivery[] {
  const twins = twinHomes(targets);
  const isTwin = ({ addresses }: Target): boolean =>
    addresses.some(({ context }) => twins.includes(context?.place ?? ''));
  const directoryOf = (target: Target): string | undefined => target.addresses[0]!.context?.directory;
  const readings = new Map(targets.all().map((target) => [target, readingsOf(targets, target)]));
  const inlined = new Set(
    targets.all().filter((target) => needsInlining(targets, target, readings.get(target)!, includes)),
  );
  const inlinedTwins = new Set([...inlined].filter(isTwin).map(directoryOf));
  let last: ContextFile | undefined;
  return [...readings].map(([target, read]) => {
    const followsTwin = isTwin(target) && inlinedTwins.has(directoryOf(target));
    const inlining =
      inlined.has(target) || followsTwin
        ? { quotes: followsTwin || read.some((reading) => reading.followsImports) }
        : undefined;
    const file = (!inlining && last && copyOf(targets, last, target)) || assemble(targets, target, includes, inlining);
    last = inlining ? undefined : file;
    return { file, readings: read };
  });
}

/** Identical nested files each reach a host that reads them all, so all but one become symlinks. */
function linkNestedTwins(targets: Targets, deliveries: readonly Delivery[]): Map<Delivery, Delivery> {
  const links = new Map<Delivery, Delivery>();
  const twins = targets.workspace.config.symlinks === false ? [] : twinHomes(targets);
  const nested = deliveries.filter(({ file: { target } }) => {
    const { context } = target.addresses[0]!;
    return context?.directory && twins.includes(context.place);
  });
  const isAdopted = ({ file }: Delivery): number =>
    Number(file.target.addresses.length > 1 || [...file.target.items.values()].some(Boolean));
  for (const group of groupBy(
    nested,
    ({ file }) => `${file.target.addresses[0]!.context!.directory}\0${file.content}`,
  ).values()) {
    const [kept, ...others] = group.sort(
      (a, b) => isAdopted(b) - isAdopted(a) || compareText(a.file.path, b.file.path),
    );
    for (const other of others.filter((delivery) => !isAdopted(delivery))) {
      links.set(other, kept);
      kept.readings.push(
        ...other.readings.filter(({ host }) => !kept.readings.some((reading) => reading.host === host)),
      );
      other.readings = [];
    }
  }
  return links;
}

function listingEntries(targets: Targets, deliveries: readonly Delivery[]): PlannedEntry[] {
  return targets.hosts.flatMap(({ context: { setting } }) => {
    const listed = setting?.lists && deliveries.find(({ file }) => file.target === targets.at(setting.lists!));
    return listed
      ? {
          file: setting.file,
          key: setting.key,
          value: setting.lists,
          item: true,
          feature: 'context',
          origin: listed.file.origin,
        }
      : [];
  });
}

export interface ContextPlan extends Emission {
  faults: ReturnType<typeof deliveryFaults>;
}

/** Compiles the Profiles in force to context and rule files. A file on disk that is not owned may hide one of them. */
export function emitContext(
  { workspace, hosts: rows }: Pick<CompileInput, 'workspace' | 'hosts'>,
  isOwned: (path: string) => boolean = () => true,
): ContextPlan {
  const hosts: Host[] = rows.map((host) => withProjectSettings(workspace.disk, host));
  const profiles = profilesInForce(workspace);
  const items = contextItems(layerSources(profiles), hosts);
  const targets = new Targets(workspace, hosts, items);
  const isCompiled = (file: string): boolean => targets.at(file) !== undefined || isHostPath(file);
  const includes = new Includes(workspace.disk, isCompiled);
  placeItems(targets, items);
  followImports(targets, includes);
  const personalLosses = placePersonal(targets, profiles);

  const deliveries = deliver(targets, includes);
  const links = linkNestedTwins(targets, deliveries);
  const files = deliveries.flatMap((delivery): PlannedFile[] => {
    const { file } = delivery;
    const kept = links.get(delivery)?.file;
    if (kept)
      return [
        {
          type: 'link',
          path: file.path,
          target: path.posix.relative(parentOf(file.path), targets.realPath(kept.path)),
          feature: 'context',
          origin: file.origin,
        },
      ];
    return file.target.addresses.map((address) =>
      address.path === file.path ? file : { ...file, path: address.path },
    );
  });
  const shared = deliveries.filter(({ file }) => !file.personal);
  const faults = deliveryFaults(hosts, shared);
  const diagnostics = [
    ...faultLosses(faults),
    ...deliveries.flatMap((delivery) => fileLosses(targets, delivery, includes)),
    ...shared.flatMap((delivery) => hiddenFileLosses(targets, delivery, isOwned)),
    ...hosts.flatMap((host) => truncationLosses(host, shared)),
    ...personalLosses,
    ...(workspace.config.budgets ? budgetFindings(workspace, hosts, workspace.disk.with(files.map(toChange))) : []),
  ];
  return { files, entries: listingEntries(targets, deliveries), diagnostics, faults };
}
