import { isText, normalizeText } from '../files/text.js';
import { outputSource } from '../plan/roles.js';
import { compact, unique, type JsonMap } from '../standard/json.js';
import type { ChangeBudget, LifecycleEvent, Stage } from '../standard/kinds/flow.js';
import type { Predicate } from '../standard/kinds/predicate.js';
import type { Evidence, RunCheckpoint, RunRecord } from '../standard/kinds/run-progress.js';
import type { RunPhase } from '../standard/kinds/run.js';
import { optionsAt, shellWord, type Option } from './commands.js';
import { reanchored } from './findings.js';
import type { Ledger } from './ledger.js';
import { draftPath } from './outputs.js';
import { describePredicate } from './predicate-words.js';
import { evidenceRead, factsRead, holds } from './predicate.js';
import {
  factsOf,
  handlersDue,
  hashesOf,
  inHand,
  itemInHand,
  providerInHand,
  repetitionInHand,
  stageNamed,
  type RunState,
} from './state.js';
import { checkpointNow, phaseOf } from './status.js';

const MOST_INLINE_BYTES = 4096;

/** What the stage in hand is to do. */
export interface Assignment {
  id: string;
  name?: string;
  round: number;
  step: number;
  /** The row in hand, in a repeated stage. */
  item?: JsonMap;
  /** Why it is being done again. */
  returned?: string;
  /** What people asked to have changed before that, at stages that have not been passed since. */
  changesAsked: string[];
  /** The Artifacts of its last round and of the work that was sent back, other than its inputs. */
  earlier: string[];
  provider: string;
  instructions: string;
  /** The folder of the skill's further files. */
  folder?: string;
  sideEffects: string[];
  /** No file of the project is to change. */
  readOnly?: boolean;
  /** The effective Profile, as Markdown. */
  context: string;
  /** Earlier Artifacts. A short one has its `content` here, and one of a repeated stage its `item`. */
  inputs: { name: string; stage: string; round: number; item?: string; path: string; content?: string }[];
  outputs: {
    name: string;
    type?: string;
    path: string;
    optional?: boolean;
    template?: string;
    proposal?: ChangeBudget;
  }[];
  checks: string[];
  /** The labels of the evidence that the stage's conditions read. */
  evidence: string[];
  outcomes: { name: string; description?: string; derived: boolean; then: string }[];
  /** A Checkpoint after it can be waived with `--auto`. */
  waivable: boolean;
  /** The command to finish with. */
  command: string;
}

export interface HandlerBrief {
  role: string;
  event: LifecycleEvent;
  stage: string;
  instructions: string;
  timeoutSeconds: number;
}

/** All that whoever continues a Run needs. It has `stage` while running, and `checkpoint` while waiting. */
export interface Brief {
  run: string;
  folder: string;
  phase: RunPhase;
  /** The values of `user.*`. */
  inputs: JsonMap;
  stage?: Assignment;
  checkpoint?: RunCheckpoint & { options: Option[] };
  /** Pinned decisions, answered questions, findings and advice that still count. */
  records: RunRecord[];
  /** What became of each proposal. */
  proposals: RunCheckpoint[];
  /** The evidence of this step. */
  evidence: Evidence[];
  handlers: HandlerBrief[];
}

/** Whether a condition can hold, going by the facts that are fixed before the stage's work. */
function mayHold(predicate: Predicate | undefined, facts: JsonMap): boolean {
  if (!predicate) return true;
  if (factsRead(predicate).every((path) => /^(?:user|profile|item)\b/.test(path))) return holds(predicate, facts);
  return (predicate.all ?? []).every((part) => mayHold(part, facts));
}

function artifactInputs({ disk, state }: Ledger, stage: Stage): Assignment['inputs'] {
  return (stage.inputs ?? []).flatMap(({ name, from }) => {
    const source = outputSource(from);
    if (!source) return [];
    const { result, rounds, item } = stageNamed(state, source.stage);
    const kept = result?.outputs.find((output) => output.name === source.output);
    if (!kept) return [];
    const path = `${state.folder}/${kept.file}`;
    const bytes = disk.isFile(path) && disk.stat(path).size <= MOST_INLINE_BYTES ? disk.bytes(path) : undefined;
    const content = bytes && isText(bytes) ? normalizeText(bytes.toString()) : undefined;
    return compact({ name, stage: source.stage, round: rounds, item, path, content });
  });
}

function submitCommand(state: RunState, { id, outputs = [], outcomes = [] }: Stage): string {
  const isWatched = state.stages.some(
    ({ stage }) => stage.independentOf && [stage.id, ...stage.independentOf].includes(id),
  );
  const files = outputs.flatMap((output) =>
    output.optional ? [] : `--output ${shellWord(`${output.name}=${draftPath(state, output)}`)}`,
  );
  return [
    `huoban run submit ${state.name} --step ${state.step}`,
    ...files,
    ...(outcomes.filter(({ when }) => !when).length > 1 ? ['--outcome OUTCOME'] : []),
    ...(isWatched || outputs.some(({ proposal }) => proposal) ? ['--by YOU'] : []),
  ].join(' ');
}

function assignment(ledger: Ledger): Assignment {
  const { state } = ledger;
  const { stage, rounds, result, item } = inHand(state);
  const { object, instructions, sideEffects, folder } = providerInHand(state);
  const [facts, repetition] = [factsOf(state), repetitionInHand(state)];
  const checks = (stage.checks ?? []).filter(({ when }) => mayHold(when, facts));
  const outcomes = (stage.outcomes ?? []).filter(({ when }) => mayHold(when, facts));
  const conditions = [...checks.map(({ require }) => require), ...outcomes.flatMap(({ when }) => when ?? [])];
  const inputs = artifactInputs(ledger, stage);
  const lastRound = item === itemInHand(state) ? result : undefined;
  const earlier = unique([...Object.keys(hashesOf(state, lastRound)), ...(state.returned?.artifacts ?? [])]);
  return compact({
    id: stage.id,
    name: stage.name,
    round: rounds + 1,
    step: state.step,
    item: repetition?.rows[repetition.done],
    returned: state.returned?.why,
    changesAsked: state.changesAsked.flatMap(({ why }) => (why === state.returned?.why ? [] : why)),
    earlier: earlier.filter((path) => inputs.every((input) => input.path !== path) && ledger.disk.isFile(path)),
    provider: object,
    instructions: withRunName(instructions, state),
    folder,
    sideEffects,
    readOnly: stage.readOnly,
    context: state.locked.context.text,
    inputs,
    outputs: (stage.outputs ?? []).map((output) => {
      const { name, artifactType: type, optional, template, proposal } = output;
      return compact({ name, type, path: draftPath(state, output), optional, template, proposal });
    }),
    checks: checks.map(({ message }) => message.trim()),
    evidence: unique(conditions.flatMap(evidenceRead)),
    outcomes: outcomes.map(({ name, description, when, next, end }) => ({
      name,
      description: description ?? (when && `When ${describePredicate(when)}.`),
      derived: !!when,
      then: end ? `ends the Run as ${end}` : next ? `goes to ${next}` : 'goes on',
    })),
    waivable: !!state.locked.flow.checkpoints?.some(({ after, waivable }) => after === stage.id && waivable),
    command: submitCommand(state, stage),
  });
}

function waitingAt(ledger: Ledger): Brief['checkpoint'] {
  const { name, pending } = ledger.state;
  const checkpoint = pending[0]?.checkpoint;
  return checkpoint && { ...checkpointNow(ledger, checkpoint), options: optionsAt(name, checkpoint) };
}

/** Skills write RUN in a command for the Run's name. */
const withRunName = (instructions: string, { name }: RunState): string =>
  instructions.replace(/(?<=\bhuoban (?:run|checkpoint) [a-z-]+ )RUN\b/g, name);

const stillCounts = ({ type, state }: RunRecord): boolean =>
  type === 'finding' || state === (type === 'question' ? 'answered' : 'open');

export function briefOf(ledger: Ledger): Brief {
  const { disk, state } = ledger;
  const phase = phaseOf(state);
  return compact({
    run: state.name,
    folder: state.folder,
    phase,
    inputs: state.locked.run.spec.inputs ?? {},
    stage: phase === 'Running' ? assignment(ledger) : undefined,
    checkpoint: waitingAt(ledger),
    records: reanchored(disk, [...state.records.values()].filter(stillCounts)),
    proposals: state.checkpoints.filter(({ cause, decision }) => cause === 'proposal' && decision),
    evidence: state.evidence.filter(({ step }) => step === state.step),
    handlers: handlersDue(state).map(({ handler: { role, event, timeoutSeconds }, stage }) => {
      const instructions = withRunName(state.locked.providers[role]!.instructions, state);
      return { role, event, stage, instructions, timeoutSeconds };
    }),
  });
}
