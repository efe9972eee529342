import { parentOf } from '../../files/paths.js';
import { countLineBreaks } from '../../files/text.js';
import { writeMarkdown } from '../../formats/front-matter.js';
import { ownerOf } from '../../hosts/lookup.js';
import { findMentions, type Mention } from '../../hosts/mentions.js';
import { RULE_DIALECTS } from '../../hosts/rules.js';
import { locateIn } from '../../profile/layer-source.js';
import { gapBetween, type Block } from '../../profile/render.js';
import type { SpelledHostFile } from '../../standard/host-file.js';
import { unique } from '../../standard/json.js';
import type { Origin, PlannedText, Span } from '../emission.js';
import { layoutOrigin } from '../layout.js';
import { mentionedFile, type Includes } from './includes.js';
import { originOf, type Item } from './items.js';
import type { Reading } from './readers.js';
import type { Target, Targets } from './targets.js';

/** A block as it stands in one file. */
export interface Part {
  /** Its text, with what parts it from the next. */
  text: string;
  origin: Origin;
  /** Absent for the config's import line. */
  block?: Block;
  item?: Item;
  /** The file's own white space around the block, where it is not the block's. */
  padding?: SpelledHostFile;
}

/** A planned context or rule file, with what it takes to carry an edit back. */
export interface ContextFile extends PlannedText {
  content: string;
  target: Target;
  parts: Part[];
}

export const isContextFile = (file: PlannedText): file is ContextFile => 'parts' in file;

const importLineOf = ({ workspace }: Targets, { addresses }: Target): string | undefined =>
  workspace.config.layout?.[addresses[0]!.path]?.import;

/** Takes out of each context file the items that it already gets by importing another. */
export function followImports(targets: Targets, includes: Includes): void {
  for (const target of targets.all()) {
    const { path, context } = target.addresses[0]!;
    if (!context || !ownerOf('context', context.place)?.context.importHops) continue;
    const importedBy = (mentions: Mention[]): Target[] =>
      mentions.flatMap((mention) => {
        const file = mentionedFile(targets.workspace.disk, parentOf(path), mention, (each) => !!targets.at(each));
        return file === undefined || targets.at(file) === target ? [] : targets.at(file)!;
      });
    const byLine = importedBy(findMentions(importLineOf(targets, target) ?? ''));
    const byItem = [...target.items.keys()].map((item) => ({
      item,
      imported: importedBy(item.blocks.flatMap((block) => includes.mentions(block))),
    }));
    const all = unique([...byLine, ...byItem.flatMap(({ imported }) => imported)]);
    // An import that is itself in an imported file would vanish with the rest of that file's text.
    const lasting = byItem.filter(({ item }) => !all.some((other) => other.items.has(item)));
    target.imports = all;
    for (const { items } of [...byLine, ...lasting.flatMap(({ imported }) => imported)]) {
      for (const item of items.keys()) target.items.delete(item);
    }
  }
}

/** Whether a host that the item is for would miss an included file. An adopted file stays as it was. */
export function needsInlining(
  targets: Targets,
  target: Target,
  readings: readonly Reading[],
  includes: Includes,
): boolean {
  const folder = parentOf(target.addresses[0]!.path);
  return [...target.items].some(([item, pin]) => {
    const found = pin ? [] : item.blocks.flatMap((block) => includes.of(block, item));
    if (found.length === 0) return false;
    const isFollowed =
      readings.length > 0 && readings.every(({ host, followsImports }) => followsImports || !item.audience.has(host));
    return (
      !isFollowed || found.some((include) => mentionedFile(targets.workspace.disk, folder, include) !== include.file)
    );
  });
}

function partsOf(target: Target, includes: Includes, inlining: { quotes: boolean } | undefined): Part[] {
  const seen = new Set<string>();
  let group: number | undefined;
  return [...target.items].flatMap(([item, pin]) => {
    const heading = item.heading && item.group !== group ? [item.heading] : [];
    group = item.group;
    const blocks =
      inlining && !pin
        ? item.blocks.flatMap((block) => includes.inline(block, includes.of(block, item), seen, inlining.quotes))
        : item.blocks;
    const padding =
      pin && target.items.size === 1 && blocks.length === 1 && (pin.before ?? pin.after) !== undefined
        ? pin
        : undefined;
    return [...heading, ...blocks].map((block): Part => {
      const padded = padding && block.literal;
      return {
        text: padded ? repad(block.text, padding) : block.text,
        origin: originOf(block),
        block,
        item,
        padding: padded ? padding : undefined,
      };
    });
  });
}

/** The blank lines before a text and the white space after it. */
export function edgesOf(text: string): { before: string; after: string } {
  const before = text.slice(0, text.lastIndexOf('\n', text.length - text.trimStart().length) + 1 || 0);
  return text.trim() === '' ? { before: '', after: text } : { before, after: text.slice(text.trimEnd().length) };
}

export function repad(text: string, { before, after }: Omit<SpelledHostFile, 'path'>): string {
  const edges = edgesOf(text);
  return (
    (before ?? edges.before) +
    text.slice(edges.before.length, text.length - edges.after.length) +
    (after ?? edges.after)
  );
}

const lineCount = (text: string): number => countLineBreaks(text) + Number(text !== '' && !text.endsWith('\n'));

function spansOf(parts: readonly Part[], headerLines: number): Span[] {
  const { source } = parts[0]?.block ?? {};
  const header: Span[] =
    source && headerLines > 0
      ? [{ ...parts[0]!.origin, lines: headerLines, literal: false, locate: () => locateIn(source, 'paths') }]
      : [];
  return header.concat(
    parts.map(({ text, origin, block, padding }) => {
      const shift =
        block && padding ? countLineBreaks(edgesOf(block.text).before) - countLineBreaks(edgesOf(text).before) : 0;
      const last = Math.max(0, lineCount(block?.text ?? text) - 1);
      const locate = (offset: number): ReturnType<Origin['locate']> =>
        origin.locate(Math.max(0, Math.min(offset + shift, last)));
      return { object: origin.object, locate, lines: lineCount(text), literal: !!block?.literal };
    }),
  );
}

function addGaps(parts: readonly Part[], target: Target): void {
  for (const [index, part] of parts.entries()) {
    const next = parts[index + 1];
    const isOneList = part.item?.isPointer && next?.item?.isPointer;
    // Adopted text follows the file's import lines exactly as it did.
    const followsImport = !part.item && next?.item && target.items.get(next.item) && part.text.endsWith('\n');
    if (next && !isOneList && !followsImport)
      part.text += gapBetween({ text: part.text, source: part.block?.source }, next.block ?? next);
  }
}

export function assemble(
  targets: Targets,
  target: Target,
  includes: Includes,
  inlining: { quotes: boolean } | undefined,
): ContextFile {
  const { path } = target.addresses[0]!;
  const importLine = importLineOf(targets, target);
  const parts = partsOf(target, includes, inlining);
  if (importLine !== undefined) parts.unshift({ text: importLine, origin: layoutOrigin(targets.workspace, path) });
  addGaps(parts, target);
  const body = parts.map(({ text }) => text).join('');
  const dialect = target.rule && RULE_DIALECTS[target.rule.place.dialect];
  const hasHeader = !!dialect?.keys.length;
  const content = hasHeader ? writeMarkdown(target.rule!.fields, body, dialect.unquoted) : body;
  return {
    type: 'file',
    path,
    feature: target.addresses[0]!.context ? 'context' : 'rules',
    origin: parts[0]!.origin,
    content,
    format: hasHeader ? 'frontMatter' : 'text',
    markdown: hasHeader ? { fields: target.rule!.fields, body } : undefined,
    personal: target.personal,
    spans: () => spansOf(parts, countLineBreaks(content) - countLineBreaks(body)),
    target,
    parts,
  };
}

/** The file for a target that holds just what another file does, as CLAUDE.md often does of AGENTS.md. */
export function copyOf(targets: Targets, file: ContextFile, target: Target): ContextFile | undefined {
  const isPlain = (each: Target): boolean =>
    !!each.addresses[0]!.context && !each.rule && !each.personal && importLineOf(targets, each) === undefined;
  if (target.items.size !== file.target.items.size || !isPlain(target) || !isPlain(file.target)) return undefined;
  const theirs = file.target.items.keys();
  for (const [item, pin] of target.items)
    if (item !== theirs.next().value || pin || file.target.items.get(item)) return undefined;
  return { ...file, path: target.addresses[0]!.path, target };
}
