import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export type Files = Record<string, string>;

const folders: string[] = [];

/** A new folder with these files, which lasts until `clearScratch`. */
export function scratch(files: Files = {}): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'huoban-bench-'));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), text);
  }
}

export function remove(folder: string, ...paths: string[]): void {
  for (const each of paths) fs.rmSync(path.join(folder, each), { recursive: true, force: true });
}

/** Makes a function that removes whatever has since been added to the top of the folder or of its `.huoban`. */
export function resetter(folder: string): () => void {
  const list = (parent: string): string[] =>
    fs.existsSync(path.join(folder, parent))
      ? fs.readdirSync(path.join(folder, parent)).map((name) => path.join(parent, name))
      : [];
  const entries = (): string[] => [...list(''), ...list('.huoban')];
  const original = new Set(entries());
  return () => remove(folder, ...entries().filter((entry) => !original.has(entry)));
}

export function clearScratch(): void {
  for (const folder of folders.splice(0)) remove(folder, '');
}
