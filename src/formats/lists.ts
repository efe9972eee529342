/** Splits `a, b` at the commas outside braces, brackets and parentheses, and unquotes each item. */
export function splitList(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const char of text) {
    if ('{[('.includes(char)) depth++;
    else if ('}])'.includes(char)) depth = Math.max(0, depth - 1);
    if (depth === 0 && ',，\n'.includes(char)) items.push('');
    else items[items.length - 1] += char;
  }
  return items.map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2')).filter(Boolean);
}

/** A front matter value that may be a list or a comma-separated string, as a list. */
export function toList(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(toList);
  return typeof value === 'string' || typeof value === 'number' ? splitList(String(value)) : [];
}
