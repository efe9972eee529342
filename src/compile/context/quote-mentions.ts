import { splitLines } from '../../files/text.js';
import type { Mention } from '../../hosts/mentions.js';
import type { Block } from '../../profile/render.js';

/** Puts mentions in backticks, so that no host takes them for imports. */
export function quoteMentions(block: Block, mentions: readonly Mention[]): Block {
  const lines = splitLines(block.text);
  const computed = new Map(block.computed);
  for (const { line, column, path } of mentions.toReversed()) {
    const text = lines[line]!;
    if (!computed.has(line)) computed.set(line, text);
    lines[line] = `${text.slice(0, column)}\`@${path}\`${text.slice(column + path.length + 1)}`;
  }
  return { ...block, text: lines.join(''), computed };
}
