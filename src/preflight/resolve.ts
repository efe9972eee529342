import { isMcpServer } from '../plan/providers.js';
import { canonicalJson } from '../standard/hash.js';
import { compact, groupBy, unique, type ValuePath } from '../standard/json.js';
import type { ResolvedRequirement } from '../standard/reports/preflight-report.js';
import type { Requirement } from '../standard/requirement.js';
import { idOf, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { requiredVariables } from './variables.js';

export type Requester = Entry<'Profile'> | Entry<'Skill'> | Entry<'Adapter'>;

/** One object's Requirement, and where that object has it. */
export interface Demand {
  requirement: Requirement;
  by: Requester;
  path: ValuePath;
}

/** Equal demands, as one. */
export interface Need {
  resolved: ResolvedRequirement;
  /** As it is written; `resolved` has the name that may be shown. */
  name: string;
  demands: [Demand, ...Demand[]];
}

/** What starting or reaching an MCP server takes. */
export function serverPrerequisites({ object }: Entry<'Adapter'>): Requirement[] {
  const { source } = object.spec;
  return [
    ...(source.command ? [{ type: 'executable', name: source.command, reason: 'It starts the server.' } as const] : []),
    ...requiredVariables(source).map((name) => ({ type: 'env', name, reason: 'The server refers to it.' }) as const),
  ];
}

/** An object's own Requirements. A remote server has no command to look for, so its answering is one in any mode. */
export function demandsOf(by: Requester, isLive = false): Demand[] {
  const written = (by.object.spec.requirements ?? []).map((requirement, index) => ({
    requirement,
    by,
    path: ['spec', 'requirements', index],
  }));
  if (!isMcpServer(by)) return written;
  const answering: Requirement[] = isLive || by.object.spec.source.url ? [{ type: 'mcpServer', name: nameOf(by) }] : [];
  const implied = [...serverPrerequisites(by), ...answering];
  return [...implied.map((requirement) => ({ requirement, by, path: ['spec', 'source'] })), ...written];
}

const openReview = ({ reviewStatus }: Requirement): ResolvedRequirement['reviewStatus'] =>
  reviewStatus === 'approved' ? undefined : reviewStatus;

/** Adds the Requirements of each server that is required. They are optional as long as the server is. */
function allDemands(workspace: Workspace, requesters: readonly Requester[], isLive: boolean): Demand[] {
  const demands: Demand[] = [];
  const isOptionalByRequester = new Map<Requester, boolean>();
  const queue = requesters.map((by) => ({ by, optional: false }));
  for (const { by, optional } of queue) {
    const before = isOptionalByRequester.get(by);
    if (before === false || before === optional) continue;
    isOptionalByRequester.set(by, optional);
    for (const demand of demandsOf(by, isLive)) {
      const requirement = { ...demand.requirement, optional: optional || !!demand.requirement.optional };
      demands.push({ ...demand, requirement });
      const server =
        requirement.type === 'mcpServer' && !openReview(requirement) && workspace.get('Adapter', requirement.name);
      if (server && isMcpServer(server)) queue.push({ by: server, optional: requirement.optional });
    }
  }
  return demands;
}

/** A report holds no absolute path, so only the last part of one is shown. */
const shownName = (name: string): string => name.replace(/^(?:[\\/]|[a-z]:[\\/])(?:.*[\\/])?/i, '…/');

const toolsOf = ({ tools }: Requirement): string[] | undefined => (tools?.length ? unique(tools).sort() : undefined);

const identityOf = ({ requirement }: Demand): string =>
  canonicalJson([
    requirement.type,
    requirement.name,
    requirement.version,
    toolsOf(requirement),
    openReview(requirement),
  ]);

/** Which Requirements apply, and who asked for each. It does not look at the machine. */
export function resolveRequirements(workspace: Workspace, requesters: readonly Requester[], isLive: boolean): Need[] {
  const counts = new Map<string, number>();
  return [...groupBy(allDemands(workspace, requesters, isLive), identityOf).values()].map((demands) => {
    const { requirement } = demands[0];
    const name = shownName(requirement.name);
    const stem = `${requirement.type}:${name}`;
    const count = (counts.get(stem) ?? 0) + 1;
    counts.set(stem, count);
    const reasons = unique(demands.flatMap((demand) => demand.requirement.reason ?? []));
    const resolved = compact({
      id: count > 1 ? `${stem}#${count}` : stem,
      type: requirement.type,
      name,
      version: requirement.version,
      tools: toolsOf(requirement),
      optional: demands.every((demand) => demand.requirement.optional),
      reviewStatus: openReview(requirement),
      requestedBy: unique(demands.map(({ by }) => idOf(by))),
      reasons: reasons.length > 0 ? reasons : undefined,
    });
    return { resolved, name: requirement.name, demands };
  });
}
