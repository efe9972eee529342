import { readCompanions, refuseUnsafeLink } from '../../compile/adapters/companions.js';
import { readValues } from '../../compile/adapters/documents.js';
import { refuse, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { baseName, WORKSPACE } from '../../files/paths.js';
import { decodeText } from '../../files/text.js';
import { isToml } from '../../formats/toml.js';
import type { Venue } from '../../hosts/adapter-places.js';
import { BODY } from '../../hosts/dialects/dialect.js';
import type { JsonMap } from '../../standard/json.js';
import { MARKDOWN_TO_IMPORT } from '../../standard/limits.js';
import { findEmbeddedCredential } from '../../standard/secrets.js';
import { isFolderNote, isSkillFile, SKILL_FILE } from '../../workspace/adapter-sources.js';
import type { FoundFile } from '../adoption.js';
import { copyableCompanions } from './companions.js';
import { sight, type Sighting } from './sighting.js';

export function mainFileOf(disk: Disk, { feature, path }: FoundFile): string {
  if (feature !== 'skills') return path;
  const names = disk.list(path).map(([name]) => name);
  return `${path}/${names.includes(SKILL_FILE) ? SKILL_FILE : (names.find(isSkillFile) ?? SKILL_FILE)}`;
}

function nameIn({ feature, owner: { place } }: Venue, path: string): string {
  if (feature === 'skills') return baseName(path);
  const suffix = [place.suffix!, ...(place.otherSuffixes ?? [])].find((ending) => path.toLowerCase().endsWith(ending))!;
  return path.slice(place.path.length + 1, -suffix.length);
}

function refuseOtherFiles(disk: Disk, { feature, owner }: Venue, file: string, values: JsonMap): void {
  const hint = 'Nothing needs doing if it is only there for people to read.';
  if (isFolderNote(disk, file)) refuse('not-adopted', `${file} only describes its folder.`, { file }, hint);
  const isBare = !isToml(file) && Object.keys(values).every((key) => key === BODY);
  // Cursor alone requires no key of a subagent.
  if (feature === 'agents' && isBare && owner.host.id !== 'cursor')
    refuse('not-adopted', `${file} has no front matter, so it is no subagent.`, { file }, hint);
}

export function refuseCredentials(file: string, values: JsonMap): void {
  if (!findEmbeddedCredential(values)) return;
  refuse(
    'credential-not-adopted',
    `A server or hook in ${file} holds what looks like a credential. The file was left alone.`,
    { file },
  );
}

/** Reads one skill, subagent or command of a host. */
export function sightFile(disk: Disk, venue: Venue, found: FoundFile, diagnostics: Diagnostic[]): Sighting {
  const main = mainFileOf(disk, found);
  const bytes =
    disk.bytes(main, MARKDOWN_TO_IMPORT) ?? refuse('not-adopted', `${main} is a symlink to nothing.`, { file: main });
  if (disk.type(main) === 'link' && !Object.hasOwn(found.links, disk.place(main)))
    refuse('not-adopted', `${main} is a symlink.`, { file: main });
  const values = readValues(main, decodeText(bytes, main));
  refuseOtherFiles(disk, venue, main, values);
  refuseCredentials(main, values);
  const name = nameIn(venue, found.path);
  const into = `${WORKSPACE}/skills/${name}`;
  const beside = venue.feature === 'skills' ? readCompanions(disk, main) : [];
  const companions = copyableCompanions(disk, main, beside, into, diagnostics);
  for (const companion of companions) {
    if (!('target' in companion)) continue;
    disk.resolve(`${found.path}/${companion.path}`);
    refuseUnsafeLink(`${into}/${companion.path}`, companion.target);
  }
  const files = { main, real: disk.resolve(main), bytes, executable: disk.stat(main).executable, companions };
  return { ...sight(venue, found.path, name, values), files };
}
