import { refuse } from '../diagnostics/diagnostic.js';
import { formatJson } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { normalizePath, pathProblem, WORKSPACE } from '../files/paths.js';
import { compact, compareText, isMap, type StringMap } from '../standard/json.js';
import type { RegistrySource } from '../standard/kinds/registry.js';
import { OBJECT_FILE } from '../standard/limits.js';
import type { HuobanObject } from '../standard/objects.js';

export const PINS_FILE = `${WORKSPACE}/pins.json`;
export const VENDOR = `${WORKSPACE}/vendor`;
const PINS_VERSION = 1;

/** The version of one source that is in use. */
export interface Pin {
  registry: string;
  /** As `publicSource` gives it. */
  source: RegistrySource;
  /** Where the copy is, below `.huoban/vendor`. */
  folder: string;
  commit?: string;
  /** The hash of each file, by its path in the copy. */
  files: StringMap;
}

export const pinFolder = ({ folder }: Pin): string => `${VENDOR}/${folder}`;

/** A URL without its password, token or query. SSH's user name is no secret, and part of the address. */
export const publicUrl = (url: string): string =>
  /^(?:git\+)?ssh:/i.test(url)
    ? url.replace(/^([^/]*\/\/[^/:@]*):[^/]*@/, '$1@')
    : url.replace(/^([a-z][\w+.-]*:\/\/)(?:[^/]*@|[^/:]*:(?!\d*\/).*@)?([^?]*).*/is, '$1$2');

/** A source in its one spelling, fit to store and print. */
export const publicSource = ({ type, url, ref, path }: RegistrySource): RegistrySource =>
  compact({ type, url: url && publicUrl(url), ref, path: normalizePath(path ?? '') || undefined });

/** An object that is fit to print. */
export const publicObject = (object: HuobanObject): HuobanObject =>
  object.kind === 'Registry'
    ? { ...object, spec: { ...object.spec, sources: object.spec.sources.map(publicSource) } }
    : object;

/** Sources with the same key share a pin. */
export const sourceKey = (registry: string, source: RegistrySource): string =>
  JSON.stringify([registry, publicSource(source)]);

export function sourceLabel(source: RegistrySource): string {
  const { url, ref, path } = publicSource(source);
  return url ? `${url}${ref ? `#${ref}` : ''}${path ? ` (${path})` : ''}` : (path ?? '.');
}

export const isCommitId = (text: string): boolean => /^(?:[\da-f]{40}|[\da-f]{64})$/.test(text);

const isPlainPath = (file: string): boolean => file !== '' && !pathProblem(file) && normalizePath(file) === file;

const isStringMap = (value: unknown): value is StringMap =>
  isMap(value) && Object.values(value).every((item) => typeof item === 'string');

function isPin(value: unknown): value is Pin {
  if (!isMap(value)) return false;
  const { registry, source, folder, commit, files } = value;
  return (
    typeof registry === 'string' &&
    isStringMap(source) &&
    typeof folder === 'string' &&
    isPlainPath(folder) &&
    folder.split('/').length === 2 &&
    (source.type !== 'git' || (typeof commit === 'string' && isCommitId(commit))) &&
    isStringMap(files) &&
    Object.keys(files).every(isPlainPath)
  );
}

const refusePins = (problem: string, hint?: string, line = 1): never =>
  refuse('pins-invalid', `${PINS_FILE} ${problem}.`, { file: PINS_FILE, line, column: 1 }, hint);

function parsePins(text: string): unknown {
  const marker = text.search(/^<{7}/m);
  if (marker >= 0) {
    const hint = 'Keep one side of each conflict, then run `huoban registry sync`.';
    refusePins('has conflicting pins from a merge', hint, text.slice(0, marker).split('\n').length);
  }
  try {
    return JSON.parse(text);
  } catch {
    return refusePins('is not valid JSON');
  }
}

export function readPins(disk: Disk): Pin[] {
  const text = disk.text(PINS_FILE, { bytes: OBJECT_FILE.bytes * 16, subject: 'the pins' });
  if (text === undefined) return [];
  const value = parsePins(text);
  if (!isMap(value) || typeof value.version !== 'number') return refusePins('has no format version');
  if (value.version > PINS_VERSION) {
    refusePins(`has format version ${value.version}, and this huoban reads up to ${PINS_VERSION}`, 'Upgrade huoban.');
  }
  const { pins } = value;
  if (!Array.isArray(pins) || !pins.every(isPin)) return refusePins('has a pin that huoban did not write');
  const keys = pins.flatMap((pin) => [pin.folder, sourceKey(pin.registry, pin.source)]);
  if (new Set(keys).size < keys.length) refusePins('has two pins for one source', 'Keep one of them.');
  return pins;
}

export const formatPins = (pins: readonly Pin[]): string =>
  formatJson({ version: PINS_VERSION, pins: pins.toSorted((a, b) => compareText(a.folder, b.folder)) });
