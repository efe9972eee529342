/** An `@word` in prose, which hosts with imports take for a file. */
export interface Mention {
  /** The word after the `@`, without punctuation that ends a sentence. */
  path: string;
  /** The word as a host that knows no punctuation reads it. */
  word: string;
  /** Its line, from 0, and its offset in that line. */
  line: number;
  column: number;
}

const FENCE = /^\s*(`{3,}|~{3,})/;

/** Blanks out code spans, keeping every offset. */
function withoutCode(line: string): string {
  const parts = line.split(/(`+)/);
  const lastAt = new Map(parts.map((part, index) => [part, index]));
  let open: string | undefined;
  return parts
    .map((part, index) => {
      const wasOpen = open !== undefined;
      if (index % 2 === 1) open = part === open ? undefined : (open ?? (lastAt.get(part)! > index ? part : undefined));
      return wasOpen || open !== undefined ? '`'.repeat(part.length) : part;
    })
    .join('');
}

/** The mentions outside fences and code spans, the only two escapes that every host honours. */
export function findMentions(text: string): Mention[] {
  if (!text.includes('@')) return [];
  // Unicode classes take a millisecond to make, so this one waits for an `@`.
  const mention = /(?<=^|\s)@([\p{L}./_~][^\s`，。；：！？、（）]*)/gu;
  let fence: string | undefined;
  return text.split('\n').flatMap((content, line) => {
    const mark = FENCE.exec(content)?.[1];
    const wasFenced = fence !== undefined;
    if (mark) fence = !wasFenced ? mark : mark.startsWith(fence!) ? undefined : fence;
    if (wasFenced || mark || !content.includes('@')) return [];
    return [...withoutCode(content).matchAll(mention)].map(({ 1: word, index }) => {
      let end = word!.length;
      while (end > 0 && '.,;:!?)]"\''.includes(word![end - 1]!)) end--;
      return { path: word!.slice(0, end), word: word!, line, column: index };
    });
  });
}
