import { companionFiles, readCompanion, type Companion } from '../../compile/adapters/companions.js';
import type { Delivery } from '../../compile/adapters/deliveries.js';
import { isToml, readValues } from '../../compile/adapters/documents.js';
import { mainPath } from '../../compile/adapters/files.js';
import { followLayout } from '../../compile/layout.js';
import { collecting, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Change } from '../../files/change.js';
import { isWithin, parentOf } from '../../files/paths.js';
import { decodeText } from '../../files/text.js';
import { isEntryFeature } from '../../hosts/adapter-places.js';
import { groupBy } from '../../standard/json.js';
import { idOf } from '../../workspace/workspace.js';
import type { Adoption, EditedFile, ImportInput } from '../adoption.js';
import { notAdopted } from '../discover.js';
import { carryBack, refuseEdit, refuseUnlessEditable } from './carry-back.js';
import { sameCompanion, type Draft } from './drafts.js';
import { refuseCredentials } from './found-files.js';

export function writingCompanion(folder: string, companion: Companion): Change {
  const path = `${folder}/${companion.path}`;
  return 'target' in companion
    ? { type: 'link', path, target: companion.target }
    : { type: 'write', ...companion, path };
}

/** The companions of one copy of a skill that were edited or are new. */
function changedCompanions(
  input: ImportInput,
  delivery: Delivery,
  edits: readonly EditedFile[],
  isKnown: (path: string) => boolean,
  diagnostics: Diagnostic[],
): Companion[] {
  const { disk } = input.workspace;
  const folder = disk.resolve(delivery.path);
  const edited = edits.map(({ planned: { path, executable = false }, content }) => ({
    path: path.slice(folder.length + 1),
    content: Buffer.from(content),
    executable,
  }));
  const main = mainPath(delivery);
  const problems: Diagnostic[] = [];
  const isOurs = disk.isFile(main) && input.ownsFile(disk.resolve(main));
  const added = isOurs
    ? collecting(problems, () => companionFiles(disk, main).filter((file) => !isKnown(disk.place(file))))
    : [];
  diagnostics.push(...problems.map(notAdopted));
  // A vendored skill has nowhere to keep a new file, which therefore stays the user's.
  const { file, entry } = delivery.item;
  const takesFiles = file !== undefined && entry.origin === 'project' && isWithin(entry.base, file);
  return [...edited, ...(takesFiles ? (added ?? []) : []).map((path) => readCompanion(disk, delivery.path, path))];
}

function carryMainFile(draft: Draft, delivery: Delivery, { planned: { path }, content }: EditedFile): void {
  const text = decodeText(Buffer.from(content), path);
  const values = readValues(path, text);
  refuseCredentials(path, values);
  carryBack(draft, delivery, values);
  if (!isToml(path)) draft.editedText = text;
}

/** Carries edits of skills, subagents and commands into their drafts, and edited and new companions into their folders. */
export function carryFiles(input: ImportInput, drafts: readonly Draft[], adoption: Adoption): void {
  const { workspace } = input;
  const planned = new Set(input.planned.files.map(({ path }) => path));
  const isKnown = (path: string): boolean => planned.has(path) || input.ownsFile(path);
  const editsByObject = groupBy(input.editedFiles, (edit) => edit.planned.origin.object);
  for (const draft of drafts.filter(({ feature }) => !isEntryFeature(feature))) {
    const edits = new Set(editsByObject.get(idOf(draft.route!.item.entry)));
    const companions = new Map<string, Companion>();
    for (const delivery of draft.route!.deliveries) {
      const [main, place] = [mainPath(delivery), delivery.path].map((path) => followLayout(workspace, path).path);
      const own = [...edits].filter((edit) => edit.planned.path === main || isWithin(place!, edit.planned.path));
      for (const edit of own) edits.delete(edit);
      collecting(adoption.diagnostics, () => {
        const edit = own.find((candidate) => candidate.planned.path === main);
        if (edit) carryMainFile(draft, delivery, edit);
        const others = own.filter((other) => other !== edit);
        const changed =
          draft.feature === 'skills' ? changedCompanions(input, delivery, others, isKnown, adoption.diagnostics) : [];
        for (const companion of changed) {
          const file = `${delivery.path}/${companion.path}`;
          refuseUnlessEditable(delivery.item, file);
          if (!sameCompanion(companions.get(companion.path) ?? companion, companion))
            refuseEdit(delivery.item, file, "another host's copy was changed differently");
          companions.set(companion.path, companion);
          adoption.files.push(workspace.disk.place(file));
        }
        if (edit) adoption.files.push(edit.planned.path);
      });
    }
    for (const companion of companions.values())
      adoption.changes.push(writingCompanion(workspace.disk.resolve(parentOf(draft.file!)), companion));
  }
}
