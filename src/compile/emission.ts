import { finding, type Diagnostic, type Location } from '../diagnostics/diagnostic.js';
import type { Code } from '../diagnostics/codes.js';
import type { Change } from '../files/change.js';
import type { Host, HostFeature } from '../hosts/host.js';
import type { JsonMap } from '../standard/json.js';
import type { Entry, Workspace } from '../workspace/workspace.js';

/** Where a planned file or entry, or some of its lines, comes from. */
export interface Origin {
  /** The object, as `Kind/name`. */
  object: string;
  /** The source of the part's line `offset`, from 0. */
  locate(offset: number): Location;
}

/** Consecutive lines of a planned file. A file's spans cover it in order. */
export interface Span extends Origin {
  lines: number;
  /** The lines are the source's own text. */
  literal: boolean;
}

interface PlannedPath {
  path: string;
  feature: HostFeature;
  origin: Origin;
  /** Kept out of git and out of the lock. */
  personal?: boolean;
}

export interface PlannedText extends PlannedPath {
  type: 'file';
  content: string | Buffer;
  /** How two spellings of the file are compared: as text or bytes, by front matter values and body, or by TOML values. */
  format: 'text' | 'frontMatter' | 'toml';
  /** The two parts of a `frontMatter` file, where the emitter has them, so that it need not be parsed. */
  markdown?: { fields: JsonMap; body: string };
  executable?: boolean;
  /** Finer origins than `origin`, worked out when asked for. */
  spans?(): Span[];
}

export interface PlannedLink extends PlannedPath {
  type: 'link';
  target: string;
}

export type PlannedFile = PlannedText | PlannedLink;

/** Names one value of a JSON, TOML or YAML file that huoban shares with the user. */
export interface EntryKey {
  file: string;
  key: readonly string[];
  value: unknown;
  /** `value` is one item of the list at `key`, not the whole value there. */
  item?: boolean;
}

export interface PlannedEntry extends EntryKey {
  feature: HostFeature;
  origin: Origin;
  /** A key that the host needs, such as `version`. It is added if absent when the file is written, and never owned. */
  scaffold?: boolean;
  /** The order of these keys in their map is meaning. They are kept in planned order, after the user's keys. */
  ordered?: boolean;
}

/** What `compile` wants on disk, and what it could not say. Emitters return it and write nothing. */
export interface Emission {
  files: PlannedFile[];
  entries: PlannedEntry[];
  diagnostics: Diagnostic[];
}

/** A skill that huoban writes from an object, such as the one that drives a Flow. */
export interface GeneratedSkill {
  name: string;
  /** The whole SKILL.md. */
  text: string;
  entry: Entry;
}

export interface CompileInput {
  workspace: Workspace;
  /** The rows of the config's hosts. */
  hosts: readonly Host[];
  generatedSkills: readonly GeneratedSkill[];
}

export const toChange = (file: PlannedFile): Change =>
  file.type === 'link'
    ? { type: 'link', path: file.path, target: file.target }
    : { type: 'write', path: file.path, content: file.content, executable: file.executable };

export const emptyEmission = (): Emission => ({ files: [], entries: [], diagnostics: [] });

export const joinEmissions = (parts: readonly Emission[]): Emission => ({
  files: parts.flatMap((part) => part.files),
  entries: parts.flatMap((part) => part.entries),
  diagnostics: parts.flatMap((part) => part.diagnostics),
});

/** Reports what a host cannot express. `effect` goes on from the host's name: "cannot limit its tools". */
export function loss(
  code: Code & `loss-${string}`,
  origin: Origin,
  host: Host,
  effect: string,
  hint?: string,
): Diagnostic {
  return {
    ...finding(code, `${origin.object}: ${host.id} ${effect}.`, origin.locate(0), hint),
    object: origin.object,
    host: host.id,
  };
}
