import { collecting, finding, findingsOf, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import type { SourceDocument } from '../formats/document.js';
import { parseJson } from '../formats/json.js';
import { parseYaml } from '../formats/yaml.js';
import { formatPath, isMap, valueAt, type ValuePath } from '../standard/json.js';
import { OBJECT_FILE } from '../standard/limits.js';
import { FRAGMENTS, isKind, KINDS, type HuobanObject } from '../standard/objects.js';
import type { ObjectFile } from './discover.js';
import { LAYER_PATH, markdownProfile } from './markdown-profile.js';
import { schemaFindings } from './schema-findings.js';
import type { Entry } from './workspace.js';

export interface ReadObjects {
  entries: Entry[];
  diagnostics: Diagnostic[];
  /** Words from whatever failed to load. A reference to one of them is no second mistake. */
  brokenNames: Set<string>;
}

function within(document: SourceDocument, index: number): SourceDocument {
  return {
    value: valueAt(document.value, [index]),
    locate: (path, part) => document.locate([index, ...path], part),
    locateLine: (path, offset) => document.locateLine([index, ...path], offset),
    edit: (text, path, value) => document.edit(text, [index, ...path], value),
  };
}

function documentsOf({ file, profileName }: ObjectFile, text: string, diagnostics: Diagnostic[]): SourceDocument[] {
  if (profileName !== undefined) return [markdownProfile(file, text, profileName)];
  const documents = /\.json$/i.test(file)
    ? [parseJson(file, text)]
    : parseYaml(file, text, { onError: (error) => diagnostics.push(...findingsOf(error)) });
  return documents
    .flatMap((document) =>
      Array.isArray(document.value) ? document.value.map((_, index) => within(document, index)) : document,
    )
    .filter(({ value }) => value !== null && value !== undefined);
}

/** What is wrong with one document as an object. */
export function objectFindings(document: SourceDocument, label?: (path: ValuePath) => string): Diagnostic[] {
  const { value } = document;
  if (!isMap(value)) {
    return [
      finding(
        'invalid-value',
        'This is not an object.',
        document.locate([]),
        'Write a map with apiVersion, kind, metadata and spec.',
      ),
    ];
  }
  const { kind } = value;
  if (isKind(kind)) return schemaFindings(kind.toLowerCase(), document, label);
  if (kind === undefined) {
    const typo = Object.keys(value).find((key) => didYouMean(key, ['kind']));
    if (typo)
      return [
        finding('unknown-field', `Unknown field "${typo}".`, document.locate([typo], 'key'), 'Did you mean "kind"?'),
      ];
    return [
      finding(
        'missing-field',
        'This object lacks the field "kind".',
        document.locate([]),
        `Add "kind": one of ${KINDS.join(', ')}.`,
      ),
    ];
  }
  const name = typeof kind === 'string' ? kind : JSON.stringify(kind);
  const home = FRAGMENTS.get(name);
  const message = home ? `${name} is not a kind; it lives in ${home}.` : `There is no kind "${name}".`;
  return [
    finding('unknown-kind', message, document.locate(['kind']), home ? `Move it to ${home}.` : didYouMean(name, KINDS)),
  ];
}

const frontMatterLabel = (path: ValuePath): string => formatPath(path.slice(LAYER_PATH.length)) || 'the front matter';

/** Adds the objects of one file, and what is wrong with them, to `read`. */
export function readObjectFile(disk: Disk, source: ObjectFile, read: ReadObjects): void {
  const { profileName, ...placement } = source;
  const before = read.diagnostics.length;
  const text = collecting(read.diagnostics, () => disk.text(source.file, OBJECT_FILE));
  const documents =
    text === undefined ? [] : collecting(read.diagnostics, () => documentsOf(source, text, read.diagnostics));
  for (const document of documents ?? []) {
    const findings = objectFindings(document, profileName === undefined ? undefined : frontMatterLabel);
    for (const found of findings) read.diagnostics.push(found);
    if (findings.length === 0) read.entries.push({ object: document.value as HuobanObject, document, ...placement });
  }
  if (read.diagnostics.length === before) return;
  read.brokenNames.add(profileName ?? source.file.replace(/^.*\/|\.\w+$/g, ''));
  for (const [, name] of text?.matchAll(/name["']?:\s*["']?([^\s"',}]+)/g) ?? []) read.brokenNames.add(name!);
}
