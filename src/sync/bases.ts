import { writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { LOCAL } from '../files/paths.js';
import type { Fingerprint } from './fingerprint.js';

// The text last written for each fingerprint, against which a hand edit is measured. A NUL, which no text holds, parts them.
const BASES_FILE = `${LOCAL}/state/bases.txt`;

export function readBases(disk: Disk): Map<Fingerprint, string> {
  const parts = disk.bytes(BASES_FILE)?.toString().split('\0') ?? [];
  return new Map(parts.flatMap((part, index) => (index % 2 ? [[parts[index - 1]!, part] as const] : [])));
}

export const writingBases = (bases: ReadonlyMap<Fingerprint, string>): Change =>
  writing(BASES_FILE, [...bases].flatMap(([key, text]) => (text.includes('\0') ? [] : [key, text])).join('\0'));
