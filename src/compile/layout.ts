import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import {
  CONFIG_FILE,
  foldCase,
  isPortablePath,
  joinPath,
  normalizePath,
  parentOf,
  pathProblem,
  WORKSPACE,
  isWithin,
} from '../files/paths.js';
import { sameValue } from '../standard/hash.js';
import { groupBy } from '../standard/json.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Emission, Origin, PlannedEntry, PlannedFile } from './emission.js';

const MOST_HOPS = 40;

export const layoutOrigin = ({ configDocument }: Workspace, path: string): Origin => ({
  object: 'the config',
  locate: () => configDocument?.locate(['layout', path], 'key') ?? { file: CONFIG_FILE },
});

export const linkDestination = (link: string, target: string): string =>
  normalizePath(joinPath(parentOf(link), target));

export const isAbsoluteTarget = (target: string): boolean => /^(?:[\\/]|[a-z]:)/i.test(target);

/** Where a path ends up once the config's symlinks are followed, and the symlinks on the way. */
export function followLayout({ config: { layout } }: Workspace, path: string): { path: string; links: string[] } {
  const links: string[] = [];
  for (let part = path; layout && part && links.length < MOST_HOPS;) {
    const target = Object.hasOwn(layout, part) ? layout[part]!.symlink : undefined;
    if (target === undefined) part = parentOf(part);
    else {
      links.push(part);
      part = path = joinPath(linkDestination(part, target), path.slice(part.length + 1));
    }
  }
  return { path, links };
}

export function checkLayout(workspace: Workspace): Diagnostic[] {
  return Object.entries(workspace.config.layout ?? {}).flatMap(([path, { symlink }]) => {
    const destination =
      symlink === undefined ? path : isAbsoluteTarget(symlink) ? symlink : linkDestination(path, symlink);
    const problem =
      pathProblem(path) ??
      pathProblem(destination) ??
      (isWithin(WORKSPACE, foldCase(destination)) ? `leads into ${WORKSPACE}` : undefined) ??
      (followLayout(workspace, path).links.length >= MOST_HOPS ? 'leads in a circle' : undefined);
    return problem
      ? [finding('unsafe-path', `The layout of ${path} ${problem}.`, layoutOrigin(workspace, path).locate(0))]
      : [];
  });
}

const contentOf = (file: PlannedFile): string =>
  file.type === 'link' ? file.target : Buffer.from(file.content).toString('latin1');

/** The values of settings files that two objects set differently. */
function entryClashes(entries: readonly PlannedEntry[]): Diagnostic[] {
  const values = entries.filter(({ item, scaffold }) => !item && !scaffold);
  return [...groupBy(values, ({ file, key }) => [file, ...key].join('\0')).values()].flatMap(([first, ...others]) =>
    others
      .filter(({ value }) => !sameValue(first.value, value))
      .map(({ origin, key, file }) =>
        finding(
          'output-clash',
          `${first.origin.object} and ${origin.object} both set ${key.join('.')} in ${file}.`,
          origin.locate(0),
        ),
      ),
  );
}

/** Sends planned files through the config's symlinks, adds those links, and reports paths that clash. */
export function applyLayout(workspace: Workspace, emission: Emission): Emission {
  const { layout = {} } = workspace.config;
  const files = new Map<string, PlannedFile>();
  const diagnostics = [...emission.diagnostics];
  const add = (file: PlannedFile): void => {
    const other = files.get(foldCase(file.path));
    const problem = pathProblem(file.path);
    if (!problem && !isPortablePath(file.path)) {
      const found = finding(
        'unsafe-path',
        `${file.path} cannot exist on Windows.`,
        file.origin.locate(0),
        'Rename it.',
      );
      diagnostics.push(process.platform === 'win32' ? found : { ...found, severity: 'warning' });
    }
    if (problem) diagnostics.push(finding('unsafe-path', `${file.path} ${problem}.`, file.origin.locate(0)));
    else if (!other) files.set(foldCase(file.path), file);
    else if (other.path !== file.path || other.type !== file.type || contentOf(other) !== contentOf(file)) {
      const paths =
        other.path === file.path
          ? file.path
          : `${other.path} and ${file.path}, which are one path on macOS and Windows`;
      diagnostics.push(
        finding(
          'output-clash',
          `${other.origin.object} and ${file.origin.object} compile to ${paths}.`,
          file.origin.locate(0),
        ),
      );
    }
  };
  const follow = (wanted: string, { feature, personal }: Pick<PlannedFile, 'feature' | 'personal'>): string => {
    const { path, links } = followLayout(workspace, wanted);
    for (const link of links)
      add({
        type: 'link',
        path: link,
        target: layout[link]!.symlink!,
        feature,
        personal,
        origin: layoutOrigin(workspace, link),
      });
    return path;
  };
  for (const file of emission.files) {
    const path = follow(file.path, file);
    const executable = Object.hasOwn(layout, path) && layout[path]!.executable;
    add(path === file.path && !executable ? file : { ...file, path, ...(executable && { executable }) });
  }
  const { entries } = emission;
  for (const entry of entries) if (!entry.scaffold) follow(entry.file, entry);
  return { files: [...files.values()], entries, diagnostics: [...diagnostics, ...entryClashes(entries)] };
}
