import { refuse } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { foldCase } from '../../files/paths.js';
import { featureOf, flatName, isEntryFeature, type AdapterFeature } from '../../hosts/adapter-places.js';
import { HOOK_FIELDS } from '../../hosts/dialects/hooks.js';
import { SERVER_FIELDS } from '../../hosts/dialects/mcp.js';
import type { Extensions, HostId } from '../../standard/envelope.js';
import { canonicalJson } from '../../standard/hash.js';
import { spelledHostFile, type SpelledHostFile } from '../../standard/host-file.js';
import { compact, type JsonMap } from '../../standard/json.js';
import type { AdapterSource } from '../../standard/kinds/adapter.js';
import { adapterFile, adaptersInUse, hostFacingName } from '../../workspace/adapter-sources.js';
import { isAdmitted } from '../../workspace/trust.js';
import { idOf, locate, type Entry, type Workspace } from '../../workspace/workspace.js';
import type { GeneratedSkill } from '../emission.js';
import { readDocument, sourceDocument, type ItemDocument } from './documents.js';

/** One skill, subagent, command, MCP server or hook, ready to be given to hosts. */
export interface Item {
  feature: AdapterFeature;
  /** The name that hosts know it by. */
  name: string;
  /** Its Adapter or, for a generated skill, the object that it is made from. */
  entry: Entry;
  /** Its front matter and body, or the fields of its server or hook. */
  common: JsonMap;
  hosts?: readonly HostId[];
  pins: SpelledHostFile[];
  extensions: Extensions;
  /** Its Markdown source; a generated skill has a document and no file. */
  file?: string;
  document?: ItemDocument;
}

/** Things of one key are versions of one another, and no host should get two of them. */
export function rivalKey({ feature, name, common }: Pick<Item, 'feature' | 'name' | 'common'>): string {
  if (feature === 'hooks') return `hooks:${canonicalJson([common.event, common.matcher ?? '', common.command])}`;
  // `git/log` and `Git-log` are one file where a host has no subfolders, or a disk no letter case.
  return `${feature}:${feature === 'mcp' ? name : foldCase(flatName(name))}`;
}

/** The fields of a server or hook, without those that say nothing. */
export function sourceFields(source: AdapterSource): JsonMap {
  const isEmpty = (value: unknown): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  const keys = source.type === 'hook' ? HOOK_FIELDS : SERVER_FIELDS;
  const fields = { ...source, transport: source.transport === 'sse' ? 'sse' : undefined };
  return compact(Object.fromEntries(keys.map((key) => [key, isEmpty(fields[key]) ? undefined : fields[key]])));
}

function adapterItem(disk: Disk, entry: Entry<'Adapter'>): Item {
  const { source, hosts, files = [], extensions } = entry.object.spec;
  const feature = featureOf(source);
  const item = {
    feature,
    name: hostFacingName(entry),
    entry,
    hosts,
    pins: files.map(spelledHostFile),
    extensions: { ...entry.object.extensions, ...extensions },
  };
  if (isEntryFeature(feature)) return { ...item, common: sourceFields(source) };
  const file =
    adapterFile(disk, entry) ?? refuse('adapter-source-missing', `${idOf(entry)} has no source file.`, locate(entry));
  const document = sourceDocument(disk, entry, file);
  return { ...item, file, document, common: document.values };
}

function generatedItem({ name, text, entry }: GeneratedSkill): Item {
  const document = readDocument(entry.file, text);
  return { feature: 'skills', name, entry, common: document.values, pins: [], extensions: {}, document };
}

/** Everything that goes to hosts. A synced Adapter needs a current review. */
export function itemsOf(workspace: Workspace, generatedSkills: readonly GeneratedSkill[] = []): Item[] {
  const admitted = adaptersInUse(
    workspace,
    generatedSkills.map(({ entry }) => entry),
  ).filter((entry) => isAdmitted(workspace, entry));
  return [...admitted.map((entry) => adapterItem(workspace.disk, entry)), ...generatedSkills.map(generatedItem)];
}
