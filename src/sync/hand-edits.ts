import type { Emission, PlannedFile, PlannedText } from '../compile/emission.js';
import { linkDestination } from '../compile/layout.js';
import { collecting, finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { splitLines } from '../files/text.js';
import { lineHunks, mergeLines } from '../formats/line-merge.js';
import { unique } from '../standard/json.js';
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

/** The source files of the planned lines that differ from `other`. */
function sourcesOfChange(planned: PlannedText, other: string): string {
  const hunks = lineHunks(splitLines(planned.content.toString()), splitLines(other));
  let end = 0;
  const spans = (planned.spans?.() ?? []).filter(({ lines }) => {
    const start = (end += lines) - lines;
    return hunks.some((hunk) => hunk.start < end && hunk.end > start);
  });
  const files = unique(spans.map((span) => span.locate(0).file));
  return planned.spans ? listOf(files, 'and', 3) || 'a source that is gone' : planned.origin.locate(0).file;
}

/** The base that differs from the text in the fewest lines. */
function nearestBase(bases: readonly string[], text: string): string | undefined {
  const lines = new Set(text.split('\n'));
  const distance = (base: string): number => {
    const own = new Set(base.split('\n'));
    return own.size + lines.size - 2 * [...own].filter((line) => lines.has(line)).length;
  };
  return bases.length > 1 ? bases.toSorted((a, b) => distance(a) - distance(b))[0] : bases[0];
}

/** The edited text on top of what the sources give now, measured against what was last written. */
function rebase(
  disk: Disk,
  path: string,
  planned: PlannedText,
  ownership: Ownership,
  bases: () => Map<string, string>,
): HandEdit | Diagnostic {
  const wanted = plannedFingerprint(planned);
  const written = unique(recorded(ownership, 'files', planned.path)).reverse();
  const { content } = planned;
  if (typeof content !== 'string') {
    if (written.includes(wanted)) return { planned, content: disk.bytes(path)! };
    return conflict(planned, path, `and ${planned.origin.locate(0).file} both changed`);
  }
  const text = disk.text(path, MARKDOWN_TO_IMPORT)!;
  if (conflictSides(text).length > conflictSides(content).length)
    return conflict(planned, path, "has git's conflict markers", text);
  // After a pull the file may stand on the lock's version or on this checkout's.
  const base = nearestBase(
    written.flatMap((key) => (key === wanted ? content : (bases().get(key) ?? []))),
    text,
  );
  if (base === undefined) {
    return conflict(
      planned,
      path,
      `and ${sourcesOfChange(planned, text)} both changed, and this checkout lacks what was last written`,
      text,
    );
  }
  const merged = mergeLines(base, [text, content]);
  return merged === undefined
    ? conflict(planned, path, `and ${sourcesOfChange(planned, base)} change the same lines`, text)
    : { planned, content: merged };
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
