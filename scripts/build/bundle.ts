import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import { Script } from 'node:vm';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { codeCacheOf } from '../../src/libraries/bundles.js';

export const inputs = new Set<string>();

const COMMON: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  legalComments: 'none',
  logLevel: 'warning',
  metafile: true,
};

export async function bundle(options: BuildOptions): Promise<string> {
  const { metafile, outputFiles } = await build({ ...COMMON, ...options });
  for (const input of Object.keys(metafile!.inputs)) inputs.add(input);
  return outputFiles?.[0]?.text ?? '';
}

/** Saves start-up time that the bundler's own interop, and one table that we never use, would take. */
const leanImports: Plugin = {
  name: 'lean-imports',
  setup(plugin) {
    // A default import of a built-in would copy all of its properties, once for each file that has one.
    plugin.onResolve({ filter: /^node:(?:fs|os|path)$/ }, ({ path: name, importer, namespace }) =>
      namespace === 'file' && !importer.includes('node_modules') ? { path: name, namespace: 'builtin' } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: 'builtin' }, ({ path: name }) => ({
      contents: `export default require('${name}');`,
    }));
    plugin.onResolve({ filter: /^\.\/string-intern/ }, ({ resolveDir }) => ({
      path: path.join(resolveDir, 'string-intern.js'),
      sideEffects: false,
    }));
  },
};

/** In Node 20 a literal that starts with a spread gets new hidden classes each time, which doubles js-yaml's time. */
const steadyYamlState: Plugin = {
  name: 'steady-yaml-state',
  setup(plugin) {
    plugin.onLoad({ filter: /node_modules[\\/]js-yaml[\\/]/ }, ({ path: file }) => ({
      contents: fs.readFileSync(file, 'utf8').replace(/(?<=const state = \{)(?=\s*\.\.\.)/g, 'unused: 0,'),
    }));
  },
};

export const COMMONJS: BuildOptions = {
  plugins: [leanImports, steadyYamlState],
  format: 'cjs',
  minify: true,
  define: { 'import.meta.url': '__filename' },
  supported: { 'dynamic-import': false },
};

// The command's cache is made by running it. Caches of the others would add megabytes to the install,
// and no everyday command loads them.
const NO_EAGER_CACHE = /^(?:cli|mcp|check-verbosely|graph|programs|prompts|tomlPatch|watch)/;

/** An eager cache holds every function compiled, and spares the command all of that work. */
function codeCache(source: string): Buffer {
  v8.setFlagsFromString('--no-lazy');
  const script = new Script(source);
  v8.setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** Writes a bundle for `loadBundle`: one ASCII function expression, and its code cache. */
export async function writeBundle(name: string, entry: Pick<BuildOptions, 'entryPoints' | 'stdin'>): Promise<void> {
  const code = await bundle({ ...COMMONJS, ...entry, write: false });
  const ascii = code.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const source = `(function(module,exports,require,__filename){${ascii}})`;
  const file = path.join('dist', 'bundles', `${name}.js`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, source);
  if (NO_EAGER_CACHE.test(name)) fs.rmSync(codeCacheOf(file), { force: true });
  else fs.writeFileSync(codeCacheOf(file), codeCache(source));
}
