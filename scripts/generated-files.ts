import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

type Files = Map<string, string>;

const FOLDER = path.join(import.meta.dirname, 'generate');

/** Each file in `generate/` exports `generate`, which gives text by path. The schemas come first. */
export const GENERATORS = ['schemas.ts', ...fs.readdirSync(FOLDER).filter((file) => file !== 'schemas.ts')];

/** Folders that hold nothing but generated files. */
export const GENERATED_FOLDERS = ['schemas', 'generated'];

export async function generatedBy(generator: string): Promise<Files> {
  const module = (await import(pathToFileURL(path.join(FOLDER, generator)).href)) as {
    generate(): Files | Promise<Files>;
  };
  return module.generate();
}
