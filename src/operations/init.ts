import { finding, refuse, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { writing, type Change } from '../files/change.js';
import { Disk } from '../files/disk.js';
import { CONFIG_FILE, WORKSPACE } from '../files/paths.js';
import { findRoot, realPath } from '../files/root.js';
import { commit, exclusively } from '../files/transaction.js';
import { contextPlace, projectHosts } from '../hosts/context-places.js';
import type { Host } from '../hosts/host.js';
import { hostRows, readersOf } from '../hosts/lookup.js';
import type { SurveyedFile } from '../import/adoption.js';
import { filesOfHosts, isUsedBy, surveyProject } from '../import/survey.js';
import { DEFAULT_HOSTS } from '../standard/config.js';
import { HOST_IDS, type HostId } from '../standard/envelope.js';
import { unique } from '../standard/json.js';
import { schemaReference } from '../workspace/authoring.js';
import { readConfig } from '../workspace/config.js';
import { takeIn, type Imported } from './adopt.js';
import { operation, type CommonOptions, type Outcome, type Report } from './outcome.js';

export interface InitOptions extends CommonOptions {
  /** The hosts to compile for. The default is those whose files are found, or else `agents` and `claude`. */
  hosts?: string[];
}

export interface InitResult extends Imported {
  hosts: HostId[];
}

export function toHostId(typed: string): HostId {
  const id = HOST_IDS.find((known) => known === typed.trim().toLowerCase());
  return (
    id ??
    refuse(
      'usage',
      `There is no host "${typed}".`,
      undefined,
      didYouMean(typed, HOST_IDS) ?? `The hosts are ${listOf(HOST_IDS)}.`,
    )
  );
}

const PROFILES = `${WORKSPACE}/profiles`;

const configText = (hosts: readonly HostId[]): string =>
  `$schema: ${schemaReference(CONFIG_FILE, 'config')}\n# The hosts that \`huoban compile\` writes files for.\nhosts: [${hosts.join(', ')}]\n`;

/** AGENTS.md needs a host that keeps it. Claude Code reads it only until there is a CLAUDE.md. */
function withKeeper(hosts: Host[], files: readonly SurveyedFile[]): Host[] {
  const isOrphan = (file: SurveyedFile): boolean =>
    file.owner.id === 'agents' &&
    hosts.some((host) => contextPlace(host, file.place, file.directory)) &&
    !isUsedBy(hosts, file);
  return files.some(isOrphan) ? [...hostRows(['agents']), ...hosts] : hosts;
}

/** The hosts whose files were found. Where `agents` is not named, a common file counts for the first named host that it is meant for. */
function hostsFound(files: readonly SurveyedFile[], named: readonly Host[] | undefined): HostId[] {
  const owners = files.map(({ owner, feature, place }) => {
    if (owner.id !== 'agents' || !named) return owner.id;
    const readers = readersOf(named, feature, place);
    const isMeant = ({ context, skills }: Host): boolean => [context.home, skills?.[0]?.path].includes(place);
    return (readers.find(isMeant) ?? readers[0])?.id;
  });
  return HOST_IDS.filter((id) => owners.includes(id));
}

function initIn(disk: Disk, named: HostId[] | undefined): Report<InitResult> {
  const diagnostics: Diagnostic[] = [];
  if (disk.type(CONFIG_FILE)) {
    const { hosts } = readConfig(disk, diagnostics).config;
    const isRefused = named?.some((id) => !hosts.includes(id));
    diagnostics.push({
      ...finding('already-initialised', `${disk.root} already has a workspace.`),
      ...(isRefused && { severity: 'error' }),
    });
    return { diagnostics, result: { hosts, adopted: [], carriedBack: [], written: [], pending: [], limited: [] } };
  }
  const everything = surveyProject(disk, diagnostics);
  const rows = named && withKeeper(projectHosts(disk, named), everything);
  const files = rows ? filesOfHosts(everything, rows, diagnostics) : everything;
  const found = hostsFound(files, rows);
  const hosts = rows ? unique([...named, ...rows.map(({ id }) => id)]) : found.length > 0 ? found : [...DEFAULT_HOSTS];
  const config: Change = writing(CONFIG_FILE, configText(hosts));
  const { changes, result } = takeIn(disk.with([config]), hostRows(found), files, diagnostics);
  const hasProfiles = disk.with(changes).isFolder(PROFILES);
  commit(disk.root, [config, ...changes, ...(hasProfiles ? [] : [writing(`${PROFILES}/.gitkeep`, '')])]);
  return { diagnostics, result: { ...result, written: unique([CONFIG_FILE, ...result.written]), hosts } };
}

/** Adopts the host files of the project at `cwd`, or starts an empty workspace. It writes only inside `.huoban`. */
export function init(options: InitOptions = {}): Outcome<InitResult> {
  return operation(options, (context) => {
    const named = options.hosts?.length ? unique(options.hosts.map(toHostId)) : undefined;
    const cwd = realPath(options.cwd ?? '.');
    const above = findRoot(cwd);
    context.root = above !== undefined && new Disk(above).type(CONFIG_FILE) ? above : cwd;
    return exclusively(context.root, (disk) => initIn(disk, named));
  });
}
