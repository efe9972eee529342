import { CODES, type Diagnostic, type Outcome } from '../index.js';
import { paintDiff, painter, printable, STDERR, type Paint } from './terminal.js';

const COLOURS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;
// Warnings of one code past this many are counted, not listed. `--json` has them all.
const MOST_WARNINGS = 8;

function formatFinding(found: Diagnostic, paint: Paint, withHint: boolean): string {
  const place = [found.file, found.line, found.line && found.column].filter(Boolean).join(':');
  const indented = (text: string): string => `${text.trimEnd().replace(/^/gm, '  ')}\n`;
  return [
    `${paint(COLOURS[found.severity], `${found.severity}[${found.code}]`)} ${paint('bold', printable(found.message))}\n`,
    place && (found.line || !found.message.includes(place)) ? indented(paint('dim', `at ${printable(place)}`)) : '',
    found.frame ? indented(found.frame) : '',
    found.detail ? indented(paintDiff(found.detail, paint)) : '',
    withHint ? indented(`${paint('cyan', 'hint:')} ${printable(found.hint)}`) : '',
  ].join('');
}

export function formatFindings(diagnostics: readonly Diagnostic[]): string {
  if (diagnostics.length === 0) return '';
  const paint = painter(STDERR);
  const counts = new Map<string, number>();
  const shown = diagnostics.filter(({ code, severity }) => {
    if (severity === 'error') return true;
    const count = (counts.get(code) ?? 0) + 1;
    counts.set(code, count);
    return count <= MOST_WARNINGS;
  });
  const parts = shown.map((found, index) => {
    const next = shown[index + 1];
    const sharesHint = !found.frame && !found.detail && next?.code === found.code && next.hint === found.hint;
    return formatFinding(found, paint, !sharesHint) + (sharesHint ? '' : '\n');
  });
  for (const [code, count] of counts) {
    if (count > MOST_WARNINGS)
      parts.push(`${paint('dim', `… and ${count - MOST_WARNINGS} more of ${code}; --json lists them all.`)}\n\n`);
  }
  return parts.join('');
}

export const formatDocument = ({ ok, diagnostics, result }: Outcome<unknown>): string =>
  `${JSON.stringify({ ok, diagnostics, result }, undefined, 2)}\n`;

export const exitCodeOf = ({ ok, diagnostics }: Outcome<unknown>): number =>
  ok ? 0 : diagnostics.some(({ code, severity }) => severity === 'error' && CODES[code].failure) ? 2 : 1;
