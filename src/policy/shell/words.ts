import type { Word, WordPart } from 'unbash';
import { library } from '../../libraries/library.js';

/** Stands in a word for text that only the running shell knows, such as a variable's value. */
export const UNKNOWN = '\0';

export const isKnown = (word: string): boolean => !word.includes(UNKNOWN);

/** An unknown word that is sure not to be an option, such as a branch's name. */
export const OPERAND = `\u0001${UNKNOWN}`;

/** The start of a word, up to what is unknown. */
export const knownStart = (word: string): string => word.replace(OPERAND, UNKNOWN).split(UNKNOWN)[0]!;

/** Gives the text of a variable or a substitution. */
export type Expander = (part: WordPart) => string;

const FOLDER_VARIABLES = new Map([
  ['$HOME', '~'],
  ['${HOME}', '~'],
  ['$PWD', '.'],
  ['${PWD}', '.'],
]);
const MOST_BRACE_WORDS = 256;
const WORD_BREAK = '\u0002';

const unexpanded: Expander = () => UNKNOWN;

/** The text of some parts of a word, once the shell has removed their quotes. */
export const textOfParts = (parts: readonly WordPart[], expand = unexpanded): string =>
  parts
    .map((part) => {
      if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') return textOfParts(part.parts, expand);
      return 'value' in part ? part.value : (FOLDER_VARIABLES.get(part.text) ?? expand(part));
    })
    .join('');

const isExpansion = ({ type }: WordPart): boolean => type.endsWith('Expansion');

function choicesOf(part: WordPart, expand: Expander): string[] {
  const isList = part.type === 'BraceExpansion' && /^\{[^{}'"\\$`]*,[^{}'"\\$`]*\}$/.test(part.text);
  if (isList) return part.text.slice(1, -1).split(',');
  const text = textOfParts([part], expand);
  return [isExpansion(part) ? text.replace(/\s+/g, WORD_BREAK) : text];
}

/** The words that a shell makes of one written word. A plain `{a,b}` makes several, as does an unquoted variable. */
export function expandWord({ parts, value }: Word, expand = unexpanded): string[] {
  if (!parts) return [value];
  let words = [''];
  for (const part of parts) {
    const choices = choicesOf(part, expand);
    if (words.length * choices.length > MOST_BRACE_WORDS) return [UNKNOWN];
    words = words.flatMap((start) => choices.map((choice) => start + choice));
  }
  // With `SUDO=`, the first word of `$SUDO rm` is `rm`.
  if (parts.every(isExpansion)) words = words.filter(Boolean);
  return words.flatMap((word) => (word.includes(WORD_BREAK) ? word.split(WORD_BREAK).filter(Boolean) : word));
}

/** The words of a command in a rule; `undefined` unless it is one simple command of literal words. */
export function splitCommand(text: string): string[] | undefined {
  if (!/['"\\$`|&;<>()#\n]/.test(text)) return text.split(/\s+/).filter(Boolean);
  const { commands, errors } = library('shell').parse(text);
  const command = commands.length === 1 && !commands[0]!.background && !errors?.length && commands[0]!.command;
  if (!command || command.type !== 'Command' || !command.name) return undefined;
  if (command.prefix.length + command.redirects.length > 0) return undefined;
  const words = [command.name, ...command.args].flatMap((word) =>
    word.type === 'Word' ? expandWord(word) : word.text,
  );
  return words.every(isKnown) ? words : undefined;
}

const quote = (word: string): string =>
  /^[^\s'"\\$`|&;<>()#{}]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** Words as a command that a shell splits into the same words. What is unknown shows as an ellipsis. */
export const joinCommand = (words: readonly string[]): string =>
  words.map(quote).join(' ').replaceAll(OPERAND, '…').replaceAll(UNKNOWN, '…');

/** The program that a word names, however it is reached: `/usr/bin/git` and `Git.exe` are `git`. */
export const programOf = (word = ''): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$|(?<=^huoban)\.cjs$/, '');
