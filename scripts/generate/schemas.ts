import fs from 'node:fs';
import TJS from 'typescript-json-schema';
import { formatJson } from '../../src/files/change.js';
import { valueAt, withoutKeys } from '../../src/standard/json.js';
import { KINDS } from '../../src/standard/objects.js';

type Schema = { [key: string]: unknown; definitions?: Record<string, Schema> };

const DRAFT = 'http://json-schema.org/draft-07/schema#';
const REPORTS = 'src/standard/reports';

/** The definitions that a schema reaches, in name order. */
function reachable(schema: unknown, all: Record<string, Schema>): Record<string, Schema> {
  const names = new Set<string>();
  const visit = (node: unknown): void => {
    for (const [, name] of JSON.stringify(node).matchAll(/"#\/definitions\/([^"]+)"/g)) {
      if (!all[name!]) throw new Error(`No definition of ${name} was generated.`);
      if (names.has(name!)) continue;
      names.add(name!);
      visit(all[name!]);
    }
  };
  visit(schema);
  return Object.fromEntries([...names].sort().map((name) => [name, all[name]!]));
}

/** The generator keeps an alias's constraints only where a field has that type, and not in a list or a union. */
function restoreConstraints(all: Record<string, Schema>): void {
  const constraintsOf = (type: string, field: string): Schema =>
    withoutKeys(valueAt(all, [type, 'properties', field]) as Schema, ['description']);
  all.Capability = {
    description: 'A capability, as `<dns-name>/<camelCase>`.',
    ...constraintsOf('StageNeed', 'capability'),
  };
  const aliasesBeside = new Map([
    ['#/definitions/NamedRef', constraintsOf('NamedRef', 'name')],
    ['#/definitions/Budget', constraintsOf('Budget', 'bytes')],
  ]);
  const visit = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) return;
    const { anyOf } = node as { anyOf?: Schema[] };
    const alias = anyOf?.length === 2 && aliasesBeside.get(anyOf[0]!.$ref as string);
    if (alias) anyOf[1] = alias;
    Object.values(node).forEach(visit);
  };
  visit(all);
}

/** Every published schema by its path, made from the types in `src/standard`. */
export function generate(): Map<string, string> {
  // A file `reports/preflight-report.ts` publishes its type `PreflightReport`.
  const reports = (fs.existsSync(REPORTS) ? fs.readdirSync(REPORTS) : []).map((file) => file.replace('.ts', ''));
  const pascalCase = (name: string): string => name.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase());
  const roots = new Map([
    ...[...KINDS, 'Config'].map((type) => [type.toLowerCase(), type] as const),
    ...reports.map((name) => [name, pascalCase(name)] as const),
  ]);
  const files = [
    'src/standard/objects.ts',
    'src/standard/config.ts',
    ...reports.map((name) => `${REPORTS}/${name}.ts`),
  ];
  const program = TJS.getProgramFromFiles(files, {
    strict: true,
    target: 'es2022',
    module: 'esnext',
    moduleResolution: 'bundler',
    types: [],
    lib: ['es2023'],
  });
  const generator = TJS.buildGenerator(program, { required: true, noExtraProps: true, ignoreErrors: true }, files)!;
  const generated = generator.getSchemaForSymbols([...roots.values()]) as Schema;
  const all = generated.definitions!;
  restoreConstraints(all);
  const publish = (title: string, schema: Schema): string =>
    formatJson({ $schema: DRAFT, title, ...schema, definitions: reachable(schema, all) });
  const anyObject: Schema = {
    description: 'Any object of the Huoban standard.',
    type: 'object',
    required: ['kind'],
    properties: {
      apiVersion: { description: 'The version of the standard.', type: 'string', const: 'huoban.dev/v1alpha1' },
      kind: { description: "One of the standard's ten kinds.", type: 'string', enum: KINDS },
    },
    allOf: KINDS.map((kind) => ({
      if: { required: ['kind'], properties: { kind: { const: kind } } },
      // oxlint-disable-next-line unicorn/no-thenable
      then: { $ref: `#/definitions/${kind}` },
    })),
  };
  return new Map([
    ...[...roots].map(
      ([name, type]) => [`schemas/v1alpha1/${name}.schema.json`, publish(`Huoban ${type}`, all[type]!)] as const,
    ),
    ['schemas/v1alpha1/object.schema.json', publish('Huoban object', anyObject)],
  ]);
}
