import { joinEmissions, type Emission } from '../compile/emission.js';
import { applyLayout } from '../compile/layout.js';
import { collecting, type Diagnostic } from '../diagnostics/diagnostic.js';
import { hostRows } from '../hosts/lookup.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Feature } from './feature.js';
import { adaptersFeature } from './features/adapters.js';
import { contextFeature } from './features/context.js';
import { planningFeature } from './features/planning.js';
import { policyFeature } from './features/policy.js';
import { registryFeature } from './features/registry.js';
import { runsFeature } from './features/runs.js';

export const FEATURES: readonly Feature[] = [
  contextFeature,
  adaptersFeature,
  policyFeature,
  planningFeature,
  runsFeature,
  registryFeature,
];

/** Everything that is wrong with the objects. */
export function checkWorkspace(workspace: Workspace): Diagnostic[] {
  const stopped: Diagnostic[] = [];
  const found = FEATURES.flatMap((feature) => collecting(stopped, () => feature.check?.(workspace)) ?? []);
  return [...workspace.diagnostics, ...found, ...stopped];
}

/** Every host file and entry that a valid workspace compiles to. */
export function emitWorkspace(workspace: Workspace): Emission {
  const generatedSkills = FEATURES.flatMap((feature) => feature.skills?.(workspace) ?? []);
  const input = { workspace, hosts: hostRows(workspace.config.hosts), generatedSkills };
  return applyLayout(workspace, joinEmissions(FEATURES.flatMap((feature) => feature.emit?.(input) ?? [])));
}
