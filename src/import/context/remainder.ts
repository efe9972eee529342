import type { ContextFile } from '../../compile/context/assemble.js';
import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { splitLines } from '../../files/text.js';
import { unique } from '../../standard/json.js';
import { splitSections } from './sections.js';
import { coreOf, type HostText } from './texts.js';

/** Runs of lines with the blank lines after them. A fence is never split. */
function paragraphsOf(text: string): string[] {
  const paragraphs = [''];
  let isFenced = false;
  for (const line of splitLines(text)) {
    if (!isFenced && line.trim() !== '' && paragraphs.at(-1)!.endsWith('\n\n')) paragraphs.push('');
    if (/^\s*(?:```|~~~)/.test(line)) isFenced = !isFenced;
    paragraphs[paragraphs.length - 1] += line;
  }
  return paragraphs;
}

/** The text less the paragraphs that are known already. A heading stays while anything under it does. */
function withoutKnown(body: string, isKnown: (text: string) => boolean): string {
  const sections = splitSections(body).map(({ title, text }) => {
    if (isKnown(text)) return '';
    const paragraphs = paragraphsOf(text);
    return paragraphs.filter((paragraph, index) => (title !== '' && index === 0) || !isKnown(paragraph)).join('');
  });
  const rest = sections.join('');
  return rest === body || rest === '' ? rest : `${rest.trimEnd()}\n`;
}

/**
 * Where the workspace already has text for a file's path, keeps only what the file adds, so that nothing doubles.
 * What both have under one heading or rule name is a rival version, and is named.
 */
export function keepRemainder(text: HostText, planned: ContextFile): Diagnostic[] {
  const lines = new Set(planned.content.split('\n'));
  const parts = planned.parts.filter(({ item }) => item && !item.isPointer);
  if (parts.some((part) => coreOf(part.text) === coreOf(text.body)) && text.imports.length === 0) return [];
  if (!text.rule) {
    const pointers = new Set(planned.parts.flatMap((part) => (part.item?.isPointer ? part.text.trimEnd() : [])));
    const body = splitLines(text.body).filter((line) => !pointers.has(line.trimEnd()));
    const rest = withoutKnown(body.join(''), (part) =>
      part.split('\n').every((line) => line.trim() === '' || lines.has(line)),
    );
    text.isCovered = rest.trim() === '';
    if (rest !== text.body) text.body = rest.replace(/^\n+/, '');
  }
  const headings = (text.body.match(/^#{1,2} .*/gm) ?? []).filter((heading) => lines.has(heading));
  const rivals = parts.filter((part) => text.rule || headings.some((heading) => part.text.includes(heading)));
  if (rivals.length === 0) return [];
  const objects = listOf(unique(rivals.map(({ origin }) => origin.object)), 'and', 4);
  const message = `${text.found.path} and ${objects} have different versions of one text. Both are kept, so the host gets both.`;
  return [
    finding('rival-versions', message, { file: text.found.path }, 'Merge them in .huoban/profiles/, and delete one.'),
  ];
}
