import { collecting, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { baseName, joinPath, normalizePath, parentOf, pathProblem } from '../files/paths.js';
import { readMarkdown } from '../formats/front-matter.js';
import { API_VERSION } from '../standard/envelope.js';
import type { Adapter, AdapterSource } from '../standard/kinds/adapter.js';
import { OBJECT_FILE } from '../standard/limits.js';
import { claimName } from '../standard/objects.js';
import { configReferences, referencesOf, type Reference } from '../standard/references.js';
import { filesBelow, isMarkdownFile, nameFromPath } from './discover.js';
import { applied, isEntryOf, nameOf, type Entry, type Placement, type Workspace } from './workspace.js';

export const SKILL_FILE = 'SKILL.md';

export const isSkillFile = (file: string): boolean => baseName(file).toLowerCase() === 'skill.md';

/** Whether a file among subagents or commands is only there for people: a README with no front matter. */
export const isFolderNote = (disk: Disk, file: string): boolean =>
  /^readme\.md$/i.test(baseName(file)) &&
  collecting([], () => readMarkdown(file, disk.text(file, OBJECT_FILE) ?? '').header === undefined) === true;

/**
 * The file that a path in an object names: under the object's tree, beside its file, or from the project's root.
 * A vendored object reaches only its own tree. A folder stands for the SKILL.md in it.
 */
export function findSourceFile(disk: Disk, entry: Placement, typed: string): string | undefined {
  const bases = [entry.base, parentOf(entry.file), ...(entry.origin === 'vendor' ? [] : [''])];
  if (/^(?:[\\/]|[a-z]:)/i.test(typed)) return undefined;
  return bases
    .map((base) => normalizePath(joinPath(base, typed)))
    .filter((file) => !pathProblem(file) && (entry.origin !== 'vendor' || file.startsWith(`${entry.base}/`)))
    .flatMap((file) => [file, joinPath(file, SKILL_FILE)])
    .find((file) => disk.isFile(file));
}

export const adapterFile = (disk: Disk, entry: Entry<'Adapter'>): string | undefined =>
  entry.object.spec.source.path === undefined ? undefined : findSourceFile(disk, entry, entry.object.spec.source.path);

/** The name that hosts know an Adapter by. Subagents and commands keep the subfolders that they are in. */
export function hostFacingName(entry: Entry<'Adapter'>): string {
  const { type, name, path } = entry.object.spec.source;
  const own = baseName(nameOf(entry));
  if (name !== undefined || path === undefined) return name ?? own;
  const file = normalizePath(path);
  if (type !== 'skillMd')
    return (/(?:^|\/)(?:agents|commands)\/(.+)/.exec(file)?.[1] ?? baseName(file)).replace(/\.\w+$/, '');
  const folder = baseName(isSkillFile(file) ? parentOf(file) : file);
  return /^\.*$/.test(folder) || (!isSkillFile(file) && isMarkdownFile(file)) ? own : folder;
}

/** The Adapters that apply, and those that the config, the project's objects or `users` refer to or bind. */
export function adaptersInUse(workspace: Workspace, users: readonly Entry[]): Entry<'Adapter'>[] {
  const targets = (references: Reference[]): Entry[] =>
    references.flatMap(({ kind, ref }) =>
      kind === 'Adapter' || kind === 'Skill' ? (workspace.get(kind, ref) ?? []) : [],
    );
  const own = [...workspace.all('Flow'), ...workspace.all('Skill')].filter(({ origin }) => origin === 'project');
  const reached = new Set<Entry>([
    ...applied(workspace, 'Adapter'),
    ...targets(configReferences(workspace.config)),
    ...own,
    ...users,
  ]);
  for (const { object } of reached) {
    const used = object.kind === 'Flow' ? object.spec.stages.flatMap(({ uses }) => uses ?? []) : [];
    for (const name of used) {
      const provider = workspace.get('Skill', name) ?? workspace.get('Adapter', name);
      if (provider) reached.add(provider);
    }
    if (object.kind === 'Skill') for (const target of targets(referencesOf(object))) reached.add(target);
  }
  return [...reached].filter((entry) => isEntryOf(entry, 'Adapter'));
}

/** The folders of these SKILL.md files, less those inside another skill. */
export function skillFolders(skillFiles: readonly string[]): string[] {
  const folders = new Set(skillFiles.map(parentOf));
  const isNested = (folder: string): boolean =>
    !!folder && (folders.has(parentOf(folder)) || isNested(parentOf(folder)));
  return [...folders].filter((folder) => !isNested(folder));
}

interface MarkdownSource {
  type: AdapterSource['type'];
  file: string;
  /** The path that its name comes from. */
  stem: string;
}

const skillSource = (disk: Disk, file: string): MarkdownSource => ({
  type: 'skillMd',
  file,
  stem: `${baseName(parentOf(file)) || baseName(normalizePath(disk.root))}.md`,
});

function markdownSources(disk: Disk, base: string, diagnostics: Diagnostic[]): MarkdownSource[] {
  const prompts = (type: MarkdownSource['type'], folder: string): MarkdownSource[] =>
    filesBelow(disk, folder, diagnostics)
      .filter((file) => isMarkdownFile(file) && !isFolderNote(disk, file))
      .map((file) => ({ type, file, stem: file.slice(folder.length + 1) }));
  const skills = joinPath(base, 'skills');
  const skillFiles = filesBelow(disk, skills, diagnostics).filter(
    (file) => isSkillFile(file) && parentOf(file) !== skills,
  );
  const folders = new Set(skillFolders(skillFiles));
  return [
    ...skillFiles.filter((file) => folders.has(parentOf(file))).map((file) => skillSource(disk, file)),
    ...prompts('agentMd', joinPath(base, 'agents')),
    ...prompts('commandMd', joinPath(base, 'commands')),
  ];
}

type Tree = Omit<Placement, 'file' | 'applies'>;

function adaptersFor(disk: Disk, sources: MarkdownSource[], tree: Tree, entries: readonly Entry[]): Entry<'Adapter'>[] {
  if (sources.length === 0) return [];
  const adapters = entries.filter((entry) => isEntryOf(entry, 'Adapter'));
  const claimed = new Set(adapters.map((entry) => collecting([], () => adapterFile(disk, entry))));
  const taken = new Set(adapters.map((entry) => nameOf(entry).toLowerCase()));
  return sources.flatMap(({ type, file, stem }) => {
    if (claimed.has(file)) return [];
    const plain = nameFromPath(stem);
    const name = claimName(taken.has(plain.toLowerCase()) ? `${plain}-${type.slice(0, -2)}` : plain, taken);
    const object: Adapter = {
      apiVersion: API_VERSION,
      kind: 'Adapter',
      metadata: { name },
      spec: {
        source: { type, path: tree.base ? file.slice(tree.base.length + 1) : file },
        capabilities: [],
        sideEffects: { declared: ['unknown'] },
      },
    };
    const at = { file, line: 1, column: 1 };
    const document = { value: object, locate: () => at, locateLine: () => at, edit: (text: string) => text };
    return [{ ...tree, file, applies: tree.origin === 'vendor' ? [] : ['Adapter'], object, document, implied: true }];
  });
}

/** An Adapter with unknown side effects for each skill, subagent and command of a tree that none points at. */
export const impliedAdapters = (
  disk: Disk,
  tree: Tree,
  entries: readonly Entry[],
  diagnostics: Diagnostic[],
): Entry<'Adapter'>[] => adaptersFor(disk, markdownSources(disk, tree.base, diagnostics), tree, entries);

/** The same for each of the named paths that is a SKILL.md or holds one. */
export function namedSkills(disk: Disk, paths: readonly string[], entries: readonly Entry[]): Entry<'Adapter'>[] {
  const files = paths.map((named) => (disk.isFolder(named) ? joinPath(named, SKILL_FILE) : named));
  const sources = files.filter((file) => isSkillFile(file) && disk.isFile(file)).map((file) => skillSource(disk, file));
  return adaptersFor(disk, sources, { base: '', origin: 'project' }, entries).map((entry) => ({
    ...entry,
    applies: [],
  }));
}
