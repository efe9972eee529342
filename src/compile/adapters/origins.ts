import { splitLines } from '../../files/text.js';
import { idOf, locate } from '../../workspace/workspace.js';
import type { Origin, Span } from '../emission.js';
import type { Item } from './items.js';

/** Lines of `file` from `firstLine` on. */
export const fileOrigin = ({ entry }: Item, file: string, firstLine = 1): Origin => ({
  object: idOf(entry),
  locate: (offset) => ({ file, line: firstLine + offset }),
});

export const originOf = (item: Item): Origin =>
  item.file === undefined
    ? { object: idOf(item.entry), locate: () => locate(item.entry) }
    : fileOrigin(item, item.file);

/** The spans of an item's main file: its front matter, its body and, in TOML, what follows that. */
export function mainSpans(item: Item, content: string, body: string): Span[] {
  const { file, document } = item;
  const lines = splitLines(content).length;
  if (!file || !document || content === document.text) return [{ ...originOf(item), lines, literal: !!file }];
  const header: Origin = { object: idOf(item.entry), locate: () => ({ file, line: 1 }) };
  const start = body ? content.lastIndexOf(body) : -1;
  if (start < 0) return [{ ...header, lines, literal: false }];
  const before = splitLines(content.slice(0, start)).length;
  const within = Math.min(splitLines(body).length, lines - before);
  return [
    { ...header, lines: before, literal: false },
    { ...fileOrigin(item, file, document.bodyLine), lines: within, literal: body === document.body },
    { ...header, lines: lines - before - within, literal: false },
  ].filter((span) => span.lines > 0);
}
