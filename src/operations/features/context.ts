import { checkProfiles } from '../../compile/context/checks.js';
import { emitContext } from '../../compile/context/emit.js';
import { checkLayout } from '../../compile/layout.js';
import type { Feature } from '../feature.js';

export const contextFeature: Feature = {
  check: (workspace) => [...checkProfiles(workspace), ...checkLayout(workspace)],
  emit: emitContext,
};
