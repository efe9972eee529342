import type { Measurement } from './measure.js';

export interface SuiteOptions {
  rounds: number;
  /** A folder of repositories to adopt. */
  repositories: string | undefined;
}

export const ms = (value: number): string => `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ms`;

export const cost = (measured: Measurement): string => `${ms(measured.ms)}, ${measured.peakMib.toFixed(0)} MiB`;

const verdict = (ratio: number, isMet: boolean): string => `${ratio.toFixed(2)}× ${isMet ? 'met' : '**missed**'}`;

export const atLeast = (target: number, ratio: number): string => verdict(ratio, ratio >= target);

export const atMost = (target: number, ratio: number): string => verdict(ratio, ratio <= target);

const printRow = (cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);

/** Starts a Markdown table, and returns the way to print each row as soon as it is measured. */
export function table(title: string, columns: string[]): (...cells: string[]) => void {
  console.log(`\n### ${title}\n`);
  printRow(columns);
  printRow(columns.map(() => '---'));
  return (...cells) => printRow(cells);
}
