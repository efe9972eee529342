import { baseName } from '../../files/paths.js';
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
  ': echo printf cd pushd ls tree test \\[ stat file which type export basename dirname realpath readlink du find apply_patch',
);
const READS = oneOf('cat head tail less more bat nl tac od xxd strings base64 source \\. sort cut diff');
const TAKES_PATTERN = oneOf('grep egrep fgrep rg ag ack sed awk jq yq');
const WRITES = oneOf('touch tee sponge truncate chmod chown mkdir vi vim nano');
const DELETES = oneOf('rm rmdir unlink shred rimraf trash');
const COPIES = oneOf('cp mv ln install rsync scp');
const INTERPRETERS = oneOf('node python[\\d.]* ruby perl');
const REWRITING_OPTIONS = ['--write', '--fix', '--in-place', '--inplace'];
const OUTPUT_OPTION = /^(?:of|-o|-O|--out|--output|--output-document)=/;
const NAMES_NO_FILE = /^(?:--(?:title|body|message|jq|template|exclude|ignore-pattern)|-[bqt])=|^\w+:\/\//;
const FILE_FILTER = /^(?:-f|--file|-g|--glob|--include)=(?:\*\*\/)?([^!].*)/s;
const GIT_OPENS_NOTHING = oneOf('check-ignore status ls-files config branch tag switch reset');
const GIT_ACCESS: ReadonlyMap<string, Access> = new Map([
  ['rm', 'deleteFile'],
  ['mv', 'deleteFile'],
  ['restore', 'writeFile'],
  ['checkout', 'writeFile'],
]);

export const using = (access: Access, paths: readonly string[], isCertain = true): FileUse[] =>
  paths.map((path) => ({ path, access, isCertain }));

const valuesOf = (options: ReadonlySet<string>, pattern: RegExp): string[] =>
  [...options].flatMap((option) => pattern.exec(option)?.[1] ?? []);

function copiedFiles(program: string, operands: readonly string[], options: ReadonlySet<string>): FileUse[] {
  const paths = [...operands, ...valuesOf(options, /^(?:-t|--target-directory)=(.*)/s)];
  const [sources, target = ''] = [paths.slice(0, -1), paths.at(-1)];
  // The target may be a folder.
  const inTarget = sources.map((source) => `${target}/${baseName(source)}`);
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
  // The `sed` of macOS takes `-i ''`.
  const named = paths.slice(skipped + (program === 'sed' && paths[0] === '' ? 1 : 0));
  const isInPlace = options.has('--in-place') || (isQuery && (options.has('-i') || options.has('--inplace')));
  return [
    ...using('readFile', [...named, ...valuesOf(options, FILE_FILTER)]),
    ...using('writeFile', isInPlace ? named : []),
  ];
}

function gitFiles([subcommand = '', ...paths]: readonly string[], options: ReadonlySet<string>): FileUse[] {
  const showsNoText = subcommand === 'log' && !['-p', '-u', '--patch', '-L'].some((name) => options.has(name));
  const isIndexOnly = subcommand === 'restore' && options.has('--staged') && options.size === 1;
  if (GIT_OPENS_NOTHING.test(subcommand) || showsNoText || isIndexOnly) return [];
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
  const values = [...options].filter((option) => option.includes('='));
  const fileIn = (word: string): string => word.replace(/^(?:[\w-]*=)+/, '').replace(/^@/, '');
  const words = [...operands, ...values].filter((word) => !NAMES_NO_FILE.test(word));
  const outputs = [...words.filter((word) => OUTPUT_OPTION.test(word)), ...(rewrites ? operands : [])];
  const inputs = words.filter((word) => !OUTPUT_OPTION.test(word));
  return [...using('readFile', inputs.map(fileIn), false), ...using('writeFile', outputs.map(fileIn), false)];
}

/** The files that a command names. */
export function filesOf({ program, operands, options }: Invocation): FileUse[] {
  const paths = operands.map(({ text }) => text);
  if (program === 'find' && options.has('-delete') && options.size === 1)
    return using('deleteFile', paths.slice(0, 1), false);
  if (OPENS_NOTHING.test(program) || (program === 'huoban' && paths[0] === 'policy')) return [];
  if (READS.test(program)) return using('readFile', paths);
  if (WRITES.test(program)) return using('writeFile', paths);
  if (DELETES.test(program)) return using('deleteFile', paths);
  if (COPIES.test(program)) return copiedFiles(program, paths, options);
  if (TAKES_PATTERN.test(program)) return searchedFiles(program, paths, options);
  return program === 'git' ? gitFiles(paths, options) : guessedFiles(program, paths, options);
}
