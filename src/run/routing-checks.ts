import { collecting, finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { pathProblem } from '../files/paths.js';
import type { ValuePath } from '../standard/json.js';
import type { FlowSpec, Stage } from '../standard/kinds/flow.js';
import type { Predicate, Selection } from '../standard/kinds/predicate.js';
import { locate, type Entry } from '../workspace/workspace.js';
import { knownFacts, type FactTree } from './known-facts.js';
import { describeValues, typedValue } from './parameters.js';
import { selectionOf } from './predicate.js';
import { textOf } from './values.js';

interface Checker {
  flow: FlowSpec;
  positions: ReadonlyMap<string, number>;
  facts: FactTree;
  report(path: ValuePath, message: string, hint?: string): void;
}

/** The roots that a condition can read where it stands; all of them, if none are given. */
type Roots = readonly string[] | undefined;

const BETWEEN_STAGES = ['run', 'user', 'profile', 'item', 'outputs', 'stages', 'findings'];
const AFTER_A_STAGE = [...BETWEEN_STAGES, 'outcome', 'independence'];

function checkFact(
  { facts, report }: Checker,
  { of: fact, where = {} }: Selection,
  path: ValuePath,
  roots: Roots,
): void {
  let table: FactTree | undefined;
  let tree: FactTree | undefined = new Map([...facts].filter(([root]) => roots?.includes(root) ?? true));
  for (const key of fact.split('.')) {
    if (!tree) return;
    if (!tree.has(key)) {
      const hint =
        didYouMean(key, tree.keys()) ?? (tree.size > 0 ? `Use ${listOf([...tree.keys()], 'or')}.` : undefined);
      return report(path, `"${fact}" is not a fact that can be read here: there is no "${key}".`, hint);
    }
    table = tree;
    tree = tree.get(key);
  }
  const columns = tree?.size === 0 ? table : tree;
  for (const column of Object.keys(where).filter((key) => columns && !columns.has(key)))
    report(path, `"${fact}" has no column "${column}".`, didYouMean(column, columns!.keys()));
}

function checkPredicate(checker: Checker, predicate: Predicate | undefined, path: ValuePath, roots?: Roots): void {
  if (!predicate) return;
  const { of, all, any, not, ...tests } = predicate;
  if (of !== undefined) checkFact(checker, { of, where: tests.where }, [...path, 'of'], roots);
  else if (Object.keys(tests).length > 0 || !(all ?? any ?? not))
    checker.report(path, 'The condition does not say what it tests.', 'Name a fact in `of`.');
  if (tests.covers !== undefined) checkFact(checker, selectionOf(tests.covers), [...path, 'covers'], roots);
  for (const [key, parts] of Object.entries({ all, any }))
    parts?.forEach((part, index) => checkPredicate(checker, part, [...path, key, index], roots));
  checkPredicate(checker, not, [...path, 'not'], roots);
}

function checkStageName({ positions, report }: Checker, id: string, path: ValuePath, [from, to] = [0, Infinity]): void {
  const at = positions.get(id);
  if (at === undefined) report(path, `There is no stage "${id}".`, didYouMean(id, positions.keys()));
  else if (at < from || at > to)
    report(path, `Stage "${id}" comes too ${at < from ? 'early' : 'late'} to be named here.`);
}

function checkParameters(checker: Checker): void {
  const seen = new Set<string>();
  checker.flow.parameters?.forEach((parameter, index) => {
    const path = ['parameters', index];
    const checkValue = (value: unknown, at: ValuePath): void => {
      if (value !== undefined && typedValue(parameter, value) === undefined)
        checker.report(at, `"${parameter.name}" cannot be "${textOf(value)}".`, `Use ${describeValues(parameter)}.`);
    };
    checkValue(parameter.default, [...path, 'default']);
    const earlier = new Map([['user', new Map([...seen].map((name) => [name, undefined]))]]);
    parameter.cases?.forEach(({ when, value }, at) => {
      checkPredicate({ ...checker, facts: earlier }, when, [...path, 'cases', at, 'when']);
      checkValue(value, [...path, 'cases', at, 'value']);
    });
    if (seen.has(parameter.name))
      checker.report([...path, 'name'], `There is already a parameter "${parameter.name}".`);
    seen.add(parameter.name);
  });
}

function checkOutcomes(checker: Checker, { outcomes = [] }: Stage, index: number): void {
  const seen = new Set<string>();
  outcomes.forEach(({ name, next, end, when, limit }, at) => {
    const path = ['stages', index, 'outcomes', at];
    if (seen.has(name.toLowerCase())) checker.report([...path, 'name'], `There is already an outcome "${name}".`);
    seen.add(name.toLowerCase());
    if (next !== undefined) checkStageName(checker, next, [...path, 'next']);
    if (next !== undefined && end) checker.report(path, `The outcome "${name}" has both \`next\` and \`end\`.`);
    if (limit !== undefined && (next === undefined || (checker.positions.get(next) ?? 0) > index))
      checker.report([...path, 'limit'], `The outcome "${name}" is not a loop, so it has no limit.`);
    checkPredicate(checker, when, [...path, 'when']);
  });
}

function checkOutputs(checker: Checker, { outputs = [] }: Stage, index: number): void {
  const firstProposal = outputs.findIndex(({ proposal }) => proposal);
  outputs.forEach(({ name, path: file = '', template, proposal, records = {} }, at) => {
    const path = ['stages', index, 'outputs', at];
    if (pathProblem(file)) checker.report([...path, 'path'], `${file} ${pathProblem(file)}.`);
    if (proposal && template !== undefined) checker.report([...path, 'template'], 'A proposal has a form of its own.');
    if (proposal && at > firstProposal) checker.report([...path, 'proposal'], 'A stage can make only one proposal.');
    const own = template === undefined ? undefined : checker.facts.get('outputs')!.get(name);
    for (const section of Object.keys(records).filter((key) => !own?.get(key)?.size))
      checker.report([...path, 'records', section], `The template of "${name}" has no table "${section}".`);
  });
}

/** While rows are left, leaving the repeated stages starts the next row, so an outcome would not get where it says. */
function checkStaysInRow({ positions, report }: Checker, { id, outcomes = [] }: Stage, last: number): void {
  outcomes.forEach(({ name, next = id }, at) => {
    if ((positions.get(next) ?? 0) <= last + 1) return;
    const message = `Stage "${id}" is repeated, so the outcome "${name}" cannot jump ahead to "${next}".`;
    const hint = 'Go to the stage after the repeated ones, which finishes the row, or end the Run with `end`.';
    report(['stages', positions.get(id)!, 'outcomes', at, 'next'], message, hint);
  });
}

function checkStages(checker: Checker): void {
  checker.flow.stages.forEach((stage, index) => {
    const path = ['stages', index];
    checkPredicate(checker, stage.when, [...path, 'when'], BETWEEN_STAGES);
    stage.checks?.forEach(({ when, require }, at) => {
      checkPredicate(checker, when, [...path, 'checks', at, 'when']);
      checkPredicate(checker, require, [...path, 'checks', at, 'require']);
    });
    stage.independentOf?.forEach((id, at) => checkStageName(checker, id, [...path, 'independentOf', at]));
    checkOutcomes(checker, stage, index);
    checkOutputs(checker, stage, index);
  });
}

function checkRepetitions(checker: Checker): void {
  let repeatedUpTo = -1;
  checker.flow.stages.forEach((stage, index) => {
    if (stage.forEach) {
      const { of, through = stage.id, when } = stage.forEach;
      const path = ['stages', index, 'forEach'];
      if (index <= repeatedUpTo) checker.report(path, 'Repeated stages cannot be nested.');
      if (/^(?:findings|outputs\.[^.]+\.[^.]+)$/.test(of)) checkFact(checker, { of }, [...path, 'of'], undefined);
      else checker.report([...path, 'of'], `"${of}" is not a table.`, 'Use outputs.NAME.SECTION or findings.');
      checkStageName(checker, through, [...path, 'through'], [index, Infinity]);
      checkPredicate(checker, when, [...path, 'when'], BETWEEN_STAGES);
      repeatedUpTo = checker.positions.get(through) ?? index;
    }
    if (index <= repeatedUpTo) checkStaysInRow(checker, stage, repeatedUpTo);
  });
}

/** What is wrong with the fields that route and check a Run. A misspelt fact would otherwise open a gate in silence. */
export function checkRouting(entry: Entry<'Flow'>): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const flow = entry.object.spec;
  const report: Checker['report'] = (path, message, hint) =>
    diagnostics.push(finding('invalid-routing', message, locate(entry, ['spec', ...path]), hint));
  const facts = collecting(diagnostics, () => knownFacts(flow));
  if (!facts) return diagnostics.map((found) => ({ ...found, ...locate(entry) }));
  const checker = { flow, facts, report, positions: new Map(flow.stages.map(({ id }, at) => [id, at])) };
  checkParameters(checker);
  checkStages(checker);
  checkRepetitions(checker);
  checkPredicate(checker, flow.handoff, ['handoff'], BETWEEN_STAGES);
  flow.checkpoints?.forEach(({ after, when, returnTo }, index) => {
    checkPredicate(checker, when, ['checkpoints', index, 'when'], AFTER_A_STAGE);
    const upTo = checker.positions.get(after) ?? Infinity;
    returnTo?.forEach((id, at) => checkStageName(checker, id, ['checkpoints', index, 'returnTo', at], [0, upTo]));
  });
  return diagnostics;
}
