import { refuse } from '../../diagnostics/diagnostic.js';
import { refuseOverLimit, type Disk } from '../../files/disk.js';
import { isWithin, parentOf, pathProblem } from '../../files/paths.js';
import { SKILL_FOLDER } from '../../standard/limits.js';
import { isSkillFile } from '../../workspace/adapter-sources.js';
import { isSkillPart } from '../../workspace/skill-parts.js';
import { isAbsoluteTarget, linkDestination } from '../layout.js';

/** A file that lies beside a SKILL.md, by its path from there. */
export type Companion = { path: string; content: Buffer; executable: boolean } | { path: string; target: string };

/** The other files of the folder that a SKILL.md is in. It refuses a folder over the limit, and unsafe symlinks. */
export function companionFiles(disk: Disk, main: string): string[] {
  const folder = parentOf(main);
  if (!folder || !isSkillFile(main)) return [];
  const files = disk.walk(folder, isSkillPart).filter((file) => file !== main && isSkillPart(file));
  let size = 0;
  for (const file of files) {
    if (disk.type(file) === 'link') refuseUnsafeLink(file, disk.linkTarget(file));
    else refuseOverLimit(folder, (size += disk.stat(file).size), SKILL_FOLDER);
  }
  return files;
}

export function refuseUnsafeLink(file: string, target: string, within = ''): void {
  const destination = linkDestination(file, target);
  const problem = isAbsoluteTarget(target)
    ? 'is absolute'
    : (pathProblem(destination) ?? (isWithin(within, destination) ? undefined : 'leads out of its skill'));
  if (problem) refuse('unsafe-path', `${file} is a symlink that ${problem}.`, { file });
}

export function readCompanion(disk: Disk, folder: string, file: string): Companion {
  const path = file.slice(folder.length + 1);
  return disk.type(file) === 'link'
    ? { path, target: disk.linkTarget(file) }
    : { path, content: disk.bytes(file)!, executable: disk.stat(file).executable };
}

export const readCompanions = (disk: Disk, main: string): Companion[] =>
  companionFiles(disk, main).map((file) => readCompanion(disk, parentOf(main), file));
