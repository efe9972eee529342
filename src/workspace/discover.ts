import { collecting, finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { baseName, joinPath, LOCAL, parentOf, WORKSPACE } from '../files/paths.js';
import { toName, type Kind } from '../standard/objects.js';
import type { Placement } from './workspace.js';

export interface ObjectFile extends Placement {
  /** Set for a Markdown Profile, which takes its name from its path. */
  profileName?: string;
}

export const OBJECT_FOLDERS: ReadonlyMap<string, Kind[]> = new Map([
  ['adapters', ['Adapter']],
  ['flows', []],
  ['policies', ['Policy']],
  ['profiles', ['Profile']],
  ['registries', []],
  ['trust', []],
]);

const WORKSPACE_NAMES = [
  ...OBJECT_FOLDERS.keys(),
  ...'skills agents commands runs archive vendor local schemas config.yaml lock.json pins.json'.split(' '),
];

// Files that look meant as objects, by `folder/name`. Any other may be a note, or what an object points at.
const NEAR_MISSES: [RegExp, string][] = [
  [/\.(?:jsonc|json5|(?:ya?ml|json)\.txt)$/i, 'Rename it to end in .yaml or .json. JSON may have comments.'],
  [/^profiles\/.*\.(?:mdc|mdx|txt)$/i, 'Rename it to end in .md.'],
  [/^policies\/(?!readme).*\.(?:md|txt|toml|rules)$/i, 'Write it as YAML, or run `huoban import FILE --as Policy`.'],
];

export const isDataFile = (file: string): boolean => /\.(?:ya?ml|json)$/i.test(file);
export const isMarkdownFile = (file: string): boolean => /\.(?:md|markdown)$/i.test(file);

/** `style.md` is `style`, and `backend/style.md` is `backend-style`. */
export function nameFromPath(relative: string): string {
  const stem = relative.replace(/\.[^./]+$/, '').normalize('NFC');
  return /^[a-z\d][\w.-]*$/i.test(stem) ? stem : toName(stem, 'unnamed');
}

/** The files below a folder, without hidden ones such as editors' swap files. Symlinked folders are entered. */
export function filesBelow(disk: Disk, folder: string, diagnostics: Diagnostic[], seen = new Set<string>()): string[] {
  const real = collecting(diagnostics, () => disk.resolve(folder));
  if (real === undefined || seen.has(real)) return [];
  seen.add(real);
  const found = collecting(diagnostics, () => disk.walk(folder, (child) => !baseName(child).startsWith('.'))) ?? [];
  return found.flatMap((file) => {
    if (baseName(file).startsWith('.')) return [];
    const isFolder = collecting(diagnostics, () => disk.type(file) === 'link' && disk.isFolder(file));
    return isFolder ? filesBelow(disk, file, diagnostics, seen) : isFolder === undefined ? [] : file;
  });
}

function objectFilesIn(
  disk: Disk,
  folder: string,
  placement: Omit<Placement, 'file'>,
  diagnostics: Diagnostic[],
): ObjectFile[] {
  const holdsProfiles = baseName(folder) === 'profiles';
  const files = filesBelow(disk, folder, diagnostics);
  // A pack may keep a skill folder beside its objects, and the skill's own YAML is not an object.
  const skillFolders = new Set(files.filter((file) => baseName(file) === 'SKILL.md').map(parentOf));
  const isInSkill = (file: string): boolean => file !== folder && (skillFolders.has(file) || isInSkill(parentOf(file)));
  return files.flatMap((file): ObjectFile[] => {
    if (skillFolders.size > 0 && isInSkill(file)) return [];
    if (isDataFile(file)) return [{ ...placement, file }];
    if (holdsProfiles && isMarkdownFile(file))
      return [{ ...placement, file, profileName: nameFromPath(file.slice(folder.length + 1)) }];
    const hint = NEAR_MISSES.find(([pattern]) => pattern.test(`${baseName(folder)}/${baseName(file)}`))?.[1];
    if (hint) diagnostics.push(finding('ignored-file', `${file} is not read.`, { file }, hint));
    return [];
  });
}

export function workspaceFiles(disk: Disk, diagnostics: Diagnostic[]): ObjectFile[] {
  for (const [name, type] of disk.list(WORKSPACE)) {
    if (WORKSPACE_NAMES.includes(name) || name.startsWith('.') || (type === 'file' && !isDataFile(name))) continue;
    const file = `${WORKSPACE}/${name}`;
    const hint =
      didYouMean(name, WORKSPACE_NAMES) ??
      `Objects go in ${[...OBJECT_FOLDERS.keys()].join('/, ')}/; settings go in config.yaml.`;
    diagnostics.push(
      finding('ignored-file', `${file} is not part of a workspace, so nothing is read from it.`, { file }, hint),
    );
  }
  const tree = { base: WORKSPACE, origin: 'project' } as const;
  // The folders of `runs` are kept Runs, which load only when they are named. A file there is an authored one.
  const authoredRuns = (collecting(diagnostics, () => disk.list(`${WORKSPACE}/runs`)) ?? [])
    .filter(([name, type]) => type !== 'folder' && isDataFile(name) && !name.startsWith('.'))
    .map(([name]) => ({ ...tree, file: `${WORKSPACE}/runs/${name}`, applies: [] }));
  const inFolders = [...OBJECT_FOLDERS].flatMap(([name, applies]) =>
    objectFilesIn(disk, `${WORKSPACE}/${name}`, { ...tree, applies }, diagnostics),
  );
  return [...inFolders, ...authoredRuns];
}

export function personalFiles(disk: Disk, diagnostics: Diagnostic[]): ObjectFile[] {
  const placement = { base: LOCAL, origin: 'personal', applies: ['Profile'] } as const;
  const beside = disk.list(LOCAL).flatMap(([name, type]): ObjectFile[] => {
    const file = `${LOCAL}/${name}`;
    if (type === 'folder' || name.startsWith('.')) return [];
    if (isMarkdownFile(name)) return [{ ...placement, file, profileName: nameFromPath(name) }];
    return isDataFile(name) ? [{ ...placement, file }] : [];
  });
  return [...beside, ...objectFilesIn(disk, `${LOCAL}/profiles`, placement, diagnostics)];
}

/** The objects in named files and folders. In a folder, files that are plainly something else are passed over. */
export function looseFiles(disk: Disk, paths: readonly string[], diagnostics: Diagnostic[]): ObjectFile[] {
  const applies: Kind[] = ['Profile', 'Policy', 'Adapter'];
  const asObjects = (file: string, base: string): ObjectFile => ({
    file,
    base,
    origin: 'project',
    applies,
    ...(isMarkdownFile(file) && { profileName: nameFromPath(baseName(file)) }),
  });
  const isObjectFile = (file: string): boolean => {
    if (isMarkdownFile(file)) return /(?:^|\/)profiles\//.test(joinPath(baseName(disk.root), file));
    if (!isDataFile(file) || file.endsWith('.schema.json')) return false;
    // Without its NULs, UTF-16 is recognised too, and so gets its finding.
    const text = collecting(diagnostics, () => disk.bytes(file)?.toString().replaceAll('\0', '')) ?? '';
    return /apiVersion["']?:\s*["']?huoban|^kind:\s*(?:Profile|Policy|Skill|Adapter|Flow|Trust|Registry)\s*$/m.test(
      text,
    );
  };
  const files = paths.flatMap((named) => {
    if (!disk.isFolder(named))
      return baseName(named).toLowerCase() === 'skill.md' ? [] : [asObjects(named, parentOf(named))];
    const below = disk.walk(named, (folder) => !/^(?:\.|node_modules$)/.test(baseName(folder)));
    return below.filter(isObjectFile).map((file) => asObjects(file, named));
  });
  return [...new Map(files.map((source) => [source.file, source])).values()];
}
