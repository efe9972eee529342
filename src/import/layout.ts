import path from 'node:path';
import { linkDestination } from '../compile/layout.js';
import type { Disk } from '../files/disk.js';
import { CONFIG_FILE, parentOf } from '../files/paths.js';
import type { Layout } from '../standard/config.js';
import type { SourceEdit } from '../workspace/authoring.js';
import type { Workspace } from '../workspace/workspace.js';
import type { FoundFile } from './adoption.js';

/** In a checkout without symlinks, a link is a file whose whole text is its target. Returns the links as they should be. */
export function flattenedLinks(disk: Disk, found: readonly Pick<FoundFile, 'path' | 'feature'>[]): Map<string, string> {
  const files = new Set(
    found.flatMap((file) => (file.feature === 'context' && disk.type(file.path) === 'file' ? file.path : [])),
  );
  return new Map(
    [...files].flatMap((file) => {
      const target = disk.stat(file).size < 200 ? disk.bytes(file)!.toString() : '';
      return /^\S+$/.test(target) && files.has(linkDestination(file, target)) && linkDestination(file, target) !== file
        ? [[file, target] as const]
        : [];
    }),
  );
}

/** Records in the config the symlinks and modes of adopted files. */
export function layoutEdits({ disk, config, configDocument }: Workspace, adopted: readonly FoundFile[]): SourceEdit[] {
  const layout: Layout = {};
  for (const file of adopted) {
    for (const [link, target] of Object.entries(file.links)) {
      const relative = path.posix.relative(`/${parentOf(link)}`, `/${disk.resolve(link)}`);
      layout[link] = { symlink: path.isAbsolute(target) ? relative : target };
    }
    const isOneFile = ['context', 'rules', 'agents', 'commands'].includes(file.feature);
    if (isOneFile && disk.stat(file.path).executable) layout[disk.resolve(file.path)] = { executable: true };
  }
  const source = { file: CONFIG_FILE, document: configDocument! };
  return Object.entries(layout).flatMap(([file, wanted]) =>
    Object.entries(wanted)
      .filter(([key, value]) => config.layout?.[file]?.[key as 'symlink'] !== value)
      .map(([key, value]): SourceEdit => ({ source, path: ['layout', file, key], value })),
  );
}
