import { finding, formatLocation, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { WORKSPACE } from '../files/paths.js';
import { refName, type Ref } from '../standard/envelope.js';
import { groupBy } from '../standard/json.js';
import type { Kind } from '../standard/objects.js';
import { impliedAdapters, namedSkills } from './adapter-sources.js';
import { defaultConfig, readConfig, type LoadedConfig } from './config.js';
import { looseFiles, personalFiles, workspaceFiles } from './discover.js';
import { checkObject } from './object-checks.js';
import { noFaults, readObjectFiles, refuseTooManyObjects, type Faults } from './object-files.js';
import { checkReferences } from './reference-checks.js';
import { readVendored } from './vendored.js';
import { idOf, isEntryOf, locate, nameOf, type Entry, type Workspace } from './workspace.js';

/** The first object of each `Kind/name`. Any other is a finding. */
function indexById(entries: readonly Entry[], diagnostics: Diagnostic[]): Map<string, Entry> {
  const byId = new Map<string, Entry>();
  for (const entry of entries) {
    const id = idOf(entry);
    const first = byId.get(id);
    if (!first) {
      byId.set(id, entry);
      continue;
    }
    const at = locate(entry);
    const message = `${id} is at both ${formatLocation(locate(first))} and ${formatLocation(at)}.`;
    diagnostics.push(finding('duplicate-name', message, at));
  }
  return byId;
}

function personalProfiles(read: readonly Entry[], diagnostics: Diagnostic[]): Entry<'Profile'>[] {
  const personal = read.filter(({ origin }) => origin === 'personal');
  return [...indexById(personal, diagnostics).values()].flatMap((entry) => {
    if (isEntryOf(entry, 'Profile')) return entry;
    const message = `Only Profiles can be personal, so ${idOf(entry)} has no effect.`;
    diagnostics.push(finding('ignored-file', message, locate(entry)));
    return [];
  });
}

type Setting = Pick<Workspace, 'disk' | 'loose'> & LoadedConfig;

/** Indexes and checks what was read. A reference to a kind that `isLeftOut` need not resolve. */
function assemble(setting: Setting, read: Entry[], faults: Faults, isLeftOut?: (kind: Kind) => boolean): Workspace {
  refuseTooManyObjects(read.length);
  const { diagnostics, brokenNames, faulty } = faults;
  const nameless = new Set(faulty.filter((entry) => !nameOf(entry)).map(({ object }) => object.kind));
  const shared = read.filter((entry) => entry.origin !== 'personal');
  const byId = indexById(shared, diagnostics);
  const entries = [...byId.values()];
  const byKind = groupBy(entries, (entry): Kind => entry.object.kind);
  const workspace: Workspace = {
    ...setting,
    entries,
    personal: personalProfiles(read, diagnostics),
    diagnostics,
    get: <K extends Kind>(kind: K, ref: Ref) => byId.get(`${kind}/${refName(ref)}`) as Entry<K> | undefined,
    all: <K extends Kind>(kind: K) => (byKind.get(kind) ?? []) as Entry<K>[],
    isBroken: (kind, name) => brokenNames.has(name) || nameless.has(kind) || !!isLeftOut?.(kind),
  };
  workspace.diagnostics = diagnostics.concat(entries.flatMap(checkObject), checkReferences(workspace, faulty));
  return workspace;
}

/** Reads and checks a project's `.huoban`. `extra` are further files of the project to read as objects. */
export function loadWorkspace(disk: Disk, extra: readonly string[] = []): Workspace {
  const faults = noFaults();
  const { diagnostics } = faults;
  const config = readConfig(disk, diagnostics);
  const files = [
    ...workspaceFiles(disk, diagnostics),
    ...personalFiles(disk, diagnostics),
    ...looseFiles(disk, extra, diagnostics).map((source) => ({ ...source, applies: [] })),
  ];
  let entries = readObjectFiles(disk, files, faults);
  entries = entries.concat(impliedAdapters(disk, { base: WORKSPACE, origin: 'project' }, entries, diagnostics));
  entries = entries.concat(namedSkills(disk, extra, entries), readVendored(disk, entries, faults));
  return assemble({ disk, loose: false, ...config }, entries, faults);
}

/** Reads a project's Policies from the object files that `isRead` picks. Only a reference to a Policy must resolve. */
export function loadForPolicies(disk: Disk, isRead: (file: string) => boolean): Workspace {
  const faults = noFaults();
  const config = readConfig(disk, faults.diagnostics);
  const files = workspaceFiles(disk, faults.diagnostics).filter(({ file }) => isRead(file));
  const own = readObjectFiles(disk, files, faults);
  const synced = readVendored(disk, own, faults).filter(({ file }) => isRead(file));
  return assemble({ disk, loose: false, ...config }, [...own, ...synced], faults, (kind) => kind !== 'Policy');
}

/** Reads and checks named files and folders that have no workspace around them. */
export function loadLoose(disk: Disk, paths: readonly string[]): Workspace {
  const faults = noFaults();
  let entries = readObjectFiles(disk, looseFiles(disk, paths, faults.diagnostics), faults);
  // Beside objects, `skills/`, `agents/` and `commands/` are what they are in a workspace, as in a Registry's source.
  const bases = new Set(entries.map(({ base }) => base));
  for (const base of paths.filter((named) => bases.has(named)))
    entries = entries.concat(impliedAdapters(disk, { base, origin: 'project' }, entries, faults.diagnostics));
  entries = entries.concat(namedSkills(disk, paths, entries));
  return assemble({ disk, loose: true, ...defaultConfig() }, entries, faults);
}
