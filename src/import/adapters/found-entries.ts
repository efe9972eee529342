import type { EntryKey } from '../../compile/emission.js';
import { collecting, finding, refuse, type Diagnostic, type Location } from '../../diagnostics/diagnostic.js';
import type { Settings } from '../../formats/settings.js';
import type { Venue } from '../../hosts/adapter-places.js';
import { handlersOf, HOOK_GROUP, hookItem } from '../../hosts/dialects/hook-lists.js';
import { canonicalJson, hashValue, sameValue } from '../../standard/hash.js';
import { formatPath, isMap, valueAt } from '../../standard/json.js';
import { findCredential, redactSecrets } from '../../standard/secrets.js';
import { sight, type Sighting } from './sighting.js';

/** An entry of a host's settings file. */
export interface FoundEntry extends EntryKey {
  locate(): Location;
}

// The Policy writes this hook.
const GUARD = /\bhuoban\S* hook\b/;

/** The servers, or the items of the hook lists, in a settings file. */
export function entriesIn({ feature, owner: { place } }: Venue, file: string, settings: Settings): FoundEntry[] {
  const members = valueAt(settings.value, [place.key!]);
  return Object.entries(isMap(members) ? members : {}).flatMap(([name, member]): FoundEntry[] => {
    const key = [place.key!, name];
    if (feature === 'mcp') return [{ file, key, value: member, locate: () => settings.locate(key, 'key') }];
    const items = (Array.isArray(member) ? member : []).map((value: unknown, index) => ({
      file,
      key,
      value,
      item: true,
      locate: () => settings.locate([...key, index]),
    }));
    const distinct = new Map(items.map((item) => [canonicalJson(item.value), item]));
    return [...distinct].flatMap(([text, item]) => (GUARD.test(text) ? [] : item));
  });
}

function sightAll(venue: Venue, { file, key, value, item }: EntryKey): Sighting[] {
  const name = key[1]!;
  if (!isMap(value) || !name) return refuse('not-adopted', 'It is not a named map of settings.');
  if (!item) return [sight(venue, file, name, value)];
  const { dialect } = venue.owner.place;
  const handlers = handlersOf(dialect, name, value);
  if (handlers.length === 0 || !sameValue(hookItem(dialect, handlers), value))
    refuse('not-adopted', 'It is not laid out as its host lays out hooks.');
  const group = handlers.length > 1 && { [HOOK_GROUP]: `${name}-${hashValue(value).slice(7, 13)}` };
  return handlers.map((handler) => sight(venue, file, name, { ...handler, ...group }));
}

/** The server, or the hooks, of one entry. One that cannot be adopted whole is named, and gives none. */
export function sightEntry(venue: Venue, found: FoundEntry, diagnostics: Diagnostic[]): Sighting[] {
  const { locate: _at, ...entry } = found;
  const subject = `${entry.item ? 'An item of ' : ''}${redactSecrets(formatPath(entry.key))} in ${entry.file}`;
  const secret = findCredential(entry.value);
  if (secret) {
    const message = `${subject} holds what looks like a credential, at ${redactSecrets(formatPath(secret))}. It was left alone.`;
    diagnostics.push(finding('credential-not-adopted', message, found.locate()));
    return [];
  }
  const problems: Diagnostic[] = [];
  const sightings = collecting(problems, () => sightAll(venue, entry)) ?? [];
  for (const { message, hint } of problems)
    diagnostics.push(finding('not-adopted', `${subject} was left alone. ${message}`, found.locate(), hint));
  return sightings.map((sighting) => ({ ...sighting, entry }));
}
