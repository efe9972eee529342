import type { Config } from './config.js';
import type { Ref } from './envelope.js';
import type { ValuePath } from './json.js';
import type { Bindings } from './kinds/run.js';
import type { HuobanObject, Kind } from './objects.js';

/** One place where an object or the config names another object. */
export interface Reference {
  kind: Kind;
  ref: Ref;
  path: ValuePath;
}

const KIND_OF_FIELD: ReadonlyMap<string, Kind> = new Map([
  ['extends', 'Profile'],
  ['profileRefs', 'Profile'],
  ['policyRefs', 'Policy'],
  ['trustPolicyRef', 'Policy'],
  ['adapterRef', 'Adapter'],
  ['adapterRefs', 'Adapter'],
  ['skillRef', 'Skill'],
  ['trustRef', 'Trust'],
  ['flowRef', 'Flow'],
  ['runRef', 'Run'],
  ['artifactRefs', 'Artifact'],
]);

function referencesIn(holder: object, at: ValuePath): Reference[] {
  return Object.entries(holder).flatMap(([field, value]): Reference[] => {
    if (field === 'bindings') {
      return Object.entries(value as Bindings).flatMap(([role, binding]) =>
        referencesIn(binding, [...at, field, role]),
      );
    }
    const kind = KIND_OF_FIELD.get(field);
    if (!kind) return [];
    if (!Array.isArray(value)) return [{ kind, ref: value as Ref, path: [...at, field] }];
    return (value as Ref[]).map((ref, index) => ({ kind, ref, path: [...at, field, index] }));
  });
}

export function referencesOf(object: HuobanObject): Reference[] {
  const references = referencesIn(object.spec, ['spec']);
  if (object.kind === 'Trust') {
    const { kind, name } = object.spec.subjectRef;
    references.push({ kind, ref: name, path: ['spec', 'subjectRef', 'name'] });
  }
  return references;
}

export const configReferences = (config: Config): Reference[] => referencesIn(config, []);
