import { countOf, listOf } from '../diagnostics/wording.js';
import { library } from '../libraries/library.js';
import { needsReview } from '../plan/conditions.js';
import { howToReview, judge, type PoliciesInForce } from '../plan/judge.js';
import { groupBy } from '../standard/json.js';
import { recordsOf } from '../workspace/trust.js';
import { idOf, isEntryOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { met, NEEDS_LIVE, unmet, unsettled, type Answer } from './answer.js';
import { toFailure } from './bounds.js';
import { listServerTools } from './handshake.js';
import { findExecutable, isPath } from './offline.js';
import type { Answered } from './report.js';
import { serverPrerequisites, type Demand, type Need } from './resolve.js';
import { variableValue } from './variables.js';
import { readVersion } from './versions.js';

const MOST_AT_ONCE = 16;

interface Live {
  workspace: Workspace;
  inForce: PoliciesInForce;
  seconds: number;
}

/** Asks one program or server once, and then answers for each Requirement about it. */
type Probe = (live: Live, needs: readonly [Need, ...Need[]]) => Promise<(need: Need) => Answer>;

const unreviewed = (entry: Entry, what: string): Answer =>
  unsettled('ReviewRequired', `${idOf(entry)} has no current review, so ${what}.`, howToReview(entry));

/** An unreviewed object may ask about a program on the PATH if it is the project's own, but never get its own code run. */
function mayRun(workspace: Workspace, name: string, { by }: Demand): boolean {
  if (!needsReview(workspace, by)) return true;
  const isOwnCode =
    isPath(name) || name.includes('$') || (isEntryOf(by, 'Adapter') && by.object.spec.source.command === name);
  return by.origin === 'project' && !isOwnCode;
}

const probeVersion: Probe = async ({ workspace, seconds }, needs) => {
  const [first] = needs;
  const [written, name] = [first.name, first.resolved.name];
  const demands = needs.flatMap((need) => need.demands);
  if (!demands.some((demand) => mayRun(workspace, written, demand)))
    return () => unreviewed(first.demands[0].by, `${name} was not run`);
  const { root } = workspace.disk;
  try {
    const found = await readVersion(findExecutable(root, written)!, root, seconds);
    return ({ resolved: { version: range } }) =>
      library('programs').satisfies(found, range!)
        ? met('VersionMatches', `${name} is at ${found}.`)
        : unmet('OtherVersion', `${name} is at ${found}, not ${range}.`, `Install ${name} ${range}.`);
  } catch (error) {
    const { reason, message } = toFailure(error, 'failed');
    return () =>
      unsettled(reason, `Asked for its version, ${name} ${message}.`, `Check that \`${name} --version\` works.`);
  }
};

/** Why a server must not, or cannot, be tried. */
function obstacleTo({ workspace, inForce }: Live, server: Entry<'Adapter'>): Answer | undefined {
  const id = idOf(server);
  if (needsReview(workspace, server)) return unreviewed(server, 'it was not tried');
  if (judge(workspace, server, inForce).verdict.effect === 'deny')
    return unsettled(
      'Denied',
      `A Policy denies ${id}, so it was not tried.`,
      'Change the rule, or do without the server.',
    );
  const isRemote = !!server.object.spec.source.url;
  const confines = ({ object: { spec } }: Entry<'Trust'>): boolean =>
    spec.sandbox?.network === 'deny' || (!isRemote && !!spec.sandbox?.required);
  if (recordsOf(workspace, server).some(confines))
    return unsettled(
      'SandboxRequired',
      `${id} may only run in a sandbox, and huoban has none.`,
      'Try it in your sandbox.',
    );
  const lacks = serverPrerequisites(server).some(
    ({ type, name }) => !(type === 'env' ? variableValue(name) : findExecutable(workspace.disk.root, name)),
  );
  return lacks
    ? unsettled(
        'PrerequisiteUnmet',
        `${id} lacks its command or a variable, so it was not tried.`,
        'Meet its other Requirements first.',
      )
    : undefined;
}

const probeServer: Probe = async (live, [{ name }]) => {
  const server = live.workspace.get('Adapter', name)!;
  const obstacle = obstacleTo(live, server);
  if (obstacle) return () => obstacle;
  try {
    const listed = await listServerTools(server.object.spec.source, live.workspace.disk.root, live.seconds);
    return ({ resolved: { tools = [] } }) => {
      const missing = tools.filter((tool) => !listed.has(tool));
      return missing.length === 0
        ? met('Answered', `The server ${name} answers, and lists ${countOf(listed.size, 'tool')}.`)
        : unmet(
            'ToolsMissing',
            `The server ${name} does not list ${listOf(missing)}.`,
            "Upgrade the server, or correct the Requirement's tools.",
          );
    };
  } catch (error) {
    const { reason, message } = toFailure(error, 'did not complete an MCP handshake');
    const fix = `Check the source of ${idOf(server)} and its credentials${reason === 'TimedOut' ? ', or raise --timeout' : ''}.`;
    return () => unmet(reason, `The server ${name} ${message}.`, fix);
  }
};

/** Settles what offline could not, side by side. */
export async function answerLive(
  workspace: Workspace,
  inForce: PoliciesInForce,
  offline: readonly Answered[],
  seconds: number,
): Promise<Answered[]> {
  const open = offline.filter(({ answer }) => answer.reason === NEEDS_LIVE).map(({ need }) => need);
  const queue = groupBy(open, ({ resolved, name }) => `${resolved.type}:${name}`).values();
  const answers = new Map<Need, Answer>();
  const work = async (): Promise<void> => {
    for (const needs of queue) {
      const probe = needs[0].resolved.type === 'mcpServer' ? probeServer : probeVersion;
      const answerFor = await probe({ workspace, inForce, seconds }, needs);
      for (const need of needs) answers.set(need, answerFor(need));
    }
  };
  await Promise.all(Array.from({ length: MOST_AT_ONCE }, work));
  return offline.map(({ need, answer }) => ({ need, answer: answers.get(need) ?? answer }));
}
