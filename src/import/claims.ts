import { isContextFile } from '../compile/context/assemble.js';
import type { Emission } from '../compile/emission.js';
import { finding, formatLocation, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { parentOf } from '../files/paths.js';
import { readMarkdown } from '../formats/front-matter.js';
import { unique } from '../standard/json.js';
import type { Adoption, EditedFile, FoundFile } from './adoption.js';

/** The host paths that an adoption took something from. */
export const takenPaths = ({ files, entries }: Adoption): Set<string> =>
  new Set([...files, ...entries.map(({ file }) => file)]);

/** Whether the path, or a folder above it, is among `paths`. */
export const isAtOrBelow = (paths: ReadonlySet<string>, path: string): boolean =>
  path !== '' && (paths.has(path) || isAtOrBelow(paths, parentOf(path)));

/** A text becomes huoban's to overwrite only if compiling gives every line of it back. */
function comesBack(
  disk: Disk,
  { path, feature }: FoundFile,
  planned: ReadonlyMap<string, Emission['files'][number]>,
): boolean {
  const file = planned.get(disk.resolve(path));
  if (feature !== 'context' && feature !== 'rules') return true;
  if (file?.type !== 'file') return false;
  const text = disk.text(path)!;
  if (text === file.content) return true;
  const imported = isContextFile(file)
    ? file.target.imports.map(({ addresses }) => planned.get(disk.resolve(addresses[0]!.path)))
    : [];
  const lines = new Set(
    [file, ...imported].flatMap((each) => (each?.type === 'file' ? each.content.toString().split('\n') : [])),
  );
  const body = file.format === 'frontMatter' ? readMarkdown(path, text).body : text;
  return body.split('\n').every((line) => lines.has(line) || line.trim() === '');
}

/** The files on disk that an adoption stands for: the symlinks on the way, and for a folder what is planned in it. */
export function claimedFiles(
  disk: Disk,
  adoption: Adoption,
  fresh: readonly FoundFile[],
  emission: Emission,
  diagnostics: Diagnostic[],
): string[] {
  const planned = new Map(emission.files.map((file) => [file.path, file]));
  const unsafe = new Set(fresh.filter((file) => !comesBack(disk, file, planned)).map(({ path }) => path));
  for (const file of unsafe) {
    diagnostics.push(
      finding('not-adopted', `${file} was copied, but would not compile back whole. It was left alone.`, { file }),
    );
  }
  const files = adoption.files.filter((path) => !unsafe.has(path));
  const real = new Set(files.map((path) => disk.resolve(path)));
  return unique([
    ...fresh.flatMap(({ path, links }) => (unsafe.has(path) ? [] : Object.keys(links))),
    ...files.map((path) => disk.place(path)),
    ...real,
    ...[...planned.keys()].filter((path) => isAtOrBelow(real, path)),
  ]);
}

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.split('\n')) if (line.trim() !== '') counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** A line that an edit took out and that compiling puts back, because another layer states it too. */
export function returningLines(edits: readonly EditedFile[], emission: Emission): Diagnostic[] {
  const planned = new Map(emission.files.map((file) => [file.path, file]));
  return edits.flatMap(({ planned: before, content }) => {
    const after = planned.get(before.path);
    if (!isContextFile(before) || after?.type !== 'file' || !isContextFile(after)) return [];
    const [was, typed, now] = [before.content, content.toString(), after.content].map(countLines);
    const isBack = (line: string): boolean =>
      (typed!.get(line) ?? 0) < (was!.get(line) ?? 0) && now!.get(line)! >= was!.get(line)!;
    const part = after.parts.find(({ text, block }) => block?.literal && text.split('\n').some(isBack));
    if (!part) return [];
    const offset = part.text.split('\n').findIndex(isBack);
    const message = `A line that was taken out of ${before.path} would come back from ${formatLocation(part.origin.locate(offset))}.`;
    return {
      ...finding('import-conflict', message, { file: before.path }),
      detail: `-${part.text.split('\n')[offset]}\n`,
    };
  });
}
