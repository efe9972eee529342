import { listOf } from '../diagnostics/wording.js';
import { parentOf } from '../files/paths.js';
import { readMarkdown } from '../formats/front-matter.js';
import { reasonToApprove } from '../plan/checkpoints.js';
import type { Judged } from '../plan/judge.js';
import type { Plan } from '../plan/plan.js';
import type { Provider } from '../plan/providers.js';
import { contextMarkdown } from '../profile/effective.js';
import { compact } from '../standard/json.js';
import { MARKDOWN_TO_IMPORT } from '../standard/limits.js';
import { adapterFile } from '../workspace/adapter-sources.js';
import { recordsOf } from '../workspace/trust.js';
import { idOf, isEntryOf, nameOf, type Workspace } from '../workspace/workspace.js';
import { RUN_FORMAT, type LockedProvider, type LockedRun } from './events.js';

function describePart({ disk }: Workspace, part: Provider): { text: string; folder?: string } {
  if (isEntryOf(part, 'Skill')) return { text: part.object.spec.instructions ?? part.object.spec.description ?? '' };
  const { type } = part.object.spec.source;
  if (type === 'mcp') return { text: `Use the tools of the MCP server "${nameOf(part)}".` };
  const file = type === 'hook' ? undefined : adapterFile(disk, part);
  if (file === undefined) return { text: '' };
  const hasCompanions = type === 'skillMd' && disk.list(parentOf(file)).length > 1;
  const text = readMarkdown(file, disk.text(file, MARKDOWN_TO_IMPORT)!).body;
  return { text, folder: hasCompanions ? parentOf(file) : undefined };
}

/** huoban has no sandbox, so whoever does the work must be told that a review asked for one. */
function sandboxNote(workspace: Workspace, { parts }: Judged): string[] {
  const sandboxes = parts.flatMap((part) =>
    recordsOf(workspace, part).flatMap(({ object }) => object.spec.sandbox ?? []),
  );
  const limits = [
    ...(sandboxes.some(({ required }) => required) ? ['in a sandbox'] : []),
    ...(sandboxes.some(({ network }) => network === 'deny') ? ['with no network access'] : []),
  ];
  return limits.length > 0
    ? [`Its review allows this work only ${listOf(limits)}. If you cannot keep to that, ask the person.`]
    : [];
}

function lockProvider(workspace: Workspace, role: string, judged: Judged): LockedProvider {
  const parts = judged.parts.map((part) => describePart(workspace, part));
  const rules = judged.ownPolicies.flatMap(({ object }) => object.spec.rules ?? []);
  const texts = parts.flatMap(({ text }) => text.trim() || []);
  if (texts.length === 0)
    texts.push(`Act as ${idOf(judged.provider)}, for ${listOf(judged.facts.capabilities) || role}.`);
  return compact({
    object: idOf(judged.provider),
    instructions: [...texts, ...sandboxNote(workspace, judged)].join('\n\n'),
    sideEffects: [...judged.facts.sideEffects],
    approval: reasonToApprove(judged),
    rules: rules.length > 0 ? rules : undefined,
    folder: parts.find(({ folder }) => folder)?.folder,
  });
}

/** A copy of what a plan with no errors resolved, so that no later edit changes what the Run means. */
export function lockRun(workspace: Workspace, plan: Plan, preflight: LockedRun['preflight']): LockedRun {
  const profile = plan.profile.object;
  return {
    format: RUN_FORMAT,
    run: plan.run,
    flow: plan.flow.spec,
    context: {
      text: contextMarkdown(profile),
      data: Object.fromEntries(profile.spec.layers.flatMap(({ name, data }) => (data ? [[name, data]] : []))),
    },
    policy: plan.policy.object,
    providers: Object.fromEntries(
      plan.roles.map(({ role, judged }) => [role.name, lockProvider(workspace, role.name, judged!)]),
    ),
    preflight,
  };
}
