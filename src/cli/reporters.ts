import type { Outcome } from '../index.js';
import type { Options } from './command.js';
import type { Parsed } from './parse.js';

/** Options that every command takes, to print its findings for a CI system. */
export const REPORTER_OPTIONS: Options = {};

/** The outcome in the CI format that the call asked for, if it asked for one. */
export function formatForCi(_outcome: Outcome<unknown>, _values: Parsed['values']): string | undefined {
  return undefined;
}
