import type { Feature } from '../feature.js';

export const adaptersFeature: Feature = {};
