import { redactSecrets } from '../standard/secrets.js';
import { displayWidth } from './view.js';

const WINDOW = 100;

/** One source line with a caret under the column. A long line is cut to what is around it. */
export function codeFrame(file: string, text: string, line: number, column?: number): string {
  const source = /\.mdc?$/i.test(file) ? text : redactSecrets(text);
  const offset = Math.min((column ?? 1) - 1, source.length);
  const start = Math.max(0, offset - WINDOW / 2 > 0 && source.length > WINDOW ? offset - WINDOW / 2 : 0);
  const lead = start > 0 ? '…' : '';
  const excerpt = `${lead}${source.slice(start, start + WINDOW)}${start + WINDOW < source.length ? '…' : ''}`.replace(
    /\p{Cc}/gu,
    ' ',
  );
  const gutter = String(line);
  const caret = `${' '.repeat(gutter.length)} | ${' '.repeat(displayWidth(lead + source.slice(start, offset)))}^`;
  return `${gutter} | ${excerpt}${column ? `\n${caret}` : ''}`;
}
