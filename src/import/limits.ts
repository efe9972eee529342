import { baseName } from '../files/paths.js';
import { findMentions } from '../hosts/mentions.js';
import { directoryOf, layerSources, mergeKey, type LayerSource } from '../profile/layer-source.js';
import type { HostId } from '../standard/envelope.js';
import { spelledHostFile } from '../standard/host-file.js';
import { groupBy, type ValuePath } from '../standard/json.js';
import type { Layer } from '../standard/kinds/profile.js';
import type { Entry, Workspace } from '../workspace/workspace.js';

/** A layer, Adapter or Policy rule of the project's own that only some hosts get. */
export interface HostLimit {
  entry: Entry;
  /** Where the part that has `hosts` is. */
  path: ValuePath;
  hosts: HostId[];
  layer?: Layer;
}

export function hostLimits(workspace: Workspace): HostLimit[] {
  const layers = layerSources(workspace.all('Profile')).map(({ entry, path, layer }) => ({
    entry,
    path,
    layer,
    hosts: layer.hosts,
  }));
  const adapters = workspace.all('Adapter').map((entry) => ({ entry, path: ['spec'], hosts: entry.object.spec.hosts }));
  const rules = workspace
    .all('Policy')
    .flatMap((entry) =>
      (entry.object.spec.rules ?? []).map(({ hosts }, index) => ({ entry, path: ['spec', 'rules', index], hosts })),
    );
  return [...layers, ...adapters, ...rules].flatMap(({ hosts, ...part }) =>
    hosts && part.entry.origin === 'project' ? { ...part, hosts } : [],
  );
}

const LONGEST_STUB = 300;
const CONTEXT_FILE = /(?:AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md/;

/** Whether a layer sends its reader to another context file. Given to every host, it would send that file to itself. */
export function pointsAtContext({ content = '', files }: Layer): boolean {
  const own = new Set((files ?? []).map((file) => baseName(spelledHostFile(file).path)));
  const isOther = (name: string): boolean => CONTEXT_FILE.test(name) && !own.has(baseName(name));
  const named = content.length <= LONGEST_STUB ? (content.match(new RegExp(CONTEXT_FILE, 'g')) ?? []) : [];
  return [...named, ...findMentions(content).map(({ path }) => path)].some(isOther);
}

// In bytes, since a line of Chinese says as much in a third of the characters.
const SHORTEST_TELLING_LINE = 16;

const tellingLines = ({ content = '' }: Layer): Set<string> =>
  new Set(
    content
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => Buffer.byteLength(line) >= SHORTEST_TELLING_LINE),
  );

/** The ways in which a layer says which text it is: its merge key, its rule files' names and its first heading. */
function identities(layer: Layer): string[] {
  const rules = (layer.files ?? [])
    .map((file) => spelledHostFile(file).path)
    .filter((path) => /(?:rules|instructions|steering)\//.test(path));
  const heading =
    rules.length > 0 || layer.paths
      ? undefined
      : /^\s*#{1,2} +(.*)/
          .exec(layer.content ?? '')?.[1]
          ?.trim()
          .toLowerCase();
  return [
    `key:${mergeKey(layer)}`,
    ...rules.map(
      (path) =>
        `rule:${baseName(path)
          .replace(/(?:\.instructions)?\.\w+$/, '')
          .toLowerCase()}`,
    ),
    ...(heading ? [`heading:${directoryOf(layer)}\0${heading}`] : []),
  ];
}

/** For each limited layer, the others that are versions of the same text: by name or heading, or by most of their lines. */
export function layerRivals(sources: readonly LayerSource[]): Map<Layer, Set<LayerSource>> {
  const limited = sources.filter(({ layer }) => layer.hosts);
  const rivals = new Map(limited.map(({ layer }) => [layer, new Set<LayerSource>()]));
  const pair = (a: LayerSource, b: LayerSource): void => {
    if (a !== b) rivals.get(a.layer)?.add(b);
  };
  const named = sources.flatMap((source) => identities(source.layer).map((identity) => ({ source, identity })));
  const differsInHosts = (a: LayerSource, b: LayerSource): boolean => a.layer.hosts?.join() !== b.layer.hosts?.join();
  const replaces = ({ layer, entry }: LayerSource): boolean =>
    (layer.merge ?? entry.object.spec.merge ?? 'append') !== 'append' || !!layer.data;
  for (const [identity, group] of groupBy(named, (each) => each.identity)) {
    for (const { source: a } of group.filter(({ source }) => source.layer.hosts)) {
      for (const { source: b } of group)
        if (b.layer.hosts ? differsInHosts(a, b) : identity.startsWith('key:') && replaces(a)) pair(a, b);
    }
  }
  const lines = new Map(limited.map((source) => [source, tellingLines(source.layer)]));
  const byLine = groupBy(
    limited.flatMap((source) => [...lines.get(source)!].map((line) => ({ source, line }))),
    ({ line }) => line,
  );
  for (const a of limited) {
    const common = [...lines.get(a)!].flatMap((line) => (byLine.get(line)!.length <= 18 ? byLine.get(line)! : []));
    for (const [b, shared] of groupBy(common, ({ source }) => source)) {
      const isAlike = shared.length * 2 > Math.max(lines.get(a)!.size, lines.get(b)!.size);
      if (isAlike && differsInHosts(a, b) && directoryOf(a.layer) === directoryOf(b.layer)) pair(a, b);
    }
  }
  return rivals;
}
