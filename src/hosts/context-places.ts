import { collecting } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { joinPath, parentOf } from '../files/paths.js';
import { toList } from '../formats/lists.js';
import { readSettings } from '../formats/settings.js';
import type { HostId } from '../standard/envelope.js';
import { compact, unique, valueAt, type JsonMap } from '../standard/json.js';
import { fromRoot } from './globs.js';
import { isFileOf, type ContextPlace, type Host, type RulePlace } from './host.js';
import { hostRows, ownerOf } from './lookup.js';
import { MATCHES_NOTHING, RULE_DIALECTS, type RuleScope } from './rules.js';

/** The files and globs that a project's settings give a host as context. */
export function namedBySettings(disk: Disk, { context: { setting } }: Host): string[] {
  const valuesIn = (file: string): string[] =>
    toList(valueAt(collecting([], () => readSettings(disk, file))?.value, setting!.key));
  return setting ? [setting.file, ...(setting.otherFiles ?? [])].flatMap(valuesIn).map(fromRoot) : [];
}

/** The row of a host with the context files that the project's own settings add to it. */
export function withProjectSettings(disk: Disk, host: Host): Host {
  const { setting, reads, home } = host.context;
  const isNew = (path: string): boolean => !reads.some((place) => place.path === path && reliesOn(host, place));
  const added = namedBySettings(disk, host).filter((path) => isNew(path) && ownerOf('context', path));
  if (added.length === 0) return host;
  const places = unique(added).map((path): ContextPlace => (setting!.lists ? { path } : { path, nested: true }));
  const context = {
    ...host.context,
    reads: [...reads.filter(({ path }) => !added.includes(path)), ...places],
    home: added.includes('AGENTS.md') ? 'AGENTS.md' : home,
  };
  return { ...host, context };
}

/** The rows of these hosts, as the project's settings have them. */
export const projectHosts = (disk: Disk, ids: readonly HostId[]): Host[] =>
  hostRows(ids).map((host) => withProjectSettings(disk, host));

export const contextPlace = (host: Host, path: string | undefined, directory: string): ContextPlace | undefined =>
  host.context.reads.find((place) => place.path === path && (directory === '' || place.nested));

/** Whether the host reads the place as a matter of course, not as a fallback or by an unconfirmed rule. */
export const reliesOn = (host: Host, place: ContextPlace): boolean =>
  !place.incidental &&
  (!place.unless || place.path === host.context.home || ownerOf('context', place.path)?.id === host.id);

/** Whether another file keeps the host from reading the place. A fallback is also turned off from a folder above. */
export function isShadowed(
  host: Host,
  place: ContextPlace,
  directory: string,
  exists: (path: string) => boolean,
): boolean {
  if (place.unless?.some((path) => exists(joinPath(directory, path)))) return true;
  return directory !== '' && !reliesOn(host, place) && isShadowed(host, place, parentOf(directory), exists);
}

/** The host's rule folder that holds a file, if it reads the file. */
export const rulePlaceOf = (host: Host, file: string): RulePlace | undefined =>
  host.rules?.find((place) => isFileOf(place, file));

/** When a host loads a rule file with this front matter; `undefined` if it never does. */
export function ruleScopeFor(host: Host, file: string, fields: JsonMap): RuleScope | undefined {
  const place = rulePlaceOf(host, file);
  const scope = place && RULE_DIALECTS[place.dialect].read(fields);
  return scope?.paths[0] === MATCHES_NOTHING ? undefined : scope;
}

/** The front matter that huoban writes for a rule. A host that only borrows the folder is kept from loading it. */
export function usualRuleFields(place: RulePlace, scope: RuleScope, name: string, hosts: readonly Host[]): JsonMap {
  const isBorrowed = hosts.some((host) =>
    host.rules?.some((other) => other.path === place.path && other.dialect === 'copilotInClaude'),
  );
  const fields = compact(RULE_DIALECTS[place.dialect].write(scope, name));
  if (isBorrowed) fields.applyTo = MATCHES_NOTHING;
  return fields;
}
