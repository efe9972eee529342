import type * as ChildProcess from 'node:child_process';
import { createRequire } from 'node:module';
import { refuse } from '../diagnostics/diagnostic.js';
import { writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { gitIgnores } from '../files/gitignore.js';
import { decodeExactly } from '../files/text.js';
import type { Output } from './output.js';

function trackedAmong(root: string, paths: readonly string[]): string[] {
  const { spawnSync } = createRequire(import.meta.url)('node:child_process') as typeof ChildProcess;
  const git = spawnSync('git', ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths], {
    cwd: root,
    encoding: 'utf8',
  });
  return git.status === 0 ? git.stdout.split('\0').filter(Boolean) : [];
}

/** Makes sure that git ignores the files with personal text. */
export function keepingOutOfGit(disk: Disk, outputs: readonly Output[]): Change[] {
  if (outputs.length === 0) return [];
  const paths = outputs.map(({ path }) => path);
  const changing = outputs.filter(({ changes }) => changes.length > 0).map(({ path }) => path);
  for (const file of changing.length > 0 ? trackedAmong(disk.root, changing) : []) {
    const hint = `Run \`git rm --cached ${file}\`, or move the Profile out of .huoban/local/.`;
    refuse('output-occupied', `Git tracks ${file}, so personal text cannot be written to it.`, { file }, hint);
  }
  const isIgnored = gitIgnores(disk);
  const lines = paths.filter((file) => !isIgnored(file)).map((file) => `/${file.replace(/[\\*?[\]]/g, '\\$&')}`);
  if (lines.length === 0) return [];
  const old = decodeExactly(disk.bytes('.gitignore') ?? Buffer.alloc(0), '.gitignore');
  const ending = old.includes('\r\n') ? '\r\n' : '\n';
  return [
    writing(
      disk.resolve('.gitignore'),
      `${old}${old === '' || old.endsWith('\n') ? '' : ending}${lines.join(ending)}${ending}`,
    ),
  ];
}
