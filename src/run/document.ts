import { readMarkdown } from '../formats/front-matter.js';
import type { JsonMap, StringMap } from '../standard/json.js';
import { toName } from '../standard/objects.js';

export interface Table {
  columns: string[];
  rows: { cells: StringMap; line: number; overflows: boolean }[];
}

export interface Section {
  title: string;
  /** The title as conditions spell it: `Open questions` is `open-questions`. */
  key: string;
  depth: number;
  line: number;
  /** Its lines that are neither a comment nor part of a table, with those of its subsections. */
  prose: string[];
  tables: Table[];
}

export interface Document {
  fields: JsonMap;
  sections: Section[];
}

const OPTIONAL = /\(optional\)$/i;
const HEADING = /^(#{1,6})\s+(.*)$/s;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;

export const isOptional = ({ title }: Section): boolean => OPTIONAL.test(title);

const NUMBERING = /^(?:\d+-|[一二三四五六七八九十]+-)+/;
const EMOJI = String.raw`(?:[\u2600-\u27bf\u2b00-\u2bff\u{1f300}-\u{1faff}]\ufe0f? ?){1,3}`;
const ADORNMENT = new RegExp(`^${EMOJI}|${EMOJI}$`, 'gu');

/** A title without its number, emphasis and punctuation. */
export const keyOf = (title: string): string =>
  toName(title.replace(OPTIONAL, '').replace(ADORNMENT, ''), '').replace(NUMBERING, '');

/** `✅ **Pass**` says `Pass`. A cell of nothing but a symbol keeps it. */
const undecorated = (cell: string): string =>
  (cell.replace(ADORNMENT, '').trim() || cell).replace(/^(\*{1,3}|`)([^*`]+)\1$/, '$2');

const cellsOf = (line: string): string[] =>
  line
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => undecorated(cell.trim().replaceAll('\\|', '|')));

const isRuleRow = (line: string): boolean => cellsOf(line).every((cell) => /^:?-+:?$/.test(cell));

interface Line {
  text: string;
  number: number;
  isCode: boolean;
}

/** The lines without their comments. Every command checks templates, and a Markdown parser would slow them all. */
function visibleLines(body: string, firstLine: number): Line[] {
  let fence: string | undefined;
  let isInComment = false;
  return body.split('\n').map((raw, index) => {
    let text = raw.trim();
    const isCode = fence !== undefined || (!isInComment && FENCE.test(text));
    if (fence === undefined && isCode) fence = FENCE.exec(text)![0];
    else if (fence !== undefined && text.startsWith(fence) && /^(?:`+|~+)$/.test(text)) fence = undefined;
    else if (!isCode && (isInComment || text.startsWith('<!--'))) {
      const end = text.indexOf('-->');
      isInComment = end < 0;
      text = isInComment ? '' : text.slice(end + '-->'.length).trim();
    }
    return { text, number: firstLine + index, isCode };
  });
}

/** Rows that a blank line parts from their table still belong to it. */
function readContent(lines: readonly Line[]): Pick<Section, 'prose' | 'tables'> {
  const [prose, tables]: [string[], Table[]] = [[], []];
  let isInTable = false;
  for (let index = 0; index < lines.length; index++) {
    const { text, number, isCode } = lines[index]!;
    const table = tables.at(-1);
    isInTable &&= text.includes('|');
    if (!isCode && !isInTable && text.includes('|') && isRuleRow(lines[index + 1]?.text ?? '')) {
      tables.push({ columns: cellsOf(text).map(keyOf), rows: [] });
      isInTable = true;
      index++;
    } else if (table && !isCode && (isInTable || text.startsWith('|'))) {
      const cells = cellsOf(text);
      table.rows.push({
        cells: Object.fromEntries(table.columns.map((column, at) => [column, cells[at] ?? ''])),
        line: number,
        overflows: cells.slice(table.columns.length).some(Boolean),
      });
    } else if (text && (isCode || !HEADING.test(text))) prose.push(text);
  }
  return { prose, tables };
}

/** Reads Markdown as front matter, `#` sections and tables. Headings in code and comments are not sections. */
export function readDocument(file: string, text: string): Document {
  const { fields, body, bodyLine } = readMarkdown(file, text);
  const parts: (Omit<Section, 'prose' | 'tables'> & { lines: Line[] })[] = [];
  let open: typeof parts = [];
  for (const line of visibleLines(body, bodyLine)) {
    const [, marks, title = ''] = (!line.isCode && HEADING.exec(line.text)) || [];
    if (marks) open = open.filter(({ depth }) => depth < marks.length);
    for (const part of open) part.lines.push(line);
    if (!marks) continue;
    parts.push({ title, key: keyOf(title), depth: marks.length, line: line.number, lines: [] });
    open.push(parts.at(-1)!);
  }
  return { fields, sections: parts.map(({ lines, ...part }) => ({ ...part, ...readContent(lines) })) };
}
