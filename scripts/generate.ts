import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { GENERATED_FOLDERS, generatedBy, GENERATORS } from './generated-files.js';

for (const generator of GENERATORS) {
  const files = await generatedBy(generator);
  const isSchemas = generator === GENERATORS[0];
  if (isSchemas) for (const folder of GENERATED_FOLDERS) fs.rmSync(folder, { recursive: true, force: true });
  for (const [file, text] of files) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  // The rest is made by the product, whose validators come from the schemas.
  if (isSchemas) execFileSync(process.execPath, [...process.execArgv, 'scripts/build.ts'], { stdio: 'inherit' });
}
