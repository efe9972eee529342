import fs from 'node:fs';
import { refuse } from '../../../diagnostics/diagnostic.js';
import { listOf } from '../../../diagnostics/wording.js';
import type { Run } from '../../../index.js';
import { decisionRequest } from '../../../run/brief-markdown.js';
import { optionsAt } from '../../../run/commands.js';
import { RUNS } from '../../../run/names.js';
import { isClosed } from '../../../run/records.js';
import type { StringMap } from '../../../standard/json.js';
import { printable } from '../../terminal.js';

export const BY = { value: 'NAME', summary: 'Who decided (default: the login name)' } as const;
export const BIND = {
  value: 'ROLE=NAME',
  multiple: true,
  summary: 'Bind a role or capability to a Skill or Adapter',
} as const;
export const NOTE = { value: 'TEXT', summary: 'Their words, exactly' } as const;
export const CHECKPOINT_ID = { value: 'ID', summary: 'Refuse unless this is the Checkpoint that waits' } as const;

export const via = (): 'terminal' | 'relayed' =>
  fs.fstatSync(0).isCharacterDevice() && process.stdin.isTTY ? 'terminal' : 'relayed';

/** Reads the values of an option that is given as `NAME=VALUE`. */
export function namedValues(option: string, words: readonly string[] = []): StringMap {
  const values = new Map<string, string>();
  for (const word of words) {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(word) ?? [];
    if (!name || !value) refuse('usage', `--${option} takes NAME=VALUE, not "${word}".`);
    if ((values.get(name) ?? value) !== value)
      refuse('usage', `--${option} gives "${name}" twice.`, undefined, 'Keep one.');
    values.set(name, value);
  }
  return Object.fromEntries(values);
}

export const wholeNumber = (option: string, word: string): number =>
  /^\s*\d{1,9}\s*$/.test(word) ? Number(word) : refuse('usage', `--${option} takes a whole number, not "${word}".`);

function nextStep({ metadata: { name }, status = {} }: Run, isNewStage: boolean): string {
  const { phase, currentStage, handoff, checkpoints = [], records = [] } = status;
  const pending = checkpoints.filter((checkpoint) => checkpoint.phase === 'Pending');
  const waiting = pending.find(({ cause }) => cause === 'altered') ?? pending[0];
  const more =
    pending.length > 1 ? `\n\n${pending.length - 1} more will follow: \`huoban checkpoint list ${name}\`.` : '';
  if (waiting) return decisionRequest(name, { ...waiting, options: optionsAt(name, waiting) }) + more;
  const open = records.flatMap((record) => (record.type === 'finding' && !isClosed(record) ? record.id : []));
  const left = open.length > 0 ? `, with ${listOf(open)} not closed` : '';
  if (phase !== 'Running')
    return `Run ${name} has ended as ${phase}${left}. \`huoban run archive ${name}\` puts it away.`;
  if (!handoff || !isNewStage) return `Run ${name} is at stage ${currentStage}. Next: huoban run next ${name}`;
  return `Stop here, and pass this on: Run ${name} is kept in ${RUNS}/${name}, and its next stage is ${currentStage}.\nWhoever continues it starts with: huoban run next ${name}`;
}

/** What to do now. `isNewStage` says that the command may have moved the Run on. */
export function whatNext(run: Run, isNewStage = false): string {
  const { handlersDue } = run.status ?? {};
  const due = handlersDue ? `\nLifecycle handlers are due; \`huoban run next ${run.metadata.name}\` has them.` : '';
  return printable(`${nextStep(run, isNewStage)}${due}\n`);
}
