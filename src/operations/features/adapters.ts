import { checkAdapters } from '../../compile/adapters/check.js';
import { emitAdapters } from '../../compile/adapters/emit.js';
import { adoptAdapters } from '../../import/adapters/adopt.js';
import type { Feature } from '../feature.js';

export const adaptersFeature: Feature = { check: checkAdapters, emit: emitAdapters, adopt: adoptAdapters };
