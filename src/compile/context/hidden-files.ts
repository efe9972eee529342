import { collecting, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { joinPath } from '../../files/paths.js';
import { contextPlace } from '../../hosts/context-places.js';
import { isPersonalPath } from '../../hosts/lookup.js';
import { loss } from '../emission.js';
import type { Delivery } from './losses.js';
import type { Targets } from './targets.js';

const HINT = 'Add the host that owns it to `hosts` in .huoban/config.yaml and run `huoban import`, or delete it.';

/** Where a host reads only one of two files, and one of them is not in the workspace. */
export function hiddenFileLosses(
  targets: Targets,
  { file, readings }: Delivery,
  isOwned: (path: string) => boolean,
): Diagnostic[] {
  const { disk } = targets.workspace;
  const isOtherText = (path: string): boolean =>
    disk.isFile(path) && !targets.at(disk.resolve(path)) && disk.text(path) !== file.content;
  // A file that is owned and not planned is about to be removed.
  const isForeign = (path: string): boolean =>
    !targets.at(path) && !!collecting([], () => isOtherText(path)) && !isPersonalPath(path) && !isOwned(path);
  return readings.flatMap(({ host, address: { path, context } }) => {
    if (!context) return [];
    const { place, directory } = context;
    const foreignAmong = (places: readonly string[]): string | undefined =>
      places.map((each) => joinPath(directory, each)).find(isForeign);
    const lost = (effect: string): Diagnostic => loss('loss-unsupported', file.origin, host, effect, HINT);

    const hiding = foreignAmong(contextPlace(host, place, directory)!.unless ?? []);
    if (hiding) return lost(`skips ${path} because of ${hiding}, which is not in the workspace`);
    // An adopted file hid the other already.
    if (targets.isPinned(path)) return [];
    const later = host.context.reads.filter(({ unless, nested }) => unless?.includes(place) && (nested || !directory));
    const hidden = foreignAmong(later.map((each) => each.path));
    return hidden ? lost(`reads ${path} in place of ${hidden}, which is not in the workspace`) : [];
  });
}
