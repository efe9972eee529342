import { listOf } from '../diagnostics/wording.js';
import type { RuleMatch } from '../standard/kinds/policy.js';
import { catalogued } from './catalogue.js';
import { matchCommand } from './match-command.js';
import { parseInvocation } from './shell/options.js';
import { splitCommand, UNKNOWN } from './shell/words.js';

const OF_ANY_COMMAND = /^(?:executeCommand|networkAccess|accessSecret|(?:read|write|delete)File)$/;

function mayHave(sideEffect: string, command: string): boolean {
  if (OF_ANY_COMMAND.test(sideEffect)) return true;
  const called = parseInvocation([...(splitCommand(command) ?? []), UNKNOWN]);
  return catalogued(sideEffect, 'commands').some((pattern) => matchCommand(pattern, called) !== 'no');
}

/** Why no tool call can meet every key of a `when`, and what to write instead. */
export function whyIdle(when: RuleMatch): [why: string, hint: string] | undefined {
  const { sideEffects, tools, paths, domains } = when;
  const commands = when.commands ?? when.exactCommands;
  const [empty] = Object.entries(when as Record<string, string[]>).find(([, values]) => values.length === 0) ?? [];
  if (empty) return [`its \`${empty}\` is empty`, 'Give that key a value, or take it out.'];
  if (tools ? (commands ?? paths ?? domains) : paths && domains) {
    const keys = Object.keys(when).map((key) => `\`${key}\``);
    return [`no call meets ${listOf(keys, 'and')} at once`, 'Every key must match, so write a rule for each.'];
  }
  if (commands && sideEffects && !sideEffects.some((name) => commands.some((command) => mayHave(name, command))))
    return [
      'the catalogue gives none of its commands such a side effect',
      'Every key must match, so take `sideEffects` out.',
    ];
  return undefined;
}
