import { collecting } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { parentOf } from '../../files/paths.js';
import type { HostId } from '../../standard/envelope.js';
import { HOST_CONFIG_FILE } from '../../standard/limits.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { cursor } from './cursor.js';
import type { Dialect, FoundRule } from './dialect.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';

/** The hosts that read permission rules from a project. */
export const DIALECTS: Readonly<Partial<Record<HostId, Dialect>>> = { claude, codex, gemini, opencode, cursor };

/** Whether a host reads rules from this path. */
export const isRulesFile = (dialect: Dialect, file: string): boolean =>
  'suffix' in dialect
    ? parentOf(file) === parentOf(dialect.file) && file.endsWith(dialect.suffix)
    : file === dialect.file;

export const readRules = (disk: Disk, dialect: Dialect, file = dialect.file): FoundRule[] => {
  const text = disk.text(file, HOST_CONFIG_FILE);
  return text === undefined ? [] : dialect.read(file, text);
};

/** The rules that a host ranks beside huoban's. A file that cannot be parsed has none. */
export const readNeighbours = (disk: Disk, dialect: Dialect): FoundRule[] =>
  (dialect.neighbours?.(disk) ?? []).flatMap((file) => collecting([], () => readRules(disk, dialect, file)) ?? []);
