export const unquote = (text: string): string => text.replace(/^(["'])(.*)\1$/, '$2');

const cleaned = (items: string[]): string[] => items.map((item) => unquote(item.trim())).filter(Boolean);

/** Splits `a, b` at the commas outside braces, brackets and parentheses, and unquotes each item. */
export function splitList(text: string): string[] {
  if (!/[,，\n]/.test(text)) return cleaned([text]);
  const items: string[] = [];
  let depth = 0;
  let start = 0;
  // A bracket after a backslash is an ordinary character.
  for (const { 0: mark, index } of text.matchAll(/(?<!\\)[{[()\]}]|[,，\n]/g)) {
    if ('{[('.includes(mark)) depth++;
    else if ('}])'.includes(mark)) depth = Math.max(0, depth - 1);
    else if (depth === 0) {
      items.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return cleaned([...items, text.slice(start)]);
}

/** A front matter value that may be a list or a comma-separated string, as a list. */
export function toList(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(toList);
  return typeof value === 'string' || typeof value === 'number' ? splitList(String(value)) : [];
}
