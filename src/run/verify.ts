import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { baseName } from '../files/paths.js';
import { outputsIn } from './events.js';
import { lastMark, type History } from './history.js';
import type { Ledger } from './ledger.js';
import { ENDED_FILE } from './names.js';
import { fileHash } from './project-hash.js';

/** The hash of every Artifact that an event of any history names, by path. */
export function namedArtifacts(folder: string, { events }: History): Map<string, string> {
  const outputs = [...events.values()].flatMap(outputsIn);
  return new Map(outputs.map(({ file, hash }) => [`${folder}/${file}`, hash]));
}

export function alteredArtifacts(disk: Disk, folder: string, named: ReadonlyMap<string, string>): Diagnostic[] {
  const altered = (file: string, problem: string): Diagnostic =>
    finding('run-altered', `${file} ${problem}.`, { file });
  const strays = disk.walk(`${folder}/artifacts`).filter((file) => !named.has(file) && !baseName(file).startsWith('.'));
  return [
    ...[...named].flatMap(([file, hash]) => {
      const now = fileHash(disk, file);
      return now === hash ? [] : altered(file, now ? 'has changed since it was submitted' : 'is missing');
    }),
    ...strays.map((file) => altered(file, 'belongs to no event, so it was added or its event is missing')),
  ];
}

export function alteredEnding({ disk, state: { folder, ended }, events }: Ledger): Diagnostic[] {
  const [mark, file] = [lastMark(folder, events.at(-1)!), `${folder}/${ENDED_FILE}`];
  if (!disk.isFile(mark))
    return [finding('run-altered', `${mark} is missing, so later events may have been deleted.`, { file: mark })];
  if (disk.isFile(file) === !!ended) return [];
  return [finding('run-altered', `${file} ${ended ? 'is missing' : 'is there, but the Run has not ended'}.`, { file })];
}
