import { collecting } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { baseName, joinPath, parentOf } from '../../files/paths.js';
import { readMarkdown } from '../../formats/front-matter.js';
import { contextPlace, isShadowed, namedBySettings, rulePlaceOf, ruleScopeFor } from '../../hosts/context-places.js';
import { matchesGlobs } from '../../hosts/globs.js';
import type { Host } from '../../hosts/host.js';
import { findMentions } from '../../hosts/mentions.js';
import { unique } from '../../standard/json.js';
import { filesBelow } from '../../workspace/discover.js';
import { mentionedFile } from './includes.js';

/** One file of context that a host reads. */
export interface Load {
  path: string;
  /** At the start of a session, on reading the file in question, when the agent asks for it, or perhaps. */
  when: 'start' | 'onRead' | 'onDemand' | 'maybe';
  /** What reaches the model. */
  text: string;
  importedBy?: string;
  /** An earlier file that this one is identical to or a symlink of, so that it is not sent again. */
  sameAs?: string;
  /** The bytes past the host's limit. */
  cutBytes?: number;
}

const foldersDownTo = (folder: string): string[] => (folder ? [...foldersDownTo(parentOf(folder)), folder] : ['']);

function withImports(disk: Disk, load: Load, hops: number, seen: Set<string>): Load[] {
  const imported = findMentions(hops > 0 ? load.text : '').flatMap((mention) => {
    const path = mentionedFile(disk, parentOf(load.path), mention);
    const text = path === undefined || seen.has(path) ? undefined : collecting([], () => disk.text(path));
    return text === undefined
      ? []
      : withImports(disk, { path: path!, when: load.when, text, importedBy: load.path }, hops - 1, seen.add(path!));
  });
  return [load, ...imported];
}

function ruleLoads(disk: Disk, host: Host, file: string | undefined): Load[] {
  const paths = (host.rules ?? []).flatMap((place) =>
    collecting([], () => disk.isFolder(place.path)) ? filesBelow(disk, place.path, []) : [],
  );
  return paths.flatMap((path): Load[] => {
    const document = rulePlaceOf(host, path) && collecting([], () => readMarkdown(path, disk.text(path) ?? ''));
    const scope = document && ruleScopeFor(host, path, document.fields);
    if (!scope || (scope.paths.length > 0 && (file === undefined || !matchesGlobs(scope.paths, file)))) return [];
    return [
      { path, when: scope.paths.length > 0 ? 'onRead' : scope.onDemand ? 'onDemand' : 'start', text: document.body },
    ];
  });
}

/** The project's other files that a host's settings list, by name or by glob. */
function listedLoads(disk: Disk, host: Host): Load[] {
  const filesOf = (glob: string): string[] => {
    const wild = glob.search(/[*?[{]/);
    if (wild < 0) return disk.isFile(glob) ? [glob] : [];
    const below = disk.walk(parentOf(glob.slice(0, wild + 1)), (folder) => baseName(folder) !== 'node_modules');
    return below.filter((file) => matchesGlobs([`/${glob}`], file));
  };
  const named = host.context.setting?.lists ? namedBySettings(disk, host) : [];
  const paths = named.flatMap((glob) => collecting([], () => filesOf(glob)) ?? []);
  return unique(paths).flatMap((path) => {
    const text = contextPlace(host, path, '') ? undefined : collecting([], () => disk.text(path));
    return text === undefined ? [] : { path, when: 'start', text };
  });
}

function applyLimits(disk: Disk, host: Host, loads: Load[]): Load[] {
  const earlier = new Map<string, string>();
  let room = host.context.cutsAt ?? Infinity;
  return loads.map((load) => {
    if (load.importedBy || load.when === 'maybe') return load;
    const keys = [
      `path:${disk.resolve(load.path)}`,
      ...(host.context.skipsIdentical && load.when === 'start' ? [`text:${load.text}`] : []),
    ];
    const sameAs = keys.map((key) => earlier.get(key)).find(Boolean);
    if (sameAs) return { ...load, text: '', sameAs };
    for (const key of keys) earlier.set(key, load.path);
    const bytes = Buffer.from(load.text);
    const kept = Math.max(0, Math.min(room, bytes.length));
    room -= kept;
    return kept < bytes.length
      ? { ...load, text: bytes.subarray(0, kept).toString(), cutBytes: bytes.length - kept }
      : load;
  });
}

/** What a host loads, in order: when started in the folder `path` or, for a file, when started at the root and given it. */
export function contextLoads(disk: Disk, host: Host, path = '', isFile = false): Load[] {
  const exists = (file: string): boolean => collecting([], () => disk.isFile(file)) === true;
  const { importHops = 0, nestedAtStartOnly, reads } = host.context;
  const rules = ruleLoads(disk, host, isFile ? path : undefined);
  const loads = foldersDownTo(isFile ? parentOf(path) : path).flatMap((directory) => {
    const when = isFile && directory && !nestedAtStartOnly ? 'onRead' : 'start';
    const files = reads.flatMap((place): [Load, number][] => {
      const file = joinPath(directory, place.path);
      const isRead =
        contextPlace(host, place.path, directory) && exists(file) && !isShadowed(host, place, directory, exists);
      const text = isRead ? collecting([], () => disk.text(file)) : undefined;
      const isUnsure = place.incidental || (isFile && directory && nestedAtStartOnly);
      return text === undefined
        ? []
        : [[{ path: file, when: isUnsure ? 'maybe' : when, text }, place.partial ? 0 : importHops]];
    });
    const always = directory
      ? []
      : [...listedLoads(disk, host), ...rules]
          .filter((rule) => rule.when === 'start')
          .map((rule): [Load, number] => [rule, importHops]);
    return [...files, ...always];
  });
  const hops = new Map(loads.map(([load, count]) => [load.path, count]));
  const limited = applyLimits(disk, host, [
    ...loads.map(([load]) => load),
    ...rules.filter((rule) => rule.when !== 'start'),
  ]);
  return limited.flatMap((load) => withImports(disk, load, hops.get(load.path) ?? importHops, new Set([load.path])));
}
