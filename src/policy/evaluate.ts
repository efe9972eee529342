import type { HostId } from '../standard/envelope.js';
import type { Effect, PolicyRule, RuleMatch } from '../standard/kinds/policy.js';
import { catalogued } from './catalogue.js';
import { allOf, anyOf, coversCommand, matchCommand, matchIf, type Match } from './match-command.js';
import { coversPath, matchDomain, matchPath } from './match-path.js';
import { isKnown } from './shell/words.js';
import { isNameless, stepsOf, type Action, type Folders, type Step } from './steps.js';

export interface Setting extends Folders {
  /** Leaves out the rules that are limited to other hosts. With no host, every restriction counts. */
  host?: HostId;
}

export interface Judged {
  rule: PolicyRule;
  /** The rule is one of huoban's own, which ask only about the programs and files that a command names. */
  isOwn?: boolean;
}

/** A rule that matched one step of an action. */
export interface Hit<Rule> {
  source: Rule;
  step: Step;
  /** The rule's effect; `requireApproval` if it only may match. */
  effect: Effect;
  /** It may match, depending on what is known only when the command runs. */
  isUndecided: boolean;
}

export interface Verdict<Rule> {
  /** `none` leaves the action to the host. */
  effect: Effect | 'none';
  /** The matches that have this effect, the deciding one first. */
  hits: Hit<Rule>[];
  steps: Step[];
}

/** Whether a rule is about the tool calls of a host, and not about Skills and Adapters. */
export const concernsCalls = ({ when }: PolicyRule): boolean => !when.capabilities && !when.trustLevels;

export const appliesTo = ({ hosts }: PolicyRule, host: HostId | undefined): boolean =>
  !hosts || !host || hosts.includes(host);

export const matchTool = (pattern: string, tool: string): boolean =>
  pattern === '*' || pattern === tool || tool.startsWith(`${pattern.replace(/\/\*$/, '')}/`);

/** The side effects that a restriction is about. To name `paths` with `accessSecret` is to say that they are secret. */
export const restrictedEffects = ({ sideEffects, paths }: RuleMatch): string[] | undefined =>
  paths ? sideEffects?.map((name) => (name === 'accessSecret' ? 'readFile' : name)) : sideEffects;

function hasSideEffect(name: string, step: Step, folders: Folders): Match {
  const { sideEffect, command, path } = step;
  if (name === sideEffect || (name === 'writeFile' && sideEffect === 'deleteFile')) return 'yes';
  // Few files are in the catalogue, so to ask about each `cat "$f"` would only teach people to say yes.
  const reads = path !== undefined && sideEffect === 'readFile' && !isNameless(path);
  const byFile = reads ? anyOf(catalogued(name, 'paths'), (glob) => matchPath(glob, path, folders, false)) : 'no';
  if (byFile === 'yes' || !command || (name === 'deleteFile' && path !== undefined)) return byFile;
  const byCommand = anyOf(catalogued(name, 'commands'), (pattern) => matchCommand(pattern, command.invocation));
  return byCommand === 'no' ? byFile : byCommand;
}

/** How one key of a `when` matches. One that is left out always does, and one about what a step lacks never does. */
function matchKey<T>(
  patterns: string[] | undefined,
  subject: T | undefined,
  test: (pattern: string, subject: T) => Match,
): Match {
  if (!patterns) return 'yes';
  return subject === undefined ? 'no' : anyOf(patterns, (pattern) => test(pattern, subject));
}

function restricts(when: RuleMatch, step: Step, folders: Folders): Match {
  const { command, path, domain, tool } = step;
  // A command that is wholly unknown may name any file or domain.
  if (command && !isKnown(command.invocation.program) && !when.tools) return 'maybe';
  const named = allOf(
    matchKey(when.commands, command?.invocation, matchCommand),
    matchKey(when.exactCommands, command?.invocation, (pattern, called) => matchCommand(pattern, called, true)),
    matchKey(when.paths, path, (pattern, file) => matchPath(pattern, file, folders, step.sideEffect === 'deleteFile')),
    matchKey(when.domains, domain, matchDomain),
    matchKey(when.tools, tool, (pattern, name) => matchIf(matchTool(pattern, name))),
  );
  if (named === 'no') return named;
  const bySideEffect = matchKey(restrictedEffects(when), step, (name) => hasSideEffect(name, step, folders));
  return allOf(named, bySideEffect);
}

/** An allow takes the catalogue's commands word for word, like its own. */
function coversSideEffect(name: string, step: Step, folders: Folders): boolean {
  const { command, sideEffect } = step;
  if (!command || name === sideEffect) return hasSideEffect(name, step, folders) === 'yes';
  return catalogued(name, 'commands').some((pattern) => coversCommand(pattern, command.words));
}

function allows(when: RuleMatch, step: Step, folders: Folders): boolean {
  const { command, path, domain, tool } = step;
  const words = command?.words ?? [];
  return (
    step.allow === 'own' &&
    words.every(isKnown) &&
    (when.commands?.some((pattern) => coversCommand(pattern, words)) ?? true) &&
    (when.exactCommands?.some((pattern) => coversCommand(pattern, words, true)) ?? true) &&
    (when.paths?.some((pattern) => path !== undefined && coversPath(pattern, path, folders)) ?? true) &&
    (when.domains?.some((pattern) => domain !== undefined && matchDomain(pattern, domain) === 'yes') ?? true) &&
    (when.tools?.some((pattern) => tool !== undefined && matchTool(pattern, tool)) ?? true) &&
    (when.sideEffects?.some((name) => coversSideEffect(name, step, folders)) ?? true)
  );
}

function hitOf<Rule extends Judged>(source: Rule, step: Step, folders: Folders): Hit<Rule> | undefined {
  const match = restricts(source.rule.when, step, folders);
  if (match === 'no') return undefined;
  if (match === 'yes' && !step.isGuess) return { source, step, isUndecided: false, effect: source.rule.effect };
  const isNamed = isKnown(step.path ?? '') && isKnown(step.command?.invocation.program ?? '');
  return source.isOwn && !isNamed ? undefined : { source, step, isUndecided: true, effect: 'requireApproval' };
}

/** The verdict on steps: the strictest restriction that matches one, or an allow if each is allowed. */
export function judge<Rule extends Judged>(rules: readonly Rule[], steps: Step[], setting: Setting): Verdict<Rule> {
  const inForce = rules.filter(({ rule }) => concernsCalls(rule) && appliesTo(rule, setting.host));
  const restrictions = inForce.flatMap((source) =>
    source.rule.effect === 'allow' ? [] : steps.flatMap((step) => hitOf(source, step, setting) ?? []),
  );
  for (const effect of ['deny', 'requireApproval'] as const) {
    const hits = restrictions.filter((hit) => hit.effect === effect);
    if (hits.length > 0) return { effect, hits: hits.sort((a, b) => +a.isUndecided - +b.isUndecided), steps };
  }
  const hits: Hit<Rule>[] = [];
  for (const step of steps.filter(({ allow }) => allow !== 'covered')) {
    const source = inForce.find(({ rule }) => rule.effect === 'allow' && allows(rule.when, step, setting));
    if (!source) return { effect: 'none', hits: [], steps };
    hits.push({ source, step, effect: 'allow', isUndecided: false });
  }
  return { effect: hits.length > 0 ? 'allow' : 'none', hits, steps };
}

/** The verdict of some rules on an action. It reads no file and runs nothing. */
export const evaluate = <Rule extends Judged>(
  rules: readonly Rule[],
  action: Action,
  setting: Setting,
): Verdict<Rule> => judge(rules, stepsOf(action, setting), setting);
