import type { Invocation } from './options.js';

export type Access = 'readFile' | 'writeFile' | 'deleteFile';

export interface FileUse {
  path: string;
  access: Access;
  /** The program is known to take this word as a file. Otherwise it is a guess. */
  isCertain: boolean;
}

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.replaceAll(' ', '|')})$`);

const OPENS_NOTHING = oneOf(
  'echo printf cd pushd ls test \\[ stat which type export basename dirname du find apply_patch',
);
const READS = oneOf('cat head tail less more bat nl tac od xxd strings base64 source \\. sort cut diff');
const TAKES_PATTERN = oneOf('grep egrep fgrep rg sed awk jq yq');
const WRITES = oneOf('touch tee truncate chmod chown mkdir vi vim nano');
const DELETES = oneOf('rm rmdir unlink shred');
const COPIES = oneOf('cp mv ln install rsync scp');
const INTERPRETERS = oneOf('node python3? ruby perl');
const REWRITING_OPTIONS = ['--write', '--fix', '--in-place', '--inplace'];
const OUTPUT_OPTION = /^(?:of|-o|-O|--out|--output|--output-document)=/;
const PROSE_OPTION = /^--(?:title|body|message)=/;
const GIT_OPENS_NOTHING = oneOf('check-ignore status ls-files config branch tag switch');
const GIT_ACCESS: ReadonlyMap<string, Access> = new Map([
  ['rm', 'deleteFile'],
  ['mv', 'deleteFile'],
  ['restore', 'writeFile'],
  ['checkout', 'writeFile'],
]);

const using = (access: Access, paths: readonly string[], isCertain = true): FileUse[] =>
  paths.map((path) => ({ path, access, isCertain }));

function copiedFiles(program: string, paths: readonly string[]): FileUse[] {
  const [sources, target = ''] = [paths.slice(0, -1), paths.at(-1)];
  // The target may be a folder.
  const inTarget = sources.map((source) => `${target}/${source.slice(source.lastIndexOf('/') + 1)}`);
  return [
    ...using('readFile', sources),
    ...using('writeFile', [...inTarget, target]),
    ...using('deleteFile', program === 'mv' ? sources : []),
  ];
}

/** For programs whose first operand is a pattern or a script, unless an option gives that. */
function searchedFiles(program: string, paths: readonly string[], options: ReadonlySet<string>): FileUse[] {
  const isQuery = program === 'jq' || program === 'yq';
  const hasPattern = !isQuery && ['-e', '-f', '--regexp', '--expression', '--file'].some((name) => options.has(name));
  const skipped = isQuery && (options.has('--arg') || options.has('--argjson')) ? 3 : hasPattern ? 0 : 1;
  const named = paths.slice(skipped);
  const scripts = [...options].flatMap((option) => /^(?:-f|--file)=(.*)/s.exec(option)?.[1] ?? []);
  const isInPlace = options.has('--in-place') || (isQuery && (options.has('-i') || options.has('--inplace')));
  return [...using('readFile', [...named, ...scripts]), ...using('writeFile', isInPlace ? named : [])];
}

function gitFiles([subcommand = '', ...paths]: readonly string[], options: ReadonlySet<string>): FileUse[] {
  if (GIT_OPENS_NOTHING.test(subcommand)) return [];
  const named = subcommand === 'grep' && !options.has('-e') ? paths.slice(1) : paths;
  // `git show HEAD:.env` reads that file too.
  const files = named.map((path) => path.replace(/^[^/]*:/, ''));
  return using(GIT_ACCESS.get(subcommand) ?? 'readFile', files, false);
}

/** Any operand may be a file that the program reads. One also comes as `--file=x`, `if=x` or `@x`. */
function guessedFiles(program: string, paths: readonly string[], options: ReadonlySet<string>): FileUse[] {
  const hasCode = INTERPRETERS.test(program) && ['-c', '-e', '-p', '--eval'].some((name) => options.has(name));
  const rewrites = REWRITING_OPTIONS.some((name) => options.has(name)) || (program === 'perl' && options.has('-i'));
  const operands = paths.slice(hasCode ? 1 : 0);
  const values = [...options].filter((option) => option.includes('=') && !PROSE_OPTION.test(option));
  const fileIn = (word: string): string => word.replace(/^(?:[\w-]*=)+/, '').replace(/^@/, '');
  const words = [...operands, ...values];
  const outputs = [...words.filter((word) => OUTPUT_OPTION.test(word)), ...(rewrites ? operands : [])];
  const inputs = words.filter((word) => !OUTPUT_OPTION.test(word));
  return [...using('readFile', inputs.map(fileIn), false), ...using('writeFile', outputs.map(fileIn), false)];
}

/** The files that a command names. */
export function filesOf({ program, operands, options }: Invocation): FileUse[] {
  const paths = operands.map(({ text }) => text);
  if (program === 'find' && options.has('-delete') && options.size === 1)
    return using('deleteFile', paths.slice(0, 1), false);
  if (OPENS_NOTHING.test(program)) return [];
  if (READS.test(program)) return using('readFile', paths);
  if (WRITES.test(program)) return using('writeFile', paths);
  if (DELETES.test(program)) return using('deleteFile', paths);
  if (COPIES.test(program)) return copiedFiles(program, paths);
  if (TAKES_PATTERN.test(program)) return searchedFiles(program, paths, options);
  return program === 'git' ? gitFiles(paths, options) : guessedFiles(program, paths, options);
}
