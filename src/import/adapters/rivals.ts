import { rivalKey, sourceFields } from '../../compile/adapters/items.js';
import { featureOf } from '../../hosts/adapter-places.js';
import { hostFacingName } from '../../workspace/adapter-sources.js';
import type { Entry } from '../../workspace/workspace.js';

/** Adapters with the same key are versions of one thing: of one type, under one name at the hosts. */
export function adapterRivalKey(entry: Entry<'Adapter'>): string {
  const { source } = entry.object.spec;
  return rivalKey({ feature: featureOf(source), name: hostFacingName(entry), common: sourceFields(source) });
}
