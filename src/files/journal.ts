import fs from 'node:fs';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';
import { Disk } from './disk.js';
import { foldersAbove, LOCAL, pathProblem } from './paths.js';

// Step N of a transaction stages its file or folder as `N`, unless that is in a new folder, and keeps what it
// replaces as `N.old`.
// While the journal exists the transaction has not happened, and the next writer undoes its steps.
const STAGING = `${LOCAL}/transaction`;
export const JOURNAL = `${STAGING}/journal.json`;

export type Step =
  /** The stamp identifies the staged file, so that undoing spares one that somebody has changed since. */
  | { type: 'create' | 'replace'; path: string; stamp: string }
  | { type: 'remove' | 'makeFolder' | 'removeFolder'; path: string };

export const lstat = (file: string): fs.Stats | undefined => fs.lstatSync(file, { throwIfNoEntry: false });

export function stampOf(file: string): string {
  const stats = lstat(file);
  return stats ? `${stats.size}:${stats.mtimeMs}` : '';
}

export const isEmptyFolder = (folder: string): boolean =>
  !!lstat(folder)?.isDirectory() && fs.readdirSync(folder).length === 0;

/** The absolute paths of the journal and of the steps' files. */
export class Staging {
  readonly folder: string;
  readonly journal: string;

  constructor(disk: Disk) {
    this.folder = disk.absolute(disk.resolve(STAGING));
    this.journal = path.join(this.folder, path.basename(JOURNAL));
  }

  staged(index: number): string {
    return `${this.folder}${path.sep}${index}`;
  }

  old(index: number): string {
    return `${this.staged(index)}.old`;
  }
}

export function writeJournal({ journal }: Staging, steps: readonly Step[]): void {
  fs.writeFileSync(`${journal}.new`, JSON.stringify(steps));
  fs.renameSync(`${journal}.new`, journal);
}

function readJournal(disk: Disk): Step[] {
  const text = disk.text(JOURNAL) ?? '[]';
  try {
    return (JSON.parse(text) as Step[]).map((step) => ({ ...step, path: String(step.path) }));
  } catch {
    const hint = `Check the project with git, then delete ${STAGING}.`;
    return refuse('io-error', 'The journal of an interrupted write is damaged.', { file: JOURNAL }, hint);
  }
}

/** Each case first looks whether the step was taken, so an undo can itself be interrupted and run again. */
function undoStep(step: Step, target: string, staged: string, old: string): void {
  switch (step.type) {
    case 'create':
      if (!lstat(staged) && stampOf(target) === step.stamp) fs.unlinkSync(target);
      return;
    case 'replace':
      if (!lstat(staged) && stampOf(target) === step.stamp && lstat(old)) fs.renameSync(old, target);
      return;
    case 'remove':
      if (!lstat(old) || lstat(target)) return;
      if (!lstat(path.dirname(target))) fs.mkdirSync(path.dirname(target), { recursive: true });
      return fs.renameSync(old, target);
    case 'makeFolder':
      if (isEmptyFolder(target)) fs.rmdirSync(target);
      return;
    case 'removeFolder':
      if (!lstat(target)) fs.mkdirSync(target);
  }
}

/** Whether a file or a symlink stands where the path needs a folder. No step goes through one. */
const isCutOff = (disk: Disk, file: string): boolean =>
  foldersAbove(file)
    .reverse()
    .some((folder) => lstat(disk.absolute(folder))?.isDirectory() === false);

/** Puts back what an unfinished transaction changed, and clears what a finished one left. */
export function undo(root: string): void {
  const disk = new Disk(root);
  if (!disk.type(STAGING)) return;
  const staging = new Staging(disk);
  for (const [index, step] of [...readJournal(disk).entries()].reverse()) {
    if (pathProblem(step.path) || isCutOff(disk, step.path)) continue;
    undoStep(step, disk.absolute(step.path), staging.staged(index), staging.old(index));
  }
  fs.rmSync(staging.journal, { force: true });
  fs.rmSync(staging.folder, { recursive: true });
}
