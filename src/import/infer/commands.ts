import { collecting } from '../../diagnostics/diagnostic.js';
import { evaluate } from '../../policy/evaluate.js';
import type { Step } from '../../policy/steps.js';
import { unique } from '../../standard/json.js';
import type { PolicyRule } from '../../standard/kinds/policy.js';
import { SIDE_EFFECTS, type SideEffect } from '../../standard/side-effects.js';
import { codeSpans, type Passage } from './markdown-lines.js';
import { isCommandLine } from './vocabulary.js';

const SHELLS = /^(?:sh|bash|zsh|shell|console|shell-session)$/;
// What every shell has, and so is no Requirement.
const ALWAYS_THERE = new Set(
  'cd echo printf export set unset source eval exec exit return read test true false local alias command type trap wait shift pwd ls cat cp mv rm mkdir touch head tail grep find sort uniq wc cut tr tee xargs sed awk env sleep date chmod sudo sh break continue dirname basename ln time'.split(
    ' ',
  ),
);
// The result is a guess that always includes `unknown`, so a huge file is not read to its end.
const MOST_SCRIPTS = 500;
const MOST_SCRIPT_LENGTH = 20_000;

/** The shell scripts that a text shows: shell blocks, and other code that starts with a well-known program. */
export function scriptsIn(passages: readonly Passage[]): string[] {
  return passages.flatMap(({ type, text, language = '' }) => {
    if (type !== 'code') return codeSpans(text).filter((code) => code.includes(' ') && isCommandLine(code));
    const prompted = text.match(/(?<=^ {0,8}\$ ).+/gm);
    if (SHELLS.test(language)) return prompted ?? text;
    return language ? [] : (prompted ?? text.split('\n').map((line) => line.trim())).filter(isCommandLine);
  });
}

/** What a runner such as `npx` or `pnpm` starts is the runner's to find, and need not be on the PATH. */
function programsIn(steps: readonly Step[]): string[] {
  const commands = unique(steps.flatMap(({ command }) => command ?? []));
  return commands.flatMap(({ words }, index) => {
    const before = commands[index - 1];
    return before?.wraps && !ALWAYS_THERE.has(before.words[0]!) ? [] : (words[0] ?? []);
  });
}

/** The programs that scripts start, and the side effects that a Policy would see in them. */
export function readScripts(scripts: readonly string[]): { programs: string[]; sideEffects: SideEffect[] } {
  const probes = SIDE_EFFECTS.map((sideEffect) => ({
    sideEffect,
    rule: { effect: 'deny', when: { sideEffects: [sideEffect] } } satisfies PolicyRule,
  }));
  const verdicts = unique(scripts)
    .slice(0, MOST_SCRIPTS)
    // A placeholder such as <file> is not a redirection.
    .map((script) => script.slice(0, MOST_SCRIPT_LENGTH).replace(/<[\w ./-]{1,40}>/g, 'placeholder'))
    .flatMap(
      (command) => collecting([], () => evaluate(probes, { type: 'command', command }, { root: '/project' })) ?? [],
    );
  const names = verdicts.flatMap(({ steps }) => programsIn(steps));
  return {
    programs: unique(
      names.filter((name) => /^[a-z][\w.+-]*$/.test(name) && !ALWAYS_THERE.has(name) && name !== 'placeholder'),
    ),
    sideEffects: unique(
      verdicts.flatMap(({ hits }) => hits.flatMap((hit) => (hit.isUndecided ? [] : hit.source.sideEffect))),
    ),
  };
}
