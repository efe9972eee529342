import fs from 'node:fs';
import { Ajv, type Options } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { writeBundle } from './bundle.js';

const FOLDER = 'schemas/v1alpha1';

function ajvWith(names: string[], options: Options): Ajv {
  const ajv = new Ajv({
    ...options,
    code: { source: true },
    allowUnionTypes: true,
    messages: false,
    validateSchema: false,
  });
  ajv.addKeyword('markdownDescription');
  for (const name of names)
    ajv.addSchema(JSON.parse(fs.readFileSync(`${FOLDER}/${name}.schema.json`, 'utf8')) as object, name);
  return ajv;
}

const fromCode = (contents: string): { stdin: { contents: string; resolveDir: string } } => ({
  stdin: { contents, resolveDir: '.' },
});

/** Precompiles a small validator for each schema, and one bundle of those that report every error. */
export async function buildValidators(): Promise<void> {
  const names = fs
    .readdirSync(FOLDER)
    .map((file) => file.replace('.schema.json', ''))
    .filter((name) => name !== 'object');
  const quick = ajvWith(names, { inlineRefs: false });
  const verbose = ajvWith(names, { allErrors: true, verbose: true, inlineRefs: false });
  await Promise.all([
    ...names.map((name) => writeBundle(`check-${name}`, fromCode(standaloneCode(quick, quick.getSchema(name))))),
    writeBundle(
      'check-verbosely',
      fromCode(standaloneCode(verbose, Object.fromEntries(names.map((name) => [name, name])))),
    ),
  ]);
}
