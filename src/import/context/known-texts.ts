import { isWithin } from '../../files/paths.js';
import type { Host } from '../../hosts/host.js';
import { hostRows } from '../../hosts/lookup.js';
import { scopeKey, type RuleScope } from '../../hosts/rules.js';
import { directoryOf, layerSources, type LayerSource } from '../../profile/layer-source.js';
import { profilesInForce } from '../../profile/order.js';
import { spelledHostFile } from '../../standard/host-file.js';
import { groupBy } from '../../standard/json.js';
import type { SourceEdit } from '../../workspace/authoring.js';
import type { Workspace } from '../../workspace/workspace.js';
import { limitTo } from '../adoption.js';
import { readersOfDraft, scopeOfDraft, spellingsOf, type Draft } from './drafts.js';
import { coreOf } from './texts.js';

// Stands for the directory of a layer whose folder is gone, which may have been renamed.
const GONE = '\0';

const textKey = (directory: string, scope: RuleScope, content: string): string =>
  [directory, scopeKey(scope), coreOf(content)].join('\0');

/** The project's own layers that are compiled as written, by their text and scope. */
function storedTexts(workspace: Workspace): Map<string, LayerSource> {
  const byName = groupBy(layerSources(profilesInForce(workspace)), ({ layer }) => layer.name);
  const stored = new Map<string, LayerSource>();
  for (const [source, ...others] of byName.values()) {
    const { content, paths = [], load, title, template } = source.layer;
    if (others.length > 0 || content === undefined || title || template || source.entry.origin !== 'project') continue;
    const directory = directoryOf(source.layer);
    const scope = { paths, onDemand: load === 'onDemand' };
    stored.set(textKey(workspace.disk.isFolder(directory) ? directory : GONE, scope, content), source);
  }
  return stored;
}

/** The layer's files in the rule folders of a draft. */
const siblingsOf = ({ layer }: LayerSource, { texts }: Draft): string[] =>
  (layer.files ?? [])
    .map((file) => spelledHostFile(file).path)
    .filter((path) => texts.some(({ rule }) => rule && isWithin(rule.place.path, path)));

function extendLayer(source: LayerSource, draft: Draft, hosts: readonly Host[]): SourceEdit[] {
  const { layer, entry, path } = source;
  const { directory } = draft.texts[0]!.found;
  const isMoved = directory !== directoryOf(layer);
  const scope = { ...scopeOfDraft(draft), description: layer.description };
  const { files, extensions } = spellingsOf({ ...draft, content: layer.content! }, layer.name, scope, hosts);
  const replaced = new Set([...files.map((file) => spelledHostFile(file).path), ...siblingsOf(source, draft)]);
  const kept = isMoved ? [] : (layer.files ?? []).filter((file) => !replaced.has(spelledHostFile(file).path));
  const values = {
    files: [...kept, ...files],
    ...(isMoved && { directory }),
    ...(layer.hosts && { hosts: limitTo([...readersOfDraft(draft), ...hostRows(layer.hosts)], hosts) }),
    ...(Object.keys(extensions).length > 0 && { extensions: { ...layer.extensions, ...extensions } }),
  };
  return Object.entries(values).map(([key, value]) => ({ source: entry, path: [...path, key], value }));
}

/** Parts the drafts whose text a layer already holds, which only add their files to it, from the new ones. */
export function recogniseTexts(
  workspace: Workspace,
  drafts: readonly Draft[],
  hosts: readonly Host[],
): { fresh: Draft[]; edits: SourceEdit[] } {
  const stored = storedTexts(workspace);
  const result = { fresh: [] as Draft[], edits: [] as SourceEdit[] };
  for (const draft of drafts) {
    const { personal, found } = draft.texts[0]!;
    const directories = personal ? [] : found.directory ? [found.directory, GONE] : [''];
    const key = directories
      .map((directory) => textKey(directory, scopeOfDraft(draft), draft.content))
      .find((each) => stored.has(each));
    const source = stored.get(key ?? '');
    // A layer has one file in a host's rule folder. A second is its own layer, unless the first was renamed to it.
    if (!source || siblingsOf(source, draft).some((path) => workspace.disk.type(path))) result.fresh.push(draft);
    else result.edits.push(...extendLayer(source, draft, hosts));
    stored.delete(key ?? '');
  }
  return result;
}
