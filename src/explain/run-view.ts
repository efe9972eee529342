import { countOf, listOf } from '../diagnostics/wording.js';
import { describeRecord } from '../run/brief-markdown.js';
import { describeValues, isRequired } from '../run/parameters.js';
import { describePredicate } from '../run/predicate-words.js';
import { DECIDED } from '../run/timeline.js';
import { textOf } from '../run/values.js';
import { refName } from '../standard/envelope.js';
import type { FlowCheckpoint, FlowSpec, Stage, StageOutcome } from '../standard/kinds/flow.js';
import type { Predicate } from '../standard/kinds/predicate.js';
import type { RunCheckpoint, RunRecord } from '../standard/kinds/run-progress.js';
import type { Run } from '../standard/kinds/run.js';
import { paragraphs, section, type View } from './view.js';

type Word = string | false | undefined;

const joined = (...words: Word[]): string => words.filter(Boolean).join(', ');

const onlyWhen = (when: Predicate | undefined): Word => when && `when ${describePredicate(when)}`;

const atMost = (limit: number | undefined): Word => limit !== undefined && `at most ${countOf(limit, 'time')}`;

const outcomeText = ({ name, next, end, when, limit }: StageOutcome): string =>
  joined(`${name} → ${end ?? next ?? 'the following stage'}`, atMost(limit), onlyWhen(when));

const gateText = ({ when, waivable, returnTo, limit }: FlowCheckpoint): string =>
  joined(waivable && 'waivable', returnTo && `back to ${listOf(returnTo, 'or')}`, atMost(limit), onlyWhen(when));

function stageRows(stage: Stage, gates: readonly FlowCheckpoint[]): string[][] {
  const { when, forEach, attempts, independentOf, outputs = [], checks = [], outcomes = [] } = stage;
  const rows: [string, Word][] = [
    ['runs', onlyWhen(when)],
    [
      'repeats',
      forEach && joined(`for each of ${forEach.of}`, `through ${forEach.through ?? stage.id}`, onlyWhen(forEach.when)),
    ],
    ['edits', stage.readOnly && 'no file of the project'],
    ['independent of', independentOf?.join(', ')],
    ['template', listOf(outputs.flatMap(({ name, template }) => (template === undefined ? [] : name)))],
    ['proposal', outputs.find(({ proposal }) => proposal)?.name],
    ...checks.map(({ message }): [string, Word] => ['check', message.trim()]),
    ['attempts', attempts?.toString()],
    ...outcomes.map((outcome): [string, Word] => ['outcome', outcomeText(outcome)]),
    ...gates.map((gate): [string, Word] => ['checkpoint', gateText(gate)]),
  ];
  return rows.flatMap(([label, text]) => (text ? [[label, text]] : []));
}

/** What a Flow takes, checks and does next. */
export function routingView({ parameters = [], stages, checkpoints = [], limit, handoff }: FlowSpec): View {
  const text = paragraphs(
    section(
      'Parameters',
      parameters.map((parameter) => [
        parameter.name,
        joined(
          describeValues(parameter),
          isRequired(parameter) && 'required',
          parameter.default !== undefined && `default ${textOf(parameter.default)}`,
        ),
        parameter.description ?? '',
      ]),
    ),
    ...stages.map((stage) =>
      section(
        `Rules of ${stage.id}`,
        stageRows(
          stage,
          checkpoints.filter(({ after }) => after === stage.id),
        ),
      ),
    ),
    limit === undefined ? '' : `A Run takes at most ${countOf(limit, 'loop')} in all before a person decides.`,
    handoff ? `Each stage is handed off ${onlyWhen(handoff)}.` : '',
  );
  return { data: { parameters }, text };
}

function checkpointRow({ id, stage, phase, decision, reason, stale }: RunCheckpoint): string[] {
  const settled = decision && `${DECIDED[decision.action]} by ${decision.by} (${decision.via})`;
  const standing =
    phase === 'Expired' ? joined(settled, 'no longer counts') : (settled ?? joined('pending', stale && 'stale'));
  return [id, stage, standing, decision?.note ? `${reason} "${decision.note}"` : reason];
}

function recordLabel({ type, state }: RunRecord): string {
  if (type === 'decision') return state === 'open' ? 'pinned decision' : 'unpinned decision';
  return type === 'finding' ? type : `${state} ${type}`;
}

/** Where a kept Run stands. */
export function progressText({ metadata, spec, status = {} }: Run): string {
  const { phase, stages = [], items = [], checkpoints = [], records = [], evidence = [], artifacts = [] } = status;
  return paragraphs(
    `Run ${metadata.name} of Flow/${refName(spec.flowRef)}: ${phase}`,
    section(
      'Stages',
      stages.map(({ id, state, rounds, outcome, by, independence }) => [
        id,
        state,
        joined(rounds > 0 && countOf(rounds, 'round'), outcome, by && `by ${by}`, independence),
      ]),
    ),
    section(
      'Items',
      items.map(({ id, state }) => [id, state]),
    ),
    section('Checkpoints', checkpoints.map(checkpointRow)),
    section(
      'Records',
      records.map((record) => [recordLabel(record), describeRecord(record)]),
    ),
    section(
      'Evidence',
      evidence.map(({ id, stage, exitCode, command }) => [id, stage, `exit ${exitCode}`, command]),
    ),
    section(
      'Side effects',
      (status.observedSideEffects ?? []).map(({ type, stage = '', target = '' }) => [type, stage, target]),
    ),
    section(
      'Artifacts',
      artifacts.map(({ path }) => [path]),
    ),
  );
}
