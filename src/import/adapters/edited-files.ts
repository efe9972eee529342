import { companionFiles, readCompanion, type Companion } from '../../compile/adapters/companions.js';
import type { Delivery } from '../../compile/adapters/deliveries.js';
import { readValues } from '../../compile/adapters/documents.js';
import { mainPath } from '../../compile/adapters/files.js';
import { followLayout } from '../../compile/layout.js';
import { collecting, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { isWithin, parentOf } from '../../files/paths.js';
import { decodeText } from '../../files/text.js';
import { isToml } from '../../formats/toml.js';
import { isEntryFeature } from '../../hosts/adapter-places.js';
import { groupBy } from '../../standard/json.js';
import { idOf } from '../../workspace/workspace.js';
import type { Adoption, EditedFile, ImportInput } from '../adoption.js';
import { notAdopted } from '../discover.js';
import { carryBack, refuseEdit, refuseUnlessEditable } from './carry-back.js';
import { copyableCompanions, sameCompanion, writingCompanion } from './companions.js';
import type { Draft } from './drafts.js';
import { refuseCredentials } from './found-files.js';

/** The files that were added to one copy of a skill. A vendored or generated skill has nowhere to keep them. */
function addedCompanions(
  input: ImportInput,
  delivery: Delivery,
  planned: ReadonlySet<string>,
  diagnostics: Diagnostic[],
): Companion[] {
  const { disk } = input.workspace;
  const { feature, file, entry } = delivery.item;
  const main = mainPath(delivery);
  if (feature !== 'skills' || !file || entry.origin !== 'project' || !isWithin(entry.base, file)) return [];
  if (!disk.isFile(main) || !input.ownsFile(disk.resolve(main))) return [];
  const problems: Diagnostic[] = [];
  const added = (collecting(problems, () => companionFiles(disk, main)) ?? [])
    .filter((path) => !planned.has(disk.place(path)) && !input.ownsFile(disk.place(path)))
    .map((path) => readCompanion(disk, delivery.path, path));
  diagnostics.push(...problems.map(notAdopted));
  return copyableCompanions(disk, main, added, parentOf(file), diagnostics);
}

const editedCompanion = (folder: string, { planned, content }: EditedFile): Companion => ({
  path: planned.path.slice(folder.length + 1),
  content: Buffer.from(content),
  executable: planned.executable ?? false,
});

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
        const folder = workspace.disk.resolve(delivery.path);
        const edited = own.filter((other) => other !== edit).map((other) => editedCompanion(folder, other));
        for (const companion of [...edited, ...addedCompanions(input, delivery, planned, adoption.diagnostics)]) {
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
