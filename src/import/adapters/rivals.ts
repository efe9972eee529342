import { rivalKey, sourceFields } from '../../compile/adapters/items.js';
import type { EntryKey } from '../../compile/emission.js';
import { collecting } from '../../diagnostics/diagnostic.js';
import { readSettings } from '../../formats/settings.js';
import { featureOf, venuesOf } from '../../hosts/adapter-places.js';
import { hostRows } from '../../hosts/lookup.js';
import type { HostId } from '../../standard/envelope.js';
import { valueAt } from '../../standard/json.js';
import { hostFacingName } from '../../workspace/adapter-sources.js';
import type { Entry, Workspace } from '../../workspace/workspace.js';

/** Adapters with the same key are versions of one thing: of one type, under one name at the hosts. */
export function adapterRivalKey(entry: Entry<'Adapter'>): string {
  const { source } = entry.object.spec;
  return rivalKey({ feature: featureOf(source), name: hostFacingName(entry), common: sourceFields(source) });
}

/** The hosts that have their own server of an Adapter's name, such as one that was left alone for its credential. */
export function hostsWithOwnServer(
  { disk, config }: Workspace,
  entry: Entry<'Adapter'>,
  owns: (entry: EntryKey) => boolean,
): HostId[] {
  if (entry.object.spec.source.type !== 'mcp') return [];
  return venuesOf(hostRows(config.hosts), 'mcp').flatMap(({ path: file, owner, readers }) => {
    const key = [owner.place.key!, hostFacingName(entry)];
    const value = valueAt(collecting([], () => readSettings(disk, file))?.value, key);
    return value === undefined || owns({ file, key, value }) ? [] : readers.map(({ host }) => host.id);
  });
}
