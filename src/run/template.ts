import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf, nearest } from '../diagnostics/wording.js';
import type { JsonMap, StringMap } from '../standard/json.js';
import { isOptional, keyOf, readDocument, type Document, type Section, type Table } from './document.js';
import { folded, idsIn, saysNothing } from './values.js';

type Report = (message: string, line: number, hint?: string) => void;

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
    const unmet = idsIn(cells['depends-on']).filter((id) => !seen.has(folded(id)));
    if (unmet.length > 0) report(`${cells.id} depends on ${listOf(unmet)}, which no row above it has as its ID.`, line);
    seen.add(folded(cells.id));
  }
}

const tablesLike = ({ tables }: Section, { columns }: Table): Table[] =>
  tables.filter((table) => columns.every((column) => table.columns.includes(column)));

function rowsIn(section: Section, wanted: Table, report: Report): StringMap[] {
  const fitting = tablesLike(section, wanted);
  const rows = fitting.flatMap((table) => table.rows).filter(({ cells }) => !Object.values(cells).every(saysNothing));
  // Items written as prose would otherwise count as none.
  if (rows.length === 0 && (fitting.length < section.tables.length || !saysNothing(section.prose.join('')))) {
    const message = `"${section.title}" needs its items as rows of a table with the columns ${listOf(wanted.columns)}.`;
    report(message, section.line, 'Use the table of the template. With nothing to list, write only "None".');
  }
  checkRows(rows, section.title, report);
  return rows.map(({ cells }) => cells);
}

/** `Findings (2)` and `Non functional needs:` are known by their words alone. */
function wordsOf({ title, key }: Section): string {
  const note = title.search(/[(（]/);
  return (note > 0 ? keyOf(title.slice(0, note)) : key).replaceAll('-', '');
}

/** Rows under a title of the writer's own would be lost in silence, so even an optional section is missed then. */
function reportAbsent(wanted: Section, strangers: readonly Section[], report: Report): void {
  const [table] = wanted.tables;
  const holder = table && strangers.find((other) => tablesLike(other, table).length > 0);
  if (isOptional(wanted) && !holder) return;
  const titles = strangers.map(({ title }) => title);
  const closest = nearest(wanted.title, titles);
  const meant = holder ?? strangers.find(({ title }) => title === closest);
  const hint = meant && `If "${meant.title}" is that section, give it the template's title.`;
  report(`The section "${wanted.title}" is missing.`, meant?.line ?? 1, hint);
}

/** The sections that stand for one of the template's: those with its title or, failing that, with its words. */
function namesakesOf({ key }: Section, template: Document, { sections }: Document): Section[] {
  const isAlike = (section: Section): boolean =>
    wordsOf(section) === key.replaceAll('-', '') && template.sections.every((own) => own.key !== section.key);
  const [exact, alike] = [sections.filter((section) => section.key === key), sections.filter(isAlike)];
  const atDepth = (found: Section[]): Section[] => found.filter(({ depth }) => depth === 2);
  return [atDepth(exact), atDepth(alike), exact, alike].find((found) => found.length > 0) ?? [];
}

function checkSections(template: Document, document: Document, facts: JsonMap, report: Report): void {
  const matches = sectionsOf(template).map((wanted) => ({ wanted, found: namesakesOf(wanted, template, document) }));
  const matched = new Set(matches.flatMap(({ found }) => found));
  const strangers = document.sections.filter((section) => section.depth === 2 && !matched.has(section));
  let lastLine = 0;
  for (const { wanted, found } of matches) {
    const [[table], [section, twin]] = [wanted.tables, found];
    if (table) facts[wanted.key] = section ? rowsIn(section, table, report) : [];
    if (!section) {
      reportAbsent(wanted, strangers, report);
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
    facts[key] = Object.entries(document.fields).find(([given]) => folded(given) === folded(key))?.[1] ?? undefined;
    const hint = `The file's first line is \`---\`. Then come \`${key}: VALUE\` and another \`---\`.`;
    if ((facts[key] ?? '') === '') report(`The front matter has no value for "${key}".`, 1, hint);
  }
  checkSections(template, document, facts, report);
  return facts;
}
