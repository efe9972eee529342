import { refuse } from '../diagnostics/diagnostic.js';
import { editSettings, parseSettings, setValueAt, type Settings } from '../formats/settings.js';
import { library } from '../libraries/library.js';
import { formatPath, groupBy, isMap, valueAt, type JsonMap, type ValuePath } from '../standard/json.js';

// Each edit parses the text again. Past this many in one map or list of a file with no comments, it is written whole.
const MOST_SINGLE_EDITS = 200;

interface Edit {
  path: ValuePath;
  value: unknown;
}

const pathKey = (path: ValuePath): string => JSON.stringify(path);

const hasComments = (json: string): boolean => library('jsonc').stripComments(json) !== json;

/** A settings file under edit. Its value changes at once, and its text when it is asked for. */
export class SettingsDraft {
  readonly #file: string;
  readonly #text: string;
  readonly #settings: Settings;
  readonly #edits: Edit[] = [];
  /** The maps and lists that the file did not have. Each is written in one edit, with all that it holds by then. */
  readonly #added = new Set<string>();

  constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
    this.#settings = parseSettings(file, text);
  }

  get isChanged(): boolean {
    return this.#edits.length > 0;
  }

  at(path: ValuePath): unknown {
    return valueAt(this.#settings.value, path);
  }

  /** The list at `key`. A lone value counts as a list of one, as hosts take it. */
  items(key: readonly string[]): unknown[] {
    const list = this.at(key) ?? [];
    return Array.isArray(list) ? list : [list];
  }

  #record(path: ValuePath, value: unknown): void {
    const isInAdded = path.some((_, depth) => depth > 0 && this.#added.has(pathKey(path.slice(0, depth))));
    if (!isInAdded) this.#edits.push({ path, value });
    setValueAt(this.#settings.value, path, value);
  }

  set(path: ValuePath, value: unknown): void {
    for (let depth = 1; depth < path.length && value !== undefined; depth++) {
      const parent = path.slice(0, depth);
      const found = this.at(parent);
      const wantsList = typeof path[depth] === 'number';
      if (found === undefined || (wantsList && typeof found === 'string')) {
        this.#record(parent, wantsList ? (found === undefined ? [] : [found]) : {});
        this.#added.add(pathKey(parent));
      } else if (wantsList ? !Array.isArray(found) : !isMap(found)) {
        const message = `${formatPath(parent)} must be a ${wantsList ? 'list' : 'map'} for huoban to add to it.`;
        refuse('invalid-value', message, this.#settings.locate(parent));
      }
    }
    this.#record(path, typeof value === 'object' ? structuredClone(value) : value);
  }

  /** Removes a value, and then each map or list that this leaves empty. */
  withdraw(path: ValuePath): void {
    this.set(path, undefined);
    const parent = path.slice(0, -1);
    const rest = this.at(parent) as JsonMap | unknown[];
    if (parent.length > 0 && (Array.isArray(rest) ? rest : Object.keys(rest)).length === 0) this.withdraw(parent);
  }

  #batched(): Edit[] {
    const byParent = groupBy(this.#edits, ({ path }) => pathKey(path.slice(0, -1)));
    const isBusy = ({ path }: Edit): boolean =>
      path.length > 1 && byParent.get(pathKey(path.slice(0, -1)))!.length > MOST_SINGLE_EDITS;
    if (!this.#edits.some(isBusy) || !this.#file.endsWith('.json') || hasComments(this.#text)) return this.#edits;
    const parents = [...byParent.values()].flatMap(([edit]) => (isBusy(edit) ? [edit.path.slice(0, -1)] : []));
    const whole = parents.map((path) => ({ path, value: this.at(path) })).filter(({ value }) => value !== undefined);
    return [...this.#edits.filter((edit) => !isBusy(edit)), ...whole];
  }

  text(): string {
    return this.#batched().reduce((text, { path, value }) => editSettings(this.#file, text, path, value), this.#text);
  }
}
