import type { Feature } from '../feature.js';

export const contextFeature: Feature = {};
