import { CODES } from '../diagnostics/codes.js';
import { collecting, findingsOf, isError, type Diagnostic } from '../diagnostics/diagnostic.js';
import { codeFrame } from '../explain/code-frame.js';
import { Disk } from '../files/disk.js';
import { findRoot, realPath } from '../files/root.js';
import { normalizeText } from '../files/text.js';
import { distinctFindings } from '../profile/effective.js';
import { OBJECT_FILE } from '../standard/limits.js';

/** What every operation returns, and what `--json` prints. Bad input gives findings, never an exception. */
export interface Outcome<Result> {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** `null` when the operation stopped before it had one. */
  result: Result | null;
}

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

function withFrames(diagnostics: Diagnostic[], cwd: string | undefined, context: Context): Diagnostic[] {
  const lines = new Map<string, string[] | undefined>();
  let disk: Disk | undefined;
  const read = (file: string): string[] | undefined => {
    disk ??= new Disk(context.root ?? findRoot(realPath(cwd ?? '.')) ?? realPath(cwd ?? '.'));
    const bytes = disk.bytes(file, OBJECT_FILE);
    return bytes && normalizeText(bytes.toString()).split('\n');
  };
  const secretFiles = new Set(diagnostics.flatMap(({ code, file }) => (CODES[code].secret ? file : [])));
  return distinctFindings(diagnostics).map((found) => {
    const { file, line, column, code } = found;
    if (!file || !line || secretFiles.has(file) || CODES[code].loss || found.detail || code === 'not-utf8')
      return found;
    if (!lines.has(file))
      lines.set(
        file,
        collecting([], () => read(file)),
      );
    const text = lines.get(file)?.[line - 1];
    return text === undefined ? found : { ...found, frame: codeFrame(file, text, line, column) };
  });
}

function finish<Result>(report: Report<Result | null>, options: CommonOptions, context: Context): Outcome<Result> {
  const diagnostics = withFrames(report.diagnostics ?? [], options.cwd, context);
  return { ok: (report.ok ?? true) && !diagnostics.some(isError), diagnostics, result: report.result };
}

/** Runs the body of an operation. A Refusal or a failed system call becomes findings. */
export function operation<Result>(options: CommonOptions, body: (context: Context) => Report<Result>): Outcome<Result> {
  const context: Context = {};
  try {
    return finish(body(context), options, context);
  } catch (error) {
    return finish<Result>({ result: null, diagnostics: findingsOf(error) }, options, context);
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
    return finish<Result>({ result: null, diagnostics: findingsOf(error) }, options, context);
  }
}
