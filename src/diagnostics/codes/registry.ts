import type { CodeTable } from '../code-entry.js';

export const registryCodes = {} satisfies CodeTable;
