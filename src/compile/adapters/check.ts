import { collecting, finding, type Diagnostic, type Location } from '../../diagnostics/diagnostic.js';
import { didYouMean } from '../../diagnostics/wording.js';
import { baseName, normalizePath, pathProblem } from '../../files/paths.js';
import { headerFields } from '../../formats/front-matter.js';
import { ADAPTER_FEATURES, featureOf, isAdapterPath, isEntryFeature } from '../../hosts/adapter-places.js';
import { HOOK_FIELDS, hookEvents } from '../../hosts/dialects/hooks.js';
import { LONGEST_DESCRIPTION } from '../../hosts/dialects/skills.js';
import { spelledHostFile } from '../../standard/host-file.js';
import { formatPath, type ValuePath } from '../../standard/json.js';
import type { AdapterSource } from '../../standard/kinds/adapter.js';
import { findCredential, findEmbeddedCredential, NOT_A_CREDENTIAL } from '../../standard/secrets.js';
import { adapterFile, hostFacingName } from '../../workspace/adapter-sources.js';
import { idOf, locate, type Entry, type Workspace } from '../../workspace/workspace.js';
import { unknownHostFindings } from '../extension-keys.js';
import { sourceDocument, type ItemDocument } from './documents.js';

type AdapterEntry = Entry<'Adapter'>;
type Field = keyof AdapterSource;

const SOURCE = ['spec', 'source'];
// Within a longer text, `$NAME` may be meant for a shell.
const FOREIGN_VARIABLE = /\{env:\w+\}|^(?:Bearer )?\$[A-Z_][A-Z\d_]*$/;
const SKILL_NAME = /^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/;

function formOf({ type, url }: AdapterSource): { what: string; needs: Field[]; takes: readonly Field[] } {
  if (type === 'hook') return { what: 'a hook', needs: ['event', 'command'], takes: HOOK_FIELDS };
  if (type !== 'mcp') return { what: `a source of type ${type}`, needs: ['path'], takes: ['name', 'path'] };
  return url === undefined
    ? { what: 'an MCP server without a `url`', needs: ['command'], takes: ['name', 'command', 'args', 'env'] }
    : { what: 'an MCP server with a `url`', needs: ['url'], takes: ['name', 'url', 'headers', 'transport'] };
}

function checkFields(entry: AdapterEntry): Diagnostic[] {
  const { source } = entry.object.spec;
  const { what, needs, takes } = formOf(source);
  const extra = (Object.keys(source) as Field[]).filter((field) => field !== 'type' && !takes.includes(field));
  const found = [
    ...needs
      .filter((field) => !source[field])
      .map((field) =>
        finding('missing-field', `The field "${field}" is needed for ${what}.`, locate(entry, SOURCE, 'key')),
      ),
    ...extra.map((field) =>
      finding(
        'unknown-field',
        `The field "${field}" has no meaning for ${what}.`,
        locate(entry, [...SOURCE, field], 'key'),
        'Remove it, or correct `type`.',
      ),
    ),
  ];
  const { name, type } = source;
  if (
    name !== undefined &&
    type !== 'mcp' &&
    (normalizePath(name) !== name || pathProblem(name) || (type === 'skillMd' && name.includes('/')))
  ) {
    found.push(
      finding('unsafe-path', `"${name}" cannot be the name of a file or folder.`, locate(entry, [...SOURCE, 'name'])),
    );
  }
  return found;
}

/** Claude Code keeps adding events, so only a near miss is reported. */
function checkEvent(entry: AdapterEntry): Diagnostic[] {
  const { source, files } = entry.object.spec;
  const { event } = source;
  if (!event || files || hookEvents().includes(event)) return [];
  const similar = hookEvents().filter((known) => Math.abs(known.length - event.length) < 3);
  const hint = didYouMean(event, similar);
  const message = `No host is known to have the event "${event}".`;
  return hint ? [finding('unknown-hook-event', message, locate(entry, [...SOURCE, 'event']), hint)] : [];
}

function checkVariables(entry: AdapterEntry): Diagnostic[] {
  const { source } = entry.object.spec;
  const texts = (['args', 'env', 'headers'] as const).flatMap((field) =>
    Object.entries(source[field] ?? {}).map(([key, text]) => ({
      path: [field, field === 'args' ? Number(key) : key],
      text,
    })),
  );
  return [...texts, { path: ['url'], text: source.url ?? '' }].flatMap(({ path, text }) => {
    if (!FOREIGN_VARIABLE.test(text)) return [];
    const message = `${formatPath(path)} of ${idOf(entry)} has a variable that is not written as \`\${NAME}\`.`;
    return finding('variable-spelling', message, locate(entry, [...SOURCE, ...path]));
  });
}

function checkHostKeys(entry: AdapterEntry): Diagnostic[] {
  const { source, files = [], extensions = {} } = entry.object.spec;
  const feature = featureOf(source);
  const pins = files.map(spelledHostFile).flatMap(({ path }, index) => {
    const at = (): Location => locate(entry, ['spec', 'files', index]);
    const problem = pathProblem(path);
    if (problem) return finding('unsafe-path', `${path} ${problem}.`, at());
    if (normalizePath(path) === path && isAdapterPath(feature, path)) return [];
    return finding(
      'invalid-value',
      `No host keeps its ${ADAPTER_FEATURES[feature].noun}s at ${path}.`,
      at(),
      'Remove it, and huoban chooses the place.',
    );
  });
  return [...pins, ...unknownHostFindings(extensions, (key) => locate(entry, ['spec', 'extensions', key], 'key'))];
}

const credentialFinding = (entry: AdapterEntry, path: ValuePath, at: Location): Diagnostic[] =>
  entry.object.metadata.annotations?.[NOT_A_CREDENTIAL] === 'true'
    ? []
    : [finding('literal-credential', `${formatPath(path)} of ${idOf(entry)} looks like a credential.`, at)];

function checkCredentials(entry: AdapterEntry): Diagnostic[] {
  const { spec, extensions } = entry.object;
  if (!isEntryFeature(featureOf(spec.source))) return [];
  const path = findCredential({ spec: { source: spec.source, extensions: spec.extensions }, extensions });
  return path ? credentialFinding(entry, path, locate(entry, path)) : [];
}

const locateKey = (file: string, { header = '' }: ItemDocument, key: unknown): Location => ({
  file,
  line: headerFields(header).find((field) => field.key === key)?.line ?? 1,
  column: 1,
});

function checkSkill(entry: AdapterEntry, file: string, document: ItemDocument): Diagnostic[] {
  const { fields, header } = document;
  const warn = (key: string, problem: string): Diagnostic[] => [
    finding('skill-format', `The skill ${hostFacingName(entry)} ${problem}.`, locateKey(file, document, key)),
  ];
  const { name, description } = fields;
  if (header === undefined) return warn('', 'has no front matter on its first line');
  if (typeof description !== 'string' || !description.trim()) return warn('description', 'has no description');
  if (description.length > LONGEST_DESCRIPTION)
    return warn(
      'description',
      `has a description of ${description.length} characters, and the limit is ${LONGEST_DESCRIPTION}`,
    );
  if (typeof name !== 'string') return warn('name', 'has no name');
  if (!SKILL_NAME.test(name))
    return warn('name', 'needs a name of at most 64 lower-case letters, digits and single hyphens');
  return name === baseName(hostFacingName(entry)) ? [] : warn('name', `is named "${name}", unlike its folder`);
}

function checkFile({ disk, loose }: Workspace, entry: AdapterEntry): Diagnostic[] {
  const { path, type } = entry.object.spec.source;
  if (!path || type === 'mcp' || type === 'hook') return [];
  const file = adapterFile(disk, entry);
  if (file) {
    const document = sourceDocument(disk, entry, file);
    const secret = findEmbeddedCredential(document.fields);
    if (secret) return credentialFinding(entry, secret, locateKey(file, document, secret[0]));
    return type === 'skillMd' && entry.origin !== 'vendor' ? checkSkill(entry, file, document) : [];
  }
  const at = locate(entry, [...SOURCE, 'path']);
  const problem = pathProblem(normalizePath(path));
  if (problem) return [finding('unsafe-path', `${path} ${problem}.`, at)];
  // A loose object is often checked far from the files that it names.
  const missing = finding('adapter-source-missing', `There is no file ${path}.`, at);
  return [loose ? { ...missing, severity: 'warning' } : missing];
}

/** What is wrong with the Adapters and their sources. Companion files are checked when they are copied. */
export function checkAdapters(workspace: Workspace): Diagnostic[] {
  return workspace.all('Adapter').flatMap((entry) => {
    const stopped: Diagnostic[] = [];
    const inFile = collecting(stopped, () => checkFile(workspace, entry)) ?? [];
    const checks = entry.implied ? [] : [checkFields, checkEvent, checkVariables, checkHostKeys, checkCredentials];
    return [...checks.flatMap((check) => check(entry)), ...inFile, ...stopped];
  });
}
