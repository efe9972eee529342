import path from 'node:path';
import { baseName, isWithin, parentOf, WORKSPACE } from '../../files/paths.js';
import { normalizeText, splitLines } from '../../files/text.js';
import { isToml } from '../../formats/toml.js';
import { BODY, bodyOf, textOf } from '../../hosts/dialects/dialect.js';
import { withoutKeys } from '../../standard/json.js';
import { isSkillFile, SKILL_FILE } from '../../workspace/adapter-sources.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { PlannedFile, PlannedText } from '../emission.js';
import { followLayout, linkDestination } from '../layout.js';
import { readCompanions, refuseUnsafeLink, type Companion } from './companions.js';
import type { Delivery, Route } from './deliveries.js';
import { writeDocument, writeToml } from './documents.js';
import type { Item } from './items.js';
import { fileOrigin, mainSpans, originOf } from './origins.js';

/** The file of a delivery that holds the front matter. An adopted `skill.md` keeps its letter case. */
export function mainPath({ item, path: place, pin }: Delivery): string {
  if (item.feature !== 'skills') return place;
  return `${place}/${pin && item.file && isSkillFile(item.file) ? baseName(item.file) : SKILL_FILE}`;
}

function mainFile(delivery: Delivery, executable: boolean): PlannedText {
  const { item, native } = delivery;
  const toml = item.feature !== 'skills' && isToml(delivery.path);
  const content = toml ? writeToml(native) : writeDocument(native, item.document);
  const body = textOf(native[BODY] ?? native.prompt ?? native.developer_instructions) ?? '';
  return {
    type: 'file',
    path: mainPath(delivery),
    feature: item.feature,
    origin: originOf(item),
    content,
    format: toml ? 'toml' : 'frontMatter',
    markdown: toml ? undefined : { fields: withoutKeys(native, [BODY]), body: normalizeText(bodyOf(native)) },
    executable,
    spans: () => mainSpans(item, content, body),
  };
}

/** A link that leaves its skill is aimed anew, unless the skill is in `skills/`, which is as deep as a host's folder. */
function linkTarget(folder: string, source: string, copy: string, target: string): string {
  const destination = linkDestination(source, target);
  if (isWithin(folder, destination) || isWithin(`${WORKSPACE}/skills`, folder)) return target;
  return path.posix.relative(`/${parentOf(copy)}`, `/${destination}`);
}

function companionFile(item: Item, companion: Companion, into: string): PlannedFile {
  const folder = parentOf(item.file!);
  const source = `${folder}/${companion.path}`;
  const planned = { path: `${into}/${companion.path}`, feature: item.feature, origin: fileOrigin(item, source) };
  if ('target' in companion) {
    if (item.entry.origin === 'vendor') refuseUnsafeLink(source, companion.target, folder);
    const target = linkTarget(folder, source, planned.path, companion.target);
    refuseUnsafeLink(planned.path, target);
    return { ...planned, type: 'link', target };
  }
  const { content, executable } = companion;
  const spans: PlannedText['spans'] = () => [
    { ...planned.origin, lines: splitLines(content.toString()).length, literal: true },
  ];
  return { ...planned, type: 'file', content, executable, format: 'text', spans };
}

/** The files of a skill, subagent or command, in each of its places. */
export function routeFiles(workspace: Workspace, { item, deliveries }: Route): PlannedFile[] {
  const { disk } = workspace;
  const source = item.file && disk.resolve(item.file);
  const executable = !!source && disk.stat(source).executable;
  const companions =
    item.file && item.feature === 'skills' && deliveries.length > 0 ? readCompanions(disk, item.file) : [];
  const byRealPath = new Map<string, PlannedText>();
  return deliveries.flatMap((delivery) => {
    const real = followLayout(workspace, mainPath(delivery)).path;
    // A source that a host reads where it lies is the user's, and never an output.
    if (real === source || real === item.file) return [];
    // Two places that are one file, by a symlink, hold one text.
    const main = byRealPath.get(real) ?? mainFile(delivery, executable);
    byRealPath.set(real, main);
    return [
      { ...main, path: mainPath(delivery) },
      ...companions.map((companion) => companionFile(item, companion, delivery.path)),
    ];
  });
}
