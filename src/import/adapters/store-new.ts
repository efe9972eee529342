import { receiversOf } from '../../compile/adapters/deliveries.js';
import { writeDocument } from '../../compile/adapters/documents.js';
import type { Change } from '../../files/change.js';
import { baseName, WORKSPACE } from '../../files/paths.js';
import { ADAPTER_FEATURES, adapterPlaces, defaultPath } from '../../hosts/adapter-places.js';
import type { Host } from '../../hosts/host.js';
import { API_VERSION, IMPORTED_FROM, type HostId } from '../../standard/envelope.js';
import { compact } from '../../standard/json.js';
import type { AdapterSource, AdapterSpec } from '../../standard/kinds/adapter.js';
import { claimName, toName } from '../../standard/objects.js';
import { SKILL_FILE } from '../../workspace/adapter-sources.js';
import { writingObjects } from '../../workspace/authoring.js';
import { filesBelow } from '../../workspace/discover.js';
import { nameOf, type Workspace } from '../../workspace/workspace.js';
import { writingCompanion } from './companions.js';
import type { Draft } from './drafts.js';

const ADAPTERS = `${WORKSPACE}/adapters`;

/** Hands out the names and paths that nothing in the workspace has yet. */
export class FreeNames {
  readonly #workspace: Workspace;
  readonly #objects: Set<string>;
  readonly #folders = new Map<string, Set<string>>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#objects = new Set(workspace.all('Adapter').map((entry) => nameOf(entry).toLowerCase()));
  }

  #taken(folder: string): Set<string> {
    if (!this.#folders.has(folder)) {
      const { disk } = this.#workspace;
      const paths = folder.endsWith('/skills')
        ? disk.list(folder).map(([name]) => name)
        : filesBelow(disk, folder, []).map((file) => file.slice(folder.length + 1).replace(/\.\w+$/, ''));
      this.#folders.set(folder, new Set(paths.map((path) => path.toLowerCase())));
    }
    return this.#folders.get(folder)!;
  }

  /** `name`, or else `name-<qualifier>`: an object's name or, with `folder`, a path there less its ending. */
  claim(name: string, qualifier: string, folder?: string): string {
    const taken = folder === undefined ? this.#objects : this.#taken(folder);
    return claimName(taken.has(name.toLowerCase()) ? `${name}-${qualifier}` : name, taken);
  }

  /** Hooks run in the order of their files, so those are numbered. */
  adapterFile(name: string, isHook = false): string {
    const folder = isHook ? `${ADAPTERS}/hooks` : ADAPTERS;
    const number = isHook ? `${String(this.#taken(folder).size + 1).padStart(3, '0')}-` : '';
    return `${folder}/${this.claim(number + name, 'adapter', folder)}.yaml`;
  }
}

/** The hosts that read the files which a draft gains. */
export const readersOfSightings = (draft: Draft): Host[] =>
  draft.sightings.flatMap((sighting) =>
    receiversOf({ ...sighting, item: draft, pin: draft.pins.find(({ path }) => path === sighting.path) }),
  );

/** The fields of an Adapter that say where it goes and how it is spelled there. */
export const placement = (
  { pins, extensions }: Pick<Draft, 'pins' | 'extensions'>,
  hosts: readonly HostId[] | undefined,
): Pick<AdapterSpec, 'hosts' | 'files' | 'extensions'> => ({
  hosts: hosts && [...hosts],
  files: pins.length > 0 ? pins.map((pin) => (pin.omit ? pin : pin.path)) : undefined,
  extensions: Object.keys(extensions).length > 0 ? extensions : undefined,
});

/** Whether `compile` would put the draft just where it was found, whichever hosts are added. */
const isWhereItBelongs = ({ feature, name, sightings, pins, extensions }: Draft): boolean =>
  Object.keys(extensions).length === 0 &&
  pins.every(({ omit }) => !omit) &&
  sightings.every(
    ({ venue, path, files }) =>
      (feature !== 'skills' || baseName(files!.main) === SKILL_FILE) &&
      adapterPlaces(venue.owner.host, feature).length === 1 &&
      path === defaultPath(venue, name) &&
      venue.readers.some(({ host }) => host === venue.owner.host),
  );

function storeFiles(
  draft: Draft,
  names: FreeNames,
): { source: Omit<AdapterSource, 'type'>; stem: string; changes: Change[] } {
  const { feature, name, common } = draft;
  const { venue, native, files } = draft.sightings[0]!;
  const { main, bytes, executable, companions } = files!;
  const stem = names.claim(name, venue.owner.host.id, `${WORKSPACE}/${feature}`);
  const path = feature === 'skills' ? `skills/${stem}/${baseName(main)}` : `${feature}/${stem}.md`;
  const changes: Change[] = [
    {
      type: 'write',
      path: `${WORKSPACE}/${path}`,
      content: common === native ? bytes : writeDocument(common),
      executable,
    },
    ...companions.map((companion) => writingCompanion(`${WORKSPACE}/skills/${stem}`, companion)),
  ];
  return { source: { name: stem === name ? undefined : name, path }, stem, changes };
}

function hookName({ common }: Draft): string {
  const script = /([\w-]+)\.(?:sh|bash|ps1|py|[cm]?[jt]s)\b/.exec(String(common.command).slice(0, 500))?.[1];
  return toName(`${String(common.event).replace(/(?<=[a-z])(?=[A-Z])/g, '-')}-${script ?? 'hook'}`, 'hook');
}

/** The files of a new draft: its source, and an Adapter if there is something to say. */
export function storeNew(draft: Draft, hosts: HostId[] | undefined, hasRivals: boolean, names: FreeNames): Change[] {
  const { feature, sightings } = draft;
  const first = sightings[0]!;
  const stored = first.files && storeFiles(draft, names);
  const isPlain = !hosts && !hasRivals && !stored?.source.name && isWhereItBelongs(draft);
  if (stored && isPlain) return stored.changes;
  const wanted = stored?.stem ?? (feature === 'hooks' ? hookName(draft) : draft.name);
  const name = names.claim(
    /^[a-z\d][\w.-]{0,99}$/i.test(wanted) ? wanted : toName(wanted, feature),
    first.venue.owner.host.id,
  );
  const source = stored?.source ?? {
    name: feature === 'mcp' && name !== draft.name ? draft.name : undefined,
    ...draft.common,
  };
  const spec: AdapterSpec = {
    source: compact({ type: ADAPTER_FEATURES[feature].type, ...source }),
    capabilities: [],
    sideEffects: { declared: ['unknown'] },
    ...(!isPlain && compact(placement(draft, hosts))),
  };
  const metadata = { name, annotations: { [IMPORTED_FROM]: first.path } };
  return [
    ...(stored?.changes ?? []),
    writingObjects(names.adapterFile(name, feature === 'hooks'), {
      apiVersion: API_VERSION,
      kind: 'Adapter',
      metadata,
      spec,
    }),
  ];
}
