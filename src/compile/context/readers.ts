import { contextPlace, isShadowed, ruleScopeFor } from '../../hosts/context-places.js';
import type { Host } from '../../hosts/host.js';
import type { Address, Target, Targets } from './targets.js';

/** One way in which a host gets a target's text. */
export interface Reading {
  host: Host;
  address: Address;
  followsImports: boolean;
}

/** Who really loads a target, given all the files that are planned. Each host comes once. */
export function readingsOf(targets: Targets, target: Target): Reading[] {
  const exists = (path: string): boolean => targets.at(path) !== undefined && !targets.at(path)!.personal;
  return targets.hosts.flatMap((host) => {
    for (const address of target.addresses) {
      const { context, path } = address;
      const place = context && contextPlace(host, context.place, context.directory);
      const isLoaded = context
        ? place && !place.incidental && !isShadowed(host, place, context.directory, exists)
        : ruleScopeFor(host, path, target.rule?.fields ?? {});
      if (isLoaded) return { host, address, followsImports: !!host.context.importHops && !place?.partial };
    }
    return [];
  });
}
