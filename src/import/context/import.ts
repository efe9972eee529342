import { isContextFile, type ContextFile } from '../../compile/context/assemble.js';
import { mentionedFile } from '../../compile/context/includes.js';
import { collecting, finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { parentOf } from '../../files/paths.js';
import { splitLines } from '../../files/text.js';
import { lineHunks } from '../../formats/line-merge.js';
import { findMentions } from '../../hosts/mentions.js';
import { MARKDOWN_TO_IMPORT } from '../../standard/limits.js';
import { joinAdoptions, type Adoption, type EditedFile, type FoundFile, type ImportInput } from '../adoption.js';
import { adoptTexts } from './adopt.js';
import { carryBack } from './carry-back.js';

type Planned = ReadonlyMap<string, ContextFile>;

const onlyAdds = (before: string, after: string): boolean =>
  lineHunks(splitLines(before), splitLines(after)).every(({ start, end }) => start === end);

const hasLayers = ({ parts }: ContextFile): boolean => parts.some(({ item }) => item && !item.isPointer);

/** Another file of the same layers that an edit has begun to import. In their text, the import would replace what it names. */
function newImport(
  { workspace }: ImportInput,
  planned: Planned,
  file: ContextFile,
  content: string,
): string | undefined {
  const items = new Set(file.parts.map(({ item }) => item));
  const before = new Set(findMentions(file.content).map(({ path }) => path));
  return findMentions(content)
    .filter(({ path }) => !before.has(path))
    .flatMap(
      (mention) => mentionedFile(workspace.disk, parentOf(file.path), mention, (path) => planned.has(path)) ?? [],
    )
    .find((path) => path !== file.path && planned.get(path)!.parts.some(({ item }) => items.has(item)));
}

/** Where the lock is lost, a file that has all of its planned text is an edit of it. */
function editWithoutLock({ workspace: { disk } }: ImportInput, file: ContextFile | undefined): EditedFile | undefined {
  if (!file || !hasLayers(file) || disk.type(file.path) !== 'file') return undefined;
  const content = collecting([], () => disk.text(file.path, MARKDOWN_TO_IMPORT));
  return content && file.content.trim() !== '' && onlyAdds(file.content, content)
    ? { planned: file, content }
    : undefined;
}

/** Takes new and edited context and rule files into the workspace. */
export function importContext(input: ImportInput): Adoption {
  const planned: Planned = new Map(
    input.planned.files.flatMap((file) => (file.type === 'file' && isContextFile(file) ? [[file.path, file]] : [])),
  );
  const edits = new Map(input.editedFiles.map((edit) => [edit.planned.path, edit]));
  const hasLock = [...planned.keys()].some((path) => input.ownsFile(path));
  const diagnostics: Diagnostic[] = [];
  const edited = new Set(input.editedFiles);
  const fresh: FoundFile[] = [];
  for (const found of input.found.filter(({ feature }) => feature === 'context' || feature === 'rules')) {
    const file = planned.get(found.path);
    const edit = edits.get(found.path) ?? (found.owned || hasLock ? undefined : editWithoutLock(input, file));
    const imported = file && edit && newImport(input, planned, file, edit.content.toString());
    if (imported && !(found.feature === 'context' && found.owner.context.importHops)) {
      const message = `${found.path} now imports ${imported}, which has the same source, and not all of its hosts follow imports.`;
      diagnostics.push(
        finding(
          'import-conflict',
          message,
          { file: found.path },
          'Make it a symlink instead, or run `huoban compile --force`.',
        ),
      );
    } else if (edit ? file && (imported || !hasLayers(file)) : !found.owned) {
      // With no layer to take the edit, the file is adopted for what it adds.
      fresh.push(found);
      if (edit) edited.delete(edit);
    } else if (edit) edited.add(edit);
  }
  const adoption = joinAdoptions([carryBack([...edited], input.hosts), adoptTexts(input, fresh, planned)]);
  return { ...adoption, diagnostics: [...diagnostics, ...adoption.diagnostics] };
}
