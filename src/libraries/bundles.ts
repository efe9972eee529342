import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

// This file and every bundle that holds it are two folders below the package. In CommonJS bundles the URL is a path.
const ownPath = import.meta.url.startsWith('file:') ? fileURLToPath(import.meta.url) : import.meta.url;
const packageRoot = path.resolve(ownPath, '../../..');

/** The absolute path of a file that ships with huoban. */
export const packagePath = (...segments: string[]): string => path.join(packageRoot, ...segments);

/** Named for the Node that made it, since V8 accepts the cache of another minor version and then crashes. */
export const codeCacheOf = (bundle: string): string =>
  `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;

const loaded = new Map<string, unknown>();

/** Runs a bundle of `dist/bundles` on first use, from its V8 code cache if this Node built the package. */
export function loadBundle(name: string): unknown {
  if (!loaded.has(name)) {
    const filename = packagePath('dist', 'bundles', `${name}.js`);
    const cache = codeCacheOf(filename);
    const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
    const script = new Script(fs.readFileSync(filename, 'latin1'), { filename, cachedData });
    const module = { exports: {} };
    (script.runInThisContext() as (...scope: unknown[]) => void)(
      module,
      module.exports,
      createRequire(filename),
      filename,
    );
    loaded.set(name, module.exports);
  }
  return loaded.get(name);
}
