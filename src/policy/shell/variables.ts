import type { WordPart } from 'unbash';
import { OPERAND, UNKNOWN } from './words.js';

/** The values that a script has given its variables so far. */
export type Variables = Map<string, string>;

/** Everyday substitutions, each with a text that no rule can tell from its real one. */
const STAND_INS: readonly [RegExp, string][] = [
  [/^\$(?:[$!?]|RANDOM|\(\(.*\)\))$/s, '0'],
  [/^[<>]\(/, '/dev/fd/63'],
  [/^\$\(pwd\)$/, '.'],
  [/^\$\(mktemp(?: -d)?\)$/, '/tmp/tmp.0'],
  [
    /^\$\(git (?:branch --show-current|merge-base|describe|rev-parse (?:--abbrev-ref|--short|HEAD))[^$`;|&\n]*\)$/,
    OPERAND,
  ],
  // These print shell code that only sets up the environment.
  [
    /^\$\((?:\w+env init|(?:fnm|opam) env|mise activate|brew shellenv|conda shell|direnv export|ssh-agent)[\w .-]*\)$/,
    ':',
  ],
];

/** What is known of an expansion before the script runs. */
export function valueOf({ text }: WordPart, variables: Variables): string {
  const name = /^\$(?:(\w+)|\{(\w+)\})$/.exec(text);
  const assigned = name && variables.get(name[1] ?? name[2]!);
  return assigned ?? STAND_INS.find(([pattern]) => pattern.test(text))?.[1] ?? UNKNOWN;
}

/** Makes a count of the places where a script may set a variable. With several, its value depends on the path taken. */
export function settingsIn(script: string): (name: string) => number {
  let counts: Map<string, number> | undefined;
  return (name) => {
    if (!counts) {
      counts = new Map();
      const settings = script.match(
        /\b\w+(?=(?:\[.{0,64}?\]|[+:])?=)|\b(?:read|mapfile|getopts|select|printf -v) [^;\n]*/g,
      );
      for (const word of settings?.join(' ').split(/\W+/) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return counts.get(name) ?? 0;
  };
}
