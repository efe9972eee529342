import fs from 'node:fs';
import path from 'node:path';
import { linkDestination, followLayout } from '../compile/layout.js';
import type { Emission, PlannedEntry } from '../compile/emission.js';
import { CODES, isCode } from '../diagnostics/codes.js';
import { collecting, refuse } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import { hostReport, hostView } from '../explain/host.js';
import { entriesView, fileView, lineView } from '../explain/line.js';
import { paragraphs, type View } from '../explain/view.js';
import { codeView, objectHeader, workspaceView } from '../explain/workspace.js';
import { isWithin, normalizePath, pathProblem, relativePath } from '../files/paths.js';
import { findRoot, realPath, typedPath } from '../files/root.js';
import { splitLines } from '../files/text.js';
import { readSettings } from '../formats/settings.js';
import { hostRows } from '../hosts/lookup.js';
import { sameValue } from '../standard/hash.js';
import { valueAt } from '../standard/json.js';
import { fileOutputs } from '../sync/file-outputs.js';
import { plannedFingerprints } from '../sync/fingerprint.js';
import { readOwnership } from '../sync/lock.js';
import { idOf, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { emitWorkspace, FEATURES } from './features.js';
import { toHostId } from './init.js';
import { loadNamed, openWorkspace, parseObjectId, requireEntry, valid } from './open.js';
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
  const render = FEATURES.find((feature) => feature.formats?.[format])!.formats![format]!;
  const flows = entries.filter(({ object }) => object.kind === 'Flow');
  return {
    data: { format },
    text: render(workspace, entries.length === 1 ? entries[0] : flows.length === 1 ? flows[0] : undefined),
  };
}

function settingsView(
  { disk }: Workspace,
  file: string,
  entries: readonly PlannedEntry[],
  line: number | undefined,
): View {
  const settings = readSettings(disk, file);
  const located = entries.map((entry) => {
    const present = valueAt(settings?.value, entry.key);
    const index =
      entry.item && Array.isArray(present) ? present.findIndex((item) => sameValue(item, entry.value)) : undefined;
    const isThere = present !== undefined && index !== -1;
    return {
      entry,
      line: isThere ? settings?.locate(index === undefined ? entry.key : [...entry.key, index], 'key').line : undefined,
    };
  });
  if (line === undefined || file.endsWith('.toml')) return entriesView(file, located);
  const reach = ({ value }: PlannedEntry): number => JSON.stringify(value, undefined, 1).split('\n').length;
  const holding = located.filter(
    (each) => each.line !== undefined && each.line <= line && line < each.line + reach(each.entry),
  );
  return entriesView(
    file,
    holding.filter((each) => each.line === Math.max(...holding.map((other) => other.line!))),
  );
}

/** A host file, or one of its lines; `undefined` if huoban does not write the file. */
function outputView(
  workspace: Workspace,
  emission: Emission,
  file: string,
  line: number | undefined,
): View | undefined {
  const entries = emission.entries.filter((entry) => entry.file === file && !entry.scaffold);
  if (entries.length > 0) return settingsView(workspace, file, entries, line);
  const at = (wanted: string): Emission['files'][number] | undefined =>
    emission.files.find((planned) => planned.path === wanted);
  const found = at(followLayout(workspace, file).path);
  const planned = found?.type === 'link' ? at(linkDestination(found.path, found.target)) : found;
  if (planned?.type !== 'file') return undefined;
  if (line === undefined) return fileView(planned, file);
  const text = workspace.disk.text(planned.path) ?? planned.content.toString();
  const count = splitLines(text).length;
  if (line < 1 || line > count) refuse('usage', `${file} has lines 1 to ${count}.`, undefined, 'Name one of them.');
  return lineView(planned, file, text, line);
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

function explainObjects(options: ExplainOptions, context: Context): Report<ExplainResult> {
  const { subject, format = 'text' } = options;
  const [, named = '', line] = /^(.*?)(?::(\d+)(?::\d+)?)?$/s.exec(subject ?? '')!;
  const exists = subject !== undefined && fs.existsSync(path.resolve(options.cwd ?? '.', named));
  if (subject !== undefined && findRoot(realPath(options.cwd ?? '.')) && (exists || !parseObjectId(subject))) {
    const { workspace, diagnostics } = openWorkspace(options);
    const file = collecting([], () => projectPath(workspace, options, named));
    const emission = emitWorkspace(workspace);
    const candidates = file === undefined ? [] : exists ? [file] : [file, normalizePath(named)];
    const [view] = candidates.flatMap(
      (each) => outputView(workspace, emission, each, line === undefined ? undefined : Number(line)) ?? [],
    );
    if (view) return { result: toResult(view), diagnostics };
    if (line !== undefined)
      refuse(
        'unresolved-reference',
        `huoban does not write ${named}.`,
        undefined,
        'Run `huoban explain` to see the files that it writes.',
      );
  }
  const { workspace, paths } = exists ? loadWithNeighbours(options, named, context) : loadNamed(options, [], context);
  const { diagnostics } = valid(workspace);
  const isWhole =
    subject === undefined ||
    (exists && workspace.disk.isFolder(paths[0]!) && (paths[0] === '' || paths[0] === '.huoban'));
  const entries = isWhole
    ? []
    : exists
      ? [...workspace.entries, ...workspace.personal].filter(({ file }) => isWithin(paths[0]!, file))
      : namedEntries(workspace, subject);
  if (!isWhole && entries.length === 0)
    refuse('unresolved-reference', `${subject} holds no object, and huoban does not write it.`);
  if (workspace.loose && workspace.entries.length === 0)
    refuse('no-workspace', 'There is no huoban workspace here or in a folder above.');
  if (format !== 'text') return { result: toResult(formatted(workspace, entries, format)), diagnostics };
  if (isWhole)
    return {
      result: toResult(workspaceView(workspace, workspace.loose ? undefined : emitWorkspace(workspace))),
      diagnostics,
    };
  const views = entries.map((entry) => objectView(workspace, entry));
  const text = paragraphs(...views.map((view) => view.text));
  return {
    result: toResult(views.length === 1 ? views[0]! : { data: { objects: views.map(({ data }) => data) }, text }),
    diagnostics,
  };
}

function namedEntries(workspace: Workspace, subject: string): Entry[] {
  if (parseObjectId(subject))
    return [
      FEATURES.flatMap((feature) => feature.find?.(workspace, subject) ?? [])[0] ?? requireEntry(workspace, subject),
    ];
  const entries = workspace.entries.filter((entry) => nameOf(entry) === subject);
  if (entries.length > 0) return entries;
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
    return host === undefined ? explainObjects(options, context) : explainHost(options);
  });
}
