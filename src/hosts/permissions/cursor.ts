import { parsePathPattern } from '../../standard/path-pattern.js';
import {
  isPlainCommand,
  isPlainDomain,
  isPlainPath,
  mayBeFolder,
  type EntryDialect,
  type NativeRule,
  type Permission,
} from './dialect.js';
import { listedRules, splitCall } from './lists.js';

function spellPaths({ effect, value }: Permission): string[] {
  if (value === '' || value === '**') return ['**'];
  if (!isPlainPath(value)) return [];
  const { anchor, glob } = parsePathPattern(value);
  const path = { anywhere: '**/', root: '', home: '~/', absolute: '/' }[anchor] + glob;
  return effect === 'deny' && mayBeFolder(glob) ? [path, `${path}/**`] : [path];
}

function spell(permission: Permission): string[] {
  const { effect, type, value } = permission;
  if (effect === 'requireApproval' || type === 'exactCommand') return [];
  if (type === 'domain') return [`WebFetch(${value || '*'})`];
  if (type === 'tool') return [`Mcp(${value.split('/')[0] || '*'}:${value.split('/')[1] ?? '*'})`];
  if (type !== 'command') return spellPaths(permission).map((path) => `${type === 'read' ? 'Read' : 'Write'}(${path})`);
  if (value === '') return ['Shell(*)'];
  if (!isPlainCommand(value) || /^\S*:/.test(value)) return [];
  // The docs give `program:arguments`, and users report that only leading words work, so a deny has both.
  const isDoubled = effect === 'deny' && value.includes(' ');
  return [`Shell(${value})`, ...(isDoubled ? [`Shell(${value.replace(' ', ':')}*)`] : [])];
}

function pathMeant(glob: string): string {
  if (glob.startsWith('/')) return `/${glob}`;
  return glob.includes('/') ? glob : `./${glob}`;
}

function meaning({ effect, text }: NativeRule): Permission | undefined {
  const { tool, argument = '' } = splitCall(text);
  const [, server, name] = /^([\w-]+):(?:\*|([\w-]+))$/.exec(argument) ?? [];
  if (tool === 'Mcp' && server) return { effect, type: 'tool', value: name ? `${server}/${name}` : server };
  if ((tool === 'Read' || tool === 'Write') && isPlainPath(argument))
    return { effect, type: tool === 'Read' ? 'read' : 'write', value: pathMeant(argument) };
  if (tool === 'WebFetch' && (argument === '*' || isPlainDomain(argument)))
    return { effect, type: 'domain', value: argument === '*' ? '' : argument };
  const value = argument.replace(/^(?:([^\s:]+):)?\*$/, '$1');
  const isCommand = tool === 'Shell' && (argument === '*' || (isPlainCommand(value) && !/^\S*:/.test(value)));
  return isCommand ? { effect, type: 'command', value } : undefined;
}

export const cursor: EntryDialect = {
  file: '.cursor/cli.json',
  spell,
  ...listedRules({ allow: 'allow', deny: 'deny' }, meaning),
  scaffolds: ['allow', 'deny'].map((list) => ({ key: ['permissions', list], value: [], scaffold: true })),
  isUnconfirmed: ({ type, value }) => type === 'command' && value.includes(' '),
};
