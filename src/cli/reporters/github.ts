import { compact } from '../../standard/json.js';
import type { Diagnostic } from '../../index.js';
import { printable } from '../terminal.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'notice' } as const;

// With line breaks escaped, no text of a project can start a workflow command of its own.
const escapeData = (text: string): string => printable(text).replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

function annotation({ severity, code, message, detail, hint, file, line, column }: Diagnostic): string {
  const properties = Object.entries(compact({ file, line, col: column, title: `huoban ${code}` }));
  const listed = properties.map(([name, value]) => `${name}=${escapeProperty(String(value))}`).join(',');
  const text = [message, detail?.trimEnd(), hint].filter(Boolean).join('\n');
  return `::${LEVELS[severity]} ${listed}::${escapeData(text)}\n`;
}

/** Findings as GitHub Actions workflow commands, one to a line. */
export const githubAnnotations = (diagnostics: readonly Diagnostic[]): string => diagnostics.map(annotation).join('');
