import fs from 'node:fs';
import path from 'node:path';
import { finding, Refusal, refuse } from '../diagnostics/diagnostic.js';
import type { Change } from '../files/change.js';
import { Disk, refuseOverLimit } from '../files/disk.js';
import { redactSecrets } from '../standard/secrets.js';
import { isCommitId, publicUrl } from '../workspace/pins.js';
import { SOURCE_LIMIT } from './select.js';

/** A repository, and an empty folder for git to work in. */
export interface Remote {
  url: string;
  scratch: string;
}

const TIMEOUT_MS = 600_000;

// Set when huoban runs in a git hook. They would point our git at the user's repository.
const REPOSITORY_VARIABLES =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|SHALLOW_FILE)$/;

// These outrank the source's own .gitattributes, so no filter runs and the bytes are the commit's on every system.
const PLAIN_BYTES = '* -filter -text -ident -working-tree-encoding\n';

/** The transports that run no helper program, less any that the user has ruled out. */
const allowedProtocols = (): string[] =>
  ['file', 'git', 'http', 'https', 'ssh'].filter(
    (name) => process.env.GIT_ALLOW_PROTOCOL?.split(':').includes(name) ?? true,
  );

/** A relative path counts from the project's root, like a local source's. */
export const remoteUrl = (url: string, root: string): string =>
  /^[^/\\]{2,}:/.test(url) ? url : path.resolve(root, url);

function failureOf(error: { code?: unknown; killed?: boolean }, stderr: string, url: string): string {
  if (error.code === 'ENOENT') return 'git is not on the PATH';
  if (error.killed) return `git gave no answer in ${TIMEOUT_MS / 60_000} minutes`;
  const lines = stderr.split('\n').filter((line) => /^(?:fatal|error|ssh|remote):|denied/i.test(line));
  const said = (lines[0] ?? stderr).replaceAll(url, () => publicUrl(url)).replace(/\w+:\/\/[^\s']+/g, publicUrl);
  return `git said "${redactSecrets(said.replace(/^(?:fatal|error): /, '').trim())}"`;
}

/** Runs the user's git, with their credentials and proxies, but with nothing that could run fetched code. */
async function git({ url, scratch }: Remote, ...args: string[]): Promise<string> {
  const { execFile } = await import('node:child_process');
  const settings = [
    `core.hooksPath=${path.join(scratch, 'no-hooks')}`,
    'core.fsmonitor=false',
    // Not every system can make symlinks. So each is written as a file that holds its target, and huoban follows it.
    'core.symlinks=false',
    'maintenance.auto=false',
  ];
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = {
    ...(!process.stdin.isTTY && { GIT_TERMINAL_PROMPT: '0' }),
    ...Object.fromEntries(inherited),
    GIT_ALLOW_PROTOCOL: allowedProtocols().join(':'),
    GIT_DIR: path.join(scratch, 'repository'),
  };
  const words = [...settings.flatMap((setting) => ['-c', setting]), ...args];
  return new Promise((resolve, reject) => {
    execFile('git', words, { cwd: scratch, env, timeout: TIMEOUT_MS, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      reject(new Refusal([finding('source-unavailable', `${failureOf(error, stderr, url)}.`)]));
    });
  });
}

/** The commit that a ref names now. As in git, a tag comes before a branch of the same name. */
export async function resolveRef(remote: Remote, ref = 'HEAD'): Promise<string> {
  const listing = await git(remote, 'ls-remote', '--', remote.url, ref, `${ref}^{}`);
  const commits = new Map(listing.split('\n').map((line) => line.split('\t').reverse() as [string, string]));
  const names = [ref, `refs/tags/${ref}`, `refs/heads/${ref}`].flatMap((name) => [`${name}^{}`, name]);
  const commit = names.map((name) => commits.get(name)).find(Boolean);
  if (commit) return commit;
  if (/^[\da-f]{4,64}$/i.test(ref)) return ref.toLowerCase();
  return refuse('source-unavailable', `it has no ${ref === 'HEAD' ? 'default branch' : `branch or tag "${ref}"`}.`);
}

async function orNothing(attempt: Promise<string>): Promise<string | undefined> {
  return attempt.catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
}

async function fetchCommit(remote: Remote, commit: string): Promise<string> {
  await git(remote, 'init', '--bare', '--template=', ...(commit.length === 64 ? ['--object-format=sha256'] : []));
  const fetch = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules'];
  const alone = isCommitId(commit)
    ? await orNothing(git(remote, ...fetch, '--depth=1', '--', remote.url, commit))
    : undefined;
  // Not every server hands out a commit by its id, and none by a shortened one.
  if (alone === undefined) {
    await git(
      remote,
      ...fetch,
      '--',
      remote.url,
      'refs/heads/*:refs/fetched/heads/*',
      'refs/tags/*:refs/fetched/tags/*',
    );
  }
  const found = await orNothing(git(remote, 'rev-parse', '--verify', `${commit}^{commit}`));
  return found?.trim() ?? refuse('source-unavailable', `it has no commit ${commit}.`);
}

/** The files of a folder of a commit. */
async function listTree(
  remote: Remote,
  tree: string,
): Promise<{ path: string; size: number; isLink: boolean }[] | undefined> {
  const listing = await orNothing(git(remote, 'ls-tree', '-r', '-l', '-z', tree));
  return listing?.split('\0').flatMap((line) => {
    const [, mode, size, file] = /^(\d+) blob \w+ +(\d+)\t(.*)/s.exec(line) ?? [];
    return file ? { path: file, size: Number(size), isLink: mode === '120000' } : [];
  });
}

/** Puts one folder of a commit in the scratch folder, and opens it. Submodules stay empty. */
export async function checkOut(
  remote: Remote,
  wanted: string,
  subfolder = '',
): Promise<{ commit: string; disk: Disk }> {
  const commit = await fetchCommit(remote, wanted);
  const tree = `${commit}:${subfolder}`;
  const files = (await listTree(remote, tree)) ?? refuse('source-unavailable', `it has no folder ${subfolder}.`);
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  refuseOverLimit('it', bytes, SOURCE_LIMIT);
  const [info, folder] = [path.join(remote.scratch, 'repository', 'info'), path.join(remote.scratch, 'files')];
  for (const made of [info, folder]) fs.mkdirSync(made, { recursive: true });
  fs.writeFileSync(path.join(info, 'attributes'), PLAIN_BYTES);
  await git(remote, `--work-tree=${folder}`, 'read-tree', '--reset', '-u', '--no-recurse-submodules', tree);
  const disk = new Disk(folder);
  const asLink = ({ path: file }: { path: string }): Change => ({
    type: 'link',
    path: file,
    target: String(disk.bytes(file)),
  });
  return { commit, disk: disk.with(files.filter(({ isLink }) => isLink).map(asLink)) };
}
