import { formatLocation } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import type { Disk } from '../../files/disk.js';
import type { Host } from '../../hosts/host.js';
import type { NativeRule } from '../../hosts/permissions/dialect.js';
import { DIALECTS } from '../../hosts/permissions/dialects.js';
import { LAUNCHERS } from '../../hosts/permissions/launchers.js';
import { settingAt } from '../../hosts/permissions/settings.js';
import { appliesTo } from '../../policy/evaluate.js';
import { programOf } from '../../policy/shell/words.js';
import { unique } from '../../standard/json.js';
import { adoptedFrom } from './adopted.js';
import type { Piece } from './expand.js';
import { nativeRules, type NativeRules, type Owns } from './native.js';
import { isCommand, limitsOf } from './overlap.js';
import { coveredExecs, execRule, type HostRule, type RuleSet } from './rules.js';

/** What becomes of one piece of a rule on one host. */
export interface Placed {
  source: HostRule;
  piece: Piece;
  /** What is written for it. */
  natives: NativeRule[];
  /** Why the native rules do not hold it, going on from the host's name. */
  problem?: string;
  /** The guard holds it. */
  isGuarded: boolean;
  /** Its native rule misses calls that the host then runs unasked, and no guard catches them. */
  leaks?: true;
}

export interface HostPlan {
  host: Host;
  native: NativeRules | undefined;
  /** The rule on whose account the guard is installed. */
  guard: HostRule | undefined;
  placed: Placed[];
  /** Why the host obeys nothing in its settings file, neither rules nor hook, going on from its name. */
  ignored?: string;
}

type Context = Omit<HostPlan, 'placed'>;

/** Whether a rule is in a Policy that was adopted from this host. */
const isAtHome = ({ host }: Context, { written }: HostRule): boolean =>
  !!written && !!adoptedFrom(host.id, written.entry);

/** Whether an allow names huoban itself, and so broadly that it covers `huoban run exec`. */
function namesExec(allow: Piece): boolean {
  const words = isCommand(allow) ? allow.value.split(' ') : [];
  const start = words.findIndex((word) => programOf(word) === 'huoban');
  if (start < 0 || (allow.type === 'exactCommand' && !words.includes('exec'))) return false;
  // An option in place of the subcommand may be followed by any.
  return /^(?:$|[^a-z]|run$|run exec\b)/.test(words.slice(start + 1).join(' '));
}

/** Why a host is not given what it could be told. */
function heldBack(context: Context, source: HostRule, piece: Piece, natives: NativeRule[]): string | undefined {
  const { dialect, obstacle, isKept } = context.native!;
  const rival = natives.map(obstacle).find(Boolean);
  if (rival) return `has a rule of your own at ${formatLocation(rival.at)} that huoban does not override`;
  if (piece.effect !== 'allow') return undefined;
  const isMeantForHost = source.rule.hosts?.length === 1 || natives.every(isKept);
  if (dialect.allowRisk && !isMeantForHost)
    return `${dialect.allowRisk}, so it gets only an allow that has \`hosts: [${context.host.id}]\``;
  return namesExec(piece) && !isAtHome(context, source)
    ? 'is given no allow that covers `huoban run exec`, which runs any command'
    : undefined;
}

const UNSPELLED: Readonly<Record<Piece['type'], string>> = {
  command: 'such commands',
  exactCommand: 'exact commands',
  read: 'reading such paths',
  write: 'writing such paths',
  domain: 'such domains',
  tool: 'such MCP tools',
};

function whyUnspelled({ dialect }: NativeRules, piece: Piece): string {
  const subject = UNSPELLED[piece.type];
  if (dialect.spell({ ...piece, effect: 'deny' }).length === 0) return `has no rule for ${subject}`;
  return piece.effect === 'allow' ? `has no rule that allows just ${subject}` : 'has no rule that asks';
}

function place(context: Context, source: HostRule, piece: Piece): Placed {
  const { host, native, guard } = context;
  const isGuarded = !!guard && piece.effect !== 'allow' && !LAUNCHERS[host.id]!.blindTo?.includes(piece.type);
  const unwritten = (problem: string): Placed => ({ source, piece, natives: [], problem, isGuarded });
  if (!native) return unwritten('reads no permission rules from a project');
  if (!source.isExact) return unwritten('has no rule that joins these conditions');
  const natives = native.spell(piece);
  if (natives.length === 0) return unwritten(whyUnspelled(native, piece));
  const problem = heldBack(context, source, piece, natives);
  if (problem) return unwritten(problem);
  const overrider = natives.map(native.overrider).find(Boolean);
  if (overrider)
    return { source, piece, natives, isGuarded, problem: `obeys your looser rule at ${formatLocation(overrider.at)}` };
  const isUnsure = piece.effect !== 'allow' && native.dialect.isUnconfirmed?.(piece) && !isAtHome(context, source);
  return { source, piece, natives, isGuarded, ...(isUnsure && { problem: 'may ignore a rule of several words' }) };
}

const placeRule = (context: Context, source: HostRule): Placed[] =>
  source.pieces.map((piece) => place(context, source, piece));

function withhold(allow: Placed, problem: string): void {
  allow.natives = [];
  allow.problem = problem;
}

/** Puts an ask before `huoban run exec` where an allow of a launcher, such as `npx`, would cover it. */
function askingBeforeExec(context: Context, allows: readonly Placed[]): Placed[] {
  return allows.flatMap((allow) => {
    const execs = allow.natives.length > 0 && !isAtHome(context, allow.source) ? coveredExecs(allow.piece) : [];
    const asks = execs.length > 0 ? placeRule(context, execRule(execs, allow.source.origin)) : [];
    if (!asks.some(({ problem }) => problem)) return asks;
    withhold(allow, 'cannot ask before `huoban run exec`, which this allow would cover');
    return [];
  });
}

/** Withholds each allow that a lost restriction limits, and marks the restrictions that a written allow gets round. */
function weighAllows(context: Context, allows: readonly Placed[], unguarded: readonly Placed[]): void {
  // Rules that were adopted from this host together stand to one another as they always did.
  const newcomers = unguarded.filter(({ source, problem }) => problem ?? !isAtHome(context, source));
  for (const allow of allows) {
    const rivals = isAtHome(context, allow.source) ? newcomers : unguarded;
    if (allow.natives.length === 0 || rivals.length === 0) continue;
    const isLimitedBy = limitsOf(allow.piece);
    const limiting = rivals.filter(({ piece }) => isLimitedBy(piece));
    const lost = limiting.filter(({ problem }) => problem);
    if (lost.length > 0) {
      const places = unique(lost.map(({ source }) => formatLocation(source.origin.locate(0))));
      withhold(allow, `cannot hold the rule at ${listOf(places, 'and', 2)}, so the allow that it limits is withheld`);
    } else if (isCommand(allow.piece)) {
      // Any command may be handed a file or a URL.
      const named = rivals.filter(({ piece }) => !isCommand(piece) && piece.type !== 'tool');
      for (const limit of [...limiting, ...named]) limit.leaks = true;
    }
  }
}

/** A host that runs what no rule matches also runs the spellings that a native rule misses. */
function markUnlistedLeaks(context: Context, unguarded: readonly Placed[]): void {
  for (const limit of unguarded)
    if (limit.piece.type !== 'tool' && !isAtHome(context, limit.source)) limit.leaks = true;
}

function runsHooks(host: Host, disk: Disk): boolean {
  const launcher = LAUNCHERS[host.id];
  if (!launcher?.offSwitch) return launcher !== undefined;
  return settingAt(disk, launcher.file, launcher.offSwitch.key) !== launcher.offSwitch.value;
}

/** Decides how one host enforces each rule. Compile, `explain`, `policy check` and the guard all start from it. */
function planHost(host: Host, set: RuleSet, disk: Disk, owns: Owns): HostPlan {
  const dialect = DIALECTS[host.id];
  const guard = set.guardedFor(host.id);
  const context: Context = {
    host,
    native: dialect && nativeRules(host.id, dialect, set.policies, disk, owns),
    guard: guard && runsHooks(host, disk) ? guard : undefined,
  };
  const placed = set.rules.flatMap((source) => (appliesTo(source.rule, host.id) ? placeRule(context, source) : []));
  const allows = placed.filter(({ piece }) => piece.effect === 'allow');
  const unguarded = placed.filter(({ piece, isGuarded }) => piece.effect !== 'allow' && !isGuarded);
  weighAllows(context, allows, unguarded);
  if (dialect?.runsUnlisted) markUnlistedLeaks(context, unguarded);
  const ignored =
    placed.length > 0 && dialect && 'entry' in dialect ? dialect.ignores?.(disk, dialect.file) : undefined;
  return { ...context, placed: [...placed, ...askingBeforeExec(context, allows)], ignored };
}

/** `agents` is a file that many hosts read, and no program. It counts only where there is no other host to hold a rule. */
export const planHosts = (hosts: readonly Host[], set: RuleSet, disk: Disk, owns: Owns): HostPlan[] =>
  hosts.filter(({ id }) => id !== 'agents' || hosts.length === 1).map((host) => planHost(host, set, disk, owns));
