import path from 'node:path';
import { CODES } from '../diagnostics/codes.js';
import { collecting, distinctFindings, findingsOf, isError, type Diagnostic } from '../diagnostics/diagnostic.js';
import { codeFrame } from '../explain/code-frame.js';
import { Disk } from '../files/disk.js';
import { relativePath } from '../files/paths.js';
import { findRoot, realPath } from '../files/root.js';
import { normalizeText } from '../files/text.js';
import { OBJECT_FILE } from '../standard/limits.js';

/** What every operation returns, and what `--json` prints. Bad input gives findings, never an exception. */
export type Outcome<Result> =
  | { ok: true; diagnostics: Diagnostic[]; result: Result }
  | {
      ok: false;
      diagnostics: Diagnostic[];
      /** `null` when the operation stopped before it had one. */
      result: Result | null;
    };

export interface CommonOptions {
  /** The folder to start in. The default is the process's. */
  cwd?: string;
  /** Set to false to read the project without personal Profiles, as teammates have it. Operations that write ignore it. */
  personal?: boolean;
}

/** What the body of an operation returns. It is ok unless it has an error or says otherwise. */
export interface Report<Result> {
  result: Result;
  diagnostics?: Diagnostic[];
  ok?: boolean;
}

/** The folder that findings' paths start from. An operation on loose files sets it. */
export interface Context {
  root?: string;
}

/** Gives a function that reads one line of a file, if it is there. */
function lineReader(root: string): (file: string, line: number) => string | undefined {
  const disk = new Disk(root);
  const texts = new Map<string, string[] | undefined>();
  const read = (file: string): string[] | undefined => {
    const bytes = collecting([], () => disk.bytes(file, OBJECT_FILE));
    return bytes && normalizeText(bytes.toString()).split('\n');
  };
  return (file, line) => {
    if (!texts.has(file)) texts.set(file, read(file));
    return texts.get(file)?.[line - 1];
  };
}

/** Adds code frames, and makes each path count from the project that the caller is in, or else from `cwd`. */
function presented(all: Diagnostic[], { cwd = '.' }: CommonOptions, context: Context): Diagnostic[] {
  const diagnostics = distinctFindings(all);
  const here = diagnostics.some(({ file }) => file) && collecting([], () => realPath(cwd));
  if (!here) return diagnostics;
  const home = findRoot(here) ?? here;
  const root = context.root ?? home;
  const lineOf = lineReader(root);
  const prefix = relativePath(home, root);
  const secretFiles = new Set(diagnostics.flatMap(({ code, file }) => (CODES[code].secret ? file : [])));
  return diagnostics.map((found) => {
    const { file, line, column, code, detail } = found;
    if (!file) return found;
    const placed = prefix ? { ...found, file: relativePath(home, path.join(root, file)) } : found;
    if (!line || secretFiles.has(file) || CODES[code].loss || detail || code === 'not-utf8') return placed;
    const text = lineOf(file, line);
    return text === undefined ? placed : { ...placed, frame: codeFrame(file, text, line, column) };
  });
}

function finish<Result>(report: Report<Result>, options: CommonOptions, context: Context): Outcome<Result> {
  const diagnostics = presented(report.diagnostics ?? [], options, context);
  return { ok: (report.ok ?? true) && !diagnostics.some(isError), diagnostics, result: report.result };
}

const stopped = (error: unknown, options: CommonOptions, context: Context): Outcome<never> => ({
  ok: false,
  diagnostics: presented(findingsOf(error), options, context),
  result: null,
});

/** Runs the body of an operation. A Refusal or a failed system call becomes findings. */
export function operation<Result>(options: CommonOptions, body: (context: Context) => Report<Result>): Outcome<Result> {
  const context: Context = {};
  try {
    return finish(body(context), options, context);
  } catch (error) {
    return stopped(error, options, context);
  }
}

export async function asyncOperation<Result>(
  options: CommonOptions,
  body: (context: Context) => Promise<Report<Result>>,
): Promise<Outcome<Result>> {
  const context: Context = {};
  try {
    return finish(await body(context), options, context);
  } catch (error) {
    return stopped(error, options, context);
  }
}
