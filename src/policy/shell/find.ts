import { UNKNOWN } from './words.js';

const MOST_PATHS = 16;

const isNameTest = (word: string | undefined): boolean => word === '-name' || word === '-iname';

/** The files that `find` may list, as paths with an unknown part. */
export function foundFiles(args: readonly string[]): string[] {
  const tests = args.findIndex((word) => /^[-(!]/.test(word));
  const starts = tests === 0 || args.length === 0 ? ['.'] : args.slice(0, tests < 0 ? undefined : tests);
  const names = args.filter((_, at) => isNameTest(args[at - 1]) && !/^(?:!|-not)$/.test(args[at - 2] ?? ''));
  const listsOthers = args.some(
    (word, at) =>
      (/^-or?$/.test(word) && !isNameTest(args[at + 1])) || (/^(?:!|-not)$/.test(word) && args[at + 1] === '('),
  );
  const ends = names.length === 0 || listsOthers ? [UNKNOWN] : names.map((name) => `${UNKNOWN}/${name}`);
  if (starts.length * ends.length > MOST_PATHS) return [`./${UNKNOWN}`];
  return starts.flatMap((start) => ends.map((end) => `${start}/${end}`));
}

/** The commands that `find` runs on what it finds. */
export function foundCommands(args: readonly string[]): string[][] {
  const commands: string[][] = [];
  const tests: string[] = [];
  let current = tests;
  for (const word of args) {
    if (word === ';' || word === '+') current = tests;
    else if (current === tests && /^-(?:exec|ok)(?:dir)?$/.test(word)) commands.push((current = []));
    else current.push(word);
  }
  const files = foundFiles(tests);
  return commands.map((words) => words.flatMap((word) => (word === '{}' ? files : word.replaceAll('{}', UNKNOWN))));
}

/** The files that a command of a pipeline hands on, if they are what a `find` listed. */
export function listedFiles([program, ...args]: readonly string[], piped: string[] | undefined): string[] | undefined {
  if (program === 'find') return args.some((word) => /^-(?:exec|ok|printf)/.test(word)) ? undefined : foundFiles(args);
  const onlyFilters = /^(?:sort|uniq|head|tail)$/.test(program ?? '') || (program === 'grep' && args[0] === '-v');
  const operands = args.filter((word) => !/^(?:-|\d+$)/.test(word));
  return onlyFilters && operands.length <= (program === 'grep' ? 1 : 0) ? piped : undefined;
}
