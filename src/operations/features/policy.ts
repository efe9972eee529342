import type { Feature } from '../feature.js';

export const policyFeature: Feature = {};
