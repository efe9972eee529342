import type * as Crypto from 'node:crypto';
import { createRequire } from 'node:module';

let loaded: typeof Crypto | undefined;

/** Loading the module takes a tenth of Node's own start, and many commands hash nothing. */
export const nodeCrypto = (): typeof Crypto =>
  (loaded ??= createRequire(import.meta.url)('node:crypto') as typeof Crypto);
