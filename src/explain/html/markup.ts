import { formatLocation, type Location } from '../../diagnostics/diagnostic.js';
import type { Effect } from '../../standard/kinds/policy.js';

/** HTML that huoban wrote. Any other text is escaped on its way into a page. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

const escapeText = (text: string): string => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'object') return content.map(render).join('');
  return content === false || content === undefined ? '' : escapeText(String(content));
}

/** A template whose values stay text, in an element or a quoted attribute. */
export const markup = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(parts.map((part, index) => part.replace(/\n +/g, '\n') + render(values[index])).join(''));

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

export const badge = (text: string, tone: Tone = 'plain'): Markup => markup`<span class="badge ${tone}">${text}</span>`;

export const code = (text: string): Markup => markup`<code>${text}</code>`;

export const note = (content: Content): Content => content && markup`<div class="note">${content}</div>`;

export const place = (at: Location): Markup =>
  markup`<code class="place">${formatLocation(at).replace(/^\.huoban\//, '')}</code>`;

/** On a narrow screen each row becomes a card, with the headings as labels. */
export function dataTable(headings: readonly string[], rows: readonly (readonly Content[])[]): Content {
  const cell = (content: Content, column: number): Markup =>
    markup`<td data-label="${headings[column]}"><div>${content}</div></td>`;
  return (
    rows.length > 0 &&
    markup`<div class="scroll"><table>
      <thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => markup`<tr>${row.map(cell)}</tr>\n`)}</tbody>
    </table></div>`
  );
}

export const card = (title: Content, badges: Content, body: Content): Markup =>
  markup`<article class="card"><header><h3>${title}</h3>${badges}</header>${body}</article>\n`;

/** One part of the page. It is left out if it has no items. */
export interface Section {
  title: string;
  /** What the reader is looking at. */
  lead: string;
  count: number;
  body: Content;
}

const EFFECTS: Record<Effect, [string, Tone]> = {
  allow: ['allow', 'good'],
  requireApproval: ['ask', 'warn'],
  deny: ['deny', 'bad'],
};

export const effectBadge = (effect: Effect): Markup => badge(...EFFECTS[effect]);
