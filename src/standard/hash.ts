import type * as Crypto from 'node:crypto';
import { createRequire } from 'node:module';
import stringify from 'fast-json-stable-stringify';

/** RFC 8785 canonical JSON, for the values that loading lets through. */
export const canonicalJson = (value: unknown): string => stringify(value);

// Loading the module takes a tenth of Node's own start, and many commands hash nothing.
let loaded: typeof Crypto | undefined;

export const nodeCrypto = (): typeof Crypto =>
  (loaded ??= createRequire(import.meta.url)('node:crypto') as typeof Crypto);

export const hashBytes = (bytes: string | Uint8Array): string => `sha256:${nodeCrypto().hash('sha256', bytes)}`;

/** The standard's hash: SHA-256 of the canonical JSON. */
export const hashValue = (value: unknown): string => hashBytes(canonicalJson(value));

export const sameValue = (a: unknown, b: unknown): boolean => a === b || canonicalJson(a) === canonicalJson(b);
