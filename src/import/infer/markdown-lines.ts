/** A paragraph, list item or heading on one line, or a whole fenced block. */
export interface Passage {
  text: string;
  /** From 1. */
  line: number;
  type: 'prose' | 'item' | 'heading' | 'code';
  /** For code: the first word of the fence. */
  language?: string;
}

const FENCE = /^\s*(`{3,}|~{3,})\s*([\w-]*)/;
const ITEM = /^\s*(?:[-*+•]|\d{1,9}[.)、])\s*(?:\[[ x]\]\s)?(?![*-])/i;
const HEADING = /^ {0,3}#{1,6}\s/;

/** Enough of Markdown's structure to infer from, in one pass. A full parser takes seconds on the largest file allowed. */
export function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  let open: Passage | undefined;
  let fence: string | undefined;
  for (const [index, written] of text.split('\n').entries()) {
    const line = written.replace(/^\s*>+ ?/, '');
    const [, marker, language] = FENCE.exec(line) ?? [];
    if (fence) {
      if (marker?.startsWith(fence) && !language) [fence, open] = [undefined, undefined];
      else open!.text += `${line}\n`;
    } else if (marker) {
      fence = marker;
      passages.push((open = { text: '', line: index + 1, type: 'code', language: language!.toLowerCase() }));
    } else if (!line.trim()) open = undefined;
    else {
      const type = HEADING.test(line) ? 'heading' : ITEM.test(line) ? 'item' : 'prose';
      if (type === 'prose' && open && open.type !== 'heading') open.text += ` ${line.trim()}`;
      else
        passages.push(
          (open = { text: line.replace(type === 'heading' ? HEADING : ITEM, '').trim(), line: index + 1, type }),
        );
    }
  }
  return passages;
}

export const codeSpans = (text: string): string[] => [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code!.trim());
