import { toList } from '../formats/lists.js';
import { sameValue } from '../standard/hash.js';
import { compact, unique, withoutKeys, type JsonMap } from '../standard/json.js';
import { deepGlobs, fileGlobs, flatGlobs, fromRoot } from './globs.js';
import type { RuleDialectId } from './host.js';

/** When a rule loads: for matching files, on demand, or else always. */
export interface RuleScope {
  paths: string[];
  onDemand: boolean;
  description?: string;
}

/** How one host spells a rule's scope in front matter. */
export interface RuleDialect {
  /** The keys that decide when the rule loads. With none, the host sends front matter as text. */
  keys: readonly string[];
  onDemand?: true;
  excludes?: true;
  /** Keys that the host reads as bare text, where quotes would become part of the value. */
  unquoted?: readonly string[];
  read(fields: JsonMap): RuleScope;
  write(scope: RuleScope, name: string): JsonMap;
}

/** An `applyTo` that keeps Copilot from loading a rule in Claude's folder. */
export const MATCHES_NOTHING = 'huoban-matches-no-file';

export const ALWAYS: RuleScope = { paths: [], onDemand: false };

function scopeOf(fields: JsonMap, globs: unknown, isOnDemand = false): RuleScope {
  const paths = toList(globs);
  const { description } = fields;
  return {
    paths,
    onDemand: isOnDemand && paths.length === 0,
    description: (typeof description === 'string' && description) || undefined,
  };
}

const spelled = (paths: string[], spell: (glob: string) => string | string[]): string[] | undefined =>
  paths.length > 0 ? unique(paths.flatMap(spell)) : undefined;

const isTrue = (value: unknown): boolean =>
  value === true || (typeof value === 'string' && value.toLowerCase() === 'true');

function readCopilot(fields: JsonMap): RuleScope {
  const scope = scopeOf(fields, fields.applyTo);
  return scope.paths.some((glob) => glob === '**' || glob === '**/*') ? { ...scope, paths: [] } : scope;
}

const claude: RuleDialect = {
  keys: ['paths'],
  excludes: true,
  read: (fields) => scopeOf(fields, fields.paths),
  write: ({ paths }) => ({ paths: spelled(paths, fromRoot) }),
};

export const RULE_DIALECTS: Readonly<Record<RuleDialectId, RuleDialect>> = {
  claude,
  copilotInClaude: { ...claude, read: (fields) => ('applyTo' in fields ? readCopilot(fields) : claude.read(fields)) },
  copilot: {
    keys: ['applyTo'],
    read: readCopilot,
    // VS Code applies a file with no `applyTo` only when it is attached by hand.
    write: ({ paths, description }) => ({ description, applyTo: spelled(paths, fileGlobs)?.join(',') ?? '**' }),
  },
  cursor: {
    keys: ['globs', 'alwaysApply'],
    onDemand: true,
    unquoted: ['globs'],
    read: (fields) => (isTrue(fields.alwaysApply) ? scopeOf(fields, []) : scopeOf(fields, fields.globs, true)),
    write: ({ paths, onDemand, description }) => ({
      description,
      globs: spelled(paths, flatGlobs)?.join(','),
      alwaysApply: paths.length === 0 && !onDemand,
    }),
  },
  windsurf: {
    keys: ['trigger', 'globs'],
    onDemand: true,
    unquoted: ['globs'],
    read(fields) {
      const trigger = fields.trigger ?? (toList(fields.globs).length > 0 ? 'glob' : 'always_on');
      return scopeOf(fields, trigger === 'glob' ? fields.globs : [], trigger !== 'always_on');
    },
    write: ({ paths, onDemand, description }) => ({
      trigger: paths.length > 0 ? 'glob' : !onDemand ? 'always_on' : description ? 'model_decision' : 'manual',
      description,
      globs: spelled(paths, flatGlobs)?.join(','),
    }),
  },
  kiro: {
    keys: ['inclusion', 'fileMatchPattern'],
    onDemand: true,
    read: (fields) =>
      scopeOf(
        fields,
        fields.inclusion === 'fileMatch' ? fields.fileMatchPattern : [],
        (fields.inclusion ?? 'always') !== 'always',
      ),
    write({ paths, onDemand, description }, name) {
      if (paths.length > 0) return { inclusion: 'fileMatch', fileMatchPattern: spelled(paths, flatGlobs) };
      return onDemand && description
        ? { inclusion: 'auto', name, description }
        : { inclusion: onDemand ? 'manual' : 'always' };
    },
  },
  paths: { keys: ['paths'], read: claude.read, write: ({ paths }) => ({ paths: spelled(paths, deepGlobs) }) },
  plain: { keys: [], read: () => ALWAYS, write: () => ({}) },
};

export const isAlways = (scope: RuleScope): boolean => scope.paths.length === 0 && !scope.onDemand;

export const canExpress = (dialect: RuleDialect, scope: RuleScope): boolean =>
  scope.paths.length > 0 ? dialect.keys.length > 0 : !scope.onDemand || !!dialect.onDemand;

/** Equal for scopes that load at the same times. */
export const scopeKey = ({ paths, onDemand }: RuleScope): string => [onDemand, ...unique(paths).sort()].join('\0');

/** How one file's front matter differs from what huoban would write. */
export interface Spelling {
  extra?: JsonMap;
  omit?: string[];
}

/** The front matter of a rule. A file's own spelling of the scope is kept only while it still means the same. */
export function ruleFields(dialect: RuleDialect, usual: JsonMap, scope: RuleScope, { extra, omit }: Spelling): JsonMap {
  if (!extra && !omit) return usual;
  const own = withoutKeys({ ...usual, ...extra }, omit ?? []);
  const meaning = scopeKey(dialect.read(own));
  const agrees = meaning === scopeKey(scope) || meaning === scopeKey(dialect.read(usual));
  return agrees ? own : { ...usual, ...withoutKeys(extra ?? {}, dialect.keys) };
}

/** The inverse of `ruleFields`. */
export function spellingOf(usual: JsonMap, fields: JsonMap): Spelling {
  const extra = Object.entries(fields).filter(([key, value]) => !sameValue(value, usual[key]));
  const omit = Object.keys(usual).filter((key) => !Object.hasOwn(fields, key));
  return compact({
    extra: extra.length > 0 ? Object.fromEntries(extra) : undefined,
    omit: omit.length > 0 ? omit : undefined,
  });
}
