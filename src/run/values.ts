import { toList } from '../formats/lists.js';

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

/** A value as it is compared: without regard to letter case or surrounding space. */
export const folded = (value: unknown): string => textOf(value).trim().toLowerCase();

/** Whether text is one of the ways to leave a cell or a section empty. */
export const saysNothing = (text: string): boolean =>
  /^(?:none|nothing|n\/a|暂?无|没有)?$/i.test(text.replace(/[-–—*_.。()\s]/g, ''));

/** `T1-T3` is three ids. */
function spelledOut(id: string): string[] {
  const [, prefix, from, to] = /^([a-z]+)(\d{1,3}) ?(?:[-–~]|\.\.) ?\1(\d{1,3})$/i.exec(id) ?? [];
  const length = Number(to) - Number(from) + 1;
  return length > 1 ? Array.from({ length }, (_, index) => `${prefix}${Number(from) + index}`) : [id];
}

/** The ids in a fact. A cell may list several. */
export const idsIn = (value: unknown): string[] =>
  toList(value)
    .flatMap((item) => item.split(/[、;；]|<br ?\/?>|(?<=\d) and /))
    .flatMap((id) => spelledOut(id.replace(/[`*]/g, '').trim()))
    .filter((id) => !saysNothing(id));
