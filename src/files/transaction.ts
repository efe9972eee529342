import fs from 'node:fs';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';
import type { Change } from './change.js';
import { Disk } from './disk.js';
import { acquireMutex } from './mutex.js';
import { LOCAL, parentOf } from './paths.js';

// Step N stages its file as `N` and keeps what it replaces as `N.old`. While the journal exists, the work is undone.
const STAGING = `${LOCAL}/transaction`;
const JOURNAL = `${STAGING}/journal.json`;

interface Step {
  path: string;
  /** Identifies the staged file, so that undoing spares one that somebody has changed since. */
  stamp?: string;
}

const lstat = (file: string): fs.Stats | undefined => fs.lstatSync(file, { throwIfNoEntry: false });
const stampOf = (stats: fs.Stats | undefined): string | undefined => stats && `${stats.size}:${stats.mtimeMs}`;

function modeFor(change: Change & { type: 'write' }, old: number): number {
  if (change.executable === undefined) return old;
  return change.executable ? old | ((old & 0o444) >> 2) : old & ~0o111;
}

function stage(disk: Disk, change: Change, staged: string, replacesParent: boolean): Step {
  const step = { path: replacesParent ? change.path : disk.place(change.path) };
  const target = disk.absolute(step.path);
  const old = replacesParent || !disk.type(step.path) ? undefined : lstat(target);
  if (old?.isDirectory()) refuse('io-error', `${change.path} is a folder, not a file.`, { file: change.path });
  if (old?.isFile() && !(old.mode & 0o200)) refuse('io-error', `${change.path} is read-only.`, { file: change.path });
  if (change.type === 'remove') return step;
  if (old?.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(target), `${staged}.old`);
  else if (old) fs.copyFileSync(target, `${staged}.old`, fs.constants.COPYFILE_FICLONE);
  if (change.type === 'link') {
    const isFolder = disk.with([change]).isFolder(change.path);
    fs.symlinkSync(change.target, staged, isFolder ? 'dir' : 'file');
  } else {
    fs.writeFileSync(staged, change.content, { mode: change.private ? 0o600 : change.executable ? 0o777 : 0o666 });
    if (old?.isFile()) fs.chmodSync(staged, modeFor(change, old.mode));
  }
  return { ...step, stamp: stampOf(lstat(staged)) };
}

function removeEmptyFolders(disk: Disk, files: string[]): void {
  for (let folder of new Set(files.map(parentOf))) {
    const isEmpty = (): boolean =>
      fs.existsSync(disk.absolute(folder)) &&
      lstat(disk.absolute(folder))!.isDirectory() &&
      fs.readdirSync(disk.absolute(folder)).length === 0;
    for (; folder && isEmpty(); folder = parentOf(folder)) fs.rmdirSync(disk.absolute(folder));
  }
}

/** Puts back what an unfinished transaction changed. It can itself be interrupted and run again. */
function undo(root: string): void {
  const disk = new Disk(root);
  if (!disk.type(STAGING)) return;
  const staging = disk.absolute(disk.resolve(STAGING));
  const steps = JSON.parse(disk.text(JOURNAL) ?? '[]') as Step[];
  for (const [index, step] of [...steps.entries()].reverse()) {
    const old = path.join(staging, `${index}.old`);
    if (!step.stamp && !lstat(old)) continue;
    if (lstat(path.join(staging, `${index}`))) {
      removeEmptyFolders(disk, [disk.place(step.path)]);
      continue;
    }
    // A removed symlink may have been replaced by a folder since the journal was written.
    const placed = (step.stamp ? disk : new Disk(root)).place(step.path);
    const target = disk.absolute(placed);
    if (stampOf(lstat(target)) !== step.stamp) continue;
    if (lstat(old)) {
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.renameSync(old, target);
    } else {
      fs.unlinkSync(target);
      removeEmptyFolders(disk, [placed]);
    }
  }
  fs.rmSync(path.join(staging, 'journal.json'), { force: true });
  fs.rmSync(staging, { recursive: true });
}

function apply(disk: Disk, changes: Change[], staging: string): string[] {
  const removed = new Set(changes.filter((change) => change.type === 'remove').map((change) => change.path));
  const isBelowRemoved = (file: string): boolean =>
    !!file && (removed.has(parentOf(file)) || isBelowRemoved(parentOf(file)));
  const staged = (index: number): string => `${staging}${path.sep}${index}`;
  fs.mkdirSync(staging);
  const steps = changes.map((change, index) =>
    stage(disk, change, staged(index), removed.size > 0 && change.type !== 'remove' && isBelowRemoved(change.path)),
  );
  fs.writeFileSync(path.join(staging, 'journal.new'), JSON.stringify(steps));
  fs.renameSync(path.join(staging, 'journal.new'), path.join(staging, 'journal.json'));
  const folders = new Set<string>();
  for (const [index, step] of steps.entries()) {
    const target = disk.absolute(step.path);
    if (!step.stamp) {
      fs.renameSync(target, `${staged(index)}.old`);
      continue;
    }
    const folder = parentOf(step.path);
    if (!folders.has(folder)) fs.mkdirSync(disk.absolute(folder), { recursive: true });
    folders.add(folder);
    fs.renameSync(staged(index), target);
  }
  fs.unlinkSync(path.join(staging, 'journal.json'));
  return steps.filter((step) => !step.stamp).map((step) => step.path);
}

/** Makes every change or none. Call it inside `exclusively`. A later change to a path replaces an earlier one. */
export function commit(root: string, changes: readonly Change[]): void {
  const disk = new Disk(root);
  const latest = [...new Map(changes.map((change) => [change.path, change])).values()];
  const removals = latest.filter((change) => change.type === 'remove' && disk.type(change.path));
  const ordered = [...removals, ...latest.filter((change) => change.type !== 'remove')];
  if (ordered.length === 0) return;
  const staging = disk.absolute(disk.resolve(STAGING));
  let removed: string[];
  try {
    removed = apply(disk, ordered, staging);
  } catch (error) {
    undo(root);
    throw error;
  }
  fs.rmSync(staging, { recursive: true });
  removeEmptyFolders(disk, removed);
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
    release();
  }
}

/** A view of the project for reading. It waits for a transaction in progress, and undoes a crashed one. */
export function settledDisk(root: string): Disk {
  const disk = new Disk(root);
  return disk.type(JOURNAL) ? exclusively(root, (settled) => settled) : disk;
}
