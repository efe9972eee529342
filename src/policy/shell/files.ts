import type { Invocation } from './options.js';

export type Access = 'readFile' | 'writeFile' | 'deleteFile';

export interface FileUse {
  path: string;
  access: Access;
  /** The program is known to take this word as a file. Otherwise it is a guess. */
  isCertain: boolean;
}

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.replaceAll(' ', '|')})$`);

const OPENS_NOTHING = oneOf('echo printf cd pushd ls test \\[ stat which type export basename dirname du find');
const READS = oneOf('cat head tail less more bat nl tac od xxd strings base64 source \\. sort cut diff');
const TAKES_PATTERN = oneOf('grep egrep fgrep rg sed awk jq');
const WRITES = oneOf('touch tee truncate chmod chown mkdir vi vim nano');
const DELETES = oneOf('rm rmdir unlink shred');
const COPIES = oneOf('cp mv ln install rsync scp');
const GIT_ACCESS: ReadonlyMap<string, Access> = new Map([
  ['rm', 'deleteFile'],
  ['mv', 'deleteFile'],
  ['restore', 'writeFile'],
  ['checkout', 'writeFile'],
]);

function copiedFiles(program: string, paths: readonly string[]): [string, Access][] {
  const target = paths.at(-1) ?? '';
  const uses = paths.slice(0, -1).flatMap((source): [string, Access][] => [
    [source, 'readFile'],
    // The target may be a folder.
    [`${target}/${source.slice(source.lastIndexOf('/') + 1)}`, 'writeFile'],
    ...(program === 'mv' ? [[source, 'deleteFile'] as [string, Access]] : []),
  ]);
  return [...uses, [target, 'writeFile']];
}

/** The files that a command names. For a program that huoban does not know, any operand may be one that it reads. */
export function filesOf({ program, operands, options }: Invocation): FileUse[] {
  const paths = operands.map(({ text }) => text);
  const using = (access: Access, named: readonly string[], isCertain = true): FileUse[] =>
    named.map((path) => ({ path, access, isCertain }));
  if (program === 'find' && options.has('-delete') && options.size === 1)
    return using('deleteFile', paths.slice(0, 1), false);
  if (OPENS_NOTHING.test(program)) return [];
  if (READS.test(program)) return using('readFile', paths);
  if (WRITES.test(program)) return using('writeFile', paths);
  if (DELETES.test(program)) return using('deleteFile', paths);
  if (COPIES.test(program))
    return copiedFiles(program, paths).map(([path, access]) => ({ path, access, isCertain: true }));
  if (TAKES_PATTERN.test(program)) {
    const hasPattern = program !== 'jq' && ['-e', '-f', '--regexp', '--expression'].some((name) => options.has(name));
    const named = paths.slice(hasPattern ? 0 : 1);
    return [...using('readFile', named), ...using('writeFile', options.has('--in-place') ? named : [])];
  }
  if (program === 'git') {
    const named = /^(?:check-ignore|status|ls-files)$/.test(paths[0] ?? '') ? [] : paths.slice(1);
    // `git show HEAD:.env` reads that file too.
    const files = named.map((path) => path.replace(/^[^/]*:/, ''));
    return using(GIT_ACCESS.get(paths[0] ?? '') ?? 'readFile', files, false);
  }
  // A file also comes as `--file=x`, `if=x` or `@x`.
  const values = [...paths, ...[...options].filter((option) => option.includes('='))];
  const isOutput = (word: string, at: number): boolean =>
    /^(?:of|--output)=/.test(word) || (program === 'perl' && options.has('-i') && at > 0);
  return values.map((word, at) => ({
    path: word.replace(/^[\w-]*=/, '').replace(/^@/, ''),
    access: isOutput(word, at) ? 'writeFile' : 'readFile',
    isCertain: false,
  }));
}
