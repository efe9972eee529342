import { redactSecrets } from '../standard/secrets.js';
import { displayWidth } from './view.js';

const WINDOW = 100;

/** One source line with a caret under the column. A long line is cut to what is around it. */
export function codeFrame(file: string, text: string, line: number, column?: number): string {
  const shown = (part: string): string => (/\.mdc?$/i.test(file) ? part : redactSecrets(part));
  const source = shown(text);
  const offset = Math.min(shown(text.slice(0, (column ?? 1) - 1)).length, source.length);
  const start = source.length > WINDOW ? Math.max(0, offset - WINDOW / 2) : 0;
  const lead = start > 0 ? '…' : '';
  const excerpt = `${lead}${source.slice(start, start + WINDOW)}${start + WINDOW < source.length ? '…' : ''}`.replace(
    /\p{Cc}/gu,
    ' ',
  );
  const gutter = String(line);
  const caret = `${' '.repeat(gutter.length)} | ${' '.repeat(displayWidth(lead + source.slice(start, offset)))}^`;
  return `${gutter} | ${excerpt}${column ? `\n${caret}` : ''}`;
}
