import fs from 'node:fs';
import path from 'node:path';
import { collecting, refuse } from '../diagnostics/diagnostic.js';
import { removing, type Change } from './change.js';
import { Disk } from './disk.js';
import { isEmptyFolder, JOURNAL, lstat, Staging, stampOf, undo, writeJournal, type Step } from './journal.js';
import { acquireMutex } from './mutex.js';
import { baseName, foldersAbove, LOCAL, parentOf } from './paths.js';

type Put = Exclude<Change, { type: 'remove' }>;

/** Tidying fails no finished work. What it leaves, the next writer clears. */
const tidy = (work: () => void): void => collecting([], work);

/** Stages the steps of one transaction, without touching the project. */
class Preparation {
  readonly steps: Step[] = [];
  readonly #disk: Disk;
  /** The project once the removals are made. */
  readonly #cleared: Disk;
  /** The project once every change is made. Windows must be told whether a symlink leads to a folder there. */
  readonly #finished: () => Disk;
  readonly #staging: Staging;
  /** For each folder on a step's way, where it is staged if it is new. A new one is filled there, and moved whole. */
  readonly #folders = new Map<string, string | undefined>([['', undefined]]);
  /** The moves that make the change, as the indexes of their steps. */
  readonly moves: number[] = [];

  constructor(disk: Disk, removals: readonly Change[], puts: readonly Put[], staging: Staging) {
    this.#disk = disk;
    this.#cleared = removals.length > 0 ? disk.with(removals) : disk;
    let finished: Disk | undefined;
    this.#finished = () => (finished ??= this.#cleared.with(puts));
    this.#staging = staging;
    for (const removal of removals) {
      this.#replaceable(removal.path);
      this.#add({ type: 'remove', path: removal.path });
    }
    for (const change of puts) this.#put(change);
  }

  #add(step: Step): void {
    if (!this.#folders.get(parentOf(step.path))) this.moves.push(this.steps.length);
    this.steps.push(step);
  }

  /** Where the next step's file or folder waits. */
  #stagedPath(file: string): string {
    const folder = this.#folders.get(parentOf(file));
    return folder ? `${folder}${path.sep}${baseName(file)}` : this.#staging.staged(this.steps.length);
  }

  #replaceable(file: string): fs.Stats {
    const stats = fs.lstatSync(this.#disk.absolute(file));
    if (stats.isDirectory()) refuse('io-error', `${file} is a folder, not a file.`, { file });
    if (stats.isFile() && !(stats.mode & 0o200))
      refuse('io-error', `${file} is read-only.`, { file }, 'Make it writable.');
    return stats;
  }

  #makeFolder(folder: string, file: string): void {
    if (this.#folders.has(folder)) return;
    this.#makeFolder(parentOf(folder), file);
    const type = this.#cleared.type(folder);
    if (type && type !== 'folder')
      refuse('io-error', `${folder} is a file, so ${file} cannot be made.`, { file: folder });
    const staged = type ? undefined : this.#stagedPath(folder);
    // Windows does not move a folder while a virus scanner has one of its files open.
    this.#folders.set(folder, process.platform === 'win32' ? undefined : staged);
    if (!staged) return;
    fs.mkdirSync(staged);
    this.#add({ type: 'makeFolder', path: folder });
  }

  /** A folder that the removals leave with no file makes way for a file or a symlink. */
  #removeEmptied(folder: string): void {
    for (const child of this.#cleared.folders(folder)) this.#removeEmptied(child);
    if (this.#cleared.list(folder).some(([, type]) => type !== 'folder')) this.#replaceable(folder);
    this.#add({ type: 'removeFolder', path: folder });
  }

  #put(change: Put): void {
    const file = this.#cleared.place(change.path);
    const type = this.#cleared.type(file);
    this.#makeFolder(parentOf(file), file);
    if (type === 'folder') this.#removeEmptied(file);
    const old = type && type !== 'folder' ? this.#replaceable(file) : undefined;
    const staged = this.#stagedPath(file);
    if (old) keepCopy(this.#disk.absolute(file), old, this.#staging.old(this.steps.length));
    if (change.type === 'write') stageFile(change, old, staged);
    else stageLink(change, this.#finished().isFolder(file), staged);
    this.#add({ type: old ? 'replace' : 'create', path: file, stamp: stampOf(staged) });
  }
}

function keepCopy(file: string, stats: fs.Stats, copy: string): void {
  if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(file), copy);
  else fs.copyFileSync(file, copy, fs.constants.COPYFILE_FICLONE);
}

/** A file that replaces another keeps its mode, but for the executable bits where the change gives them. */
function stageFile(change: Change & { type: 'write' }, old: fs.Stats | undefined, staged: string): void {
  const { content, executable } = change;
  fs.writeFileSync(staged, content, { encoding: 'utf8', mode: change.private ? 0o600 : executable ? 0o777 : 0o666 });
  if (!old?.isFile()) return;
  const forEachReader = (old.mode & 0o444) >> 2;
  fs.chmodSync(staged, executable === undefined ? old.mode : executable ? old.mode | forEachReader : old.mode & ~0o111);
}

function stageLink({ path: file, target }: Change & { type: 'link' }, isFolder: boolean, staged: string): void {
  try {
    fs.symlinkSync(target, staged, isFolder ? 'dir' : 'file');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
    const hint =
      'On Windows, turn on Developer Mode. Or use copies: `symlinks: false` in the config, and no `symlink` in its `layout`.';
    refuse('io-error', `${file} should be a symlink, and this system does not let huoban make one.`, { file }, hint);
  }
}

function take(step: Step, target: string, staging: Staging, index: number): void {
  if (step.type === 'remove') fs.renameSync(target, staging.old(index));
  else if (step.type === 'removeFolder') fs.rmdirSync(target);
  else fs.renameSync(staging.staged(index), target);
}

function removeEmptyFolders(disk: Disk, removals: readonly Change[]): void {
  const deepestFirst = [...new Set(removals.flatMap(({ path }) => foldersAbove(path)))].sort().reverse();
  for (const folder of deepestFirst) {
    if (disk.type(folder) === 'folder' && disk.place(folder) === folder && isEmptyFolder(disk.absolute(folder)))
      fs.rmdirSync(disk.absolute(folder));
  }
}

/** Makes every change or none. Call it inside `exclusively`. A later change to a path replaces an earlier one. */
export function commit(root: string, changes: readonly Change[]): void {
  const disk = new Disk(root);
  const latest = [...new Map(changes.map((change) => [change.path, change])).values()];
  const gone = latest
    .filter(({ type, path }) => type === 'remove' && disk.type(path))
    .map(({ path }) => disk.place(path));
  const removals = [...new Set(gone)].map(removing);
  const puts = latest.filter((change) => change.type !== 'remove');
  if (removals.length + puts.length === 0) return;

  const staging = new Staging(disk);
  try {
    fs.mkdirSync(staging.folder);
    const { steps, moves } = new Preparation(disk, removals, puts, staging);
    writeJournal(staging, steps);
    for (const index of moves) take(steps[index]!, disk.absolute(steps[index]!.path), staging, index);
    fs.unlinkSync(staging.journal);
  } catch (error) {
    tidy(() => undo(root));
    throw error;
  }
  tidy(() => fs.rmSync(staging.folder, { recursive: true }));
  tidy(() => removeEmptyFolders(new Disk(root), removals));
}

/** Runs `work` as the workspace's only writer, after undoing whatever a crashed one left. */
export function exclusively<T>(root: string, work: (disk: Disk) => T): T {
  const disk = new Disk(root);
  const release = acquireMutex(disk.absolute(disk.resolve(`${LOCAL}/writers`)));
  try {
    // The folder ignores itself, so that no personal file is tracked even in a workspace made by hand.
    const gitignore = disk.absolute(disk.resolve(`${LOCAL}/.gitignore`));
    if (!lstat(gitignore)?.size) fs.writeFileSync(gitignore, '*\n');
    undo(root);
    return work(new Disk(root));
  } finally {
    tidy(release);
  }
}

/** A view of the project for reading. It waits for a transaction in progress, and undoes a crashed one. */
export function settledDisk(root: string): Disk {
  const disk = new Disk(root);
  return disk.type(JOURNAL) ? exclusively(root, (settled) => settled) : disk;
}
