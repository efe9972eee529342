import { readMarkdown } from '../formats/front-matter.js';
import { library } from '../libraries/library.js';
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

const OPTIONAL = /\s*\(optional\)\s*$/i;
const RULE_ROW = /^\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?$/;

export const isOptional = ({ title }: Section): boolean => OPTIONAL.test(title);

const keyOf = (title: string): string => toName(title.replace(OPTIONAL, '').replace(/^\d[\d.]*[.)、]?\s+/, ''), '');

const cellsOf = (line: string): string[] =>
  line
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll('\\|', '|'))
    .map((cell) => cell.replace(/^(\*\*|`)([^*`]+)\1$/, '$2'));

/** CommonMark leaves a table as a paragraph. Rows that a blank line parts from their table still belong to it. */
function readParagraph(lines: string[], firstLine: number, section: Pick<Section, 'prose' | 'tables'>): void {
  let isInTable = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    const table = section.tables.at(-1);
    if (line.includes('|') && RULE_ROW.test(lines[index + 1] ?? '')) {
      section.tables.push({ columns: cellsOf(line).map(keyOf), rows: [] });
      isInTable = true;
      index++;
    } else if (table && (line.startsWith('|') || (isInTable && line.includes('|')))) {
      const cells = cellsOf(line);
      if (cells.every((cell) => cell === '')) continue;
      table.rows.push({
        cells: Object.fromEntries(table.columns.map((column, at) => [column, cells[at] ?? ''])),
        line: firstLine + index,
        overflows: cells.slice(table.columns.length).some(Boolean),
      });
    } else section.prose.push(line);
  }
}

/** Reads Markdown as front matter, sections and tables. Headings in code and comments are not sections. */
export function readDocument(file: string, text: string): Document {
  const { fields, body, bodyLine } = readMarkdown(file, text);
  const { unified, remarkParse } = library('markdown');
  const sections: Section[] = [];
  let open: Section[] = [];
  for (const { position, ...node } of unified().use(remarkParse).parse(body).children) {
    const source = body.slice(position!.start.offset, position!.end.offset);
    const line = position!.start.line + bodyLine - 1;
    if (node.type === 'heading') {
      const title = source
        .split('\n')[0]!
        .replace(/^#+|#+$/g, '')
        .trim();
      const section: Section = { title, key: keyOf(title), depth: node.depth, line, prose: [], tables: [] };
      open = [...open.filter(({ depth }) => depth < node.depth), section];
      sections.push(section);
    } else if (node.type !== 'thematicBreak' && !(source.startsWith('<!--') && source.trimEnd().endsWith('-->'))) {
      const lines = source.split('\n').map((each) => each.trim());
      for (const section of open) {
        if (node.type === 'paragraph') readParagraph(lines, line, section);
        else section.prose.push(source);
      }
    }
  }
  return { fields, sections };
}
