import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { unique, valueAt, type JsonMap } from '../standard/json.js';
import type { FlowSpec, Parameter } from '../standard/kinds/flow.js';
import type { Scalar } from '../standard/kinds/predicate.js';
import { holds } from './predicate.js';
import { folded, textOf } from './values.js';

const BOOLEANS = new Map([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
]);

export const userInputOf = (from: string): string | undefined => /^user\.(.+)$/s.exec(from)?.[1];

/** The Flow's parameters, then a plain one for each `user.*` that only a stage's input names. */
export function parametersOf({ parameters = [], stages }: FlowSpec): Parameter[] {
  const inputs = stages.flatMap((stage) => stage.inputs ?? []);
  const needed = new Set(inputs.flatMap(({ from, optional }) => (optional ? [] : userInputOf(from))));
  const declared = new Set(parameters.map(({ name }) => name));
  const implied = unique(inputs.flatMap(({ from }) => userInputOf(from) ?? [])).filter((name) => !declared.has(name));
  return [...parameters, ...implied.map((name) => ({ name, optional: !needed.has(name) }))];
}

export const isRequired = (parameter: Parameter): boolean => !parameter.optional && parameter.default === undefined;

/** A value as the parameter's type, or `undefined` if the parameter does not take it. */
export function typedValue({ type, values }: Parameter, given: unknown): Scalar | undefined {
  if (values) return values.find((value) => folded(value) === folded(given));
  if (type === 'boolean') return BOOLEANS.get(folded(given));
  if (type !== 'number') return textOf(given);
  return folded(given) !== '' && Number.isFinite(Number(given)) ? Number(given) : undefined;
}

export const describeValues = ({ type = 'string', values }: Parameter): string =>
  values ? listOf(values.map(textOf), 'or') : { string: 'text', number: 'a number', boolean: 'true or false' }[type];

/** The value of each parameter: as given, else by its cases, else its default. */
export function resolveInputs(flow: FlowSpec, given: JsonMap, diagnostics: Diagnostic[]): JsonMap {
  const parameters = parametersOf(flow);
  const names = parameters.map(({ name }) => name);
  const user = Object.create(null) as JsonMap;
  for (const name of Object.keys(given).filter((key) => !names.includes(key))) {
    const hint = didYouMean(name, names) ?? (names.length > 0 ? `It takes ${listOf(names)}.` : 'It takes none.');
    const stray = finding('invalid-input', `The Flow has no input "${name}".`, undefined, hint);
    // A Flow that declares no parameters may be given more than its stages name.
    diagnostics.push(flow.parameters ? stray : { ...stray, severity: 'warning' });
    user[name] = given[name];
  }
  for (const parameter of parameters) {
    const { name, cases, description = '' } = parameter;
    const raw = valueAt(given, [name]) ?? cases?.find(({ when }) => holds(when, { user }))?.value ?? parameter.default;
    const value = raw === undefined ? undefined : typedValue(parameter, raw);
    const hint = `Pass --input ${name}=VALUE, with ${describeValues(parameter)}. ${description}`.trim();
    if (value !== undefined) user[name] = value;
    else if (raw !== undefined)
      diagnostics.push(finding('invalid-input', `The input "${name}" cannot be "${textOf(raw)}".`, undefined, hint));
    else if (isRequired(parameter))
      diagnostics.push(finding('invalid-input', `The Flow needs the input "${name}".`, undefined, hint));
  }
  return { ...user };
}
