import { edgesOf, repad, type Part } from '../../compile/context/assemble.js';
import { finding, formatLocation, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { splitLines } from '../../files/text.js';
import { lineHunks, type Hunk } from '../../formats/line-merge.js';

/** One line of a planned file's body. */
interface Line {
  text: string;
  part: Part;
  offset: number;
  /** What stands in its place once the edit is made, and what is inserted before it. */
  before: string;
  now: string;
}

/** Why a part's text cannot be edited through a host file, if it cannot. */
export function fixedBecause({ block, item }: Part): string | undefined {
  if (!block?.literal || !item) return 'is computed from';
  if (block.source.entry.origin === 'vendor') return 'is vendored at';
  return item.layer.lockedBy && 'is locked, and comes from';
}

const lineIsFixed = ({ part, offset }: Line): string | undefined =>
  fixedBecause(part) ?? (part.block?.computed?.has(offset) ? 'is computed from' : undefined);

const isBlank = (text: string): boolean => text.trim() === '';

function linesOf(parts: readonly Part[]): Line[] {
  return parts.flatMap((part) =>
    splitLines(part.text).map((text, offset) => ({
      text,
      part,
      offset,
      before: '',
      now: part.block?.computed?.get(offset) ?? text,
    })),
  );
}

/** Pointers and included files, which follow the text that they belong to. What is added after them joins that text. */
const isAppendix = ({ item, block }: Part): boolean =>
  !!item?.isPointer || (!!block && !block.literal && !item?.blocks.includes(block) && block !== item?.heading);

/** Adds lines to the text that they touch, or else to the one above. Returns the line that is in the way, if any. */
function insert(lines: Line[], at: number, text: string): Line | undefined {
  const [above, below] = [lines[at - 1], lines[at]];
  const touchesBelow =
    below && (!above || (isBlank(above.text) && !isBlank(splitLines(text).at(-1)!) && above.part !== below.part));
  const touchesAbove = above && !isBlank(above.text) && !isBlank(splitLines(text)[0]!);
  const choices = touchesBelow ? [below] : touchesAbove || above?.part === below?.part ? [above] : [above, below];
  const taker = choices.find((line) => line && !fixedBecause(line.part));
  if (taker === below && below) below.before += text;
  else if (taker) taker.now += text;
  else if (above && !below && isAppendix(above.part)) {
    const last = lines.findLast((line) => !isAppendix(line.part));
    if (!last || fixedBecause(last.part)) return above;
    last.now += text.replace(/^\n/, '');
  } else return isBlank(text) ? undefined : (choices[0] ?? below);
  return undefined;
}

function applyHunk(lines: Line[], { start, end, lines: added }: Hunk): Line | undefined {
  const removed = lines.slice(start, end);
  const fixed = removed.find((line) => lineIsFixed(line) && !isBlank(line.text));
  if (fixed) return fixed;
  const free = removed.filter((line) => !lineIsFixed(line));
  for (const line of free) line.now = '';
  if (free.length === added.length) for (const [index, line] of free.entries()) line.now = added[index]!;
  else if (free.length > 0) (free.find((line) => !isBlank(line.text)) ?? free[0]!).now = added.join('');
  else return insert(lines, start, added.join(''));
  return undefined;
}

/** The part's new content: its edited lines, less the gap and padding that the file added. */
function contentOf(part: Part, lines: readonly Line[]): string {
  const edited = lines.map((line) => line.before + line.now).join('');
  const { text } = part.block!;
  if (part.padding) return repad(edited, edgesOf(text));
  const gap = part.text.slice(text.length);
  return gap && edited.endsWith('\n\n') ? edited.slice(0, -gap.length) : edited;
}

/** The new content of each part that a hand edit changed, or the findings that stop it. */
export function editedParts(
  file: string,
  parts: readonly Part[],
  body: string,
  firstLine: number,
): { contents: Map<Part, string>; diagnostics: Diagnostic[] } {
  const lines = linesOf(parts);
  const typed = splitLines(body);
  // A final newline that was added or dropped alone is no edit of the last line.
  const last = lines.at(-1);
  if (last && lineIsFixed(last) && typed.at(-1) === last.text.trimEnd()) typed[typed.length - 1] = last.text;
  const diagnostics = lineHunks(
    lines.map(({ text }) => text),
    typed,
  ).flatMap((hunk): Diagnostic[] => {
    const blocker = applyHunk(lines, hunk);
    if (!blocker) return [];
    const source = formatLocation(blocker.part.origin.locate(blocker.offset));
    const line = firstLine + (hunk.end > hunk.start ? lines.indexOf(blocker, hunk.start) : hunk.start);
    const subject = hunk.end > hunk.start ? `${file}:${line}` : `The text added at ${file}:${line} touches text that`;
    const detail = [
      ...lines.slice(hunk.start, hunk.end).map(({ text }) => `-${text}`),
      ...hunk.lines.map((text) => `+${text}`),
    ].join('');
    return [
      {
        ...finding('import-conflict', `${subject} ${lineIsFixed(blocker) ?? 'is computed from'} ${source}.`, {
          file,
          line,
          column: 1,
        }),
        detail,
      },
    ];
  });
  const contents = new Map<Part, string>();
  const byPart = new Map<Part, Line[]>(parts.map((part) => [part, []]));
  for (const line of lines) byPart.get(line.part)!.push(line);
  for (const [part, own] of byPart) {
    const isChanged = own.some(
      ({ before, now, text, offset }) => before !== '' || now !== (part.block?.computed?.get(offset) ?? text),
    );
    if (isChanged && !fixedBecause(part)) contents.set(part, contentOf(part, own));
  }
  const [only] = parts;
  if (lines.length === 0 && only && !fixedBecause(only) && body !== '') contents.set(only, body);
  return { contents, diagnostics };
}
