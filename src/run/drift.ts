import { collecting, finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { formatJson, removing, writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { LOCAL } from '../files/paths.js';
import { parseJson } from '../formats/json.js';
import { isMap, unique, valueAt, type JsonMap } from '../standard/json.js';
import type { Ledger } from './ledger.js';
import type { GivenOutput } from './outputs.js';
import { fileHash, projectFiles } from './project-hash.js';
import { inHand, type RunState } from './state.js';

const baselineFile = ({ name }: RunState): string => `${LOCAL}/baselines/${name}.json`;

/** The hashes of the project's files when the step in hand began, if that was in this checkout. */
function readBaseline(disk: Disk, state: RunState): JsonMap | undefined {
  const file = baselineFile(state);
  const value = collecting([], () => parseJson(file, disk.text(file) ?? '{}').value);
  const files = valueAt(value, ['files']);
  return valueAt(value, ['step']) === state.step && isMap(files) ? files : undefined;
}

/** Notes the project's files as a read-only stage begins. `disk` has the changes that begin it. */
export function baselineChanges(disk: Disk, state: RunState): Change[] {
  if (state.ended || !inHand(state).stage.readOnly) return [removing(baselineFile(state))];
  const files = Object.fromEntries(projectFiles(disk));
  return [writing(baselineFile(state), formatJson({ step: state.step, files }))];
}

/** The files that changed during a read-only stage, other than its outputs, if any did. */
export function editedInStage({ disk, state }: Ledger, outputs: readonly GivenOutput[]): string[] | undefined {
  const before = inHand(state).stage.readOnly && readBaseline(disk, state);
  if (!before) return undefined;
  const now = new Map(projectFiles(disk));
  const edited = unique([...now.keys(), ...Object.keys(before)]).filter(
    (path) => now.get(path) !== valueAt(before, [path]) && outputs.every(({ file }) => file !== path),
  );
  return edited.length > 0 ? edited : undefined;
}

/** Warns of a submitted file that differs from the copy that a person has approved, or is asked to. */
export function editedSources({ disk, state }: Ledger): Diagnostic[] {
  if (state.ended) return [];
  const gates = [...state.approvals, ...state.pending.map(({ checkpoint }) => checkpoint)];
  return [...state.sources].flatMap(([source, { path, hash, stage }]) => {
    const gate = gates.find(({ hashes }) => Object.hasOwn(hashes, path));
    const now = gate && collecting([], () => fileHash(disk, source));
    if (!now || now === hash) return [];
    const message = `${source} has changed since it was submitted. ${gate.id} is about the kept copy, ${path}.`;
    const hint = `If the change is to count, a person runs \`huoban checkpoint request-changes ${state.name} --to ${stage}\`, and it is submitted again.`;
    return finding('source-changed', message, { file: source }, hint);
  });
}
