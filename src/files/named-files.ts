import fs from 'node:fs';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';
import type { SizeLimit } from '../standard/limits.js';
import { refuseOverLimit } from './disk.js';
import { isFolderPath, realPath } from './root.js';
import { decodeText } from './text.js';

// A path that the caller typed may be anywhere, unlike one that comes from an object or the lock.

export function readNamedFile(named: string, cwd: string | undefined, limit: SizeLimit): string {
  const absolute = realPath(named, cwd);
  if (isFolderPath(absolute)) refuse('usage', `${named} is a folder, not a file.`, undefined, 'Name one file.');
  refuseOverLimit(named, fs.statSync(absolute).size, limit);
  return decodeText(fs.readFileSync(absolute), named);
}

/** Writes a file whole. One that holds other text is replaced only with `force`, and kept as `.bak`. */
export function writeNamedFile(named: string, cwd: string | undefined, text: string, force = false): void {
  const absolute = fs.existsSync(path.resolve(cwd ?? '.', named))
    ? realPath(named, cwd)
    : path.resolve(cwd ?? '.', named);
  if (fs.existsSync(absolute)) {
    if (decodeText(fs.readFileSync(absolute), named) === text) return;
    const hint = 'Name another file, or pass --force to replace it and keep a backup.';
    if (!force) refuse('output-occupied', `${named} already exists.`, { file: named }, hint);
    let backup = `${absolute}.bak`;
    for (let count = 2; fs.existsSync(backup); count++) backup = `${absolute}.${count}.bak`;
    fs.copyFileSync(absolute, backup);
  }
  const staged = `${absolute}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(absolute), { recursive: true });
  try {
    fs.writeFileSync(staged, text);
    fs.renameSync(staged, absolute);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}
