import { collecting, finding, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { countOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { baseName, parentOf } from '../files/paths.js';
import { hashContent } from '../files/text.js';
import { KINDS, type Kind } from '../standard/objects.js';
import { impliedAdapters, isSkillFile } from './adapter-sources.js';
import { isDataFile, isMarkdownFile, nameFromPath, type ObjectFile } from './discover.js';
import { readObjectFiles, type Faults } from './object-files.js';
import { pinFolder, readPins, sourceKey, sourceLabel, VENDOR, type Pin } from './pins.js';
import { isEntryOf, nameOf, type Entry, type Placement } from './workspace.js';

// A source may neither vouch for itself nor bring in further sources.
const NEVER_VENDORED: readonly Kind[] = ['Trust', 'Registry'];

/** Among subagents, commands and Profiles, `skill.md` is one of them that is named "skill". */
export const isSourceSkill = (file: string): boolean =>
  isSkillFile(file) && !/^(?:agents|commands|profiles)\/(?:.*\/)?skill\.md$/.test(file);

/** Makes a test of whether one of `files` belongs to a skill, whose own YAML is not an object. */
export function skillMembership(files: readonly string[]): (file: string) => boolean {
  const folders = new Set(files.filter(isSourceSkill).map(parentOf));
  const isInSkill = (file: string): boolean =>
    file !== '' && (folders.has(parentOf(file)) || isInSkill(parentOf(file)));
  return isInSkill;
}

/** Which of a source's `files` hold objects. */
export function vendoredObjectFiles(tree: Omit<Placement, 'file' | 'applies'>, files: readonly string[]): ObjectFile[] {
  const isInSkill = skillMembership(files);
  return files.flatMap((file): ObjectFile[] => {
    const placement = { ...tree, file: tree.base ? `${tree.base}/${file}` : file, applies: [] };
    if (isInSkill(file)) return [];
    if (isDataFile(file)) return [placement];
    const profile = /^profiles\/(.+)/.exec(file)?.[1];
    return profile && isMarkdownFile(file) ? [{ ...placement, profileName: nameFromPath(profile) }] : [];
  });
}

/** The files that are in a pin's folder now, by their paths in it. */
export function filesInCopy(disk: Disk, pin: Pin): string[] {
  const folder = pinFolder(pin);
  if (disk.resolve(folder) !== `${disk.resolve(VENDOR)}/${pin.folder}`) {
    refuse('unsafe-path', `${folder} is reached through a symlink.`, { file: folder }, 'Remove the symlink.');
  }
  return disk.walk(folder).flatMap((file) => (baseName(file) === '.DS_Store' ? [] : file.slice(folder.length + 1)));
}

export interface Drift {
  /** In the copy. */
  file: string;
  how: 'edited' | 'added' | 'removed';
}

/** How a copy differs from its pin. */
export function driftOf(disk: Disk, pin: Pin): Drift[] {
  const present = new Set(filesInCopy(disk, pin));
  return [...new Set([...Object.keys(pin.files), ...present])].flatMap((file): Drift[] => {
    if (!present.has(file)) return [{ file, how: 'removed' }];
    if (!Object.hasOwn(pin.files, file)) return [{ file, how: 'added' }];
    const path = `${pinFolder(pin)}/${file}`;
    const isIntact = disk.type(path) === 'file' && hashContent(disk.bytes(path)!) === pin.files[file];
    return isIntact ? [] : [{ file, how: 'edited' }];
  });
}

function driftFindings(disk: Disk, pin: Pin): Diagnostic[] {
  const [folder, drift] = [pinFolder(pin), driftOf(disk, pin)];
  if (drift.length > 0 && !disk.type(folder)) {
    const message = `The copy of ${sourceLabel(pin.source)} (${countOf(drift.length, 'file')}) is not in ${folder}.`;
    return [finding('vendor-changed', message, { file: folder }, 'Run `huoban registry sync`.')];
  }
  return drift.map(({ file, how }) =>
    finding('vendor-changed', `${folder}/${file} was ${how} since it was synced.`, { file: `${folder}/${file}` }),
  );
}

/** An Adapter's `trustRef` names a record of its source, which does not count here. */
function withoutTrustRef(entry: Entry): Entry {
  if (!isEntryOf(entry, 'Adapter') || entry.object.spec.trustRef === undefined) return entry;
  const { trustRef: _theirs, ...spec } = entry.object.spec;
  return { ...entry, object: { ...entry.object, spec } };
}

function readCopy(disk: Disk, pin: Pin, registry: Entry<'Registry'>, faults: Faults): Entry[] {
  const tree = { base: pinFolder(pin), origin: 'vendor', registry: pin.registry } as const;
  const included = registry.object.spec.index?.includeKinds ?? KINDS;
  const isWanted = (kind: Kind): boolean => included.includes(kind) && !NEVER_VENDORED.includes(kind);
  const written = readObjectFiles(disk, vendoredObjectFiles(tree, Object.keys(pin.files)), faults, isWanted);
  const implied = isWanted('Adapter') ? impliedAdapters(disk, tree, written, faults.diagnostics) : [];
  return [...written.map(withoutTrustRef), ...implied];
}

/** The objects synced from the Registries among `own`. A copy that is not what was pinned is a fault. */
export function readVendored(disk: Disk, own: readonly Entry[], faults: Faults): Entry[] {
  const declared = new Map<string, Entry<'Registry'>>();
  for (const entry of own) {
    if (entry.origin !== 'project' || !isEntryOf(entry, 'Registry')) continue;
    for (const source of entry.object.spec.sources) declared.set(sourceKey(nameOf(entry), source), entry);
  }
  if (declared.size === 0) return [];
  const { diagnostics } = faults;
  const objectsOf = (pin: Pin): Entry[] => {
    const registry = declared.get(sourceKey(pin.registry, pin.source));
    if (!registry) return [];
    for (const found of driftFindings(disk, pin)) diagnostics.push(found);
    return readCopy(disk, pin, registry, faults);
  };
  const pins = collecting(diagnostics, () => readPins(disk)) ?? [];
  return pins.flatMap((pin) => collecting(diagnostics, () => objectsOf(pin)) ?? []);
}
