import { collecting } from '../../diagnostics/diagnostic.js';
import type { Dialect, FoundRule, NativeRule } from '../../hosts/permissions/dialect.js';
import { isRulesFile } from '../../hosts/permissions/dialects.js';
import { STRICTNESS, type PolicyEntry } from '../../policy/effective.js';
import type { HostId } from '../../standard/envelope.js';
import { isMap } from '../../standard/json.js';
import type { Effect } from '../../standard/kinds/policy.js';

/** What an adopted Policy keeps under `extensions.<host>`, so that the host's file stays as it was. */
export interface Adopted {
  /** The rules that the file spells or orders otherwise than huoban would, each as `<effect> <text>`. */
  spellings?: string[];
  /** The text of whole files, by path. */
  files?: Record<string, string>;
}

export interface KeptFile {
  path: string;
  text: string;
  rules: FoundRule[];
  entry: PolicyEntry;
}

/** What a Policy adopted from a host. A synced Policy has no say in how files are written. */
export const adoptedFrom = (host: HostId, { object, origin }: PolicyEntry): Adopted | undefined =>
  origin === 'project' ? object.extensions?.[host] : undefined;

export function keptSpellings(host: HostId, policies: readonly PolicyEntry[]): NativeRule[] {
  return policies
    .flatMap((entry) => adoptedFrom(host, entry)?.spellings ?? [])
    .flatMap((id: unknown) => {
      const [, effect = '', text = ''] = /^(\w+) (.*)/s.exec(String(id)) ?? [];
      return Object.hasOwn(STRICTNESS, effect) ? { effect: effect as Effect, text } : [];
    });
}

export function keptFiles(host: HostId, dialect: Dialect, policies: readonly PolicyEntry[]): KeptFile[] {
  return policies.flatMap((entry) => {
    const files = adoptedFrom(host, entry)?.files;
    return Object.entries(isMap(files) && 'suffix' in dialect ? files : {}).flatMap(([path, text]) => {
      const rules =
        typeof text === 'string' && isRulesFile(dialect, path) && collecting([], () => dialect.read(path, text));
      return rules ? { path, text, rules, entry } : [];
    });
  });
}
