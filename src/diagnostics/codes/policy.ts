import type { CodeTable } from '../code-entry.js';

export const policyCodes = {} satisfies CodeTable;
