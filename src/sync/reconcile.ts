import type { Emission } from '../compile/emission.js';
import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import type { Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { compareText } from '../standard/json.js';
import { backingUp } from './backups.js';
import { writingBases } from './bases.js';
import { changeDiff, editDiff } from './diff.js';
import { entryOutputs, type EntryOutputs } from './entry-outputs.js';
import { fileOutputs, sidesAt } from './file-outputs.js';
import { plannedFingerprints } from './fingerprint.js';
import { ownershipChanges, type Ledger, type Ownership } from './lock.js';
import { isBlocked, type Output } from './output.js';
import { keepingOutOfGit } from './personal.js';

/** The planned files against the disk and the lock. Check, diff and write all start from it. */
export interface Reconciliation {
  outputs: Output[];
  editedEntries: EntryOutputs['edited'];
  /** What is huoban's once every change is made. */
  written: Ledger;
  /** The text of each planned file, by fingerprint. */
  bases: Map<string, string>;
  personal: Set<string>;
}

export function reconcile(
  disk: Disk,
  emission: Emission,
  ownership: Ownership,
  generations: Ledger['generations'],
): Reconciliation {
  const fingerprints = plannedFingerprints(emission.files);
  const entries = entryOutputs(disk, emission.entries, ownership);
  const bases = new Map<string, string>();
  for (const [file, key] of fingerprints)
    if (file.type === 'file' && typeof file.content === 'string') bases.set(key, file.content);
  return {
    outputs: [...fileOutputs(disk, fingerprints, ownership), ...entries.outputs].sort((a, b) =>
      compareText(a.path, b.path),
    ),
    editedEntries: entries.edited,
    written: {
      files: new Map([...fingerprints].map(([{ path }, key]) => [path, key])),
      entries: entries.records,
      generations,
    },
    bases,
    personal: new Set(emission.files.flatMap((file) => (file.personal ? file.path : []))),
  };
}

export const outputDiff = (disk: Disk, output: Output): string =>
  output.changes.map((change) => changeDiff(disk, change)).join('');

const firstChangedLine = (diff: string): number => {
  const [, start = '1', context = ''] = /^@@ \S+ \+(\d+).*\n((?: .*\n)*)/m.exec(diff) ?? [];
  return Math.max(1, Number(start) + context.split('\n').length - 1);
};

export function blockedFinding(disk: Disk, output: Output): Diagnostic {
  const { path, blockedKeys, changes } = output;
  const subject = blockedKeys?.length ? `${listOf([...new Set(blockedKeys)], 'and', 5)} in ${path}` : path;
  if (output.state === 'occupied') {
    const twin = changes[1] ? `, and differs from ${changes[1].path} only in letter case` : '';
    if (twin || disk.type(path) !== 'folder')
      return finding('output-occupied', `${subject} was not written or adopted by huoban${twin}.`, { file: path });
    const hint = 'Move the folder away, or run `huoban import` if it holds host files.';
    return finding('output-occupied', `${path} is a folder that huoban did not write.`, { file: path }, hint);
  }
  const detail = changes.map((change) => editDiff(disk, change)).join('');
  if (sidesAt(disk, path).length > 1) {
    const hint = 'If nobody edited it by hand, run `huoban compile --force`, which keeps a backup.';
    return { ...finding('output-edited', `${path} has git's conflict markers.`, { file: path }, hint), detail };
  }
  const fate = changes[0]?.type === 'remove' ? ', and its source is gone' : '';
  const at = { file: path, line: blockedKeys ? undefined : firstChangedLine(detail) };
  return { ...finding('output-edited', `${subject} was edited by hand${fate}.`, at), detail };
}

export function staleFinding({ path, state }: Output): Diagnostic {
  const problem =
    state === 'create'
      ? 'is missing'
      : state === 'remove'
        ? 'is left over from a source that is gone'
        : 'is out of date';
  return finding('output-stale', `${path} ${problem}.`, { file: path });
}

/** Records what is huoban's: in the lock, less the personal files, and in this checkout. */
export function recordingChanges(
  ownership: Ownership,
  state: Pick<Reconciliation, 'written' | 'bases' | 'personal'>,
): Change[] {
  const { written, personal, bases } = state;
  const lock =
    personal.size > 0
      ? { ...written, files: new Map([...written.files].filter(([path]) => !personal.has(path))) }
      : written;
  const changes = ownershipChanges(ownership, lock, written);
  return changes.length > 0 ? [...changes, writingBases(bases)] : [];
}

/** Every change that a compile makes. What is blocked is first copied to the backup folder. */
export function syncChanges(
  disk: Disk,
  state: Reconciliation,
  ownership: Ownership,
): { changes: Change[]; backup?: string } {
  const backup = backingUp(
    disk,
    state.outputs.filter(isBlocked).map(({ path }) => path),
  );
  const changes = [
    ...backup.changes,
    ...keepingOutOfGit(
      disk,
      state.outputs.filter(({ path }) => state.personal.has(path)),
    ),
    ...state.outputs.flatMap((output) => output.changes),
    ...recordingChanges(ownership, state),
  ];
  return { changes, backup: backup.folder };
}
