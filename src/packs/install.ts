import { finding, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { formatJson, removing, writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { pathProblem, WORKSPACE } from '../files/paths.js';
import { decodeExactly, normalizeText, savedLike } from '../files/text.js';
import { parseJson } from '../formats/json.js';
import { mergeLines } from '../formats/line-merge.js';
import { library } from '../libraries/library.js';
import { sameValue } from '../standard/hash.js';
import { isMap, unique, valueAt, type StringMap } from '../standard/json.js';
import { OBJECT_FILE } from '../standard/limits.js';

const PACK_FORMAT = 1;

export interface PackFile {
  path: string;
  /** `kept` has local changes and nothing new; `merged` has both. */
  state: 'added' | 'updated' | 'merged' | 'kept' | 'removed' | 'current';
}

export const packFolder = (name: string): string => `${WORKSPACE}/flows/${name}`;

// Tracked, so that any teammate can update; hidden, so that it is not loaded as an object.
const baseFile = (name: string): string => `${packFolder(name)}/.pack.json`;

/** The pack's files as they were shipped when it was last added or updated. */
export function installedBase(disk: Disk, name: string): StringMap | undefined {
  const file = baseFile(name);
  const text = disk.text(file, OBJECT_FILE);
  if (text === undefined) return undefined;
  const { value } = parseJson(file, text);
  const files = valueAt(value, ['files']);
  const isSound =
    isMap(files) && Object.entries(files).every(([path, each]) => !pathProblem(path) && typeof each === 'string');
  if (valueAt(value, ['format']) === PACK_FORMAT && isSound) return files as StringMap;
  const hint = 'Restore it from version control, or upgrade huoban.';
  return refuse('pack-conflict', `${file} is not a record that this huoban wrote.`, { file }, hint);
}

function merged(file: string, [ours, base, theirs]: [string, string, string], clashes: Diagnostic[]): string {
  const text = mergeLines(base, [ours, theirs]);
  if (text !== undefined) return text;
  const detail = library('diff').createTwoFilesPatch('as added', 'as shipped now', base, theirs, '', '', {
    context: 1,
  });
  const message = `${file} was changed here in lines that the newer version changes too.`;
  clashes.push({ ...finding('pack-conflict', message, { file }), detail: detail.slice(detail.indexOf('@@')) });
  return ours;
}

type Versions = Record<'ours' | 'base' | 'theirs', string | undefined>;

function reconcileFile(
  file: string,
  { ours, base, theirs }: Versions,
  clashes: Diagnostic[],
): [PackFile['state'], string?] {
  if (ours === theirs) return ['current'];
  if (ours === base) return theirs === undefined ? ['removed'] : [ours === undefined ? 'added' : 'updated', theirs];
  if (base === theirs || ours === undefined || theirs === undefined) return ['kept'];
  if (base !== undefined) return ['merged', merged(file, [ours, base, theirs], clashes)];
  clashes.push(finding('pack-conflict', `${file} exists, and is not the pack's.`, { file }, 'Move it away first.'));
  return ['kept'];
}

/** The changes that bring a workspace's copy of a pack to the shipped files, keeping what was changed locally. */
export function packChanges(
  disk: Disk,
  name: string,
  shipped: StringMap,
  keepsDeletions: boolean,
): { files: PackFile[]; changes: Change[] } {
  const installed = installedBase(disk, name);
  const clashes: Diagnostic[] = [];
  const changes: Change[] = [];
  const files = unique([...Object.keys(shipped), ...Object.keys(installed ?? {})]).map((inner): PackFile => {
    const path = `${packFolder(name)}/${inner}`;
    const bytes = disk.bytes(path, OBJECT_FILE);
    const saved = bytes && decodeExactly(bytes, path);
    const base = saved !== undefined || keepsDeletions ? installed?.[inner] : undefined;
    const versions = { ours: saved && normalizeText(saved), base, theirs: shipped[inner] };
    const [state, text] = reconcileFile(path, versions, clashes);
    if (state === 'removed') changes.push(removing(path));
    if (text !== undefined) changes.push(writing(disk.resolve(path), savedLike(saved ?? '', text)));
    return { path, state };
  });
  refuseOnErrors(clashes);
  if (!sameValue(installed, shipped))
    changes.push(writing(baseFile(name), formatJson({ format: PACK_FORMAT, files: shipped })));
  return { files, changes };
}
