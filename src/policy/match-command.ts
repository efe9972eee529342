import { parseInvocation, type Invocation, type Operand } from './shell/options.js';
import { isKnown, knownStart, splitCommand } from './shell/words.js';

/** `maybe` means that the answer depends on what is known only when the command runs. */
export type Match = 'yes' | 'maybe' | 'no';

export function anyOf<T>(items: Iterable<T>, test: (item: T) => Match): Match {
  let best: Match = 'no';
  for (const item of items) {
    const match = test(item);
    if (match === 'yes') return match;
    if (match === 'maybe') best = match;
  }
  return best;
}

export const allOf = (...matches: Match[]): Match =>
  matches.includes('no') ? 'no' : matches.includes('maybe') ? 'maybe' : 'yes';

export const matchIf = (holds: boolean): Match => (holds ? 'yes' : 'no');

export const startsWith = (words: readonly string[], prefix: readonly string[]): boolean =>
  prefix.every((word, at) => words[at] === word);

function matchWord(wanted: string, word: string): Match {
  if (isKnown(word)) return matchIf(word.replace(/(?<=.)\/$/, '') === wanted.replace(/(?<=.)\/$/, ''));
  return wanted.startsWith(knownStart(word)) ? 'maybe' : 'no';
}

function matchLeading(wanted: readonly string[], operands: readonly Operand[]): Match {
  let found = 0;
  for (const { text, mayBeValue } of operands) {
    if (found === wanted.length) break;
    const match = matchWord(wanted[found]!, text);
    if (match === 'maybe') return match;
    if (match === 'yes') found++;
    else if (!mayBeValue) return 'no';
  }
  return matchIf(found === wanted.length);
}

function matchArguments(pattern: Invocation, command: Invocation): Match {
  const leading = pattern.operands.filter(({ followsOption }) => !followsOption).map(({ text }) => text);
  const others = pattern.operands.slice(leading.length);
  return allOf(
    matchLeading(leading, command.operands),
    matchIf(!pattern.endsOptions || !!command.endsOptions),
    ...others.map((wanted) => anyOf(command.operands, ({ text }) => matchWord(wanted.text, text))),
    ...[...pattern.options].map((option) =>
      command.options.has(option) ? 'yes' : command.hasUnknownOptions ? 'maybe' : 'no',
    ),
  );
}

const parsedPatterns = new Map<string, Invocation>();

function parsePattern(pattern: string): Invocation {
  if (!parsedPatterns.has(pattern)) parsedPatterns.set(pattern, parseInvocation(splitCommand(pattern) ?? []));
  return parsedPatterns.get(pattern)!;
}

/** Whether a restriction's command matches: by any path to the program, and with the options in any order. */
export function matchCommand(pattern: string, command: Invocation, isExact = false): Match {
  if (!isKnown(command.program)) return 'maybe';
  if (!pattern.toLowerCase().includes(command.program) || command.program === '') return 'no';
  const wanted = parsePattern(pattern);
  if (wanted.program !== command.program) return 'no';
  if (!isExact) return matchArguments(wanted, command);
  const known = command.operands.filter(({ text }) => isKnown(text));
  if (known.length > wanted.operands.length || command.options.size > wanted.options.size) return 'no';
  return matchArguments(wanted, command);
}

/** Whether an allow's command matches: word for word, since anything looser would grant more. */
export function coversCommand(pattern: string, words: readonly string[], isExact = false): boolean {
  const prefix = splitCommand(pattern);
  return !!prefix?.length && startsWith(words, prefix) && (!isExact || words.length === prefix.length);
}
