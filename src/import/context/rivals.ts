import { baseName } from '../../files/paths.js';
import { findMentions } from '../../hosts/mentions.js';
import { directoryOf, mergeKey, type LayerSource } from '../../profile/layer-source.js';
import { spelledHostFile } from '../../standard/host-file.js';
import { groupBy } from '../../standard/json.js';
import type { Layer } from '../../standard/kinds/profile.js';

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

// A line that more layers than this have is boilerplate, and says nothing of any two.
const MOST_VERSIONS = 18;

type Pair = [layer: LayerSource, rival: LayerSource];

const differInHosts = (a: LayerSource, b: LayerSource): boolean => a.layer.hosts?.join() !== b.layer.hosts?.join();

const ruleName = (path: string): string => baseName(path).replace(/(?:\.instructions)?\.\w+$/, '');

const firstHeading = ({ content = '' }: Layer): string | undefined => /^\s*#{1,2} +(.*)/.exec(content)?.[1]?.trim();

/** The ways in which a layer says which text it is: its merge key, its rule files' names and its first heading. */
function identities(layer: Layer): string[] {
  const rules = (layer.files ?? [])
    .map((file) => spelledHostFile(file).path)
    .filter((path) => /(?:rules|instructions|steering)\//.test(path));
  const heading = rules.length > 0 || layer.paths ? undefined : firstHeading(layer);
  return [
    `key:${mergeKey(layer)}`,
    ...rules.map((path) => `rule:${ruleName(path).toLowerCase()}`),
    ...(heading ? [`heading:${directoryOf(layer)}\0${heading.toLowerCase()}`] : []),
  ];
}

function rivalsByIdentity(sources: readonly LayerSource[]): Pair[] {
  const replaces = ({ layer, entry }: LayerSource): boolean =>
    (layer.merge ?? entry.object.spec.merge ?? 'append') !== 'append' || !!layer.data;
  const named = sources.flatMap((source) => identities(source.layer).map((identity) => ({ source, identity })));
  return [...groupBy(named, ({ identity }) => identity)].flatMap(([identity, found]) => {
    const group = found.map(({ source }) => source);
    // A layer for every host is the rival only of one that would replace it.
    const areRivals = (a: LayerSource, b: LayerSource): boolean =>
      b.layer.hosts ? differInHosts(a, b) : identity.startsWith('key:') && replaces(a);
    return group
      .filter(({ layer }) => layer.hosts)
      .flatMap((a) => group.filter((b) => areRivals(a, b)).map((b): Pair => [a, b]));
  });
}

function rivalsByLines(limited: readonly LayerSource[]): Pair[] {
  const lines = new Map(limited.map((source) => [source, tellingLines(source.layer)]));
  const byLine = groupBy(
    limited.flatMap((source) => [...lines.get(source)!].map((line) => ({ source, line }))),
    ({ line }) => line,
  );
  return limited.flatMap((a) => {
    const holders = [...lines.get(a)!].map((line) => byLine.get(line)!).filter(({ length }) => length <= MOST_VERSIONS);
    return [...groupBy(holders.flat(), ({ source }) => source)].flatMap(([b, shared]): Pair[] => {
      const isAlike = shared.length * 2 > Math.max(lines.get(a)!.size, lines.get(b)!.size);
      return isAlike && differInHosts(a, b) && directoryOf(a.layer) === directoryOf(b.layer) ? [[a, b]] : [];
    });
  });
}

/** For each limited layer, the others that are versions of the same text: by name or heading, or by most of their lines. */
export function layerRivals(sources: readonly LayerSource[]): Map<Layer, Set<LayerSource>> {
  const limited = sources.filter(({ layer }) => layer.hosts);
  const rivals = new Map(limited.map(({ layer }) => [layer, new Set<LayerSource>()]));
  for (const [{ layer }, rival] of [...rivalsByIdentity(sources), ...rivalsByLines(limited)])
    rivals.get(layer)!.add(rival);
  return rivals;
}
