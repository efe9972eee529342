import { isWithin, joinPath } from '../files/paths.js';
import type { JsonMap } from '../standard/json.js';
import type { AdapterSource } from '../standard/kinds/adapter.js';
import { AGENT_DIALECTS } from './dialects/agents.js';
import { COMMAND_DIALECTS } from './dialects/commands.js';
import type { Dialect } from './dialects/dialect.js';
import { HOOK_DIALECTS } from './dialects/hooks.js';
import { MCP_DIALECTS } from './dialects/mcp.js';
import { SKILL_DIALECTS } from './dialects/skills.js';
import type { FolderPlace, Host, SharedPlace, SkillPlace } from './host.js';
import { isInUse, ownerOf } from './lookup.js';
import { HOSTS } from './table.js';

/** The columns of the host table that Adapters go to. */
export const ADAPTER_FEATURES = {
  skills: { type: 'skillMd', noun: 'skill', dialects: SKILL_DIALECTS },
  agents: { type: 'agentMd', noun: 'subagent', dialects: AGENT_DIALECTS },
  commands: { type: 'commandMd', noun: 'command', dialects: COMMAND_DIALECTS },
  mcp: { type: 'mcp', noun: 'MCP server', dialects: MCP_DIALECTS },
  hooks: { type: 'hook', noun: 'hook', dialects: HOOK_DIALECTS },
} as const satisfies Record<string, { type: AdapterSource['type']; noun: string; dialects: JsonMap }>;

export type AdapterFeature = keyof typeof ADAPTER_FEATURES;

export type AdapterPlace = Omit<SkillPlace, 'dialect'> &
  Partial<FolderPlace<string> & SharedPlace<string>> & { dialect: string };

export const isAdapterFeature = (feature: string): feature is AdapterFeature =>
  Object.hasOwn(ADAPTER_FEATURES, feature);

export const featureOf = ({ type }: AdapterSource): AdapterFeature =>
  Object.keys(ADAPTER_FEATURES)
    .filter(isAdapterFeature)
    .find((feature) => ADAPTER_FEATURES[feature].type === type)!;

/** Whether things of this feature are entries of a settings file, rather than files of their own. */
export const isEntryFeature = (feature: AdapterFeature): boolean => feature === 'mcp' || feature === 'hooks';

export const adapterPlaces = (host: Host, feature: AdapterFeature): readonly AdapterPlace[] => host[feature] ?? [];

/** One host's view of a place. */
export interface Reader {
  host: Host;
  place: AdapterPlace;
  dialect: Dialect;
}

/** A place with the hosts that read it. Its files are written in its owner's dialect. */
export interface Venue {
  feature: AdapterFeature;
  path: string;
  owner: Reader;
  readers: Reader[];
}

function readersAt(hosts: readonly Host[], feature: AdapterFeature, path: string): Reader[] {
  const dialects: Record<string, Dialect> = ADAPTER_FEATURES[feature].dialects;
  return hosts.flatMap((host) =>
    adapterPlaces(host, feature)
      .filter((place) => place.path === path)
      .map((place) => ({ host, place, dialect: dialects[place.dialect]! })),
  );
}

/** The places that huoban may write for these hosts: those in use, and each host's first choice. */
export function venuesOf(hosts: readonly Host[], feature: AdapterFeature): Venue[] {
  const paths = hosts.flatMap((host) =>
    adapterPlaces(host, feature).flatMap(({ path }, index) =>
      index === 0 || isInUse(hosts, feature, path) ? path : [],
    ),
  );
  return [...new Set(paths)].map((path) => ({
    feature,
    path,
    owner: readersAt([ownerOf(feature, path)!], feature, path)[0]!,
    readers: readersAt(hosts, feature, path),
  }));
}

/** Whether a file or skill folder at `path` is one of a place's. */
export function holds(feature: AdapterFeature, place: AdapterPlace, path: string): boolean {
  if (isEntryFeature(feature) && !place.file) return path === place.path;
  const { suffix = place.file ? '.json' : '', otherSuffixes = [] } = place;
  return (
    path !== place.path &&
    isWithin(place.path, path) &&
    [suffix, ...otherSuffixes].some((ending) => path.toLowerCase().endsWith(ending))
  );
}

export const isAdapterPath = (feature: AdapterFeature, path: string): boolean =>
  HOSTS.some((host) => adapterPlaces(host, feature).some((place) => holds(feature, place, path)));

/** A name for a place whose subfolders are not read. */
export const flatName = (name: string): string => name.replaceAll('/', '-');

/** Where huoban writes the thing of this name. */
export function defaultPath({ feature, owner: { place } }: Venue, name: string): string {
  if (isEntryFeature(feature)) return joinPath(place.path, place.file ?? '');
  return `${place.path}/${place.flat ? flatName(name) : name}${place.suffix ?? ''}`;
}
