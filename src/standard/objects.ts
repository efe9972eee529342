import type { Adapter } from './kinds/adapter.js';
import type { Artifact } from './kinds/artifact.js';
import type { Checkpoint } from './kinds/checkpoint.js';
import type { Flow } from './kinds/flow.js';
import type { Policy } from './kinds/policy.js';
import type { Profile } from './kinds/profile.js';
import type { Registry } from './kinds/registry.js';
import type { Run } from './kinds/run.js';
import type { Skill } from './kinds/skill.js';
import type { Trust } from './kinds/trust.js';

export const KINDS = [
  'Profile',
  'Policy',
  'Skill',
  'Adapter',
  'Flow',
  'Run',
  'Checkpoint',
  'Artifact',
  'Trust',
  'Registry',
] as const;

/** One of the standard's ten kinds. */
export type Kind = (typeof KINDS)[number];

export type HuobanObject = Profile | Policy | Skill | Adapter | Flow | Run | Checkpoint | Artifact | Trust | Registry;

type ObjectsByKind = { [O in HuobanObject as O['kind']]: O };

export type ObjectOf<K extends Kind> = ObjectsByKind[K];

export const isKind = (name: unknown): name is Kind => KINDS.some((kind) => kind === name);

/** Concepts that the standard names but that are parts of a kind, with where each lives. */
export const FRAGMENTS: ReadonlyMap<string, string> = new Map([
  ['Eval', "the checks on a Flow stage's outputs"],
  ['Binding', "a Run's spec.bindings"],
  ['Permission', "a Policy's rules"],
  ['Context', "a Profile's layers"],
  ['Tool', "an Adapter's source"],
  ['Resource', "an Adapter's source"],
  ['Prompt', "an Adapter's source"],
  ['Runtime', 'the requirements of a Skill, Profile or Adapter'],
  ['Requirement', 'the requirements of a Skill, Profile or Adapter'],
  ['Lifecycle', "a Flow's spec.lifecycle"],
]);

/** Turns any text, such as a heading or a path, into a valid name. */
export function toName(text: string, fallback: string): string {
  // Most text is a name already, and a pattern with Unicode classes takes a millisecond to compile.
  if (/^[a-z\d][a-z\d_]*(?:-[a-z\d_]+)*$/.test(text) && text.length <= 64) return text;
  return (
    text
      .normalize('NFC')
      .toLowerCase()
      .replace(/(?:[^\p{L}\p{M}\p{N}_]|[\u0080-\u00bf\u{10000}-\u{10ffff}])+/gu, '-')
      .replace(/^[\p{M}_-]+/u, '')
      .slice(0, 64)
      .replace(/-$/, '') || fallback
  );
}

/** The first of `name`, `name-2`, `name-3`… that is free. It is added to `taken`, which holds lower-case names. */
export function claimName(name: string, taken: Set<string>): string {
  let free = name;
  for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${name}-${count}`;
  taken.add(free.toLowerCase());
  return free;
}
