import { isUtf8 } from 'node:buffer';
import { refuse, type Location } from '../diagnostics/diagnostic.js';
import { hashBytes } from '../standard/hash.js';

/** Text as huoban keeps it: no byte order mark, and `\n` for every line ending. */
export function normalizeText(text: string): string {
  const unmarked = text.startsWith('\uFEFF') ? text.slice(1) : text;
  return unmarked.includes('\r') ? unmarked.replace(/\r\n?/g, '\n') : unmarked;
}

export const isText = (bytes: Uint8Array): boolean => isUtf8(bytes) && !bytes.includes(0);

/** The text exactly as saved, for edits that must keep a file's layout. */
export function decodeExactly(bytes: Buffer, file: string): string {
  const text = bytes.toString();
  if (isText(bytes)) return text;
  return refuse('not-utf8', `${file} is not UTF-8 text.`, locator(file, text)(text.search(/[\uFFFD\0]/)));
}

export const decodeText = (bytes: Buffer, file: string): string => normalizeText(decodeExactly(bytes, file));

/** Gives normalised text the byte order mark and line endings of the text that it replaces. */
export const savedLike = (original: string, text: string): string =>
  (original.startsWith('\uFEFF') ? '\uFEFF' : '') + (original.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);

/** Lines with their endings, so that joining them gives the text back. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

export const countLineBreaks = (text: string): number => lineStarts(text).length - 1;

/** Makes a function that turns offsets in `text` into locations. It costs nothing until it is called. */
export function locator(file: string, text: string, firstLine = 1): (offset: number) => Required<Location> {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= lineStarts(text);
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return { file, line: low + firstLine, column: offset - starts[low]! + 1 };
  };
}

export const oneLine = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** The hash of a file, the same under any line endings. */
export const hashContent = (bytes: Buffer): string =>
  hashBytes(isText(bytes) ? normalizeText(bytes.toString()) : bytes);
