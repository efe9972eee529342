import type { CodeTable } from '../code-entry.js';

export const adapterCodes = {} satisfies CodeTable;
