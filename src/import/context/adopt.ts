import type { ContextFile } from '../../compile/context/assemble.js';
import { writing, type Change } from '../../files/change.js';
import { baseName, CONFIG_FILE, LOCAL, WORKSPACE } from '../../files/paths.js';
import { writeMarkdown } from '../../formats/front-matter.js';
import { projectHosts } from '../../hosts/context-places.js';
import { layerSources } from '../../profile/layer-source.js';
import { API_VERSION } from '../../standard/envelope.js';
import { groupBy } from '../../standard/json.js';
import type { Layer } from '../../standard/kinds/profile.js';
import { claimName, toName } from '../../standard/objects.js';
import { writingObjects } from '../../workspace/authoring.js';
import { nameOf, type Workspace } from '../../workspace/workspace.js';
import { emptyAdoption, type Adoption, type FoundFile, type ImportInput } from '../adoption.js';
import { draftsOf, groupIntoProfiles, toLayer, type Draft } from './drafts.js';
import { topicOf } from './infer.js';
import { recogniseTexts } from './known-texts.js';
import { keepRemainder } from './remainder.js';
import { readTexts } from './texts.js';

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

function writingProfile(drafts: Draft[], name: string, layers: Layer[], mayGoFirst: boolean): Change {
  const { found, rule, personal } = drafts[0]!.texts[0]!;
  // The underscore sorts first, so a project's main text stays at the top of its files.
  const file = `${personal ? LOCAL : WORKSPACE}/profiles/${mayGoFirst && !rule && !found.directory ? '_' : ''}${name}`;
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

/** Adopts context and rule files as Profiles. */
export function adoptTexts(
  input: ImportInput,
  files: readonly FoundFile[],
  planned: ReadonlyMap<string, ContextFile>,
): Adoption {
  const { workspace, hosts: among } = input;
  const { disk, config, configDocument } = workspace;
  const adoption = emptyAdoption();
  if (files.length === 0) return adoption;
  const hosts = projectHosts(disk, config.hosts);
  const texts = readTexts(input, files, hosts, adoption.diagnostics);
  for (const text of texts) {
    const path = disk.resolve(text.found.path);
    adoption.files.push(text.found.path);
    if (planned.has(path)) adoption.diagnostics.push(...keepRemainder(text, planned.get(path)!));
    if (text.importLines === config.layout?.[path]?.import) continue;
    const source = { file: CONFIG_FILE, document: configDocument! };
    adoption.edits.push({ source, path: ['layout', path, 'import'], value: text.importLines });
  }

  const { fresh, edits } = recogniseTexts(workspace, draftsOf(disk, texts), hosts);
  adoption.edits.push(...edits);
  const profiles = groupIntoProfiles(fresh);
  const placeOf = ([draft]: Draft[]): string => {
    const { personal, rule, found } = draft!.texts[0]!;
    return `${personal} ${rule ? baseName(found.path) : `/${found.directory}`}`;
  };
  const neighbours = groupBy(profiles, placeOf);
  const taken = takenNames(workspace);
  const names = profiles.map((drafts) => profileName(drafts, taken, neighbours.get(placeOf(drafts))!.length === 1));
  const mayGoFirst = !workspace.all('Profile').some(({ file }) => file.includes('/_'));
  for (const [index, drafts] of profiles.entries()) {
    const name = names[index]!;
    const layerName = ({ title }: Draft): string =>
      title === undefined ? name : claimName(`${name}-${topicOf(title) ?? toName(title, 'intro')}`, taken);
    const layers = drafts.map((draft) => toLayer(draft, layerName(draft), hosts, among));
    adoption.changes.push(writingProfile(drafts, name, layers, mayGoFirst));
  }
  return adoption;
}
