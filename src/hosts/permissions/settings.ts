import type { Disk } from '../../files/disk.js';
import { readSettings } from '../../formats/settings.js';
import { valueAt, type JsonMap } from '../../standard/json.js';

const parsed = new WeakMap<Disk, Map<string, JsonMap | undefined>>();

/** One value of a host's settings. A plan asks for several, and the file is parsed once. */
export function settingAt(disk: Disk, file: string, key: readonly string[]): unknown {
  const files = parsed.get(disk) ?? new Map<string, JsonMap | undefined>();
  if (!files.has(file)) parsed.set(disk, files.set(file, readSettings(disk, file)?.value));
  return valueAt(files.get(file), key);
}
