import type { CodeTable } from '../code-entry.js';

export const runCodes = {} satisfies CodeTable;
