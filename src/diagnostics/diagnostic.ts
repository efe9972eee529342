import type { Severity } from './code-entry.js';
import { CODES, type Code } from './codes.js';

/** A place in a file. Lines and columns count from 1; the path is from the project's root, with `/`. */
export interface Location {
  file: string;
  line?: number;
  column?: number;
}

export interface Diagnostic extends Partial<Location> {
  code: Code;
  severity: Severity;
  message: string;
  hint: string;
  /** For a loss: the object, as `Kind/name`. */
  object?: string;
  /** For a loss: the host. */
  host?: string;
  /** A diff or a conflict that belongs to the finding. */
  detail?: string;
  /** The source line, with a caret under the column. */
  frame?: string;
}

export function finding(code: Code, message: string, at?: Location, hint?: string): Diagnostic {
  return { code, severity: CODES[code].severity, message, ...at, hint: hint ?? CODES[code].hint };
}

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === 'error';

export function distinctFindings(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ code, file, line, column, message }: Diagnostic): string =>
    [code, file, line, column, message].join('\0');
  return [...new Map(diagnostics.map((found) => [keyOf(found), found])).values()];
}

export const formatLocation = ({ file, line }: Location): string => (line ? `${file}:${line}` : file);

/** Stops an operation. It carries findings, so it is never shown as a stack trace. */
export class Refusal extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics[0]?.message);
    this.diagnostics = diagnostics;
  }
}

export function refuse(code: Code, message: string, at?: Location, hint?: string): never {
  throw new Refusal([finding(code, message, at, hint)]);
}

export function refuseOnErrors(diagnostics: Diagnostic[]): void {
  if (diagnostics.some(isError)) throw new Refusal(diagnostics);
}

/** The findings for a Refusal or a failed system call. Anything else is a bug, and is thrown on. */
export function findingsOf(error: unknown): Diagnostic[] {
  if (error instanceof Refusal) return error.diagnostics;
  if (error instanceof Error && 'syscall' in error) return [finding('io-error', error.message)];
  throw error;
}

/** Runs `work`; if it stops with findings, adds them to `diagnostics` so that the caller can go on. */
export function collecting<T>(diagnostics: Diagnostic[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    for (const diagnostic of findingsOf(error)) diagnostics.push(diagnostic);
    return undefined;
  }
}
