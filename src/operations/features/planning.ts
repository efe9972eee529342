import { isError, refuse, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { toMermaid } from '../../explain/mermaid.js';
import { planView, runView } from '../../explain/plan-view.js';
import { providerView } from '../../explain/provider-view.js';
import { artifactView, checkpointView, trustView } from '../../explain/record-views.js';
import { proseToPolicy } from '../../import/infer/prose-to-policy.js';
import { skillToAdapter } from '../../import/infer/skill-to-adapter.js';
import { checkFlow } from '../../plan/flow-checks.js';
import { flowGraph } from '../../plan/graph.js';
import { expiryFindings } from '../../plan/judge.js';
import { planRun, type Plan } from '../../plan/plan.js';
import { allProviders } from '../../plan/providers.js';
import { replanRun } from '../../plan/stored-run.js';
import { checkRequirements } from '../../preflight/requirement-checks.js';
import { effectiveProfile } from '../../profile/effective.js';
import { profilesInForce } from '../../profile/order.js';
import { refName } from '../../standard/envelope.js';
import { groupBy } from '../../standard/json.js';
import { isMarkdownFile } from '../../workspace/discover.js';
import { idOf, isEntryOf, type Entry, type Workspace } from '../../workspace/workspace.js';
import type { Feature } from '../feature.js';

const SETTINGS_FILE = /\.(?:jsonc?|toml|ya?ml|rules)$/i;

/** A Flow's own Profiles must merge with the workspace's. Flows that name the same ones share one merge. */
function flowProfileErrors(workspace: Workspace): Diagnostic[] {
  const lists = workspace
    .all('Flow')
    .flatMap(({ object }) => (object.spec.profileRefs?.length ? [object.spec.profileRefs] : []));
  return [...groupBy(lists, (refs) => refs.map(refName).join()).values()].flatMap(([refs]) =>
    effectiveProfile(profilesInForce(workspace, refs)).diagnostics.filter(isError),
  );
}

function plansOf(workspace: Workspace, entry: Entry | undefined): Plan[] {
  if (!entry) return workspace.all('Flow').map((flow) => planRun(workspace, { flow }));
  if (isEntryOf(entry, 'Flow')) return [planRun(workspace, { flow: entry })];
  if (isEntryOf(entry, 'Run')) return [replanRun(workspace, entry)];
  return refuse('usage', `${idOf(entry)} has no graph.`, undefined, 'Name a Flow or a Run, or nothing for every Flow.');
}

export const planningFeature: Feature = {
  check: (workspace) => [
    ...workspace.all('Flow').flatMap((flow) => checkFlow(workspace, flow)),
    ...flowProfileErrors(workspace),
    ...[...workspace.all('Profile'), ...allProviders(workspace)].flatMap(checkRequirements),
    ...workspace.entries
      .filter(({ origin }) => origin === 'project')
      .flatMap((entry) => expiryFindings(workspace, entry)),
  ],
  convert: {
    Adapter: ({ file, text }) => (isMarkdownFile(file) ? skillToAdapter(file, text) : undefined),
    Policy: ({ file, text }) => (SETTINGS_FILE.test(file) ? undefined : proseToPolicy(file, text)),
  },
  formats: { mermaid: (workspace, entry) => toMermaid(plansOf(workspace, entry).map(flowGraph)) },
  explain: {
    Skill: providerView,
    Adapter: providerView,
    Flow: (workspace, flow) => planView(planRun(workspace, { flow })),
    Run: runView,
    Checkpoint: checkpointView,
    Artifact: artifactView,
    Trust: trustView,
  },
};
