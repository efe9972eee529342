import { joinPath } from '../../files/paths.js';
import { contextPlace } from '../../hosts/context-places.js';
import type { Host } from '../../hosts/host.js';
import { isAlways } from '../../hosts/rules.js';
import { groupBy } from '../../standard/json.js';
import { isAdoptedWithLimit, type Item } from './items.js';
import type { Targets } from './targets.js';

function gatherIn(targets: Targets, host: Host, directory: string, items: readonly Item[]): void {
  const [home, own] = [host.context.home, host.context.own].map((path) => contextPlace(host, path, directory));
  if (!own || !home?.unless?.includes(own.path)) return;
  const paths = host.context.reads.map(({ path }) => joinPath(directory, path));
  const files = paths.flatMap((path) => targets.at(path) ?? []);
  const [firstAdopted] = paths.filter((path) => targets.isPinned(path)).flatMap((path) => targets.at(path) ?? []);
  const isInItsFiles = (item: Item): boolean => files.some((target) => target.items.has(item));
  // Limited text that was adopted from a file which the host skipped even then stays as it was.
  const wasSkipped = (item: Item): boolean =>
    isAdoptedWithLimit(item) && isInItsFiles(item) && !firstAdopted?.items.has(item);
  const wanted = items.filter(
    (item) => item.audience.has(host) && (item.isPointer ? isInItsFiles(item) : !wasSkipped(item)),
  );
  if (wanted.every((item) => files[0]?.items.has(item))) return;
  for (const item of wanted) targets.put(targets.contextAddress(own.path, directory), item);
}

/** A host that reads only the first file it finds gets all of its text in its own, once any file hides its home. */
export function gatherForFirstFound(targets: Targets, items: readonly Item[]): void {
  const byDirectory = groupBy(
    items.filter(({ scope }) => isAlways(scope)),
    ({ layer }) => layer.directory,
  );
  for (const host of targets.hosts)
    for (const [directory, here] of byDirectory) gatherIn(targets, host, directory, here);
}
