import path from 'node:path';
import { collecting, finding, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../diagnostics/wording.js';
import { writing, type Change } from '../files/change.js';
import { refuseOverLimit } from '../files/disk.js';
import { decodeText, hashContent } from '../files/text.js';
import { compact, type JsonMap, type StringMap } from '../standard/json.js';
import type { StageOutput } from '../standard/kinds/flow.js';
import { MARKDOWN_TO_IMPORT, OBJECT_FILE } from '../standard/limits.js';
import { toName } from '../standard/objects.js';
import type { NewRecord, SubmittedOutput } from './events.js';
import { newFinding } from './findings.js';
import { shortHash } from './history.js';
import type { Ledger } from './ledger.js';
import { DRAFTS } from './names.js';
import { overBudget, readProposal } from './proposal.js';
import { inHand, type RunState } from './state.js';
import { readAgainst } from './template.js';

/** The body of an output. `file` is from the project's root, and names it in findings. */
export interface GivenOutput {
  name: string;
  file: string;
  /** `file`, if that is a file of the project. */
  source?: string;
  bytes: Buffer;
}

export interface ReadOutputs {
  outputs: SubmittedOutput[];
  records: NewRecord[];
  /** The writes that keep a copy of each. */
  copies: Change[];
  /** How they fall short of their templates. */
  problems: Diagnostic[];
  warnings: Diagnostic[];
}

const TEMPLATED = { ...MARKDOWN_TO_IMPORT, subject: 'an output with a template' };
const PROPOSAL = { ...OBJECT_FILE, subject: 'a proposal' };

/** Where the brief says to write an output. A draft is git-ignored, and no part of what evidence is held against. */
export function draftPath(state: RunState, output: StageOutput): string {
  const stemOf = ({ name }: StageOutput): string => toName(name, 'output');
  const twins = inHand(state).stage.outputs!.filter((other) => stemOf(other) === stemOf(output));
  const stem = twins.length > 1 ? `${stemOf(output)}.${twins.indexOf(output) + 1}` : stemOf(output);
  return output.path ?? `${DRAFTS}/${state.name}/${state.step}-${stem}.${output.proposal ? 'yaml' : 'md'}`;
}

function checkNames(state: RunState, given: readonly GivenOutput[]): void {
  const { id, outputs = [] } = inHand(state).stage;
  const names = outputs.map(({ name }) => name);
  const known = names.length > 0 ? `It has ${listOf(names)}.` : 'It has none.';
  refuseOnErrors([
    ...given.flatMap(({ name, file, bytes }) => {
      const stray = `Stage ${id} has no output "${name}".`;
      if (!names.includes(name)) return finding('invalid-output', stray, undefined, didYouMean(name, names) ?? known);
      return bytes.toString().trim() === '' ? finding('invalid-output', `${file} is empty.`, { file }) : [];
    }),
    ...outputs.flatMap(({ name, optional }) => {
      if (optional || given.some((output) => output.name === name)) return [];
      return finding(
        'invalid-output',
        `Stage ${id} needs its output "${name}".`,
        undefined,
        `Pass --output ${name}=FILE.`,
      );
    }),
  ]);
}

/** Of a row's other columns than `ID`, `Path` and `Line`, the first is the record's text and the rest its detail. */
function wordsIn(cells: StringMap): { text: string | undefined; detail: string | undefined } {
  const [first, ...rest] = Object.entries(cells);
  const details = rest.flatMap(([column, cell]) => (cell ? `${column}: ${cell}` : []));
  return { text: first?.[1], detail: details.join('; ') || undefined };
}

function recordsIn({ disk, state }: Ledger, { records = {} }: StageOutput, facts: JsonMap): NewRecord[] {
  return Object.entries(records).flatMap(([section, type]) => {
    const rows = (facts[section] ?? []) as StringMap[];
    return rows.map(({ id, path: file, line, ...cells }): NewRecord => {
      const { text, detail } = wordsIn(cells);
      if (!text) refuse('invalid-record', `A row of ${section} does not say what the ${type} is.`);
      if (type === 'question') return compact({ type, text, detail });
      return newFinding(disk, state, { id, text, path: file, line, detail });
    });
  });
}

function keptFile(state: RunState, { name, file }: GivenOutput, hash: string): string {
  const { stage, rounds } = inHand(state);
  const extension = /^\.[a-z\d]{1,10}$/i.exec(path.extname(file))?.[0] ?? '';
  const stem = [toName(stage.id, 'stage'), rounds + 1, toName(name, 'output'), shortHash(hash).slice(0, 8)].join('-');
  return `artifacts/${stem}${extension}`;
}

function readOutput(ledger: Ledger, declared: StageOutput, given: GivenOutput, read: ReadOutputs): void {
  const { file, bytes, name, source } = given;
  const hash = hashContent(bytes);
  const output: SubmittedOutput = { name, file: keptFile(ledger.state, given, hash), hash, source, facts: {} };
  if (declared.proposal) {
    refuseOverLimit(file, bytes.length, PROPOSAL);
    const reported = read.records.flatMap(({ id }) => id?.toUpperCase() ?? []);
    const { proposal, basis } = readProposal(ledger.disk, ledger.state, [file, decodeText(bytes, file)], reported);
    output.basis = basis;
    for (const excess of overBudget(ledger.disk, proposal, declared.proposal))
      read.warnings.push({ ...excess, severity: 'warning' });
  } else if (declared.template !== undefined) {
    refuseOverLimit(file, bytes.length, TEMPLATED);
    output.facts = readAgainst(declared.template, file, decodeText(bytes, file), read.problems);
    read.records = read.records.concat(recordsIn(ledger, declared, output.facts));
  }
  read.outputs.push(output);
  read.copies.push(writing(`${ledger.state.folder}/${output.file}`, bytes));
}

/** Reads the outputs of the stage in hand. What cannot be kept at all is refused; the rest is in `problems`. */
export function readOutputs(ledger: Ledger, given: readonly GivenOutput[]): ReadOutputs {
  checkNames(ledger.state, given);
  const read: ReadOutputs = { outputs: [], records: [], copies: [], problems: [], warnings: [] };
  const refusals: Diagnostic[] = [];
  // A proposal comes last, since it may fix a finding that another output reports.
  const { outputs = [] } = inHand(ledger.state).stage;
  for (const output of [
    ...outputs.filter(({ proposal }) => !proposal),
    ...outputs.filter(({ proposal }) => proposal),
  ]) {
    const body = given.find(({ name }) => name === output.name);
    if (body) collecting(refusals, () => readOutput(ledger, output, body, read));
  }
  if (refusals.length > 0) refuseOnErrors([...read.problems, ...refusals]);
  return read;
}
