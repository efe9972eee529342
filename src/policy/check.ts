import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { RuleMatch } from '../standard/kinds/policy.js';
import { locate } from '../workspace/workspace.js';
import type { PolicyEntry } from './effective.js';
import { whyIdle } from './idle.js';
import { splitCommand } from './shell/words.js';
import { isAssignment } from './shell/wrappers.js';
import { domainOf } from './steps.js';

type Problem = [what: string, hint: string] | undefined;

function commandProblem(command: string): Problem {
  const words = splitCommand(command);
  if (!words?.length || isAssignment(words[0]!))
    return ['is not one simple command', 'Write the leading words of one command, with no operators or variables.'];
  if (/^[A-Z]\w+\(/.test(command) || /(?:^| |:)\*$|^\S*\*/.test(command))
    return ['has a wildcard', 'Leave it out: `commands` match leading words, so `git push` covers `git push -f`.'];
  return undefined;
}

function pathProblem(pattern: string): Problem {
  if (pattern.trim() === '' || pattern.startsWith('!'))
    return ['is not a glob of files', 'A rule has no exceptions. List the files that it is about.'];
  if (/(?:^|\/)\.\.(?:\/|$)|\\[\w.]/.test(pattern))
    return ['has a `..` or a backslash', 'Use `/`, and start a path outside the project with `~/` or `//`.'];
  return undefined;
}

const PROBLEMS: Partial<Record<keyof RuleMatch, (value: string) => Problem>> = {
  commands: commandProblem,
  exactCommands: commandProblem,
  paths: pathProblem,
  domains: (domain) =>
    /^(?:\*|(?:\*\.)?[\w-]+(?:\.[\w-]+)*)$/.test(domain)
      ? undefined
      : ['is not a domain', `Write \`${domainOf(domain)}\`, \`*.example.com\` or \`*\`.`],
  tools: (tool) =>
    /^(?:\*|(?!mcp__)[^\s/*]+(?:\/(?:\*|[^\s/*]+))?)$/.test(tool)
      ? undefined
      : ['is not an MCP server or tool', 'Write `server` or `server/tool`.'],
};

const hostToolProblem = ({ tools }: RuleMatch): Problem =>
  tools?.every((tool) => /^(?:Bash|Read|Write|Edit|WebFetch)$/.test(tool))
    ? ["`tools` names MCP servers, and not a host's own tools", 'Use `commands`, `paths`, `domains` or `sideEffects`.']
    : undefined;

function valueFindings(entry: PolicyEntry): Diagnostic[] {
  return (entry.object.spec.rules ?? []).flatMap(({ when }, rule) =>
    (Object.entries(when) as [keyof RuleMatch, string[]][]).flatMap(([key, values]) =>
      values.flatMap((value, index) => {
        const [what, hint] = PROBLEMS[key]?.(value) ?? [];
        const at = (): ReturnType<typeof locate> => locate(entry, ['spec', 'rules', rule, 'when', key, index]);
        return what ? finding('invalid-rule', `${JSON.stringify(value)} ${what}.`, at(), hint) : [];
      }),
    ),
  );
}

/** The rules of a Policy, and the values in them, that could never match. Such a deny would do nothing, in silence. */
export const checkRules = (entry: PolicyEntry): Diagnostic[] => [
  ...valueFindings(entry),
  ...(entry.object.spec.rules ?? []).flatMap(({ when }, rule) => {
    const [why, hint] = whyIdle(when) ?? hostToolProblem(when) ?? [];
    return why
      ? finding('idle-rule', `This rule never matches: ${why}.`, locate(entry, ['spec', 'rules', rule]), hint)
      : [];
  }),
];
