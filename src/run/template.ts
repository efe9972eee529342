import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { toList } from '../formats/lists.js';
import { valueAt, type JsonMap, type StringMap } from '../standard/json.js';
import { isOptional, readDocument, type Document, type Section, type Table } from './document.js';
import { folded } from './predicate.js';

type Report = (message: string, line: number, hint?: string) => void;

const saysNothing = (text: string): boolean => /^(?:none|n\/a|无)?$/i.test(text.replace(/[-*_.。\s]/g, ''));

/** The sections that a template asks for. */
export const sectionsOf = (template: Document): Section[] => template.sections.filter(({ depth }) => depth === 2);

/** Rows are known by their `ID`, and may rely on earlier ones through `Depends on`. */
function checkRows(rows: Table['rows'], title: string, report: Report): void {
  const seen = new Set<string>();
  for (const { cells, line, overflows } of rows) {
    if (overflows) report(`A row of "${title}" has too many cells.`, line, 'Write a "|" inside a cell as "\\|".');
    if (cells.id === undefined) continue;
    if (cells.id === '') report(`A row of "${title}" has no ID.`, line);
    else if (seen.has(folded(cells.id))) report(`"${title}" lists ${cells.id} twice.`, line);
    const unmet = toList(cells['depends-on']).filter((id) => !saysNothing(id) && !seen.has(folded(id)));
    if (unmet.length > 0) report(`${cells.id} depends on ${listOf(unmet)}, which no row above it has as its ID.`, line);
    seen.add(folded(cells.id));
  }
}

function rowsIn(section: Section, { columns }: Table, report: Report): StringMap[] {
  const fitting = section.tables.filter((table) => columns.every((column) => table.columns.includes(column)));
  const rows = fitting
    .flatMap((table) => table.rows)
    .filter(({ cells }) => !saysNothing(Object.values(cells).join('')));
  // Items written as prose would otherwise count as none.
  if (rows.length === 0 && (fitting.length < section.tables.length || !saysNothing(section.prose.join('')))) {
    const message = `"${section.title}" needs its items as rows of a table with the columns ${listOf(columns)}.`;
    report(message, section.line, 'Use the table of the template. With nothing to list, write only "None".');
  }
  checkRows(rows, section.title, report);
  return rows.map(({ cells }) => cells);
}

function checkSections(template: Document, document: Document, facts: JsonMap, report: Report): void {
  let lastLine = 0;
  for (const wanted of sectionsOf(template)) {
    const namesakes = document.sections.filter(({ key }) => key === wanted.key);
    const [section, twin] = namesakes.length > 1 ? namesakes.filter(({ depth }) => depth === 2) : namesakes;
    const [table] = wanted.tables;
    if (table) facts[wanted.key] = section ? rowsIn(section, table, report) : [];
    if (!section) {
      if (!isOptional(wanted)) report(`The section "${wanted.title}" is missing.`, 1);
      continue;
    }
    if (twin) report(`The section "${wanted.title}" is there twice.`, twin.line);
    if (section.line < lastLine) report(`The section "${wanted.title}" is out of the template's order.`, section.line);
    if (section.prose.length + section.tables.length === 0 && !isOptional(wanted))
      report(`The section "${wanted.title}" is empty.`, section.line, 'Fill it in, or write "None".');
    lastLine = section.line;
  }
}

/** Holds Markdown against its template. Its facts are the template's front matter keys and the rows of its tables. */
export function readAgainst(templateText: string, file: string, text: string, problems: Diagnostic[]): JsonMap {
  const report: Report = (message, line, hint) =>
    problems.push(finding('template-unmet', message, { file, line }, hint));
  const [template, document] = [readDocument('template', templateText), readDocument(file, text)];
  const facts: JsonMap = {};
  for (const key of Object.keys(template.fields)) {
    facts[key] = valueAt(document.fields, [key]) ?? undefined;
    if ((facts[key] ?? '') === '') report(`The front matter has no value for "${key}".`, 1);
  }
  checkSections(template, document, facts, report);
  return facts;
}
