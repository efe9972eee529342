import { writing, type Change } from '../../files/change.js';
import { baseName, CONFIG_FILE, LOCAL, WORKSPACE } from '../../files/paths.js';
import { writeMarkdown } from '../../formats/front-matter.js';
import { withProjectSettings } from '../../hosts/context-places.js';
import type { Host } from '../../hosts/host.js';
import { hostRows } from '../../hosts/lookup.js';
import { scopeKey } from '../../hosts/rules.js';
import { directoryOf, layerSources, type LayerSource } from '../../profile/layer-source.js';
import { profilesInForce } from '../../profile/order.js';
import { API_VERSION } from '../../standard/envelope.js';
import { spelledHostFile } from '../../standard/host-file.js';
import { groupBy } from '../../standard/json.js';
import type { Layer } from '../../standard/kinds/profile.js';
import { claimName, toName } from '../../standard/objects.js';
import { writingObjects, type SourceEdit } from '../../workspace/authoring.js';
import { nameOf, type Workspace } from '../../workspace/workspace.js';
import { emptyAdoption, limitTo, type Adoption, type FoundFile, type ImportInput } from '../adoption.js';
import {
  draftsOf,
  groupIntoProfiles,
  readersOfDraft,
  scopeOfDraft,
  spellingsOf,
  toLayer,
  type Draft,
} from './drafts.js';
import { topicOf } from './infer.js';
import { coreOf, readTexts } from './texts.js';

// On macOS and Windows, a Profile file of one of these names would itself be read as a nested context file.
const CONTEXT_NAMES = ['agent', 'agents', 'claude', 'gemini', 'qwen', 'con', 'prn', 'aux', 'nul'];

export function takenNames({ disk, personal, ...workspace }: Workspace): Set<string> {
  const profiles = [...workspace.all('Profile'), ...personal];
  const stems = [`${WORKSPACE}/profiles`, `${LOCAL}/profiles`].flatMap((folder) =>
    disk.list(folder).map(([name]) => toName(name.replace(/\.\w+$/, ''), '')),
  );
  const names = [...profiles.map(nameOf), ...layerSources(profiles).map(({ layer }) => layer.name), ...stems];
  return new Set(names.map((name) => name.toLowerCase()));
}

function profileName([draft]: Draft[], taken: Set<string>, isOnlyOneHere: boolean): string {
  const { found, rule, personal } = draft!.texts[0]!;
  const stem = rule && found.path.slice(rule.place.path.length + 1).replace(/(?:\.instructions)?\.\w+$/i, '');
  const plain = toName(stem ?? found.directory, rule ? 'rule' : 'project') + (personal ? '-personal' : '');
  const needsOwner = taken.has(plain) || CONTEXT_NAMES.includes(plain) || (!rule && !isOnlyOneHere);
  return claimName(needsOwner ? `${plain}-${found.owner.id}` : plain, taken);
}

function writingProfile(drafts: Draft[], name: string, layers: Layer[]): Change {
  const { found, rule, personal } = drafts[0]!.texts[0]!;
  // The underscore sorts first, so a project's main text stays at the top of its files.
  const file = `${personal ? LOCAL : WORKSPACE}/profiles/${rule || found.directory ? '' : '_'}${name}`;
  if (layers.length > 1)
    return writingObjects(`${file}.yaml`, {
      apiVersion: API_VERSION,
      kind: 'Profile',
      metadata: { name },
      spec: { layers },
    });
  const { content, name: _name, ...fields } = layers[0]!;
  return writing(`${file}.md`, writeMarkdown(fields, content!));
}

const textKey = (directory: string, scope: Parameters<typeof scopeKey>[0], content: string): string =>
  [directory, scopeKey(scope), coreOf(content)].join('\0');

/** The project's own layers that are compiled as written, by their text and scope. */
function storedTexts(workspace: Workspace): Map<string, LayerSource> {
  const byName = groupBy(layerSources(profilesInForce(workspace)), ({ layer }) => layer.name);
  return new Map(
    [...byName.values()].flatMap(([source, ...others]) => {
      const { content, paths = [], load, title, template } = source.layer;
      const isPlain =
        others.length === 0 && content !== undefined && !title && !template && source.entry.origin === 'project';
      return isPlain
        ? [[textKey(directoryOf(source.layer), { paths, onDemand: load === 'onDemand' }, content), source] as const]
        : [];
    }),
  );
}

/** Records further files of a text that a layer already holds. */
function extendLayer(source: LayerSource, draft: Draft, hosts: readonly Host[]): SourceEdit[] {
  const { layer, entry, path } = source;
  const scope = { ...scopeOfDraft(draft), description: layer.description };
  const { files, extensions } = spellingsOf({ ...draft, content: layer.content! }, layer.name, scope, hosts);
  const added = new Set(files.map((file) => spelledHostFile(file).path));
  const values = {
    files: [...(layer.files ?? []).filter((file) => !added.has(spelledHostFile(file).path)), ...files],
    ...(layer.hosts && { hosts: limitTo([...readersOfDraft(draft), ...hostRows(layer.hosts)], hosts) }),
    ...(Object.keys(extensions).length > 0 && { extensions: { ...layer.extensions, ...extensions } }),
  };
  return Object.entries(values).map(([key, value]) => ({ source: entry, path: [...path, key], value }));
}

/** Adopts context and rule files as Profiles. */
export function adoptTexts(
  { workspace, found: all, hosts: among }: ImportInput,
  files: readonly FoundFile[],
): Adoption {
  const { disk, configDocument } = workspace;
  const adoption = emptyAdoption();
  if (files.length === 0) return adoption;
  const hosts = hostRows(workspace.config.hosts).map((host) => withProjectSettings(disk, host));
  const texts = readTexts(disk, files, all, hosts, adoption.diagnostics);
  adoption.files = texts.map(({ found }) => found.path);
  for (const { found, importLines } of texts) {
    if (importLines === workspace.config.layout?.[disk.resolve(found.path)]?.import) continue;
    adoption.edits.push({
      source: { file: CONFIG_FILE, document: configDocument! },
      path: ['layout', disk.resolve(found.path), 'import'],
      value: importLines,
    });
  }

  const stored = storedTexts(workspace);
  const fresh = draftsOf(disk, texts).filter((draft) => {
    const key = textKey(draft.texts[0]!.found.directory, scopeOfDraft(draft), draft.content);
    const source = draft.texts[0]!.personal ? undefined : stored.get(key);
    const isFree = !source?.layer.files?.some((file) =>
      draft.texts.some(({ rule }) => rule && spelledHostFile(file).path.startsWith(`${rule.place.path}/`)),
    );
    if (!source || !isFree) return true;
    adoption.edits.push(...extendLayer(source, draft, hosts));
    return !stored.delete(key);
  });
  const profiles = groupIntoProfiles(fresh);
  const placeOf = ([draft]: Draft[]): string =>
    `${draft!.texts[0]!.personal} ${draft!.texts[0]!.rule ? baseName(draft!.texts[0]!.found.path) : `/${draft!.texts[0]!.found.directory}`}`;
  const neighbours = groupBy(profiles, placeOf);
  const taken = takenNames(workspace);
  const names = profiles.map((drafts) => profileName(drafts, taken, neighbours.get(placeOf(drafts))!.length === 1));
  for (const [index, drafts] of profiles.entries()) {
    const name = names[index]!;
    const layerName = ({ title }: Draft): string =>
      title === undefined ? name : claimName(`${name}-${topicOf(title) ?? toName(title, 'intro')}`, taken);
    const layers = drafts.map((draft) => toLayer(draft, layerName(draft), hosts, among));
    adoption.changes.push(writingProfile(drafts, name, layers));
  }
  return adoption;
}
