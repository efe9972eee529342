import { isContextFile } from '../../compile/context/assemble.js';
import { splitLines } from '../../files/text.js';
import { lineHunks } from '../../formats/line-merge.js';
import { collecting } from '../../diagnostics/diagnostic.js';
import { MARKDOWN_TO_IMPORT } from '../../standard/limits.js';
import { joinAdoptions, type Adoption, type EditedFile, type FoundFile, type ImportInput } from '../adoption.js';
import { adoptTexts } from './adopt.js';
import { carryBack } from './carry-back.js';

const onlyAdds = (before: string, after: string): boolean =>
  lineHunks(splitLines(before), splitLines(after)).every(({ start, end }) => start === end);

/** A file of nothing but import lines or pointers has no layer for an edit, so what was added to it is adopted. */
const hasNoLayer = ({ planned }: EditedFile): boolean =>
  isContextFile(planned) && planned.parts.every(({ item }) => !item);

/** Takes new and edited context and rule files into the workspace. */
export function importContext(input: ImportInput): Adoption {
  const { disk } = input.workspace;
  const planned = new Map(input.planned.files.map((file) => [file.path, file]));
  const readopted = new Set(input.editedFiles.filter(hasNoLayer).map((edited) => edited.planned.path));
  const edited = input.editedFiles.filter((file) => !hasNoLayer(file));
  const fresh: FoundFile[] = [];
  for (const found of input.found.filter(({ feature }) => feature === 'context' || feature === 'rules')) {
    if (found.owned && !readopted.has(found.path)) continue;
    // Where the lock is lost, a file that has all of the planned text is an edit of it, and must not double that text.
    const file = found.owned || disk.type(found.path) !== 'file' ? undefined : planned.get(found.path);
    const content = file && collecting([], () => disk.text(found.path, MARKDOWN_TO_IMPORT));
    const isEdit =
      file?.type === 'file' &&
      isContextFile(file) &&
      content &&
      file.content.trim() !== '' &&
      onlyAdds(file.content, content);
    if (isEdit && !hasNoLayer({ planned: file, content })) edited.push({ planned: file, content });
    else fresh.push(found);
  }
  return joinAdoptions([carryBack(edited, input.hosts), adoptTexts(input, fresh)]);
}
