import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { bundle, COMMONJS, inputs, writeBundle } from './build/bundle.js';
import { thirdPartyLicenses } from './build/licenses.js';
import { buildValidators } from './build/validators.js';

const LIBRARIES = 'src/libraries/entries';
// `--quick` rebuilds only huoban's own code and validators, over an earlier full build.
const isQuick = process.argv.includes('--quick');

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
  ...(isQuick ? [] : fs.readdirSync(LIBRARIES)).map((file) =>
    writeBundle(path.parse(file).name, { entryPoints: [`${LIBRARIES}/${file}`] }),
  ),
]);

if (!isQuick) {
  fs.writeFileSync('dist/THIRD-PARTY-LICENSES.txt', thirdPartyLicenses(inputs));
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json', '--noCheck'], {
    stdio: 'inherit',
  });
}
