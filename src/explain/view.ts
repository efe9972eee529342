/** One answer of `explain`: data for programs, and the same for people. */
export interface View {
  data: object;
  text: string;
}

// East Asian wide characters take two cells of a terminal.
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/g;

export const displayWidth = (text: string): number => text.length + (text.match(WIDE)?.length ?? 0);

/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string {
  const widths: number[] = [];
  const flat = rows.map((row) => row.map((cell) => cell.replace(/\s*\n\s*/g, ' ')));
  for (const row of flat) {
    for (const [column, cell] of row.slice(0, -1).entries())
      widths[column] = Math.min(48, Math.max(widths[column] ?? 0, displayWidth(cell)));
  }
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - displayWidth(cell)));
  return flat.map((row) => `${`${indent}${row.map(pad).join('  ')}`.trimEnd()}\n`).join('');
}

/** A titled table; nothing if it has no rows. */
export const section = (title: string, rows: readonly (readonly string[])[]): string =>
  rows.length > 0 ? `${title}\n${table(rows)}` : '';

/** Parts with a blank line between them. */
export const paragraphs = (...parts: string[]): string =>
  parts.flatMap((part) => (part ? `${part.trimEnd()}\n` : [])).join('\n');
