import { collecting } from '../../diagnostics/diagnostic.js';
import { splitLines } from '../../files/text.js';
import { readMarkdown } from '../../formats/front-matter.js';
import { library } from '../../libraries/library.js';

/** A slice of Markdown from one heading to the next. Joined, the slices give the text back. */
export interface Section {
  /** The heading's words; `''` for the text before the first. */
  title: string;
  text: string;
}

// remark is slow on long lists and paragraphs, so it gets only the lines that can open, close or be a heading.
const STRUCTURAL = /^ {0,3}(#{1,2}(?=[ \t\n]|$)|`{3,}|~{3,}|(?:=+|-+)[ \t]*$|<(?:!--|pre|script|style|textarea))/i;
const HTML_END = /-->|<\/(?:pre|script|style|textarea)>/i;
const CONTAINER = /^(?: {4}|\t| {0,3}(?:[-+*>|]|\d+[.)]))/;
const MOST_OUTLINE_LINES = 3000;

function outlineLine(line: string): string {
  const [whole, mark] = STRUCTURAL.exec(line.trimEnd()) ?? [];
  const end = HTML_END.exec(line)?.[0] ?? '';
  if (!whole || !mark) return line.trim() === '' ? '' : `${CONTAINER.test(line) ? '> ' : ''}x${end}`;
  const rest = line.slice(whole.length).trim();
  if (mark.startsWith('`') && rest.includes('`')) return `x${end}`;
  return `${whole.slice(0, 80)}${rest ? ' x' : ''}${end}`;
}

/** The lines that decide the structure, each with its number in the text. Runs of like lines count once. */
function outline(lines: readonly string[], start: number): { text: string; line: number }[] {
  const kept: { text: string; line: number }[] = [];
  for (const [line, content] of lines.entries()) {
    const text = line < start ? '' : outlineLine(content);
    if (kept.length >= MOST_OUTLINE_LINES) break;
    if (text !== kept.at(-1)?.text || !/^(?:> )?x?$/.test(text)) kept.push({ text, line });
  }
  return kept;
}

/** Splits Markdown at its first- and second-level headings. In a very long outline, the rest stays in the last slice. */
export function splitSections(text: string): Section[] {
  const lines = splitLines(text);
  // The line above the end of front matter is no heading.
  const kept = outline(lines, (collecting([], () => readMarkdown('', text))?.bodyLine ?? 1) - 1);
  const { unified, remarkParse } = library('markdown');
  const tree = unified()
    .use(remarkParse)
    .parse(kept.map((each) => `${each.text}\n`).join(''));
  const headings = tree.children.flatMap(({ type, position }) =>
    type === 'heading' ? kept[position!.start.line - 1]!.line : [],
  );
  const starts = headings[0] === 0 ? headings : [0, ...headings];
  return starts.map((start, index) => ({
    title:
      index === 0 && headings[0] !== 0
        ? ''
        : lines[start]!.replace(/^\s*#+/, '')
            .trim()
            .replace(/ #+$/, ''),
    text: lines.slice(start, starts[index + 1]).join(''),
  }));
}
