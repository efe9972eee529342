import { collecting, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { refuseOverLimit, type Disk } from '../files/disk.js';
import { baseName, foldCase, isPortablePath, isWithin, joinPath, parentOf, WORKSPACE } from '../files/paths.js';
import { compareText } from '../standard/json.js';
import { MAX_OBJECTS, type SizeLimit } from '../standard/limits.js';
import { adapterFile, isFolderNote, SKILL_FILE, skillFolders } from '../workspace/adapter-sources.js';
import { isDataFile, isMarkdownFile, looseFiles } from '../workspace/discover.js';
import { noFaults, readObjectFiles } from '../workspace/object-files.js';
import { isSkillPart } from '../workspace/skill-parts.js';
import { isSourceSkill, skillMembership, vendoredObjectFiles } from '../workspace/vendored.js';
import { isEntryOf } from '../workspace/workspace.js';

export const SOURCE_LIMIT: SizeLimit = { bytes: 256 * 2 ** 20, subject: 'a source' };

/** What is taken from a source, by its path in the copy. */
export type SourceFiles = Map<string, { content: Buffer; executable: boolean }>;

const OBJECT_FOLDER = /^(?:adapters|flows|policies|profiles)(?:\/|$)/;
const MARKDOWN_FOLDER = /^(?:agents|commands|profiles)(?:\/|$)/;
const NOT_SHARED = /^(?:trust|registries|runs|archive|vendor|local)$/;
// In the project's repository, git's own files would change how it tracks the copy.
const GIT_FILE = /^\.git(?:|attributes|ignore|modules)$/;

export const isHidden = (file: string): boolean => /(?:^|\/)\./.test(file);

/** A host would find a copy of a hidden folder such as `.claude/skills` by itself, reviewed or not. */
const mayBeCopied = (file: string): boolean =>
  isSkillPart(file) && !GIT_FILE.test(baseName(file)) && !isHidden(parentOf(file));

/** A file that could not be read must not be taken for one that holds nothing. */
const refuseUnread = (diagnostics: Diagnostic[]): void =>
  refuseOnErrors(diagnostics.filter(({ code }) => code === 'io-error'));

interface Listing {
  files: string[];
  /** Symlinks that lead out of the source, nowhere, or in a circle. */
  badLinks: string[];
}

/** The paths below `base` that may be copied, as if every symlink were a copy of what it leads to. */
function listSource(disk: Disk, base: string): Listing {
  const listing: Listing = { files: [], badLinks: [] };
  const isOneSkill = !!disk.type(joinPath(base, SKILL_FILE));
  let seen = 0;
  const visit = (folder: string, above: string[]): void => {
    for (const [name, type] of disk.list(joinPath(base, folder))) {
      const file = joinPath(folder, name);
      if (type === 'other' || !mayBeCopied(file) || (NOT_SHARED.test(file) && !isOneSkill)) continue;
      if (++seen > MAX_OBJECTS) refuse('limit-exceeded', `it has more files than the limit of ${MAX_OBJECTS}.`);
      const resolve = (): string => disk.resolve(joinPath(base, file));
      const real = type === 'link' ? collecting([], resolve) : resolve();
      if (real === undefined || above.includes(real) || !disk.type(real)) listing.badLinks.push(file);
      else if (disk.isFile(real)) listing.files.push(file);
      else if (disk.isFolder(real) && !disk.isRepository(real)) visit(file, [...above, real]);
    }
  };
  visit('', [disk.resolve(base)]);
  return listing;
}

function refuseLink(link: string): never {
  const message = `its symlink ${link} does not lead to a file or folder inside it.`;
  return refuse('unsafe-path', message, undefined, 'Put the file itself in the source.');
}

/** Every file of a skill, by its path in the source. */
function filesOfSkill(disk: Disk, folder: string): string[] {
  const { files, badLinks } = listSource(disk, folder);
  if (badLinks[0]) refuseLink(joinPath(folder, badLinks[0]));
  return files.map((file) => joinPath(folder, file));
}

/** The objects, skills, subagents and commands among a source's files. */
function sharedFiles(disk: Disk, base: string, { files, badLinks }: Listing): string[] {
  const isInSkill = skillMembership(files);
  const mayBeShared = (file: string): boolean =>
    isDataFile(file) || OBJECT_FOLDER.test(file) || MARKDOWN_FOLDER.test(file) || isWithin('skills', file);
  const bad = badLinks.find((link) => isInSkill(link) || (!isHidden(link) && mayBeShared(link)));
  if (bad) refuseLink(joinPath(base, bad));
  const diagnostics: Diagnostic[] = [];
  const looksLikeObjects = new Set(looseFiles(disk, [base], diagnostics).map(({ file }) => file));
  refuseUnread(diagnostics);
  return files.filter((file) => {
    if (isInSkill(file) || isHidden(file)) return isInSkill(file);
    if (isDataFile(file)) return OBJECT_FOLDER.test(file) || looksLikeObjects.has(joinPath(base, file));
    return isMarkdownFile(file) && MARKDOWN_FOLDER.test(file) && !isFolderNote(disk, joinPath(base, file));
  });
}

/** The further files that the source's Adapters point at, as `[path in the copy, path in the source]`. */
function pointedAt(disk: Disk, base: string, shared: string[]): [string, string][] {
  const faults = noFaults();
  const entries = readObjectFiles(disk, vendoredObjectFiles({ base, origin: 'project' }, shared), faults);
  refuseUnread(faults.diagnostics);
  return entries.flatMap((entry) => {
    const target = isEntryOf(entry, 'Adapter') ? adapterFile(disk, entry) : undefined;
    if (target === undefined) return [];
    const files = isSourceSkill(target) ? filesOfSkill(disk, parentOf(target)) : [target];
    return files.flatMap((file): [string, string][] => {
      const inCopy = base && isWithin(base, file) ? file.slice(base.length + 1) : file;
      return mayBeCopied(inCopy) ? [[inCopy, file]] : [];
    });
  });
}

function refuseUnportable(paths: Iterable<string>): void {
  const seen = new Set<string>();
  for (const file of paths) {
    if (!isPortablePath(file) || seen.has(foldCase(file))) {
      refuse('unsafe-path', `its file ${file} cannot exist on every operating system.`, undefined, 'Rename it.');
    }
    seen.add(foldCase(file));
  }
}

/** Skills load only from `skills/`, so one that is kept elsewhere moves there, unless it mirrors one that is. */
function placesInCopy(shared: string[], name: string): [inCopy: string, file: string][] {
  const isInPlace = (file: string): boolean => isWithin('skills', file);
  const skillFiles = shared.filter(isSourceSkill);
  const names = new Set(skillFolders(skillFiles.filter(isInPlace)).map(baseName));
  const strays = skillFiles.filter((file) => !isInPlace(file));
  const isStray = skillMembership(strays);
  const isMirror = skillMembership(strays.filter((file) => names.has(baseName(parentOf(file)) || name)));
  const prefix = strays.some((file) => parentOf(file) === '') ? `skills/${name}` : 'skills';
  return shared.flatMap((file): [string, string][] => {
    if (isInPlace(file) || !isStray(file)) return [[file, file]];
    return isMirror(file) ? [] : [[`${prefix}/${file}`, file]];
  });
}

/**
 * What to copy from a source, laid out like `.huoban`. `disk` is rooted at the source, so nothing leads out of it.
 * `name` names the skill of a source that is one skill.
 */
export function selectFiles(disk: Disk, name: string): SourceFiles {
  const base = disk.isFolder(WORKSPACE) ? WORKSPACE : '';
  const shared = sharedFiles(disk, base, listSource(disk, base));
  const taken = new Map(pointedAt(disk, base, shared));
  const others = shared.filter((file) => !taken.has(file));
  for (const [inCopy, file] of placesInCopy(others, name)) taken.set(inCopy, joinPath(base, file));
  refuseUnportable(taken.keys());
  const size = [...taken.values()].reduce((sum, file) => sum + disk.stat(file).size, 0);
  refuseOverLimit('it', size, SOURCE_LIMIT);
  const entries = [...taken].sort(([a], [b]) => compareText(a, b));
  return new Map(
    entries.map(([inCopy, file]) => [inCopy, { content: disk.bytes(file)!, executable: disk.stat(file).executable }]),
  );
}
