import { baseName } from '../files/paths.js';

const LOCAL_NAMES = /^(?:node_modules|__pycache__|\.venv|\.DS_Store|Thumbs\.db|\.env|\.env\.local)$/;

/** What one machine makes or keeps to itself is no part of a skill, so it is neither compiled nor pinned. */
export const isSkillPart = (path: string): boolean => !LOCAL_NAMES.test(baseName(path));
