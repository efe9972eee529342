import type { EntryKey, PlannedEntry } from '../compile/emission.js';
import { removing, writing } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { decodeExactly, normalizeText, savedLike } from '../files/text.js';
import { editSettings, parseSettings } from '../formats/settings.js';
import { hashValue, sameValue } from '../standard/hash.js';
import { formatPath, groupBy, type JsonMap } from '../standard/json.js';
import { HOST_CONFIG_FILE } from '../standard/limits.js';
import { recorded, recordedKeys, type Ownership } from './lock.js';
import type { Output } from './output.js';
import { SettingsDraft } from './settings-draft.js';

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

/** Brings huoban's entries in one shared file into line. */
class SharedFile {
  readonly draft: SettingsDraft;
  readonly blocked: { key: string; state: 'edited' | 'occupied' }[] = [];
  readonly #file: string;
  readonly #exists: boolean;
  readonly #ownership: Ownership;
  readonly #positions = new Map<string, Map<string, number>>();

  constructor(file: string, text: string | undefined, ownership: Ownership) {
    this.draft = new SettingsDraft(file, text ?? '');
    this.#file = file;
    this.#exists = text !== undefined;
    this.#ownership = ownership;
  }

  /** Where an item stood in its list when the file was read. */
  #positionOf(id: string, key: readonly string[]): number | undefined {
    const list = key.join('\0');
    if (!this.#positions.has(list)) {
      const ids = this.draft.items(key).map((value) => entryId({ file: this.#file, key, value, item: true }));
      this.#positions.set(list, new Map(ids.map((each, position) => [each, position])));
    }
    return this.#positions.get(list)!.get(id);
  }

  #isInLock(id: string): boolean {
    return this.#ownership.locks.some((lock) => lock.entries.has(id));
  }

  /** Where a new item goes. Hooks run in order, so a changed one takes the place of the one that is leaving. */
  #placeFor({ key, feature }: PlannedEntry, leaving: Set<string>): number {
    const places = [...(feature === 'hooks' ? leaving : [])].flatMap((id) => {
      const position = this.#positionOf(id, key);
      return position === undefined ? [] : { id, position };
    });
    const [first] = places.sort((a, b) => a.position - b.position);
    if (first) leaving.delete(first.id);
    return first?.position ?? this.draft.items(key).length;
  }

  put(id: string, entry: PlannedEntry, leaving: Set<string>, result: EntryOutputs): void {
    const { draft } = this;
    const { key, value, item } = entry;
    const known = recorded(this.#ownership, 'entries', id);
    const present = !item ? draft.at(key) : this.#positionOf(id, key) === undefined ? undefined : value;
    const isSame = present !== undefined && sameValue(present, value);
    // An equal entry that the user wrote stays theirs, so that withdrawing ours never takes it.
    if (!isSame || known.length > 0 || this.#ownership.locks.length === 0) result.records.set(id, hashValue(value));
    if (isSame) return;
    const wasRemovedByHand = this.#exists && this.#ownership.written.entries.has(id) && this.#isInLock(id);
    if (present === undefined ? wasRemovedByHand : !known.includes(hashValue(present))) {
      this.blocked.push({ key: formatPath(key), state: known.length > 0 ? 'edited' : 'occupied' });
      if (known.length > 0) result.edited.push({ planned: entry, value: present });
    }
    draft.set(item ? [...key, this.#placeFor(entry, leaving)] : key, value);
  }

  withdraw(ids: readonly string[]): void {
    const { draft } = this;
    const located = ids.flatMap((id) => {
      const { key, item } = parseId(id);
      const position = item ? this.#positionOf(id, key) : 0;
      return position === undefined ? [] : { id, key, item, position };
    });
    // From the end of each list, so that the positions still to come stay true.
    for (const { id, key, item, position } of located.sort((a, b) => b.position - a.position)) {
      const present = draft.at(key);
      if (present === undefined) continue;
      if (!item && !recorded(this.#ownership, 'entries', id).includes(hashValue(present))) {
        if (!this.#isInLock(id)) continue;
        this.blocked.push({ key: formatPath(key), state: 'edited' });
      }
      draft.withdraw(item && Array.isArray(present) ? [...key, position] : key);
    }
  }

  reorder(ordered: readonly PlannedEntry[]): void {
    for (const group of groupBy(ordered, ({ key }) => key.slice(0, -1).join('\0')).values()) {
      const wanted = new Set(group.map(({ key }) => key.at(-1)!));
      const present = Object.keys((this.draft.at(group[0].key.slice(0, -1)) ?? {}) as JsonMap);
      if (
        sameValue(
          present.filter((name) => wanted.has(name)),
          [...wanted],
        )
      )
        continue;
      for (const { key, value } of group) {
        this.draft.set(key, undefined);
        this.draft.set(key, value);
      }
    }
  }
}

/** Whether a file holds nothing of the user's: no comment, and no key but those that huoban adds for the host. */
function isBare(file: string, text: string): boolean {
  const keys = Object.keys(parseSettings(file, text).value);
  if (!keys.every((key) => SCAFFOLD_KEYS.includes(key))) return false;
  return /^[\s{}]*$/.test(keys.reduce((rest, key) => editSettings(file, rest, [key], undefined), text));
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
  const original = bytes && decodeExactly(bytes, file);
  const shared = new SharedFile(file, original && normalizeText(original), ownership);
  const { draft, blocked } = shared;
  const wanted = new Map(planned.filter((entry) => !entry.scaffold).map((entry) => [entryId(entry), entry]));
  const addScaffolds = (): void => {
    for (const { key, value, scaffold } of wanted.size > 0 ? planned : []) {
      if (scaffold && draft.at(key) === undefined) draft.set(key, value);
    }
  };
  if (!bytes) addScaffolds();
  const leaving = new Set(oldIds.filter((id) => !wanted.has(id)));
  for (const [id, entry] of wanted) shared.put(id, entry, leaving, result);
  shared.withdraw([...leaving]);
  shared.reorder(planned.filter((entry) => entry.ordered));
  if (!draft.isChanged) return { path: file, state: 'current', changes: [] };

  addScaffolds();
  const text = draft.text();
  const isEmpty = wanted.size === 0 && disk.type(file) === 'file' && isBare(file, text);
  return {
    path: file,
    state: blocked[0]?.state ?? (isEmpty ? 'remove' : bytes ? 'update' : 'create'),
    changes: [isEmpty ? removing(file) : writing(disk.resolve(file), savedLike(original ?? '', text))],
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
