import fs from 'node:fs';
import { refuse, refuseOnErrors } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { isPortablePath, LOCAL, WORKSPACE } from '../files/paths.js';
import { nodeCrypto } from '../standard/crypto.js';
import { toName } from '../standard/objects.js';
import { noFaults, readObjectFiles } from '../workspace/object-files.js';
import { isEntryOf, type Entry } from '../workspace/workspace.js';

export const RUNS = `${WORKSPACE}/runs`;
export const ARCHIVE = `${WORKSPACE}/archive`;
export const DRAFTS = `${LOCAL}/drafts`;
export const LOCKED_FILE = 'run.json';
export const RESOLVED_FILE = 'resolved.json';
/** An empty file in the folder of a Run that has ended, so that finding the open one reads no other. */
export const ENDED_FILE = 'ended';

const NAME = /^[A-Za-z0-9\u00c0-\ud7ff][\w\u00c0-\ud7ff.-]{0,99}$/;

// One stat a Run, where Disk would list each folder. Nothing is read through it.
const has = (disk: Disk, name: string, file: string): boolean =>
  fs.existsSync(disk.absolute(`${RUNS}/${name}/${file}`));

const foldersIn = (disk: Disk, parent: string): string[] =>
  disk.list(parent).flatMap(([name, type]) => (type === 'folder' ? name : []));

// Either file is enough, so that a Run that has lost one is reported as altered and not overlooked.
const OWN_FILES = [LOCKED_FILE, RESOLVED_FILE];

const isRunFolder = (disk: Disk, folder: string): boolean => OWN_FILES.some((file) => disk.isFile(`${folder}/${file}`));

export const runNames = (disk: Disk, parent = RUNS): string[] =>
  foldersIn(disk, parent).filter((name) => isRunFolder(disk, `${parent}/${name}`));

/** The folder of the kept Run that a name or `Run/name` means, archived or not. */
export function runFolder(disk: Disk, word: string): string | undefined {
  const name = word.replace(/^run\//i, '');
  const folders = NAME.test(name) ? [`${RUNS}/${name}`, `${ARCHIVE}/${name}`] : [];
  return folders.find((folder) => isRunFolder(disk, folder));
}

/** The locked object of a kept Run, for planning and explaining it. */
export function keptRunEntry(disk: Disk, name: string): Entry<'Run'> | undefined {
  const folder = runFolder(disk, name);
  if (!folder) return undefined;
  const faults = noFaults();
  const file = `${folder}/${LOCKED_FILE}`;
  const entries = readObjectFiles(disk, [{ file, base: WORKSPACE, origin: 'project', applies: [] }], faults);
  refuseOnErrors(faults.diagnostics);
  return entries.find((entry) => isEntryOf(entry, 'Run'));
}

function onlyRun(disk: Disk): string {
  const open = foldersIn(disk, RUNS).filter(
    (name) => !has(disk, name, ENDED_FILE) && OWN_FILES.some((file) => has(disk, name, file)),
  );
  const candidates = open.length > 0 ? open : runNames(disk);
  if (candidates.length === 1) return candidates[0]!;
  if (open.length > 1) return refuse('run-ambiguous', `Several Runs are open: ${listOf(open)}.`);
  const list = candidates.length > 0 ? 'list' : runNames(disk, ARCHIVE).length > 0 ? 'list --archived' : undefined;
  const hint = list && `Name one that has ended; \`huoban run ${list}\` shows them.`;
  return refuse('run-not-found', 'No Run is open.', undefined, hint);
}

function refuseUnknown(disk: Disk, name: string): never {
  const names = runNames(disk);
  const hint = didYouMean(name, names) ?? (names.length > 0 ? `Name ${listOf(names, 'or', 5)}.` : undefined);
  return refuse('run-not-found', `No Run named "${name}" has been started.`, undefined, hint);
}

/** The folder of the named Run or, with no name, of the only open one. */
export const requireRunFolder = (disk: Disk, name = onlyRun(disk)): string =>
  runFolder(disk, name) ?? refuseUnknown(disk, name);

/** A name for a new Run. The random part keeps two branches from choosing the same. */
export function newRunName(disk: Disk, flow: string, given: string | undefined): string {
  const day = new Date().toISOString().slice(0, 10).replaceAll('-', '');
  const name = given ?? `${toName(flow, 'run')}-${day}-${nodeCrypto().randomBytes(3).toString('hex')}`;
  if (!NAME.test(name) || !isPortablePath(name)) {
    const hint = 'Use up to 100 letters, digits, ".", "_" and "-", starting with a letter or digit.';
    refuse('usage', `"${name}" cannot name a Run.`, undefined, hint);
  }
  for (const parent of [RUNS, ARCHIVE].filter((folder) => disk.isFolder(folder))) {
    const taken = disk.type(`${parent}/${name}`) ? `${parent}/${name}` : disk.caseTwin(`${parent}/${name}`);
    if (taken) refuse('run-exists', `${taken} already exists.`);
  }
  return name;
}
