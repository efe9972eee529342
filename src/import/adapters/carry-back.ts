import type { Delivery } from '../../compile/adapters/deliveries.js';
import type { Item } from '../../compile/adapters/items.js';
import { originOf } from '../../compile/adapters/origins.js';
import { formatLocation, refuse } from '../../diagnostics/diagnostic.js';
import { isWithin, WORKSPACE } from '../../files/paths.js';
import { BODY, spellingOf } from '../../hosts/dialects/dialect.js';
import { toolList } from '../../hosts/dialects/tools.js';
import { sameValue } from '../../standard/hash.js';
import { compact, isMap, unique, valueAt, withoutKeys, type JsonMap } from '../../standard/json.js';
import { idOf } from '../../workspace/workspace.js';
import { setSpelling, type Draft } from './drafts.js';

export function refuseEdit(item: Item, file: string, reason: string): never {
  const source = `${idOf(item.entry)} (${formatLocation(originOf(item).locate(0))})`;
  return refuse('import-conflict', `The edit in ${file} cannot go back to ${source}: ${reason}.`, { file });
}

/** Only the project's own Adapters take edits, and only inside `.huoban`. */
export function refuseUnlessEditable(item: Item, file: string): void {
  if (item.entry.origin !== 'project') refuseEdit(item, file, 'it is vendored');
  if (item.file && !isWithin(WORKSPACE, item.file)) refuseEdit(item, file, `its source is outside ${WORKSPACE}`);
}

type Clash = (key: string, edited: unknown) => unknown;

/** `source` with the changes that lead from `base` to `edited`. `clash` settles a value that both have changed. */
function rebase(source: unknown, base: unknown, edited: unknown, clash: Clash, key = ''): unknown {
  if (sameValue(base, edited) || sameValue(source, edited)) return source;
  if (sameValue(source, base)) return edited;
  const at = (inner: string | number): unknown =>
    rebase(valueAt(source, [inner]), valueAt(base, [inner]), valueAt(edited, [inner]), clash, String(inner));
  if (isMap(source) && isMap(base ?? {}) && isMap(edited ?? {})) {
    return compact(
      Object.fromEntries(
        unique([...Object.keys(source), ...Object.keys(edited ?? {})]).map((inner) => [inner, at(inner)]),
      ),
    );
  }
  const isAligned =
    Array.isArray(source) && [base, edited].every((list) => Array.isArray(list) && list.length === source.length);
  return isAligned ? source.map((_, index) => at(index)) : clash(key, edited);
}

/** Applies a change in a host's list of tools to the source's, which may name tools that the host lacks. */
function rebaseTools(source: unknown, base: unknown, edited: unknown): string | string[] {
  const [before, after] = [toolList(base), toolList(edited)];
  const kept = toolList(source).filter((tool) => after.includes(tool) || !before.includes(tool));
  return unique([...kept, ...after.filter((tool) => !before.includes(tool))]).join(', ') || [];
}

/** Takes what was changed in one host's copy into the draft: its meaning into the source, the rest into `extensions`. */
export function carryBack(draft: Draft, delivery: Delivery, edited: JsonMap): void {
  const { item, venue, path, native } = delivery;
  refuseUnlessEditable(item, path);
  const { dialect, host } = venue.owner;
  const label = (key: string): string => (key === BODY ? 'the text' : `\`${key}\``);
  // A skill's form is the same everywhere, so only `extensions` tells which keys are one host's own.
  const own = item.feature === 'skills' ? Object.keys(item.extensions[host.id] ?? {}) : [];
  const [base, now] = [native, edited].map((form) => withoutKeys(dialect.read(form, item.name), own)) as [
    JsonMap,
    JsonMap,
  ];
  const common = rebase(item.common, base, now, (key, value) => {
    if (/^(?:disallowedT|t)ools$/.test(key) && value !== undefined)
      return rebaseTools(item.common[key], base[key], value);
    return key === BODY || Array.isArray(value)
      ? refuseEdit(item, path, `${label(key)} is a translation that has no way back`)
      : value;
  }) as JsonMap;
  const spelling = spellingOf(dialect, common, item.name, edited) ?? refuseEdit(item, path, 'the source cannot say it');
  draft.common = rebase(draft.common, item.common, common, (key) =>
    refuseEdit(item, path, `another host's copy changes ${label(key)} differently`),
  ) as JsonMap;
  setSpelling(draft, delivery, spelling, false);
}
