export { default as coerceVersion } from 'semver/functions/coerce.js';
export { default as satisfies } from 'semver/functions/satisfies.js';
export { default as validRange } from 'semver/ranges/valid.js';
export { default as which } from 'which';

/** Loaded apart, because `node:child_process` costs start-up time that an offline command must not pay. */
export const loadSpawn = async (): Promise<typeof import('cross-spawn')> => (await import('cross-spawn')).default;
