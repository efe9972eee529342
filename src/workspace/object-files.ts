import { collecting, findingsOf, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import type { SourceDocument } from '../formats/document.js';
import { parseJson } from '../formats/json.js';
import { parseYaml } from '../formats/yaml.js';
import { API_VERSION } from '../standard/envelope.js';
import { formatPath, isMap, valueAt, type ValuePath } from '../standard/json.js';
import { MAX_OBJECTS, OBJECT_FILE } from '../standard/limits.js';
import { isKind, type HuobanObject, type Kind } from '../standard/objects.js';
import type { ObjectFile } from './discover.js';
import { kindFinding } from './kind-findings.js';
import { LAYER_PATH, markdownProfile } from './markdown-profile.js';
import { fieldLookup } from './schema-fields.js';
import { schemaFindings } from './schema-findings.js';
import { schemaErrors } from './schemas.js';
import type { Entry } from './workspace.js';

/** What went wrong in reading objects. */
export interface Faults {
  diagnostics: Diagnostic[];
  /** Words from whatever failed to load. A reference to one of them is no second mistake. */
  brokenNames: Set<string>;
  /** What is sound of each object that fails its schema, so that its references are checked in the same go. */
  faulty: Entry[];
}

export const noFaults = (): Faults => ({ diagnostics: [], brokenNames: new Set(), faulty: [] });

export function refuseTooManyObjects(count: number): void {
  if (count > MAX_OBJECTS) refuse('limit-exceeded', `There are more objects than the limit of ${MAX_OBJECTS}.`);
}

function within(document: SourceDocument, index: number): SourceDocument {
  return {
    value: valueAt(document.value, [index]),
    locate: (path, part) => document.locate([index, ...path], part),
    locateLine: (path, offset) => document.locateLine([index, ...path], offset),
    edit: (text, path, value) => document.edit(text, [index, ...path], value),
  };
}

/** A document that is a list holds an object in each item. */
function itemsOf(document: SourceDocument): SourceDocument[] {
  if (!Array.isArray(document.value)) return [document];
  refuseTooManyObjects(document.value.length);
  return document.value.map((_, index) => within(document, index));
}

function documentsOf({ file, profileName }: ObjectFile, text: string, diagnostics: Diagnostic[]): SourceDocument[] {
  if (profileName !== undefined) return [markdownProfile(file, text, profileName)];
  const documents = /\.json$/i.test(file)
    ? [parseJson(file, text)]
    : parseYaml(file, text, { onError: (error) => diagnostics.push(...findingsOf(error)) });
  return documents.flatMap(itemsOf).filter(({ value }) => value !== null && value !== undefined);
}

/** An object that fails its schema, less each field of its spec that has a mistake. */
function soundPart(kind: Kind, value: unknown): HuobanObject {
  const faulty = schemaErrors(kind.toLowerCase(), value).map(
    ({ instancePath }) => /^\/spec\/([^/]+)/.exec(instancePath)?.[1],
  );
  const [spec, name] = [valueAt(value, ['spec']), valueAt(value, ['metadata', 'name'])];
  const known = fieldLookup(kind.toLowerCase())(['spec']);
  const sound = Object.entries(isMap(spec) ? spec : {}).filter(([key]) => known.has(key) && !faulty.includes(key));
  const metadata = { name: typeof name === 'string' ? name : '' };
  return { apiVersion: API_VERSION, kind, metadata, spec: Object.fromEntries(sound) } as HuobanObject;
}

const frontMatterLabel = (path: ValuePath): string => formatPath(path.slice(LAYER_PATH.length)) || 'the front matter';

/** The names that a file which cannot be read as objects may have meant to give. */
const namesIn = ({ file, profileName }: ObjectFile, text = ''): string[] => [
  profileName ?? file.replace(/^.*\/|\.\w+$/g, ''),
  ...[...text.matchAll(/name["']?:\s*["']?([^\s"',}]+)/g)].map(([, name]) => name!),
];

type KindTest = (kind: Kind) => boolean;

function readObjectFile(disk: Disk, source: ObjectFile, faults: Faults, isWanted: KindTest): Entry[] {
  const { profileName, ...placement } = source;
  if (profileName !== undefined && !isWanted('Profile')) return [];
  const { diagnostics, brokenNames, faulty } = faults;
  const before = diagnostics.length;
  const text = collecting(diagnostics, () => disk.text(source.file, OBJECT_FILE));
  const documents = text === undefined ? [] : collecting(diagnostics, () => documentsOf(source, text, diagnostics));
  const label = profileName === undefined ? undefined : frontMatterLabel;
  const entries: Entry[] = [];
  let isObscure = diagnostics.length > before;
  for (const document of documents ?? []) {
    const { value } = document;
    const kind = valueAt(value, ['kind']);
    if (!isKind(kind)) {
      diagnostics.push(kindFinding(document));
      isObscure = true;
      continue;
    }
    if (!isWanted(kind)) continue;
    const findings = schemaFindings(kind.toLowerCase(), document, label);
    if (findings.length === 0) {
      entries.push({ object: value as HuobanObject, document, ...placement });
      continue;
    }
    for (const found of findings) diagnostics.push(found);
    const object = soundPart(kind, value);
    brokenNames.add(object.metadata.name);
    faulty.push({ object, document, ...placement });
  }
  if (isObscure) for (const name of namesIn(source, text)) brokenNames.add(name);
  return entries;
}

/** The valid objects in these files. Those of a kind that is not wanted are not checked. */
export function readObjectFiles(
  disk: Disk,
  files: readonly ObjectFile[],
  faults: Faults,
  isWanted: KindTest = () => true,
): Entry[] {
  refuseTooManyObjects(files.length);
  let count = 0;
  return files.flatMap((source) => {
    const entries = readObjectFile(disk, source, faults, isWanted);
    count += entries.length;
    refuseTooManyObjects(count + faults.faulty.length);
    return entries;
  });
}
