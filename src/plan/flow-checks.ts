import { finding, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import type { ValuePath } from '../standard/json.js';
import type { Stage, StageInput } from '../standard/kinds/flow.js';
import { idOf, isEntryOf, locate, type Entry, type Workspace } from '../workspace/workspace.js';
import { capabilityFindings } from './bind.js';
import { providersNamed, unclearName, type Provider } from './providers.js';
import { outputSource, roleOf, rolesOf } from './roles.js';

type Flow = Entry<'Flow'>;
export type StageIndex = ReadonlyMap<string, { stage: Stage; index: number }>;

export const indexStages = (stages: readonly Stage[]): StageIndex =>
  new Map(stages.map((stage, index) => [stage.id, { stage, index }] as const).reverse());

/** The entries of the list at `path` whose `key` an earlier entry has too. */
function repeats<Key extends string>(
  flow: Flow,
  path: ValuePath,
  what: string,
  key: Key,
  entries: readonly Record<Key, string>[] = [],
): Diagnostic[] {
  const seen = new Set<string>();
  return entries.flatMap(({ [key]: name }, index) => {
    if (seen.has(name))
      return finding('duplicate-name', `There is already ${what} "${name}".`, locate(flow, [...path, index, key]));
    seen.add(name);
    return [];
  });
}

function inputProblem(
  input: StageInput,
  index: number,
  stages: StageIndex,
): [problem: string, hint?: string] | undefined {
  if (/^user\.\S/.test(input.from)) return undefined;
  const source = outputSource(input.from);
  if (!source) return ['which is neither user.<name> nor stages.<id>.outputs.<name>'];
  const producer = stages.get(source.stage);
  if (!producer) return [`and there is no stage "${source.stage}"`, didYouMean(source.stage, stages.keys())];
  const outputs = producer.stage.outputs ?? [];
  if (!outputs.some(({ name }) => name === source.output)) {
    const names = outputs.map(({ name }) => name);
    const hint = didYouMean(source.output, names) ?? (names.length > 0 ? `It has ${listOf(names)}.` : undefined);
    return [`and that stage has no output "${source.output}"`, hint];
  }
  if (producer.index < index || input.optional) return undefined;
  return ['which is not produced until later', 'Reorder the stages or, for a loop, mark the input `optional: true`.'];
}

function checkStage(flow: Flow, stage: Stage, index: number, stages: StageIndex): Diagnostic[] {
  const path = ['spec', 'stages', index];
  const dataFlow = (stage.inputs ?? []).flatMap((input, at) => {
    const [problem, hint] = inputProblem(input, index, stages) ?? [];
    if (!problem) return [];
    const message = `The input "${input.name}" of stage "${stage.id}" comes from ${input.from}, ${problem}.`;
    return finding('invalid-data-flow', message, locate(flow, [...path, 'inputs', at, 'from']), hint);
  });
  return [
    ...repeats(flow, [...path, 'inputs'], 'an input', 'name', stage.inputs),
    ...repeats(flow, [...path, 'outputs'], 'an output', 'name', stage.outputs),
    ...dataFlow,
  ];
}

// A Skill that takes one of these takes an Artifact of any type.
const ANY_ARTIFACT = ['any', 'artifact', 'file', 'string', 'text'];

/** Where a stage and its Skill give an input or output of one name two types. */
export function typeFindings(flow: Flow, index: number, stages: StageIndex, provider: Provider): Diagnostic[] {
  if (!isEntryOf(provider, 'Skill')) return [];
  const { id, inputs = [], outputs = [] } = flow.object.spec.stages[index]!;
  const skill = provider.object.spec;
  const compare = (field: string, at: number, name: string, ours?: string, theirs?: string): Diagnostic[] => {
    if (!ours || !theirs || ours === theirs) return [];
    const verb = field === 'inputs' ? 'takes' : 'gives';
    const message = `In stage "${id}", "${name}" is of type ${ours}, and ${idOf(provider)} ${verb} ${theirs}.`;
    return [finding('artifact-type-mismatch', message, locate(flow, ['spec', 'stages', index, field, at]))];
  };
  return [
    ...inputs.flatMap(({ name, from }, at) => {
      const source = outputSource(from);
      const given = source && stages.get(source.stage)?.stage.outputs?.find((output) => output.name === source.output);
      const taken = skill.inputs?.find((input) => input.name === name)?.type;
      return ANY_ARTIFACT.includes(taken ?? '') ? [] : compare('inputs', at, name, given?.artifactType, taken);
    }),
    ...outputs.flatMap(({ name, artifactType }, at) =>
      compare('outputs', at, name, artifactType, skill.outputs?.find((output) => output.name === name)?.artifactType),
    ),
  ];
}

function checkUses(workspace: Workspace, flow: Flow, stages: StageIndex): Diagnostic[] {
  const roles = new Map(rolesOf(flow.object.spec).map((role) => [role.name, role]));
  return flow.object.spec.stages.flatMap((stage, index): Diagnostic[] => {
    const { uses } = stage;
    if (uses === undefined || workspace.isBroken('Skill', uses)) return [];
    const at = (): Location => locate(flow, ['spec', 'stages', index, 'uses']);
    const role = roles.get(roleOf(stage))!;
    const [provider, rival] = providersNamed(workspace, uses);
    if (!provider || rival) return [unclearName(workspace, uses, at())];
    if (!providersNamed(workspace, role.uses!).includes(provider)) {
      const message = `The role "${role.name}" uses both "${role.uses}" and "${uses}".`;
      const hint = 'A role has one provider. Give this stage a role of its own.';
      return [finding('ambiguous-binding', message, at(), hint)];
    }
    return [...capabilityFindings(flow, role, provider), ...typeFindings(flow, index, stages, provider)];
  });
}

/** What is wrong with a Flow however a Run binds it. */
export function checkFlow(workspace: Workspace, flow: Flow): Diagnostic[] {
  const { stages: written, checkpoints = [], lifecycle } = flow.object.spec;
  const stages = indexStages(written);
  return [
    ...repeats(flow, ['spec', 'stages'], 'a stage', 'id', written),
    ...written.flatMap((stage, index) => checkStage(flow, stage, index, stages)),
    ...checkUses(workspace, flow, stages),
    ...checkpoints.flatMap(({ after }, index) => {
      if (stages.has(after)) return [];
      const at = locate(flow, ['spec', 'checkpoints', index, 'after']);
      return finding(
        'unknown-stage',
        `There is no stage "${after}" to stop after.`,
        at,
        didYouMean(after, stages.keys()),
      );
    }),
    ...(lifecycle?.handlers ?? []).flatMap(({ event, delivery, retry }, index) => {
      if (delivery !== 'atMostOnce' || (retry?.maxAttempts ?? 1) === 1) return [];
      const at = locate(flow, ['spec', 'lifecycle', 'handlers', index, 'retry']);
      return finding('invalid-handler', `The ${event} handler is delivered at most once, so it cannot be retried.`, at);
    }),
  ];
}
