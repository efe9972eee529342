import { routeItems } from '../../compile/adapters/deliveries.js';
import { itemsOf, rivalKey } from '../../compile/adapters/items.js';
import type { EntryKey } from '../../compile/emission.js';
import { collecting, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { readSettings } from '../../formats/settings.js';
import {
  ADAPTER_FEATURES,
  holds,
  isAdapterFeature,
  isEntryFeature,
  venuesOf,
  type Venue,
} from '../../hosts/adapter-places.js';
import type { Host } from '../../hosts/host.js';
import { hostRows } from '../../hosts/lookup.js';
import type { HostId } from '../../standard/envelope.js';
import { groupBy, unique } from '../../standard/json.js';
import { emptyAdoption, limitTo, type Adoption, type ImportInput } from '../adoption.js';
import { notAdopted } from '../discover.js';
import { draftOf, mergeSightings, type Draft } from './drafts.js';
import { carryEntries } from './edited-entries.js';
import { carryFiles } from './edited-files.js';
import { entriesIn, sightEntry } from './found-entries.js';
import { mainFileOf, sightFile } from './found-files.js';
import { carryRenames } from './renames.js';
import type { Sighting } from './sighting.js';
import { storeChanged } from './store-changed.js';
import { FreeNames, readersOfSightings, storeNew } from './store-new.js';

interface Survey {
  sightings: Sighting[];
  leftAlone: EntryKey[];
  diagnostics: Diagnostic[];
}

/** Runs `read`; whatever stops it becomes a warning that the file was left alone. */
function orLeftAlone<T>(file: string, { diagnostics }: Survey, read: () => T): T | undefined {
  const problems: Diagnostic[] = [];
  const result = collecting(problems, read);
  for (const problem of problems)
    diagnostics.push(problem.code === 'credential-not-adopted' ? problem : notAdopted({ file, ...problem }));
  return result;
}

function surveyEntries(input: ImportInput, venue: Venue, survey: Survey): void {
  const { disk } = input.workspace;
  const found = input.found
    .filter(({ feature, place }) => feature === venue.feature && place === venue.path)
    .map(({ path }) => path);
  const isThere = collecting([], () => disk.isFile(venue.path));
  for (const file of unique([...found, ...(isThere ? [venue.path] : [])]).filter((path) =>
    holds(venue.feature, venue.owner.place, path),
  )) {
    const settings = orLeftAlone(file, survey, () => readSettings(disk, file));
    for (const entry of settings ? entriesIn(venue, file, settings).filter((one) => !input.owns(one)) : []) {
      // A file that is there and was not found is one person's.
      const sightings = found.includes(file) ? sightEntry(venue, entry, survey.diagnostics) : [];
      if (sightings.length === 0) survey.leftAlone.push(entry);
      survey.sightings.push(...sightings);
    }
  }
}

/** Reads what the hosts have and huoban does not own. Claude Code's comes first, since its form is the common one. */
function surveyHosts(input: ImportInput, hosts: readonly Host[], sources: ReadonlySet<string | undefined>): Survey {
  const { disk } = input.workspace;
  const survey: Survey = { sightings: [], leftAlone: [], diagnostics: [] };
  const rank = ({ owner }: Venue): number => Number(owner.host.id !== 'claude');
  for (const feature of Object.keys(ADAPTER_FEATURES).filter(isAdapterFeature)) {
    const byPlace = groupBy(
      input.found.filter((found) => found.feature === feature && !found.owned),
      ({ place }) => place,
    );
    for (const venue of venuesOf(hosts, feature).sort((a, b) => rank(a) - rank(b))) {
      if (isEntryFeature(feature)) surveyEntries(input, venue, survey);
      else {
        for (const found of byPlace.get(venue.path) ?? []) {
          const sighting = orLeftAlone(found.path, survey, () =>
            sources.has(disk.resolve(mainFileOf(disk, found)))
              ? undefined
              : sightFile(disk, venue, found, survey.diagnostics),
          );
          if (sighting) survey.sightings.push(sighting);
        }
      }
    }
  }
  return survey;
}

/** The limit of a new draft. Of several versions only the first may have none, so that a later host gets just one. */
function limitOf(draft: Draft, versions: readonly Draft[], among: readonly Host[]): HostId[] | undefined {
  const readers = readersOfSightings(draft);
  const limit = limitTo(readers, among);
  if (limit?.length || (!limit && versions[0] === draft)) return limit;
  return unique(readers.map(({ id }) => id));
}

/** Takes new skills, subagents, commands, MCP servers and hooks into the workspace, and carries edits of ours back. */
export function adoptAdapters(input: ImportInput): Adoption {
  const { workspace } = input;
  const hosts = hostRows(workspace.config.hosts);
  const existing = routeItems(itemsOf(workspace), hosts).map(draftOf);
  const survey = surveyHosts(input, hosts, new Set(existing.map(({ file }) => file && workspace.disk.resolve(file))));
  const adoption: Adoption = { ...emptyAdoption(), diagnostics: survey.diagnostics };
  carryFiles(input, existing, adoption);
  const sightings = carryEntries(input, existing, survey.sightings, survey.leftAlone, adoption);
  for (const { path, entry } of sightings) {
    if (entry) adoption.entries.push(entry);
    else adoption.files.push(path);
  }
  carryRenames(input, existing, sightings);
  const drafts = mergeSightings(workspace.disk, existing, sightings);
  const versionsOf = groupBy(drafts, rivalKey);
  const names = new FreeNames(workspace);
  for (const draft of drafts) {
    const versions = versionsOf.get(rivalKey(draft))!;
    if (draft.route) collecting(adoption.diagnostics, () => storeChanged(input, draft, names, adoption));
    else
      for (const change of storeNew(draft, limitOf(draft, versions, input.hosts), versions.length > 1, names))
        adoption.changes.push(change);
  }
  return adoption;
}
