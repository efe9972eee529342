import { isMap, withoutKeys, type JsonMap } from '../../standard/json.js';

/** Handlers that have the same value under this key of ours share one item of a host's list. */
export const HOOK_GROUP = 'group';

const GROUP_KEYS = ['matcher', 'sequential'];
const FLAT_DIALECTS = ['copilot', 'cursor'];

/** The handlers in one item of the list for `event`, each with the event and the keys of its group. */
export function handlersOf(dialect: string, event: string, item: JsonMap): JsonMap[] {
  if (FLAT_DIALECTS.includes(dialect)) return [{ ...item, event }];
  const { hooks, ...group } = item;
  return (Array.isArray(hooks) ? hooks : []).filter(isMap).map((handler) => ({ ...group, ...handler, event }));
}

/** The keys that handlers must agree on to share an item. */
export const groupKeysOf = (handler: JsonMap): JsonMap =>
  Object.fromEntries(Object.entries(handler).filter(([key]) => GROUP_KEYS.includes(key)));

/** The item of a host's list that holds these handlers. */
export function hookItem(dialect: string, handlers: readonly JsonMap[]): JsonMap {
  const own = handlers.map((handler) => withoutKeys(handler, ['event', HOOK_GROUP]));
  if (FLAT_DIALECTS.includes(dialect)) return own[0]!;
  return { ...groupKeysOf(own[0]!), hooks: own.map((handler) => withoutKeys(handler, GROUP_KEYS)) };
}
