import { parseSettings } from '../../formats/settings.js';
import { valueAt } from '../../standard/json.js';
import type { Effect } from '../../standard/kinds/policy.js';
import type { EntryDialect, FoundRule, NativeRule } from './dialect.js';

/** A rule's tool and the literal start of its argument, in which `git:*`, `git:push` and `git push` are alike. */
function scope(text: string): string {
  const { tool, argument = '' } = splitCall(text);
  if (!tool || tool.startsWith('mcp__')) return text.split('*')[0]!;
  const words = argument.replace(/^\.?\//, '').replaceAll(':', ' ');
  // A path of one name may be in any folder.
  const isAnywhere = /^(?:Read|Edit|Write)$/.test(tool) && /^[^/]*(?:\/\**)?$/.test(words);
  return `${tool} ${isAnywhere ? '' : words.split(/[*?[{]/)[0]}`;
}

/** Reads and writes a settings file that has a list under `permissions` for each effect. */
export function listedRules(
  lists: Partial<Record<Effect, string>>,
  meaning: EntryDialect['meaning'],
  whyIdle: (rule: NativeRule) => string | undefined = () => undefined,
): Pick<EntryDialect, 'entry' | 'read' | 'meaning' | 'scope'> {
  return {
    meaning,
    scope,
    entry: ({ effect, text }) => ({ key: ['permissions', lists[effect]!], value: text, item: true }),
    read(file, content) {
      const settings = parseSettings(file, content);
      return (Object.entries(lists) as [Effect, string][]).flatMap(([effect, name]) => {
        const list = valueAt(settings.value, ['permissions', name]);
        return (Array.isArray(list) ? list : []).map((item: unknown, index): FoundRule => {
          const rule = { effect, text: typeof item === 'string' ? item : JSON.stringify(item) };
          const at = settings.locate(['permissions', name, index]);
          const problem = whyIdle(rule);
          return { ...rule, at, permission: meaning(rule), problem, isIdle: !!problem };
        });
      });
    },
  };
}

/** `Tool(argument)`, or a bare `Tool`. */
export function splitCall(text: string): { tool?: string; argument?: string } {
  const [, tool, argument] = /^(\w+)(?:\((.+)\))?$/s.exec(text) ?? [];
  return { tool, argument };
}
