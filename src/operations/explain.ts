import fs from 'node:fs';
import path from 'node:path';
import { CODES, isCode } from '../diagnostics/codes.js';
import { collecting, isError, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import { hostReport, hostView } from '../explain/host.js';
import { outputView } from '../explain/output.js';
import { paragraphs, type View } from '../explain/view.js';
import { codeView, objectHeader, workspaceView } from '../explain/workspace.js';
import { CONFIG_FILE, isWithin, normalizePath, pathProblem, relativePath, WORKSPACE } from '../files/paths.js';
import { findRoot, realPath, typedPath } from '../files/root.js';
import { hostRows } from '../hosts/lookup.js';
import { referencesOf } from '../standard/references.js';
import { fileOutputs } from '../sync/file-outputs.js';
import { plannedFingerprints } from '../sync/fingerprint.js';
import { readOwnership } from '../sync/lock.js';
import { idOf, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { checkWorkspace, emitWorkspace, FEATURES } from './features.js';
import { toHostId } from './init.js';
import { isObjectPath, loadNamed, openWorkspace, parseObjectId, requireEntry } from './open.js';
import { loadWithNeighbours } from './plan-target.js';
import { operation, type CommonOptions, type Context, type Outcome, type Report } from './outcome.js';

export interface ExplainOptions extends CommonOptions {
  /** `Kind/name`, a file of objects, a host file with an optional `:LINE`, or a finding's code. The default is the workspace. */
  subject?: string;
  /** Explains what this host loads instead. */
  host?: string;
  /** With `host`: the folder that it starts in, or a file that it reads. */
  path?: string;
  format?: 'text' | 'mermaid' | 'html';
}

/** The answer as data, whose keys depend on the subject, and in `text` the same in the format asked for. */
export type ExplainResult = { text: string } & Record<string, unknown>;

const toResult = ({ data, text }: View): ExplainResult => ({ ...data, text });

function objectView(workspace: Workspace, entry: Entry): View {
  const parts = FEATURES.flatMap(
    ({ explain }) =>
      (explain?.[entry.object.kind] as ((...args: [Workspace, Entry]) => View) | undefined)?.(workspace, entry) ?? [],
  );
  const views = [objectHeader(entry), ...parts];
  return {
    data: Object.assign({}, ...views.map(({ data }) => data)) as object,
    text: paragraphs(...views.map(({ text }) => text)),
  };
}

function formatted(workspace: Workspace, entries: readonly Entry[], format: 'mermaid' | 'html'): View {
  const render =
    FEATURES.find((feature) => feature.formats?.[format])?.formats![format] ??
    refuse('usage', `There is no format "${format}".`, undefined, 'Use text, mermaid or html.');
  const flows = entries.filter(({ object }) => object.kind === 'Flow');
  return {
    data: { format },
    text: render(workspace, entries.length === 1 ? entries[0] : flows.length === 1 ? flows[0] : undefined),
  };
}

function explainHost(options: ExplainOptions): Report<ExplainResult> {
  const [host] = hostRows([toHostId(options.host!)]);
  const { workspace: own, diagnostics } = openWorkspace(options);
  // A host that is not in the config is explained as it stands: with what it reads of the others' files.
  const emission = emitWorkspace(own);
  const inner =
    options.path === undefined
      ? relativePath(own.disk.root, realPath(options.cwd ?? '.'))
      : projectPath(own, options, options.path);
  const isFile =
    options.path !== undefined &&
    !own.disk.isFolder(inner) &&
    (own.disk.isFile(inner) || /\.[^/]+$/.test(options.path));
  const outputs = fileOutputs(own.disk, plannedFingerprints(emission.files), readOwnership(own.disk));
  const leftovers = outputs.filter(({ state }) => state === 'remove').map((output) => output.path);
  return {
    result: toResult(hostView(host!, hostReport(own, emission, host!, { path: inner, isFile, leftovers }))),
    diagnostics,
  };
}

function projectPath({ disk }: Workspace, { cwd = '.' }: CommonOptions, typed: string): string {
  const inner = normalizePath(typedPath(disk.root, cwd, typed));
  const problem = pathProblem(inner);
  return problem ? refuse('usage', `${typed} ${problem}.`, undefined, 'Name a path inside the project.') : inner;
}

/** What the caller named, without its `:LINE`. */
interface Subject {
  named: string;
  line: number | undefined;
  /** It is a file or folder. */
  exists: boolean;
}

function parseSubject({ subject = '', cwd = '.' }: ExplainOptions): Subject {
  const [, named = '', line] = /^(.*?)(?::(\d+)(?::\d+)?)?$/s.exec(subject)!;
  return {
    named,
    line: line ? Number(line) : undefined,
    exists: named !== '' && fs.existsSync(path.resolve(cwd, named)),
  };
}

/** A host file or one of its lines, named from `cwd` or from the root; `undefined` if huoban does not write it. */
function explainOutput(options: ExplainOptions, { named, line, exists }: Subject): Report<ExplainResult> | undefined {
  const { workspace, diagnostics } = openWorkspace(options);
  const file = collecting([], () => projectPath(workspace, options, named));
  if (file === undefined || isWithin(WORKSPACE, file)) return undefined;
  const emission = emitWorkspace(workspace);
  const view =
    outputView(workspace, emission, file, line) ??
    (exists ? undefined : outputView(workspace, emission, normalizePath(named), line));
  if (!view && line !== undefined && !isObjectPath(named))
    refuse(
      'unresolved-reference',
      `huoban does not write ${named}.`,
      undefined,
      '`huoban explain` lists what it writes.',
    );
  return view && { result: toResult(view), diagnostics };
}

/** The objects that a subject stands for: none for the whole workspace. */
function entriesOf(workspace: Workspace, named: string, place: string | undefined): Entry[] {
  if (place === undefined ? named === '' : ['', WORKSPACE, CONFIG_FILE].includes(place)) return [];
  const held = [...workspace.entries, ...workspace.personal].filter(({ file }) => place && isWithin(place, file));
  return held.length > 0 ? held : namedEntries(workspace, named, place !== undefined);
}

function objectsView(workspace: Workspace, entries: readonly Entry[]): View {
  if (entries.length === 0) return workspaceView(workspace, workspace.loose ? undefined : emitWorkspace(workspace));
  const views = entries.map((entry) => objectView(workspace, entry));
  const text = paragraphs(...views.map((view) => view.text));
  return views.length === 1 ? views[0]! : { data: { objects: views.map(({ data }) => data) }, text };
}

/** Whether `Kind/name` can be explained in spite of the errors: it and what it names load, and only other files do not. */
function standsApart(workspace: Workspace, named: string, diagnostics: readonly Diagnostic[]): boolean {
  const id = parseObjectId(named);
  const entry = id && workspace.get(id.kind, id.name);
  if (!entry || referencesOf(entry.object).some(({ kind, ref }) => !workspace.get(kind, ref))) return false;
  const ofLoading = new Set(workspace.diagnostics);
  return diagnostics.filter(isError).every((found) => ofLoading.has(found) && found.file !== entry.file);
}

function explainSubject(options: ExplainOptions, context: Context): Report<ExplainResult> {
  const { format = 'text', cwd = '.' } = options;
  const subject = parseSubject(options);
  const { named, exists } = subject;
  const mayBeOutput = named !== '' && (exists || !parseObjectId(named)) && findRoot(realPath(cwd));
  const output = mayBeOutput && explainOutput(options, subject);
  if (output) return output;
  const { workspace, paths } = exists ? loadWithNeighbours(options, named, context) : loadNamed(options, [], context);
  const diagnostics = checkWorkspace(workspace);
  if (format !== 'text' || !standsApart(workspace, named, diagnostics)) refuseOnErrors(diagnostics);
  if (workspace.loose && workspace.entries.length === 0 && !isObjectPath(named))
    refuse('no-workspace', 'There is no huoban workspace here or in a folder above.');
  const entries = entriesOf(workspace, named, paths[0]);
  const view = format === 'text' ? objectsView(workspace, entries) : formatted(workspace, entries, format);
  return { result: toResult(view), diagnostics };
}

function namedEntries(workspace: Workspace, subject: string, isPath: boolean): Entry[] {
  if (parseObjectId(subject))
    return [
      FEATURES.flatMap((feature) => feature.find?.(workspace, subject) ?? [])[0] ?? requireEntry(workspace, subject),
    ];
  const entries = workspace.entries.filter((entry) => nameOf(entry) === subject);
  if (entries.length > 0) return entries;
  if (isPath)
    refuse(
      'unresolved-reference',
      `${subject} holds no object, and huoban does not write it.`,
      undefined,
      'Run `huoban explain` to list both.',
    );
  const hint =
    didYouMean(subject, [...Object.keys(CODES), ...workspace.entries.map(idOf)]) ??
    'Name an object as Kind/name, a file, or the code of a finding.';
  return refuse('unresolved-reference', `There is no object, file or code "${subject}".`, undefined, hint);
}

/** Explains the workspace, one object, one generated file or line, one finding, or what a host loads. */
export function explain(options: ExplainOptions = {}): Outcome<ExplainResult> {
  return operation(options, (context) => {
    const { subject, host, format = 'text' } = options;
    if (host === undefined && options.path !== undefined) refuse('usage', '--path goes with --host.');
    if (host !== undefined && (subject !== undefined || format !== 'text'))
      refuse('usage', '--host takes no subject and no other format.');
    const code = subject?.toLowerCase() ?? '';
    if (isCode(code)) return { result: toResult(codeView(code)) };
    return host === undefined ? explainSubject(options, context) : explainHost(options);
  });
}
