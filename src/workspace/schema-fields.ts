import { isMap, type ValuePath } from '../standard/json.js';
import { schemaText, type SchemaName } from './schemas.js';

/** The parts of a JSON Schema that findings are worded from. */
export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  definitions?: Record<string, Schema>;
  description?: string;
  const?: string;
  enum?: string[];
}

/** The fields of the map at a path, or of each item of the list there. */
export type FieldsAt = (path: ValuePath) => Map<string, Schema>;

const parsed = new Map<SchemaName, Schema>();

export function fieldLookup(name: SchemaName): FieldsAt {
  if (!parsed.has(name)) parsed.set(name, JSON.parse(schemaText(name)) as Schema);
  const root = parsed.get(name)!;
  const resolved = (schema: Schema): Schema =>
    schema.$ref ? { ...root.definitions![schema.$ref.replace('#/definitions/', '')], ...schema } : schema;
  const shapesOf = (written: Schema): Schema[] => {
    const schema = resolved(written);
    return (schema.anyOf ?? (schema.items && [schema.items]))?.flatMap(shapesOf) ?? [schema];
  };
  return (path) => {
    let shapes = [root];
    for (const key of path.filter((step) => typeof step === 'string')) {
      shapes = shapes.flatMap(({ properties = {}, additionalProperties }) => {
        const member = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
        return isMap(member) ? shapesOf(member) : [];
      });
    }
    const fields = shapes.flatMap(({ properties = {} }) => Object.entries(properties));
    return new Map(fields.flatMap(([key, schema]) => (key === '$schema' ? [] : [[key, resolved(schema)]])));
  };
}
