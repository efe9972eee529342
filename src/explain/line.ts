import type { PlannedEntry, PlannedText, Span } from '../compile/emission.js';
import { formatLocation, type Location } from '../diagnostics/diagnostic.js';
import { countOf } from '../diagnostics/wording.js';
import { splitLines } from '../files/text.js';
import { lineHunks } from '../formats/line-merge.js';
import { formatPath } from '../standard/json.js';
import { paragraphs, table, type View } from './view.js';

export function spansOf(file: PlannedText): Span[] {
  const lines = typeof file.content === 'string' ? splitLines(file.content).length : 1;
  return file.spans?.() ?? [{ ...file.origin, lines, literal: false }];
}

/** The line of the planned text that a line of the file on disk is; `undefined` if it is not from there. */
function plannedLine(planned: readonly string[], onDisk: readonly string[], line: number): number | undefined {
  let shift = 0;
  for (const { start, end, lines } of lineHunks(planned, onDisk)) {
    if (line - 1 < start + shift) break;
    if (line - 1 < start + shift + lines.length) return undefined;
    shift += lines.length - (end - start);
  }
  return line - shift;
}

function sourceOf(spans: readonly Span[], line: number): (Location & { object: string; literal: boolean }) | undefined {
  let first = 1;
  for (const span of spans) {
    if (line < first + span.lines) return { ...span.locate(line - first), object: span.object, literal: span.literal };
    first += span.lines;
  }
  return undefined;
}

/** Where one line of a host file comes from. `text` is the file as it is on disk, which may have been edited. */
export function lineView(file: PlannedText, path: string, text: string, line: number): View {
  const onDisk = splitLines(text);
  const planned = plannedLine(splitLines(file.content.toString()), onDisk, line);
  const source = planned === undefined ? undefined : sourceOf(spansOf(file), planned);
  const shown = onDisk[line - 1]!.trimEnd();
  const origin = source
    ? `${source.literal ? 'comes from' : 'is computed from'} ${formatLocation(source)} (${source.object})`
    : 'is not what the sources give now: it was edited by hand, or the file is stale';
  return {
    data: { file: path, line, lineText: shown, source: source ?? null },
    text: `${path}:${line} ${origin}\n${shown && `  ${shown}\n`}`,
  };
}

/** Where each part of a host file comes from. */
export function fileView(file: PlannedText, path: string): View {
  let first = 1;
  const parts = spansOf(file).map(({ lines, object, literal, locate }) => ({
    from: first,
    to: (first += lines) - 1,
    object,
    literal,
    source: formatLocation(locate(0)),
  }));
  const rows = parts
    .filter(({ from, to }) => to >= from)
    .map(({ from, to, object, literal, source }) => [
      from === to ? `${from}` : `${from}-${to}`,
      source,
      object,
      literal ? '' : 'computed',
    ]);
  return { data: { file: path, parts }, text: paragraphs(`${path}, ${countOf(first - 1, 'line')}\n${table(rows)}`) };
}

/** huoban's entries in a settings file, each with its line there and its source. */
export function entriesView(path: string, entries: readonly { entry: PlannedEntry; line: number | undefined }[]): View {
  const listed = entries.map(({ entry: { key, item, value, origin }, line }) => ({
    line,
    key: formatPath(key) + (item && typeof value === 'string' ? `: ${value}` : ''),
    object: origin.object,
    source: formatLocation(origin.locate(0)),
  }));
  const rows = listed.map(({ line, key, object, source }) => [String(line ?? ''), key, source, object]);
  return {
    data: { file: path, entries: listed },
    text: listed.length > 0 ? `${path}\n${table(rows)}` : `That line of ${path} is not huoban's.\n`,
  };
}
