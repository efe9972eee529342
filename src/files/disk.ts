import fs from 'node:fs';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';
import { compareText } from '../standard/json.js';
import type { SizeLimit } from '../standard/limits.js';
import type { Change } from './change.js';
import { baseName, foldCase, joinPath, normalizePath, parentOf, pathProblem, relativePath } from './paths.js';
import { decodeText } from './text.js';

export type FileType = 'file' | 'folder' | 'link' | 'other';

const MOST_LINK_HOPS = 40;
const ANY_FILE: SizeLimit = { bytes: 256 * 2 ** 20, subject: 'any file that huoban reads' };

const typeOf = (entry: fs.Dirent): FileType =>
  entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'other';

export function refuseOverLimit(file: string, size: number, limit: SizeLimit): void {
  if (size <= limit.bytes) return;
  refuse('limit-exceeded', `${file} is over the limit of ${limit.bytes / 2 ** 20} MiB for ${limit.subject}.`, { file });
}

let probe: Buffer | undefined;

/** Most files fit one read, and asking for their size first would cost more than reading them. */
function readIfSmall(absolute: string): Buffer | undefined {
  probe ??= Buffer.allocUnsafeSlow(64 * 1024);
  const descriptor = fs.openSync(absolute, 'r');
  try {
    const size = fs.readSync(descriptor, probe, 0, probe.length, 0);
    return size < probe.length ? Buffer.from(probe.subarray(0, size)) : undefined;
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * A project's files, as one operation sees them. No path or symlink leads out of the project, into `.git`
 * or into a nested repository. Listings are remembered, so open a new Disk to see later changes.
 */
export class Disk {
  /** The absolute, real path of the project. */
  readonly root: string;
  readonly #pending = new Map<string, Change>();
  readonly #pendingNames = new Map<string, Map<string, FileType | undefined>>();
  readonly #listings = new Map<string, Map<string, FileType>>();
  readonly #foldedNames = new Map<string, Map<string, string>>();
  readonly #realFolders = new Map<string, string>([['', '']]);

  /** `pending` changes are seen as if they were made. */
  constructor(root: string, pending: Iterable<Change> = []) {
    this.root = root;
    for (const change of pending) {
      this.#pending.set(change.path, change);
      const type = ({ write: 'file', link: 'link', remove: undefined } as const)[change.type];
      this.#expect(change.path, type);
      for (let folder = parentOf(change.path); type && folder; folder = parentOf(folder))
        this.#expect(folder, 'folder');
    }
  }

  #expect(file: string, type: FileType | undefined): void {
    const names = this.#pendingNames.get(parentOf(file)) ?? new Map<string, FileType | undefined>();
    this.#pendingNames.set(parentOf(file), names.set(baseName(file), type));
  }

  with(changes: Iterable<Change>): Disk {
    return new Disk(this.root, [...this.#pending.values(), ...changes]);
  }

  /** For paths that `resolve` or `place` returned. */
  absolute(real: string): string {
    return `${this.root}${path.sep}${real}`;
  }

  #listing(realFolder: string): Map<string, FileType> {
    let listing = this.#listings.get(realFolder);
    if (listing) return listing;
    listing = new Map();
    if (realFolder === '' || this.#typeAt(realFolder) === 'folder') {
      const pendingNames = this.#pendingNames.get(realFolder);
      if (!pendingNames || fs.lstatSync(this.absolute(realFolder), { throwIfNoEntry: false })?.isDirectory()) {
        for (const entry of fs.readdirSync(this.absolute(realFolder), { withFileTypes: true })) {
          listing.set(entry.name, typeOf(entry));
        }
      }
      for (const [name, type] of pendingNames ?? []) {
        if (!type) listing.delete(name);
        else if (type !== 'folder' || listing.get(name) !== 'link') listing.set(name, type);
      }
    }
    this.#listings.set(realFolder, listing);
    return listing;
  }

  #typeAt(real: string): FileType | undefined {
    return real === '' ? 'folder' : this.#listing(parentOf(real)).get(baseName(real));
  }

  #follow(placed: string, asked: string, hops: number): string {
    if (this.#typeAt(placed) !== 'link') return placed;
    if (hops > MOST_LINK_HOPS) refuse('unsafe-path', `${asked} is a symlink that leads in a circle.`, { file: asked });
    const target = this.linkTarget(placed);
    const next = path.isAbsolute(target) ? relativePath(this.root, target) : joinPath(parentOf(placed), target);
    return this.#follow(this.#place(normalizePath(next), asked, hops + 1), asked, hops + 1);
  }

  #realFolder(folder: string, asked: string, hops: number): string {
    let real = this.#realFolders.get(folder);
    if (real === undefined) {
      real = this.#follow(this.#place(folder, asked, hops), asked, hops);
      if (real && this.#listing(real).has('.git')) {
        refuse('unsafe-path', `${asked} is inside the nested repository ${real}.`, { file: asked });
      }
      this.#realFolders.set(folder, real);
    }
    return real;
  }

  #place(file: string, asked: string, hops: number): string {
    const problem = pathProblem(file);
    if (problem)
      refuse('unsafe-path', `${asked} ${hops ? `has a symlink that ${problem}` : problem}.`, { file: asked });
    return file && joinPath(this.#realFolder(parentOf(file), asked, hops), baseName(file));
  }

  /** Where the path's own entry is: symlinks among its folders are followed, but not one at its end. */
  place(file: string): string {
    return this.#place(file, file, 0);
  }

  /** Where the path leads once every symlink is followed. It need not exist. */
  resolve(file: string): string {
    return this.#follow(this.place(file), file, 0);
  }

  /** What is at the path, in exactly this letter case, without following a symlink at its end. */
  type(file: string): FileType | undefined {
    return this.#typeAt(this.place(file));
  }

  /** An existing path that differs from this one only in letter case, and so is the same on macOS and Windows. */
  caseTwin(file: string): string | undefined {
    const placed = this.place(file);
    if (this.#typeAt(placed)) return undefined;
    const folder = parentOf(placed);
    if (!this.#typeAt(folder)) return this.caseTwin(folder);
    if (!this.#foldedNames.has(folder)) {
      this.#foldedNames.set(folder, new Map([...this.#listing(folder).keys()].map((name) => [foldCase(name), name])));
    }
    const twin = this.#foldedNames.get(folder)!.get(foldCase(baseName(placed)));
    return twin && joinPath(folder, twin);
  }

  isFile(file: string): boolean {
    return this.#typeAt(this.resolve(file)) === 'file';
  }

  isFolder(file: string): boolean {
    return this.#typeAt(this.resolve(file)) === 'folder';
  }

  isRepository(folder: string): boolean {
    return this.#listing(this.resolve(folder)).has('.git');
  }

  linkTarget(file: string): string {
    const placed = this.place(file);
    const pending = this.#pending.get(placed);
    return pending?.type === 'link' ? pending.target : fs.readlinkSync(this.absolute(placed)).replaceAll(path.sep, '/');
  }

  /** A folder's entries in name order; none if there is no such folder. */
  list(folder: string): [name: string, type: FileType][] {
    return [...this.#listing(this.#realFolder(folder, folder, 0))].sort(([a], [b]) => compareText(a, b));
  }

  /** The paths of a folder's subfolders, in name order. */
  folders(folder: string): string[] {
    const listing = this.#listing(this.#realFolder(folder, folder, 0));
    const children = [...listing.keys()]
      .filter((name) => listing.get(name) === 'folder')
      .map((name) => joinPath(folder, name));
    return children.filter((child) => !pathProblem(child)).sort();
  }

  /** The files and symlinks below a folder, in path order. It enters no symlink and no repository. */
  walk(folder: string, enters: (folder: string) => boolean = () => true): string[] {
    const found: string[] = [];
    const visit = (parent: string): void => {
      for (const [name, type] of this.list(parent)) {
        const child = joinPath(parent, name);
        if (type === 'other' || pathProblem(child)) continue;
        if (type !== 'folder') found.push(child);
        else if (enters(child) && !this.isRepository(child)) visit(child);
      }
    };
    visit(folder);
    return found;
  }

  stat(file: string): { size: number; executable: boolean } {
    return this.#statAt(this.resolve(file));
  }

  #statAt(real: string): { size: number; executable: boolean } {
    const pending = this.#pending.get(real);
    if (pending?.type === 'write')
      return { size: Buffer.byteLength(pending.content), executable: !!pending.executable };
    const { size, mode } = fs.statSync(this.absolute(real));
    return { size, executable: (mode & 0o100) !== 0 };
  }

  /** The file's bytes, or `undefined` if there is no such file. */
  bytes(file: string, limit = ANY_FILE): Buffer | undefined {
    const real = this.resolve(file);
    if (this.#typeAt(real) !== 'file') return undefined;
    const pending = this.#pending.get(real);
    const small = pending ? undefined : readIfSmall(this.absolute(real));
    refuseOverLimit(file, small?.length ?? this.#statAt(real).size, limit);
    return small ?? (pending?.type === 'write' ? Buffer.from(pending.content) : fs.readFileSync(this.absolute(real)));
  }

  /** The file's normalised text, or `undefined` if there is no such file. */
  text(file: string, limit?: SizeLimit): string | undefined {
    const bytes = this.bytes(file, limit);
    return bytes && decodeText(bytes, file);
  }
}
