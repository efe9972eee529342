import type { Emission, PlannedFile, PlannedText } from '../compile/emission.js';
import { linkDestination } from '../compile/layout.js';
import { collecting, finding, formatLocation, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { isText } from '../files/text.js';
import { mergeLines } from '../formats/line-merge.js';
import { MARKDOWN_TO_IMPORT } from '../standard/limits.js';
import { readBases } from './bases.js';
import { unifiedDiff } from './diff.js';
import { plannedFingerprint } from './fingerprint.js';
import { conflictSides, recorded, type Ownership } from './lock.js';
import type { Output } from './output.js';

export interface HandEdit {
  planned: PlannedText;
  content: string | Buffer;
}

function conflict(planned: PlannedText, path: string, reason: string, text?: string): Diagnostic {
  const detail =
    text === undefined
      ? undefined
      : unifiedDiff([`${path} from the sources`, planned.content.toString()], [`${path} as edited`, text]);
  return { ...finding('import-conflict', `${path} ${reason}.`, { file: path }), detail };
}

/** The edited text on top of what the sources give now, measured against what was last written. */
function rebase(
  disk: Disk,
  path: string,
  planned: PlannedText,
  ownership: Ownership,
  bases: () => Map<string, string>,
): HandEdit | Diagnostic {
  const locked = ownership.locks.flatMap((lock) => lock.files.get(planned.path) ?? []);
  const here = ownership.written.files.get(planned.path);
  const wanted = plannedFingerprint(planned);
  const isUnchanged = recorded(ownership, 'files', planned.path).includes(wanted);
  const source = formatLocation({ file: planned.origin.locate(0).file });
  const bytes = disk.bytes(path)!;
  if (typeof planned.content !== 'string' || !isText(bytes)) {
    return isUnchanged && typeof planned.content !== 'string'
      ? { planned, content: bytes }
      : conflict(planned, path, isUnchanged ? 'is not UTF-8 text' : `and its source ${source} both changed`);
  }
  const text = disk.text(path, MARKDOWN_TO_IMPORT)!;
  if (conflictSides(text).length > conflictSides(planned.content).length)
    return conflict(planned, path, "has git's conflict markers", text);
  // After a pull the file may stand on the lock's version or on this checkout's; the nearer one is its base.
  const known = [...new Set([here, ...locked])].flatMap((key) =>
    key === wanted ? (planned.content as string) : (bases().get(key ?? '') ?? []),
  );
  const lines = new Set(text.split('\n'));
  const distance = (base: string): number =>
    new Set(base.split('\n')).size +
    lines.size -
    2 * [...new Set(base.split('\n'))].filter((line) => lines.has(line)).length;
  const [base] = known.length > 1 ? known.sort((a, b) => distance(a) - distance(b)) : known;
  const content = base === undefined ? undefined : mergeLines(base, [text, planned.content]);
  if (content !== undefined) return { planned, content };
  return conflict(
    planned,
    path,
    base === undefined
      ? `and its source ${source} both changed, and what was last written is not in this checkout`
      : `and its source ${source} change the same lines`,
    text,
  );
}

/** The hand edits of planned files. A symlink that an editor replaced with a file is an edit of its target. */
export function handEdits(
  disk: Disk,
  emission: Emission,
  outputs: readonly Output[],
  ownership: Ownership,
  diagnostics: Diagnostic[],
): Map<string, HandEdit> {
  const planned = new Map(emission.files.map((file) => [file.path, file]));
  const textAt = (file: PlannedFile | undefined): PlannedText | undefined =>
    file?.type === 'link' ? textAt(planned.get(linkDestination(file.path, file.target))) : file;
  let bases: Map<string, string> | undefined;
  const edits = new Map<string, HandEdit>();
  for (const { path } of outputs.filter(({ state, blockedKeys }) => state === 'edited' && !blockedKeys)) {
    const file = disk.type(path) === 'file' ? textAt(planned.get(path)) : undefined;
    const result =
      file && collecting(diagnostics, () => rebase(disk, path, file, ownership, () => (bases ??= readBases(disk))));
    if (result && 'code' in result) diagnostics.push(result);
    else if (result) edits.set(path, result);
  }
  return edits;
}
