import fs from 'node:fs';
import type { ErrorObject } from 'ajv';
import { loadBundle, packagePath } from '../libraries/bundles.js';

/** The name of a published schema, such as `profile` or `config`. */
export type SchemaName = string;

type Validator = ((value: unknown) => boolean) & { errors?: ErrorObject[] };

export const schemaPath = (name: SchemaName): string => packagePath('schemas', 'v1alpha1', `${name}.schema.json`);

export const schemaText = (name: SchemaName): string => fs.readFileSync(schemaPath(name), 'utf8');

/** A small validator decides; the large one that explains is loaded only for a value that fails. */
export function schemaErrors(name: SchemaName, value: unknown): ErrorObject[] {
  if ((loadBundle(`check-${name}`) as Validator)(value)) return [];
  const explain = (loadBundle('check-verbosely') as Record<string, Validator>)[name]!;
  explain(value);
  return explain.errors ?? [];
}
