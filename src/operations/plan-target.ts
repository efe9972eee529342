import fs from 'node:fs';
import path from 'node:path';
import { isError, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { isWithin, WORKSPACE } from '../files/paths.js';
import { findRoot, realPath } from '../files/root.js';
import { parseBindings } from '../plan/parse-bindings.js';
import { planRun, type Plan } from '../plan/plan.js';
import { allProviders } from '../plan/providers.js';
import { replanRun } from '../plan/stored-run.js';
import { keptRunEntry } from '../run/names.js';
import type { StringMap } from '../standard/json.js';
import { idOf, isEntryOf, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { checkWorkspace } from './features.js';
import { isObjectPath, loadNamed, parseObjectId, type Named, type Opened } from './open.js';
import type { CommonOptions, Context } from './outcome.js';

export interface PlanOptions extends CommonOptions {
  /** A Flow or a stored Run: a name, `Kind/name`, or a file or folder that holds one. */
  target: string;
  /** Providers by role or capability, each a name, `Skill/name` or `Adapter/name`. */
  bind?: StringMap;
}

type Target = Entry<'Flow'> | Entry<'Run'>;

const plannable = (workspace: Workspace): Target[] => [...workspace.all('Flow'), ...workspace.all('Run')];

/** The Flow or the authored Run that a name or `Kind/name` means. */
export function objectNamed(workspace: Workspace, word: string): Target | undefined {
  const { kind, name } = parseObjectId(word) ?? { kind: undefined, name: word };
  const flow = (kind ?? 'Flow') === 'Flow' ? workspace.get('Flow', name) : undefined;
  return flow ?? ((kind ?? 'Run') === 'Run' ? workspace.get('Run', name) : undefined);
}

/** A file means its one Run before its Flow, since the Run names the Flow. A folder means its one Flow. */
function targetAt(workspace: Workspace, place: string): Target | undefined {
  const found = plannable(workspace).filter(({ file }) => isWithin(place, file));
  const preferred = found.filter((entry) => isEntryOf(entry, workspace.disk.isFolder(place) ? 'Flow' : 'Run'));
  const [target, rival] = preferred.length > 0 ? preferred : found;
  if (rival)
    refuse(
      'usage',
      `${place || 'This folder'} holds ${listOf(found.map(idOf))}.`,
      undefined,
      'Name one as Kind/name, from its folder.',
    );
  return target;
}

/** Loads a file or folder. With no workspace, a Flow or Run that does not stand alone is read with its folder. */
export function loadWithNeighbours(options: CommonOptions, named: string, context: Context): Named {
  const alone = loadNamed(options, [named], context);
  const { workspace, paths } = alone;
  if (!workspace.loose || workspace.disk.isFolder(paths[0]!)) return alone;
  const lacksProviders = plannable(workspace).length > 0 && allProviders(workspace).length === 0;
  const dangles = workspace.diagnostics.some(({ code }) => code === 'unresolved-reference');
  return lacksProviders || dangles ? loadNamed(options, [named, path.dirname(named)], context) : alone;
}

function loadTarget(options: PlanOptions, context: Context): [Workspace, Target | undefined] {
  const { target: word, cwd = '.' } = options;
  const isBareName = /^[^./\\]+$/.test(word) && findRoot(realPath(cwd)) !== undefined;
  const isFolder = fs.statSync(path.resolve(cwd, word), { throwIfNoEntry: false })?.isDirectory();
  if (isObjectPath(word) || (!isBareName && isFolder)) {
    const { workspace, paths } = loadWithNeighbours(options, word, context);
    return [workspace, targetAt(workspace, paths[0]!)];
  }
  const { workspace } = loadNamed(options, [], context);
  return [workspace, objectNamed(workspace, word) ?? keptRunEntry(workspace.disk, word)];
}

/** A stored Run whose references have moved on is still planned, so that it can say what changed. */
const isDrift = ({ code, file }: Diagnostic, target: Target | undefined): boolean =>
  target?.object.kind === 'Run' && file === target.file && code === 'generation-mismatch';

/** Loads and plans what the caller named. `diagnostics` are about the objects; the plan has its own. */
export function openPlan(options: PlanOptions, context: Context): Opened & { plan: Plan } {
  const [workspace, target] = loadTarget(options, context);
  const diagnostics = checkWorkspace(workspace);
  if (diagnostics.some((found) => isError(found) && !isDrift(found, target))) refuseOnErrors(diagnostics);
  if (!target) {
    const names = plannable(workspace).map(nameOf);
    const hint =
      didYouMean(options.target, names) ??
      (names.length > 0 ? `Name ${listOf(names, 'or')}.` : `Add a Flow to ${WORKSPACE}/flows, or name its file.`);
    refuse('unresolved-reference', `There is no Flow or Run at "${options.target}".`, undefined, hint);
  }
  const bindings = parseBindings(workspace, options.bind);
  const plan = isEntryOf(target, 'Run')
    ? replanRun(workspace, target, { bindings })
    : planRun(workspace, { flow: target, bindings });
  return { workspace, diagnostics, plan };
}
