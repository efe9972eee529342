import fs from 'node:fs';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';
import type { SizeLimit } from '../standard/limits.js';
import { refuseOverLimit } from './disk.js';
import { isFolderPath, realPath } from './root.js';
import { decodeText, normalizeText } from './text.js';

// A path that the caller typed may be anywhere, unlike one that comes from an object or the lock.

function refuseFolder(named: string, absolute: string): void {
  if (isFolderPath(absolute)) refuse('usage', `${named} is a folder, not a file.`, undefined, 'Name one file.');
}

export function readNamedBytes(named: string, cwd: string | undefined, limit: SizeLimit): Buffer {
  const absolute = realPath(named, cwd);
  refuseFolder(named, absolute);
  refuseOverLimit(named, fs.statSync(absolute).size, limit);
  return fs.readFileSync(absolute);
}

export const readNamedFile = (named: string, cwd: string | undefined, limit: SizeLimit): string =>
  decodeText(readNamedBytes(named, cwd, limit), named);

function backUp(absolute: string): void {
  let backup = `${absolute}.bak`;
  for (let count = 2; fs.existsSync(backup); count++) backup = `${absolute}.${count}.bak`;
  fs.copyFileSync(absolute, backup);
}

/** Writes a file whole. One that holds other text is replaced only with `force`, and kept as `.bak`. */
export function writeNamedFile(named: string, cwd: string | undefined, text: string, force = false): void {
  const typed = path.resolve(cwd ?? '.', named);
  const exists = fs.existsSync(typed);
  const absolute = exists ? realPath(typed) : typed;
  if (exists) {
    refuseFolder(named, absolute);
    if (normalizeText(fs.readFileSync(absolute, 'utf8')) === text) return;
    const hint = 'Name another file, or pass --force to replace it and keep a backup.';
    if (!force) refuse('output-occupied', `${named} already exists.`, { file: named }, hint);
    backUp(absolute);
  }
  const staged = `${absolute}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(absolute), { recursive: true });
  try {
    fs.writeFileSync(staged, text, { mode: exists ? fs.statSync(absolute).mode : 0o666 });
    fs.renameSync(staged, absolute);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}
