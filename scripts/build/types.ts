import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const FOLDER = path.resolve('dist/types');
const RELATIVE_IMPORT = /(?:from |import\(?\s*)['"](\.[^'"]+)\.js['"]/g;

/** Writes the declarations of the public library, and keeps only the files that its entry reaches. */
export function buildTypes(): void {
  const tsc = ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json', '--noCheck'];
  execFileSync(process.execPath, tsc, { stdio: 'inherit' });

  const reached = new Set([path.join(FOLDER, 'index.d.ts')]);
  for (const file of reached) {
    for (const [, specifier] of fs.readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)) {
      reached.add(path.resolve(path.dirname(file), `${specifier}.d.ts`));
    }
  }
  const declarations = [...reached].map((file) => ({ file, text: fs.readFileSync(file, 'utf8') }));
  fs.rmSync(FOLDER, { recursive: true });
  for (const { file, text } of declarations) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // Only inner modules name Buffer, and it would make every user install Node's types.
    fs.writeFileSync(file, text.replace(/\bBuffer\b/g, 'Uint8Array'));
  }
}
