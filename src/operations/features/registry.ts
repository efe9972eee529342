import type { Feature } from '../feature.js';

export const registryFeature: Feature = {};
