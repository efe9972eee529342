import type { Feature } from '../feature.js';

export const runsFeature: Feature = {};
