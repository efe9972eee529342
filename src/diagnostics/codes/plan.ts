import type { CodeTable } from '../code-entry.js';

export const planCodes = {} satisfies CodeTable;
