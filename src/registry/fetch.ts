import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { finding, findingsOf, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { Disk } from '../files/disk.js';
import { isPortablePath, normalizePath, WORKSPACE } from '../files/paths.js';
import { hashContent } from '../files/text.js';
import { sameValue } from '../standard/hash.js';
import type { StringMap } from '../standard/json.js';
import { toName } from '../standard/objects.js';
import { publicSource } from '../workspace/pins.js';
import { checkOut, remoteUrl, resolveRef, type Remote } from './git.js';
import { selectFiles, type SourceFiles } from './select.js';
import { locateSource, type DeclaredSource } from './sources.js';

/** One version of a source. */
export interface Fetched {
  commit?: string;
  files: SourceFiles;
}

export const hashesOf = (files: SourceFiles): StringMap =>
  Object.fromEntries([...files].map(([file, { content }]) => [file, hashContent(content)]));

/** A name as a folder's, on any system. */
export const folderName = (text: string): string => {
  const name = toName(text, 'source');
  return isPortablePath(name) ? name : `${name}-source`;
};

/** The last word of a source's address. */
export function sourceName({ source }: DeclaredSource): string {
  const { url = '', path: subfolder = '' } = publicSource(source);
  const words = `${normalizePath(url).replace(/\/?\.git$/, '')}/${subfolder}`.split('/');
  return folderName((words.findLast((word) => word && word !== WORKSPACE) ?? '').replace(/^.*:/, ''));
}

function readLocal(root: string, declared: DeclaredSource): Fetched {
  const folder = path.resolve(root, normalizePath(declared.source.path!));
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse('source-unavailable', 'there is no such folder.');
  return { files: selectFiles(new Disk(fs.realpathSync.native(folder)), sourceName(declared)) };
}

async function withRemote<T>(
  root: string,
  { source }: DeclaredSource,
  work: (remote: Remote) => Promise<T>,
): Promise<T> {
  const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'huoban-sync-')));
  try {
    return await work({ url: remoteUrl(source.url!, root), scratch });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** Reads what a source holds now or, for git, at `commit`. */
async function read(root: string, declared: DeclaredSource, commit?: string): Promise<Fetched> {
  if (declared.source.type === 'local') return readLocal(root, declared);
  const { ref, path: subfolder } = publicSource(declared.source);
  return withRemote(root, declared, async (remote) => {
    const checkout = await checkOut(remote, commit ?? (await resolveRef(remote, ref)), subfolder);
    return { commit: checkout.commit, files: selectFiles(checkout.disk, sourceName(declared)) };
  });
}

const matchesPin = ({ pin }: DeclaredSource, { files }: Fetched): boolean => sameValue(hashesOf(files), pin?.files);

async function hasMoved(root: string, declared: DeclaredSource): Promise<boolean> {
  if (declared.source.type === 'local') return !matchesPin(declared, readLocal(root, declared));
  const commit = await withRemote(root, declared, (remote) => resolveRef(remote, declared.source.ref));
  return !declared.pin!.commit!.startsWith(commit);
}

async function readPinned(root: string, declared: DeclaredSource): Promise<Fetched> {
  const fetched = await read(root, declared, declared.pin!.commit);
  if (matchesPin(declared, fetched)) return fetched;
  const hint = 'Restore the copy from git, or run `huoban registry sync --update` to take what the source holds now.';
  return refuse('source-unavailable', 'it no longer holds the pinned files.', undefined, hint);
}

/** `latest` moves the pin, `pinned` restores the copy, and `nothing` only looks at whether the source has moved. */
export type Wanted = 'latest' | 'pinned' | 'nothing';

/** Reaches one source. What goes wrong is added to `diagnostics`, at the source's place in its Registry. */
export async function fetchSource(
  root: string,
  declared: DeclaredSource,
  wanted: Wanted,
  diagnostics: Diagnostic[],
): Promise<Fetched | undefined> {
  const { label } = declared;
  const at = locateSource(declared);
  try {
    if (wanted !== 'nothing') return await (wanted === 'latest' ? read : readPinned)(root, declared);
    if (await hasMoved(root, declared))
      diagnostics.push(finding('source-moved', `${label} has changed since it was pinned.`, at));
  } catch (error) {
    for (const { code, message, hint } of findingsOf(error)) {
      const found = finding(
        code,
        `Cannot sync ${label}: ${message.replace('out of the project', 'out of the source')}`,
        at,
        hint,
      );
      diagnostics.push(wanted === 'nothing' ? { ...found, severity: 'warning' } : found);
    }
  }
  return undefined;
}
