import { collecting } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { sameValue } from '../../standard/hash.js';
import { compact, withoutKeys, type JsonMap } from '../../standard/json.js';

/** The key under which a Markdown file's body stands beside its front matter keys. */
export const BODY = '(body)';

/** Something that a host cannot express. `effect` goes on from the host's name. */
export interface Shortfall {
  code: 'loss-unsupported' | 'loss-dropped-keys' | 'loss-tool-restriction' | 'loss-variable';
  effect: string;
}

export interface Writing {
  /** The name that hosts know the thing by. */
  name: string;
  /** It returns nothing, so that a dialect can give up with `return lose(…)`. */
  lose(code: Shortfall['code'], effect: string): undefined;
}

/** Translates one kind of thing between huoban's common form and a host's native form. */
export interface Dialect {
  /** `undefined` if the host cannot have the thing at all. */
  write(common: JsonMap, writing: Writing): JsonMap | undefined;
  /** Passes over keys that only this host knows, and refuses what has no common form. */
  read(native: JsonMap, name: string): JsonMap;
  /** What two native forms must share to be spellings of one thing. The default is all that `read` gives. */
  meaning?(native: JsonMap, name: string): unknown;
}

/** How a host's own copy differs from what the dialect writes. */
export interface Spelling {
  keys: JsonMap;
  omit: readonly string[];
}

export interface Translation {
  native: JsonMap | undefined;
  shortfalls: Shortfall[];
}

export const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export const bodyOf = (document: JsonMap): string => textOf(document[BODY]) ?? '';

/** The keys of `after` that are new or have another value, and those that it lacks. */
export const differences = (before: JsonMap, after: JsonMap): Spelling => ({
  keys: Object.fromEntries(Object.entries(after).filter(([key, value]) => !sameValue(before[key], value))),
  omit: Object.keys(before).filter((key) => !Object.hasOwn(after, key)),
});

export const respell = (written: JsonMap, { keys, omit }: Spelling): JsonMap => ({
  ...withoutKeys(written, omit),
  ...keys,
});

/** Writes a thing for a host. Its spelling is used as far as that still reads back as the same meaning. */
export function translate(dialect: Dialect, common: JsonMap, name: string, spelling?: Spelling): Translation {
  const shortfalls: Shortfall[] = [];
  const whole = dialect.write(common, { name, lose: (code, effect) => void shortfalls.push({ code, effect }) });
  const written = whole && compact(whole);
  if (!spelling || Object.keys(spelling.keys).length + spelling.omit.length === 0)
    return { native: written, shortfalls };

  const respelled = respell(written ?? {}, spelling);
  if (
    sameValue(
      collecting([], () => dialect.read(respelled, name)),
      common,
    )
  )
    return { native: respelled, shortfalls: [] };
  if (!written) return { native: undefined, shortfalls };
  const meaningOf = (native: JsonMap): unknown => collecting([], () => (dialect.meaning ?? dialect.read)(native, name));
  const meaning = meaningOf(written);
  if (sameValue(meaningOf(respelled), meaning)) return { native: respelled, shortfalls };
  const steps: Spelling[] = [
    ...Object.entries(spelling.keys).map(([key, value]) => ({ keys: { [key]: value }, omit: [] })),
    ...spelling.omit.map((key) => ({ keys: {}, omit: [key] })),
  ];
  const native = steps.reduce(
    (kept, step) => (sameValue(meaningOf(respell(kept, step)), meaning) ? respell(kept, step) : kept),
    written,
  );
  return { native, shortfalls };
}

/** The spelling with which `common` comes out as `native`; `undefined` if the two mean different things. */
export function spellingOf(dialect: Dialect, common: JsonMap, name: string, native: JsonMap): Spelling | undefined {
  const spelling = differences(translate(dialect, common, name).native ?? {}, native);
  return sameValue(translate(dialect, common, name, spelling).native, native) ? spelling : undefined;
}

/** Reports the front matter keys other than `kept`. */
export function dropOtherKeys(common: JsonMap, kept: readonly string[], { lose }: Writing): void {
  const dropped = Object.keys(withoutKeys(common, [BODY, ...kept])).filter(
    (key) => common[key] !== null && common[key] !== 'inherit',
  );
  if (dropped.length > 0) lose('loss-dropped-keys', `does not get ${listOf(dropped.map((key) => `\`${key}\``))}`);
}

/** The description, or else the first line of the body, for hosts that skip a file without one. */
export const descriptionOf = (document: JsonMap, name: string): string =>
  textOf(document.description) || (/[^\s#][^\n]{0,199}/.exec(bodyOf(document))?.[0].toWellFormed() ?? name);
