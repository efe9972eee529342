import { COMMON_OPTIONS, type Options } from '../../src/cli/command.js';
import { COMMANDS } from '../../src/cli/commands.js';
import { optionUsage, usageOf } from '../../src/cli/help.js';
import { REPORTER_OPTIONS } from '../../src/cli/reporters.js';
import { CODES } from '../../src/diagnostics/codes.js';
import { compareText } from '../../src/standard/json.js';
import { KINDS } from '../../src/standard/objects.js';
import { schemaText } from '../../src/workspace/schemas.js';
import { table } from '../markdown-table.js';

interface Schema {
  description?: string;
  $ref?: string;
  type?: string | string[];
  const?: string;
  enum?: string[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  definitions?: Record<string, Schema>;
}

const NOTE = 'Made by `npm run generate`. Do not edit it by hand.';

const optionTable = (options: Options): string =>
  table(
    ['Option', 'Effect'],
    Object.entries(options).map(([name, option]) => [
      `\`${optionUsage(name, option)}\``,
      option.summary + (option.required ? ' (required)' : ''),
    ]),
  );

function commandsPage(): string {
  const sections = COMMANDS.map(
    (command) =>
      `## ${command.name}\n\n\`huoban ${usageOf(command)}\`\n\n${command.summary}.\n${command.options && Object.keys(command.options).length > 0 ? `\n${optionTable(command.options)}` : ''}`,
  );
  return [
    `# Commands\n\n${NOTE}\n\nEvery command takes these options:\n`,
    optionTable({ ...COMMON_OPTIONS, ...REPORTER_OPTIONS }),
    ...sections,
  ].join('\n');
}

function findingsPage(): string {
  const rows = Object.entries(CODES)
    .sort(([a], [b]) => compareText(a, b))
    .map(([code, { severity, loss, failure, meaning, hint }]) => [
      `\`${code}\``,
      loss ? 'loss' : failure ? 'error, exit 2' : severity,
      meaning,
      hint,
    ]);
  const intro =
    'An error exits with 1 unless it says 2. A loss is a warning, and an error under `compile --strict`. `huoban explain CODE` prints one row.';
  return `# Findings\n\n${NOTE}\n\n${intro}\n\n${table(['Code', 'Severity', 'Meaning', 'Usual fix'], rows)}`;
}

function fieldsPage(): string {
  const config = JSON.parse(schemaText('config')) as Schema;
  const types = {
    ...(JSON.parse(schemaText('object')) as Schema).definitions,
    ...config.definitions,
    Config: config,
  } as Record<string, Schema>;
  const resolved = (schema: Schema): Schema => types[schema.$ref?.split('/').at(-1) ?? ''] ?? schema;
  const listed = new Set<string>([...KINDS, 'Config']);
  const typeOf = (schema: Schema): string => {
    const name = schema.$ref?.split('/').at(-1);
    if (name && types[name]!.properties) return listed.add(name) && `[${name}](#${name.toLowerCase()})`;
    const { anyOf, items, additionalProperties: values, type, ...rest } = resolved(schema);
    const choices = rest.const === undefined ? rest.enum : [rest.const];
    if (choices) return choices.includes('claude') ? 'host id' : choices.map((choice) => `\`${choice}\``).join(', ');
    if (anyOf) return anyOf.map(typeOf).join(' or ');
    if (items) return `list of ${typeOf(items)}`;
    if (typeof values === 'object') return `map of ${typeOf(values)}`;
    return [type ?? 'any'].flat().join(' or ');
  };
  const sections: string[] = [];
  // The set grows as its types refer to others.
  for (const name of listed) {
    const { description, properties = {}, required = [] } = types[name]!;
    const rows = Object.entries(properties).map(([field, schema]) => [
      `\`${field}\`${required.includes(field) ? ' *' : ''}`,
      typeOf(schema),
      schema.description ?? resolved(schema).description ?? '',
    ]);
    sections.push(
      `## ${name}\n\n${description ? `${description}\n\n` : ''}${table(['Field', 'Type', 'Meaning'], rows)}`,
    );
  }
  const intro = '`*` marks a required field. [The standard](../standard.md) says which fields are our additions.';
  return [`# Fields\n\n${NOTE}\n\n${intro}\n`, ...sections].join('\n');
}

export const generate = (): Map<string, string> =>
  new Map([
    ['docs/reference/commands.md', commandsPage()],
    ['docs/reference/fields.md', fieldsPage()],
    ['docs/reference/findings.md', findingsPage()],
  ]);
