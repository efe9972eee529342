import { collecting, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { parentOf } from '../../files/paths.js';
import type { Dialect, FoundRule } from '../../hosts/permissions/dialect.js';
import { DIALECTS, isRulesFile, readRules } from '../../hosts/permissions/dialects.js';
import { rulesOf } from '../../import/permissions/policy-of.js';
import { judge } from '../../policy/evaluate.js';
import { stepsOf, type Folders, type Step } from '../../policy/steps.js';
import type { HostId } from '../../standard/envelope.js';
import type { Effect } from '../../standard/kinds/policy.js';

/** A deny or an ask, and the file that says so. The rule's text may be personal, so it is left out. */
export interface HostRestriction {
  effect: Effect;
  reason: string;
}

/** Files that a host reads and huoban never writes. */
const FURTHER_FILES: Partial<Record<HostId, string[]>> = {
  claude: ['.claude/settings.local.json'],
  opencode: ['opencode.jsonc'],
};

const STRICTNESS = { allow: 0, requireApproval: 1, deny: 2 };

function rulesFiles(disk: Disk, host: HostId, dialect: Dialect): string[] {
  if (!('suffix' in dialect)) return [dialect.file, ...(FURTHER_FILES[host] ?? [])];
  const folder = parentOf(dialect.file);
  const files = disk.list(folder).map(([name]) => `${folder}/${name}`);
  return files.filter((file) => isRulesFile(dialect, file) && !dialect.ignores?.(disk, file));
}

function matchesWildcards(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}

/** For a rule that no Policy can say: Gemini has regular expressions, and the other hosts wildcards. */
function matchesPattern(rule: string, command: string): boolean {
  const regex = rule.startsWith('{') && (JSON.parse(rule) as { commandRegex?: string }).commandRegex;
  if (regex) return matchesGemini(regex, command);
  const [, claude, cursor, opencode] = /^(?:Bash\((.*)\)|Shell\((.*)\)|bash:(.*))$/s.exec(rule) ?? [];
  const pattern = claude?.replace(/:\*$/, ' *') ?? cursor?.replace(':', ' ') ?? opencode;
  return pattern !== undefined && [command, `${command} `].some((text) => matchesWildcards(pattern, text));
}

function matchesGemini(regex: string, command: string): boolean {
  try {
    return new RegExp(`"command":"${regex}`).test(JSON.stringify({ command }));
  } catch {
    // Gemini drops a rule that it cannot compile.
    return false;
  }
}

function matches({ permission, text }: FoundRule, step: Step, folders: Folders): boolean {
  if (!permission) return !!step.command && !step.path && matchesPattern(text, step.command.words.join(' '));
  // A host's rule for all files or all domains binds its own tools, and not what a command does.
  if (permission.value === '' && permission.type !== 'command' && (step.command || step.isRedirection)) return false;
  const sources = rulesOf([permission]).map((rule) => ({ rule }));
  return judge(sources, [step], folders).effect === permission.effect;
}

function obeyed(rules: readonly FoundRule[], step: Step, folders: Folders): FoundRule | undefined {
  // A step on a file or a domain repeats its command, which has a step of its own.
  const isAboutCommand = ({ permission }: FoundRule): boolean => /command$/i.test(permission?.type ?? 'command');
  return rules
    .filter((rule) => isAboutCommand(rule) === (step.sideEffect === 'executeCommand') && matches(rule, step, folders))
    .sort((a, b) => (b.rank ?? 0) - (a.rank ?? 0) || STRICTNESS[b.effect] - STRICTNESS[a.effect])[0];
}

/**
 * What the hosts' own files in the project say against these steps. A rule that also matches `caller`,
 * the huoban command that takes them, is left out: the host has applied it already.
 */
export function hostRestrictions(disk: Disk, steps: Step[], folders: Folders, caller: string): HostRestriction[] {
  const [outer] = stepsOf({ type: 'command', command: caller }, folders);
  return (Object.entries(DIALECTS) as [HostId, Dialect][]).flatMap(([host, dialect]) => {
    const problems: Diagnostic[] = [];
    const files = collecting(problems, () => rulesFiles(disk, host, dialect)) ?? [];
    const rules = files.flatMap((file) => collecting(problems, () => readRules(disk, dialect, file)) ?? []);
    const applied = obeyed(rules, outer!, folders);
    const found = steps.flatMap((step): HostRestriction | [] => {
      const rule = obeyed(rules, step, folders);
      if (!rule || rule === applied || rule.effect === 'allow') return [];
      return { effect: rule.effect, reason: `${rule.at.file} has a rule for it.` };
    });
    const unread = problems.map(({ file = dialect.file }): HostRestriction => {
      return { effect: 'requireApproval', reason: `The rules in ${file} cannot be read.` };
    });
    return [...found, ...unread];
  });
}
