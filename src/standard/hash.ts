import stringify from 'fast-json-stable-stringify';
import { nodeCrypto } from './crypto.js';

/** RFC 8785 canonical JSON, for the values that loading lets through. */
export const canonicalJson = (value: unknown): string => stringify(value);

export const hashBytes = (bytes: string | Uint8Array): string => `sha256:${nodeCrypto().hash('sha256', bytes)}`;

/** The standard's hash: SHA-256 of the canonical JSON. */
export const hashValue = (value: unknown): string => hashBytes(canonicalJson(value));

export const sameValue = (a: unknown, b: unknown): boolean => a === b || canonicalJson(a) === canonicalJson(b);
