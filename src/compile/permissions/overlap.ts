import { isWithin } from '../../files/paths.js';
import type { Permission } from '../../hosts/permissions/dialect.js';
import { matchTool } from '../../policy/evaluate.js';
import { matchCommand } from '../../policy/match-command.js';
import { matchDomain } from '../../policy/match-path.js';
import { filesOf } from '../../policy/shell/files.js';
import { parseInvocation } from '../../policy/shell/options.js';
import { scriptParts } from '../../policy/shell/script.js';
import { splitCommand, UNKNOWN } from '../../policy/shell/words.js';
import { parsePathPattern } from '../../standard/path-pattern.js';

export const isCommand = ({ type }: Permission): boolean => type === 'command' || type === 'exactCommand';

function pathsOverlap(a: string, b: string): boolean {
  const [first, second] = [parsePathPattern(a), parsePathPattern(b)];
  if (first.anchor !== 'root' || second.anchor !== 'root') return true;
  const [x = '', y = ''] = [first, second].map(({ glob }) => glob.replace(/\/?[^/]*[*?[{].*/, '').toLowerCase());
  return isWithin(x, y) || isWithin(y, x);
}

function commandTest(allow: Permission): (restriction: Permission) => boolean {
  const words = [...(splitCommand(allow.value) ?? []), ...(allow.type === 'command' ? [UNKNOWN, UNKNOWN] : [])];
  const called = scriptParts(words).flatMap((part) => ('words' in part ? parseInvocation(part.words) : []));
  const files = called.flatMap(filesOf).filter(({ isCertain }) => isCertain);
  const programs = called.map(({ program }) => program);
  return ({ type, value }) => {
    if (type === 'tool') return false;
    if (programs.includes(UNKNOWN)) return true;
    if (type === 'domain') return programs.some((program) => program === 'curl' || program === 'wget');
    if (type === 'read' || type === 'write')
      return files.some(({ access }) => (access === 'readFile') === (type === 'read'));
    return value === '' || called.some((command) => matchCommand(value, command, type === 'exactCommand') !== 'no');
  };
}

/** Makes a test of whether an allow lets through some call that a restriction is about. */
export function limitsOf(allow: Permission): (restriction: Permission) => boolean {
  if (isCommand(allow)) return commandTest(allow);
  return ({ type, value }) => {
    if (type !== allow.type) return false;
    if (value === '' || allow.value === '') return true;
    if (type === 'tool') return matchTool(value, allow.value) || matchTool(allow.value, value);
    if (type !== 'domain') return pathsOverlap(value, allow.value);
    return matchDomain(value, allow.value) === 'yes' || matchDomain(allow.value, value) === 'yes';
  };
}
