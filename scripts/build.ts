import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { bundle, COMMONJS, inputs, writeBundle } from './build/bundle.js';
import { thirdPartyLicenses } from './build/licenses.js';
import { buildTypes } from './build/types.js';
import { buildValidators } from './build/validators.js';

const LIBRARIES = 'src/libraries/entries';
// `--quick` builds over an earlier full build, and keeps its types and its bundles of unchanged libraries.
const isQuick = process.argv.includes('--quick');

const changedAt = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function buildLibrary(file: string): Promise<void> {
  const { name } = path.parse(file);
  const entry = `${LIBRARIES}/${file}`;
  if (changedAt(entry) > changedAt(`dist/bundles/${name}.js`)) await writeBundle(name, { entryPoints: [entry] });
}

if (!isQuick) fs.rmSync('dist', { recursive: true, force: true });

await Promise.all([
  buildValidators(),
  writeBundle('cli', { entryPoints: ['src/cli/main.ts'] }),
  writeBundle('hook', { entryPoints: ['src/cli/hook-main.ts'] }),
  bundle({
    ...COMMONJS,
    entryPoints: ['src/cli/bin.ts'],
    outfile: 'dist/bin/huoban.cjs',
    banner: { js: '#!/usr/bin/env node' },
  }),
  bundle({ format: 'esm', entryPoints: ['src/index.ts'], outfile: 'dist/lib/index.js' }),
  ...fs.readdirSync(LIBRARIES).map(buildLibrary),
]);

execFileSync(process.execPath, [...process.execArgv, 'scripts/build/warm-cache.ts'], { stdio: 'pipe' });

if (!isQuick) {
  fs.writeFileSync('dist/THIRD-PARTY-LICENSES.txt', thirdPartyLicenses(inputs));
  buildTypes();
}
