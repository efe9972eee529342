import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { GENERATED_FOLDERS, generatedBy, GENERATORS } from '../scripts/generated-files.js';

test('generated files match their sources (run `npm run generate` if not)', async () => {
  const expected = new Map<string, string>();
  for (const generator of GENERATORS) for (const [file, text] of await generatedBy(generator)) expected.set(file, text);
  for (const [file, text] of expected) expect(fs.existsSync(file) && fs.readFileSync(file, 'utf8'), file).toBe(text);

  const present = GENERATED_FOLDERS.filter((folder) => fs.existsSync(folder))
    .flatMap((folder) =>
      fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file)),
    )
    .filter((file) => fs.statSync(file).isFile())
    .map((file) => file.replaceAll(path.sep, '/'));
  expect(present.filter((file) => !expected.has(file))).toEqual([]);
});
