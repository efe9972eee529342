import { finding, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import { normalizePath, pathProblem } from '../files/paths.js';
import type { RegistrySource } from '../standard/kinds/registry.js';
import { publicUrl, sourceKey, sourceLabel, type Pin } from '../workspace/pins.js';
import { locate, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';

/** One source of one Registry, and its pin if it has one. */
export interface DeclaredSource {
  registry: Entry<'Registry'>;
  index: number;
  source: RegistrySource;
  /** The source as it may be printed. */
  label: string;
  pin: Pin | undefined;
}

export const locateSource = ({ registry, index }: DeclaredSource, field?: keyof RegistrySource): Location =>
  locate(registry, ['spec', 'sources', index, ...(field ? [field] : [])]);

export const canSync = ({ source }: DeclaredSource): boolean => source.type === 'local' || source.type === 'git';

/** Every source of the workspace's Registries. One that a Registry lists twice comes once. */
export function declaredSources(workspace: Workspace, pins: readonly Pin[]): DeclaredSource[] {
  const pinned = new Map(pins.map((pin) => [sourceKey(pin.registry, pin.source), pin]));
  const declared = new Map<string, DeclaredSource>();
  for (const registry of workspace.all('Registry')) {
    for (const [index, source] of registry.object.spec.sources.entries()) {
      const key = sourceKey(nameOf(registry), source);
      if (declared.has(key)) continue;
      declared.set(key, { registry, index, source, label: sourceLabel(source), pin: pinned.get(key) });
    }
  }
  return [...declared.values()];
}

const OPTION_OR_HELPER = /^\s*-|^[\w+.-]+::|^[\w+.-]+:\/\/(?:[^/]*@)?-|\p{Cc}/u;
const NOT_A_REF = /^[-+]|^$|[\s\p{Cc}:?*[\\^~]|\.\.|@\{/u;

/** The field that keeps a source from being synced, and why. */
function faultOf({ type, url, ref, path }: RegistrySource): [keyof RegistrySource, string] | undefined {
  if (type === 'local') {
    if (!path) return ['type', 'A local source needs the "path" of a folder'];
    if (url !== undefined || ref !== undefined) return [url ? 'url' : 'ref', 'A local source has only a "path"'];
    return /(?:^|[\\/])\.git(?:[\\/]|$)/i.test(path) ? ['path', 'The path leads into .git'] : undefined;
  }
  if (type !== 'git') return undefined;
  if (!url) return ['type', 'A git source needs a "url"'];
  if (OPTION_OR_HELPER.test(url)) return ['url', 'git would take this URL for an option or a program to run'];
  if (ref !== undefined && NOT_A_REF.test(ref)) return ['ref', 'This is not the name of a branch, tag or commit'];
  return pathProblem(normalizePath(path ?? '')) ? ['path', "The path leads out of the repository's files"] : undefined;
}

/** What is wrong with a source as it is written. */
export function sourceFindings(declared: DeclaredSource): Diagnostic[] {
  const { source, label } = declared;
  const found: Diagnostic[] = [];
  const fault = faultOf(source);
  if (fault) found.push(finding('invalid-value', `${fault[1]}.`, locateSource(declared, fault[0])));
  if (source.url && publicUrl(source.url) !== source.url) {
    found.push(finding('source-credential', `The URL of ${label} holds a credential.`, locateSource(declared, 'url')));
  }
  if (!canSync(declared)) {
    const message = `${label} cannot be synced, because its type is ${source.type}.`;
    found.push(finding('source-unsupported', message, locateSource(declared, 'type')));
  }
  return found;
}
