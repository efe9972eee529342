import { parseSettings } from '../../formats/settings.js';
import { isMap } from '../../standard/json.js';
import { parsePathPattern } from '../../standard/path-pattern.js';
import {
  effectNamed,
  isPlainCommand,
  mayBeFolder,
  type EntryDialect,
  type FoundRule,
  type NativeRule,
  type Permission,
} from './dialect.js';

const ACTIONS = { allow: 'allow', requireApproval: 'ask', deny: 'deny' } as const;
const PATTERNED: ReadonlyMap<string, Permission['type']> = new Map([
  ['bash', 'command'],
  ['read', 'read'],
  ['edit', 'write'],
]);

/** A rule's text is `category:pattern`, or the bare key of a setting that takes one action. */
const keyOf = (text: string): string[] => /^([^:]*):(.*)/s.exec(text)?.slice(1) ?? [text];

/** JavaScript puts keys that are numbers first, which would change the order. */
const isNumber = (key: string): boolean => /^\d+$/.test(key);

// OpenCode's `*` also matches `/`, so only the globs to which that makes no difference are written.
function pathPatterns(pattern: string, isAllow: boolean): string[] {
  const { anchor, glob } = parsePathPattern(pattern || '*');
  if (/[?[\]{}\\]/.test(glob) || anchor === 'home' || anchor === 'absolute') return [];
  if (anchor === 'anywhere' && /^\*+[^*]*$/.test(glob)) return [glob.replace(/^\*+/, '*')];
  const stem = glob.replace(/\/\*\*(?:\/\*)?$/, '');
  if (stem.includes('*') && (isAllow || anchor === 'root')) return [];
  const own = stem === glob ? [glob, ...(mayBeFolder(glob) ? [`${glob}/*`] : [])] : [`${stem}/*`];
  return anchor === 'root' ? own : [...own, ...own.map((text) => `*/${text}`)];
}

function spell({ effect, type, value }: Permission): string[] {
  const isAllow = effect === 'allow';
  if (type === 'domain') return value === '' ? ['webfetch'] : [];
  if (type === 'read' || type === 'write') {
    const patterns = pathPatterns(value, isAllow);
    return patterns.some(isNumber) ? [] : patterns.map((pattern) => `${type === 'read' ? 'read' : 'edit'}:${pattern}`);
  }
  if (type === 'tool') {
    const [server, tool] = value.split('/').map((name) => name.replace(/[^\w-]/g, '_'));
    // `db_*` would also allow the tools of a server named `db_admin`.
    return server && (tool || !isAllow) ? [`${server}_${tool ?? '*'}`] : [];
  }
  if (value === '') return ['bash:*'];
  return isPlainCommand(value) && !isNumber(value) ? [`bash:${value}${type === 'command' ? ' *' : ''}`] : [];
}

function meaning({ effect, text }: NativeRule): Permission | undefined {
  if (text === 'webfetch') return { effect, type: 'domain', value: '' };
  const [category = '', pattern = '*'] = keyOf(text);
  const type = PATTERNED.get(category);
  if (!type || pattern === '*') return type && { effect, type, value: '' };
  if (type === 'command') {
    const value = pattern.replace(/ \*$/, '');
    return isPlainCommand(value) ? { effect, type: value === pattern ? 'exactCommand' : type, value } : undefined;
  }
  if (/^\*[\w.-]+$/.test(pattern)) return { effect, type, value: pattern };
  const isLiteral = /^(?!\.\.?\/)[\w.-]+(?:\/[\w.-]+)*(?:\/\*\*?)?$/.test(pattern);
  return isLiteral ? { effect, type, value: `/${pattern.replace(/\/\*$/, '/**')}` } : undefined;
}

function read(file: string, content: string): FoundRule[] {
  const settings = parseSettings(file, content);
  const pairs = (value: unknown, key: string[]): [string[], unknown][] =>
    isMap(value) && key.length < 2
      ? Object.entries(value).flatMap(([name, inner]) => pairs(inner, [...key, name]))
      : [[key, value]];
  return pairs(settings.value.permission, []).flatMap(([key, action], rank): FoundRule | [] => {
    const effect = effectNamed(ACTIONS, action);
    if (!effect) return [];
    const rule = { effect, text: key.join(':') };
    const problem = PATTERNED.has(rule.text) ? 'is one action, to which huoban could add no pattern' : undefined;
    return {
      ...rule,
      rank,
      problem,
      permission: meaning(rule),
      // Every compile reads these rules, and positions take a slower parser.
      get at() {
        return settings.locate(['permission', ...key], 'key');
      },
    };
  });
}

function scope(text: string): string {
  const [literal = '', wildcard] = text.split(/([*?])/);
  return wildcard ? literal : text.includes(':') ? `${text} \n` : text && `${text}:`;
}

export const opencode: EntryDialect = {
  file: 'opencode.json',
  spell,
  meaning,
  read,
  scope,
  isRanked: true,
  neighbours: () => ['opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'],
  entry: ({ effect, text }) => ({ key: ['permission', ...keyOf(text)], value: ACTIONS[effect], ordered: true }),
  // OpenCode adds this key when it starts, and the file would drift.
  scaffolds: [{ key: ['$schema'], value: 'https://opencode.ai/config.json', scaffold: true }],
  runsUnlisted: true,
};
