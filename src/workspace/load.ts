import { finding, formatLocation, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { WORKSPACE } from '../files/paths.js';
import { refName } from '../standard/envelope.js';
import { groupBy } from '../standard/json.js';
import { MAX_OBJECTS } from '../standard/limits.js';
import type { Kind } from '../standard/objects.js';
import { impliedAdapters, namedSkills } from './adapter-sources.js';
import { defaultConfig, readConfig, type LoadedConfig } from './config.js';
import { looseFiles, personalFiles, workspaceFiles, type ObjectFile } from './discover.js';
import { checkObject } from './object-checks.js';
import { readObjectFile, type ReadObjects } from './object-files.js';
import { checkReferences } from './reference-checks.js';
import { readVendored } from './vendored.js';
import { idOf, isEntryOf, locate, nameOf, type Entry, type Workspace } from './workspace.js';

function readAll(disk: Disk, files: ObjectFile[], diagnostics: Diagnostic[]): ReadObjects {
  const read: ReadObjects = { entries: [], diagnostics, brokenNames: new Set(), faulty: [] };
  for (const source of files) {
    if (Math.max(files.length, read.entries.length) <= MAX_OBJECTS) readObjectFile(disk, source, read);
  }
  if (Math.max(files.length, read.entries.length) > MAX_OBJECTS) {
    refuse('limit-exceeded', `There are more objects than the limit of ${MAX_OBJECTS}.`);
  }
  return read;
}

function withoutDuplicates(entries: Entry[], diagnostics: Diagnostic[]): Map<string, Entry> {
  const byId = new Map<string, Entry>();
  for (const entry of entries) {
    const first = byId.get(idOf(entry));
    if (!first) byId.set(idOf(entry), entry);
    else {
      const [here, there] = [locate(entry), locate(first)];
      diagnostics.push(
        finding(
          'duplicate-name',
          `${idOf(entry)} is at both ${formatLocation(there)} and ${formatLocation(here)}.`,
          here,
        ),
      );
    }
  }
  return byId;
}

function index(
  disk: Disk,
  config: LoadedConfig,
  read: ReadObjects,
  loose: boolean,
  isLeftOut?: (kind: Kind) => boolean,
): Workspace {
  const { diagnostics, faulty = [] } = read;
  const nameless = new Set(faulty.filter((entry) => !nameOf(entry)).map(({ object }) => object.kind));
  const byId = withoutDuplicates(
    read.entries.filter(({ origin }) => origin !== 'personal'),
    diagnostics,
  );
  const personal = [
    ...withoutDuplicates(
      read.entries.filter(({ origin }) => origin === 'personal'),
      diagnostics,
    ).values(),
  ];
  for (const entry of personal.filter(({ object }) => object.kind !== 'Profile')) {
    diagnostics.push(
      finding('ignored-file', `Only Profiles can be personal, so ${idOf(entry)} has no effect.`, locate(entry)),
    );
  }
  const entries = [...byId.values()];
  const byKind = groupBy(entries, (entry): Kind => entry.object.kind);
  const workspace: Workspace = {
    disk,
    loose,
    ...config,
    entries,
    personal: personal.filter((entry) => isEntryOf(entry, 'Profile')),
    diagnostics,
    get: <K extends Kind>(kind: K, ref: Parameters<typeof refName>[0]) =>
      byId.get(`${kind}/${refName(ref)}`) as Entry<K> | undefined,
    all: <K extends Kind>(kind: K) => (byKind.get(kind) ?? []) as Entry<K>[],
    isBroken: (kind, name) => read.brokenNames.has(name) || nameless.has(kind) || !!isLeftOut?.(kind),
  };
  workspace.diagnostics = diagnostics.concat(entries.flatMap(checkObject), checkReferences(workspace, faulty));
  return workspace;
}

/** Reads and checks a project's `.huoban`. `extra` are further files of the project to read as objects. */
export function loadWorkspace(disk: Disk, extra: readonly string[] = []): Workspace {
  const diagnostics: Diagnostic[] = [];
  const config = readConfig(disk, diagnostics);
  const own = [...workspaceFiles(disk, diagnostics), ...personalFiles(disk, diagnostics)];
  const others = looseFiles(disk, extra, diagnostics).map((source) => ({ ...source, applies: [] }));
  const read = readAll(disk, [...own, ...others], diagnostics);
  read.entries = read.entries.concat(
    impliedAdapters(disk, { base: WORKSPACE, origin: 'project' }, read.entries, diagnostics),
  );
  read.entries = read.entries.concat(namedSkills(disk, extra, read.entries));
  diagnostics.push(...readVendored(disk, read));
  return index(disk, config, read, false);
}

/** Reads a project's Policies from the object files that `isRead` picks. Only a reference to a Policy must resolve. */
export function loadForPolicies(disk: Disk, isRead: (file: string) => boolean): Workspace {
  const diagnostics: Diagnostic[] = [];
  const config = readConfig(disk, diagnostics);
  const files = workspaceFiles(disk, diagnostics).filter(({ file }) => isRead(file));
  const read = readAll(disk, files, diagnostics);
  diagnostics.push(...readVendored(disk, read));
  read.entries = read.entries.filter(({ file }) => isRead(file));
  return index(disk, config, read, false, (kind) => kind !== 'Policy');
}

/** Reads and checks named files and folders that have no workspace around them. */
export function loadLoose(disk: Disk, paths: readonly string[]): Workspace {
  const diagnostics: Diagnostic[] = [];
  const read = readAll(disk, looseFiles(disk, paths, diagnostics), diagnostics);
  // Beside objects, `skills/`, `agents/` and `commands/` are what they are in a workspace, as in a Registry's source.
  const bases = new Set(read.entries.map(({ base }) => base));
  for (const base of paths.filter((named) => bases.has(named)))
    read.entries = read.entries.concat(impliedAdapters(disk, { base, origin: 'project' }, read.entries, diagnostics));
  read.entries = read.entries.concat(namedSkills(disk, paths, read.entries));
  return index(disk, defaultConfig(), read, true);
}
