import { finding, refuse, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import { countLineBreaks, normalizeText, oneLine } from '../files/text.js';
import { canonicalJson } from '../standard/hash.js';
import { IMPORTED_FROM } from '../standard/envelope.js';
import { isMap, valueAt } from '../standard/json.js';
import type { Layer } from '../standard/kinds/profile.js';
import { locateIn, type LayerSource } from './layer-source.js';
import { dataValue, membersOf, type DataNode, type Setting } from './merge-data.js';
import type { MergedLayer } from './merge.js';

/** A run of Markdown that comes from one place. */
export interface Block {
  text: string;
  source: LayerSource;
  /** The text is the layer's `content` as written, so an edit to it can be carried back. */
  literal: boolean;
  /** The lines of a literal block that are not as written, by offset, each with the source text that it stands for. */
  computed?: ReadonlyMap<number, string>;
  /** Where line `offset` (from 0) of the text comes from. */
  locate(offset: number): Location;
}

const PLACEHOLDER = /\{\{\s*([^\s{}]+)\s*\}\}/g;
// A small file can repeat a long value past any memory.
const MOST_FILLED = 4 * 2 ** 20;

const printed = (value: unknown): string => (typeof value === 'string' ? normalizeText(value) : canonicalJson(value));

export const locateContent = (source: LayerSource, offset: number): Location =>
  source.entry.document.locateLine([...source.path, 'content'], offset);

const valueFor = (data: unknown, key: string): unknown => valueAt(data, [key]) ?? valueAt(data, key.split('.'));

/** The text that a placeholder's key stands for. A map has none. */
function textFor(data: unknown, key: string): string | undefined {
  const value = valueFor(data, key);
  if (value === undefined || isMap(value)) return undefined;
  return Array.isArray(value) ? value.map(printed).join(', ') : printed(value);
}

function unfilled(source: LayerSource, data: unknown, placeholder: string, key: string, at: Location): Diagnostic {
  const namesMap = isMap(valueFor(data, key));
  const message = `${placeholder} names ${namesMap ? 'a map' : 'nothing'} in the data of layer "${source.layer.name}".`;
  const hint = namesMap ? 'Name one of its keys.' : didYouMean(key, Object.keys(data ?? {}));
  return finding('template-key', message, at, hint);
}

function refuseOverfilled(source: LayerSource): never {
  const message = `The values filled into layer "${source.layer.name}" are over the limit of ${MOST_FILLED / 2 ** 20} MiB.`;
  return refuse('limit-exceeded', message, locateIn(source, 'content'), 'Fill in less.');
}

function fillTemplate(source: LayerSource, content: string, data: unknown, diagnostics: Diagnostic[]): Block {
  const sourceLines: number[] = [];
  const computed = new Map<number, string>();
  let size = 0;
  const lines = content.split('\n').map((line, offset) => {
    const filled = line.replace(PLACEHOLDER, (placeholder, key: string, column: number) => {
      const text = textFor(data, key);
      if (text !== undefined) {
        size += Buffer.byteLength(text);
        return size > MOST_FILLED ? refuseOverfilled(source) : text;
      }
      const at = { ...locateContent(source, offset), column: source.entry.file.endsWith('.md') ? column + 1 : 1 };
      diagnostics.push(unfilled(source, data, placeholder, key, at));
      return placeholder;
    });
    for (let count = countLineBreaks(filled); count >= 0; count--) {
      if (filled !== line) computed.set(sourceLines.length, count === 0 ? `${line}\n` : '');
      sourceLines.push(offset);
    }
    return filled;
  });
  const text = lines.join('\n');
  return {
    text,
    source,
    literal: true,
    computed,
    locate: (offset) => locateContent(source, sourceLines[offset] ?? offset),
  };
}

function dataList(data: DataNode & { type: 'map' }): Block {
  const lines: [text: string, set: Setting][] = [];
  const add = (indent: string, text: string, set: Setting): void => {
    for (const [index, line] of text.trimEnd().split('\n').entries())
      lines.push([`${indent}${index ? '  ' : '- '}${line}\n`, set]);
  };
  const visit = (node: DataNode & { type: 'map' }, indent: string): void => {
    for (const [key, member] of membersOf(node)) {
      add(indent, member.type === 'scalar' ? `${key}: ${printed(member.set.value)}` : `${key}:`, member.set);
      if (member.type === 'map') visit(member, `${indent}  `);
      if (member.type === 'list')
        for (const item of member.items.values()) add(`${indent}  `, printed(item.value), item);
    }
  };
  visit(data, '');
  const locate = (offset: number): Location => {
    const { source, path } = lines[offset]?.[1] ?? data.set;
    return source.entry.document.locate([...source.path, 'data', ...path], 'key');
  };
  return { text: lines.map(([text]) => text).join(''), source: data.set.source, literal: false, locate };
}

const isImported = ({ entry }: LayerSource): boolean => !!entry.object.metadata.labels?.[IMPORTED_FROM];

/** Adopted and imported text comes back exactly; other text is given a final newline. */
const isVerbatim = (source: LayerSource): boolean => !!source.layer.files || isImported(source);

export interface RenderedLayer {
  heading: Block | undefined;
  blocks: Block[];
}

/** A merged layer as Markdown: its title, then each piece of content, or else its data as a list. */
export function renderLayer(layer: MergedLayer, diagnostics: Diagnostic[]): RenderedLayer {
  const blocks = layer.pieces.flatMap((source): Block[] => {
    const written = normalizeText(source.layer.content!);
    if (!isVerbatim(source) && written.trim() === '') return [];
    const content = isVerbatim(source) || written.endsWith('\n') ? written : `${written}\n`;
    if (source.layer.template) return [fillTemplate(source, content, layer.data && dataValue(layer.data), diagnostics)];
    return [{ text: content, source, literal: true, locate: (offset) => locateContent(source, offset) }];
  });
  const showsData = blocks.length === 0 && layer.data?.type === 'map' && layer.data.members.size > 0;
  if (showsData) blocks.push(dataList(layer.data as DataNode & { type: 'map' }));
  const title = layer.title ?? (showsData ? layer.name : undefined);
  if (!title || blocks.length === 0) return { heading: undefined, blocks };
  const source = layer.sources.findLast((candidate) => candidate.layer.title) ?? layer.sources[0]!;
  const locate = (): Location => locateIn(source, layer.title ? 'title' : 'name');
  return { heading: { text: `## ${oneLine(title)}\n`, source, literal: false, locate }, blocks };
}

type Joined = Pick<Block, 'text'> & Partial<Block>;

/** What goes between two blocks: a blank line, except between the slices of one imported file. */
export function gapBetween({ text, source }: Joined, next: Joined | undefined): string {
  if (!next || text === '' || text.endsWith('\n\n')) return '';
  const isOneFile = source && next.literal && source.entry === next.source?.entry && isImported(source);
  return text.endsWith('\n') ? (isOneFile ? '' : '\n') : '\n\n';
}

export const joinBlocks = (blocks: readonly Joined[]): string =>
  blocks.map((block, index) => block.text + gapBetween(block, blocks[index + 1])).join('');

/** Text as a Markdown code span on one line. */
export function codeSpan(text: string): string {
  const ticks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = text.includes('`') ? ' ' : '';
  return `${ticks}${padding}${text.replace(/\s*\n\s*/g, ' ')}${padding}${ticks}`;
}

/** A line that states a layer's limits, for a file that cannot apply them. */
export function scopeNote({ directory, paths, load, description, hosts }: Omit<Layer, 'name'>): string | undefined {
  const limits = [
    directory && `in ${codeSpan(`${directory}/`)}`,
    paths?.length && `to ${paths.map(codeSpan).join(', ')}`,
    load === 'onDemand' && `on demand${description ? ` (${oneLine(description)})` : ''}`,
    hosts && `for ${hosts.join(', ')}`,
  ].filter(Boolean);
  return limits.length > 0 ? `_The following applies ${limits.join('; ')}._\n` : undefined;
}
