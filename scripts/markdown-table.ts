const row = (cells: string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |\n`;

export const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => '---'), ...rows].map(row).join('');
