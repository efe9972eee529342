import fs from 'node:fs';
import { refuse } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { Disk } from '../files/disk.js';
import { parseYaml } from '../formats/yaml.js';
import { packagePath } from '../libraries/bundles.js';
import { valueAt, type StringMap } from '../standard/json.js';

/** The names of the workflows that ship with huoban. */
export const packNames = (): string[] => new Disk(fs.realpathSync(packagePath('packs'))).folders('');

/** The text of each of a pack's files, by its path in the pack. */
export function shippedFiles(name: string): StringMap {
  const names = packNames();
  const hint = didYouMean(name, names) ?? `Name ${listOf(names, 'or')}.`;
  if (!names.includes(name)) refuse('unknown-pack', `There is no pack named "${name}".`, undefined, hint);
  const disk = new Disk(fs.realpathSync(packagePath('packs', name)));
  return Object.fromEntries(disk.walk('').map((file) => [file, disk.text(file)!]));
}

export interface PackSummary {
  name: string;
  description: string;
}

/** Each bundled workflow, and what it is for. */
export const listPacks = (): PackSummary[] =>
  packNames().map((name) => {
    const [flow] = parseYaml('flow.yaml', shippedFiles(name)['flow.yaml']!);
    return { name, description: valueAt(flow!.value, ['spec', 'description']) as string };
  });
