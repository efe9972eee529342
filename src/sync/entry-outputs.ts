import type { EntryKey, PlannedEntry } from '../compile/emission.js';
import { refuse } from '../diagnostics/diagnostic.js';
import { removing, writing } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { decodeExactly, normalizeText, savedLike } from '../files/text.js';
import { editSettings, parseSettings, setValueAt, type Settings } from '../formats/settings.js';
import { hashValue, sameValue } from '../standard/hash.js';
import { formatPath, groupBy, isMap, valueAt, type JsonMap, type ValuePath } from '../standard/json.js';
import { HOST_CONFIG_FILE } from '../standard/limits.js';
import { recorded, recordedKeys, type Ownership } from './lock.js';
import type { Output } from './output.js';

const escape = (token: string): string => token.replaceAll('~', '~0').replaceAll('/', '~1').replaceAll('#', '~2');
const unescape = (token: string): string => token.replaceAll('~2', '#').replaceAll('~1', '/').replaceAll('~0', '~');

/** `<file>#/<key>/…` for a value, and the same with `#<short hash>` for an item of a list. */
export const entryId = ({ file, key, value, item }: EntryKey): string =>
  `${file}#/${key.map(escape).join('/')}${item ? `#${hashValue(value).slice(7, 23)}` : ''}`;

function parseId(id: string): { file: string; key: string[]; item: boolean } {
  const split = id.indexOf('#/');
  const [pointer = '', hash] = id.slice(split + 2).split('#');
  return { file: id.slice(0, split), key: pointer.split('/').map(unescape), item: hash !== undefined };
}

export interface EntryOutputs {
  outputs: Output[];
  /** The entries that are huoban's once the changes are made. */
  records: Map<string, string>;
  /** Planned entries that were changed or removed by hand, with what the file has now. */
  edited: { planned: PlannedEntry; value: unknown }[];
}

const SCAFFOLD_KEYS = ['$schema', 'version'];

/** A settings file under edit: its text, and the value that the text has. */
class Draft {
  readonly file: string;
  readonly settings: Settings;
  text: string;

  constructor(file: string, text: string) {
    this.file = file;
    this.text = text;
    this.settings = parseSettings(file, text);
  }

  at(path: ValuePath): unknown {
    return valueAt(this.settings.value, path);
  }

  items(key: readonly string[]): unknown[] {
    const list = this.at(key) ?? [];
    return Array.isArray(list) ? list : [list];
  }

  set(path: ValuePath, value: unknown): void {
    for (let depth = 1; depth < path.length && value !== undefined; depth++) {
      const parent = path.slice(0, depth);
      const found = this.at(parent);
      const wantsList = typeof path[depth] === 'number';
      if (wantsList && typeof found === 'string') this.set(parent, [found]);
      else if (found !== undefined && (wantsList ? !Array.isArray(found) : !isMap(found))) {
        const message = `${formatPath(parent)} must be a ${wantsList ? 'list' : 'map'} for huoban to add to it.`;
        refuse('invalid-value', message, this.settings.locate(parent));
      }
    }
    this.text = editSettings(this.file, this.text, path, value);
    setValueAt(this.settings.value, path, structuredClone(value));
  }

  /** Removes a value, and then each map or list that this leaves empty. */
  withdraw(path: ValuePath): void {
    this.set(path, undefined);
    const parent = path.slice(0, -1);
    if (parent.length > 0 && Object.keys(this.at(parent) as JsonMap).length === 0) this.withdraw(parent);
  }
}

function reorder(draft: Draft, planned: readonly PlannedEntry[]): void {
  for (const group of groupBy(
    planned.filter((entry) => entry.ordered),
    ({ key }) => JSON.stringify(key.slice(0, -1)),
  ).values()) {
    const wanted = group.map(({ key }) => key.at(-1)!);
    const present = Object.keys((draft.at(group[0].key.slice(0, -1)) ?? {}) as JsonMap).filter((name) =>
      wanted.includes(name),
    );
    if (sameValue(present, wanted)) continue;
    for (const { key, value } of group) {
      draft.set(key, undefined);
      draft.set(key, value);
    }
  }
}

function syncFile(
  disk: Disk,
  file: string,
  planned: readonly PlannedEntry[],
  oldIds: readonly string[],
  ownership: Ownership,
  result: EntryOutputs,
): Output {
  const bytes = disk.bytes(file, HOST_CONFIG_FILE);
  const original = bytes ? decodeExactly(bytes, file) : '';
  const before = normalizeText(original);
  const draft = new Draft(file, before);
  const wanted = new Map(planned.filter((entry) => !entry.scaffold).map((entry) => [entryId(entry), entry]));
  const blocked: { key: string; state: 'edited' | 'occupied' }[] = [];
  const itemIds = new Map<unknown, string>();
  const positionOf = (id: string, key: readonly string[]): number =>
    draft.items(key).findIndex((value) => {
      const memo = typeof value === 'string' ? `${key.join('\0')}\0${value}` : value;
      if (!itemIds.has(memo)) itemIds.set(memo, entryId({ file, key, value, item: true }));
      return itemIds.get(memo) === id;
    });

  for (const [id, entry] of wanted) {
    const { key, value, item } = entry;
    const known = recorded(ownership, 'entries', id);
    const present = item ? draft.items(key)[positionOf(id, key)] : draft.at(key);
    const isSame = present !== undefined && sameValue(present, value);
    // An equal entry that the user wrote stays theirs, so that withdrawing ours never takes it.
    if (!isSame || known.length > 0 || ownership.locks.length === 0) result.records.set(id, hashValue(value));
    if (isSame) continue;
    const wasHere = ownership.written.entries.has(id) && ownership.locks.some((lock) => lock.entries.has(id));
    if (present === undefined ? bytes && wasHere : !known.includes(hashValue(present))) {
      blocked.push({ key: formatPath(key), state: known.length > 0 ? 'edited' : 'occupied' });
      if (known.length > 0) result.edited.push({ planned: entry, value: present });
    }
    draft.set(item ? [...key, draft.items(key).length] : key, value);
  }
  for (const id of oldIds.filter((old) => !wanted.has(old))) {
    const { key, item } = parseId(id);
    const position = item ? positionOf(id, key) : 0;
    if (position < 0 || draft.at(key) === undefined) continue;
    if (!item && !recorded(ownership, 'entries', id).includes(hashValue(draft.at(key)))) {
      if (!ownership.locks.some((lock) => lock.entries.has(id))) continue;
      blocked.push({ key: formatPath(key), state: 'edited' });
    }
    draft.withdraw(item && Array.isArray(draft.at(key)) ? [...key, position] : key);
  }
  reorder(draft, planned);
  if (draft.text === before) return { path: file, state: 'current', changes: [] };

  for (const { key, value } of wanted.size > 0 ? planned.filter((entry) => entry.scaffold) : []) {
    if (draft.at(key) === undefined) draft.set(key, value);
  }
  const keys = Object.keys(draft.settings.value);
  const rest =
    keys.every((key) => SCAFFOLD_KEYS.includes(key)) &&
    keys.reduce((text, key) => editSettings(file, text, [key], undefined), draft.text);
  const isEmpty = wanted.size === 0 && rest !== false && /^[\s{}]*$/.test(rest) && disk.type(file) === 'file';
  return {
    path: file,
    state: blocked[0]?.state ?? (isEmpty ? 'remove' : bytes ? 'update' : 'create'),
    changes: [isEmpty ? removing(file) : writing(disk.resolve(file), savedLike(original, draft.text))],
    blockedKeys: blocked.map(({ key }) => key),
  };
}

/** Compares planned entries with the shared files. Only huoban's own entries are ever changed or withdrawn. */
export function entryOutputs(disk: Disk, entries: readonly PlannedEntry[], ownership: Ownership): EntryOutputs {
  const result: EntryOutputs = { outputs: [], records: new Map(), edited: [] };
  const planned = groupBy(entries, ({ file }) => file);
  const old = groupBy(recordedKeys(ownership, 'entries'), (id) => parseId(id).file);
  for (const file of new Set([...planned.keys(), ...old.keys()])) {
    const output = syncFile(disk, file, planned.get(file) ?? [], old.get(file) ?? [], ownership, result);
    if (output.state !== 'current' || planned.get(file)?.some((entry) => !entry.scaffold)) result.outputs.push(output);
  }
  return result;
}
