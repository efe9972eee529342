import type { Effect } from '../../standard/kinds/policy.js';
import { parsePathPattern } from '../../standard/path-pattern.js';
import {
  isPlainCommand,
  isPlainDomain,
  isPlainPath,
  type EntryDialect,
  type NativeRule,
  type Permission,
} from './dialect.js';
import { listedRules, splitCall } from './lists.js';

const TOOLS = { command: 'Bash', exactCommand: 'Bash', read: 'Read', write: 'Edit', domain: 'WebFetch' } as const;

function spellPaths({ effect, value }: Permission): string[] {
  if (!isPlainPath(value)) return [];
  const { anchor, glob } = parsePathPattern(value);
  const path = { anywhere: glob.includes('/') ? '**/' : '', root: '/', home: '~/', absolute: '//' }[anchor] + glob;
  // In a Policy, `app/[id]` also matches the folder of that name. Claude Code takes it only as a class of characters.
  return effect !== 'allow' && path.includes('[') ? [path, path.replace(/[[\]]/g, '\\$&')] : [path];
}

/** Claude Code finds `./name` in any folder, and `name/**` too unless the rule is an allow. */
function pathMeant(glob: string, effect: Effect): string {
  const [, name, contents] = /^(?:\.\/)?(?![*.~]+(?:\/|$))([^/]+)(\/\*\*)?\/?$/.exec(glob) ?? [];
  if (!name || (contents && effect === 'allow')) return glob;
  return contents ? `**/${name}/**` : name;
}

function spell(permission: Permission): string[] {
  const { effect, type, value } = permission;
  if (type === 'tool') {
    if (value === '') return effect === 'allow' ? [] : ['mcp__*'];
    return [['mcp', ...value.split('/').map((name) => name.replace(/[^\w-]/g, '_'))].join('__')];
  }
  if (value === '') return [TOOLS[type]];
  if (type === 'domain') return [`WebFetch(domain:${value})`];
  if (type === 'read' || type === 'write') return spellPaths(permission).map((path) => `${TOOLS[type]}(${path})`);
  return isPlainCommand(value) ? [`Bash(${value}${type === 'command' ? ' *' : ''})`] : [];
}

function meaning({ effect, text }: NativeRule): Permission | undefined {
  const [, server, name] = /^mcp__([a-z\d-]+(?:_[a-z\d-]+)*)(?:__(?:\*|([\w-]+)))?$/i.exec(text) ?? [];
  if (server) return { effect, type: 'tool', value: name ? `${server}/${name}` : server };
  const { tool, argument = '' } = splitCall(text);
  if (tool === 'Read' || tool === 'Edit') {
    const type = tool === 'Read' ? 'read' : 'write';
    return argument === '' || isPlainPath(argument) ? { effect, type, value: pathMeant(argument, effect) } : undefined;
  }
  if (tool === 'WebFetch') {
    if (argument === '' || argument === 'domain:*') return { effect, type: 'domain', value: '' };
    const value = /^domain:(.*)/s.exec(argument)?.[1] ?? '';
    return isPlainDomain(value) ? { effect, type: 'domain', value } : undefined;
  }
  if (tool !== 'Bash') return undefined;
  if (argument === '' || argument === '*') return { effect, type: 'command', value: '' };
  const value = argument.replace(/[: ]\*$/, '');
  return isPlainCommand(value) ? { effect, type: value === argument ? 'exactCommand' : 'command', value } : undefined;
}

function whyIdle({ text }: NativeRule): string | undefined {
  if (/^\w+:\*$/.test(text)) return 'matches nothing in Claude Code';
  return /^Write\(/.test(text) ? 'does nothing in Claude Code, which takes Edit(…) for that' : undefined;
}

export const claude: EntryDialect = {
  file: '.claude/settings.json',
  spell,
  ...listedRules({ allow: 'allow', requireApproval: 'ask', deny: 'deny' }, meaning, whyIdle),
  ignores(disk, file) {
    const text = disk.text(file) ?? '';
    try {
      if (text.trim()) JSON.parse(text);
      return undefined;
    } catch {
      return `ignores ${file}, which has a comment or a trailing comma`;
    }
  },
};
