import { isError, type Diagnostic } from '../diagnostics/diagnostic.js';
import { countOf, listOf } from '../diagnostics/wording.js';
import { condition, type Condition } from '../standard/envelope.js';
import { unique } from '../standard/json.js';
import type { PlannedCheckpoint } from '../standard/kinds/run-plan.js';
import { isApproved, recordsOf, reviewOf } from '../workspace/trust.js';
import { idOf, isEntryOf, type Entry, type Workspace } from '../workspace/workspace.js';
import type { BoundRole } from './plan-types.js';

/** Whether an object is from outside, or has a Trust record, and lacks a review that holds today. */
export function needsReview(workspace: Workspace, entry: Entry): boolean {
  const review = reviewOf(workspace, entry);
  return !isApproved(review) && (review.state !== 'none' || entry.origin === 'vendor' || isEntryOf(entry, 'Adapter'));
}

/** A record as the standard publishes it has no hash. For the project's own object, its named review still counts. */
function hasUnpinnedReview(workspace: Workspace, entry: Entry): boolean {
  const review = reviewOf(workspace, entry);
  const isSigned = review.state === 'unpinned' && !!review.record!.object.spec.review?.reviewer;
  return isSigned && entry.origin === 'project' && isApproved({ ...review, state: 'current' });
}

export function trustConditions(workspace: Workspace, entries: readonly Entry[]): Condition[] {
  const about = (type: string, holds: boolean, reason: string, test: (entry: Entry) => unknown): Condition[] => {
    const ids = entries.filter(test).map(idOf);
    return ids.length > 0 ? [condition(type, holds, reason, listOf(ids))] : [];
  };
  const records = (entry: Entry): Entry<'Trust'>['object']['spec'][] =>
    recordsOf(workspace, entry).map(({ object }) => object.spec);
  const isUnpinned = (entry: Entry): boolean => hasUnpinnedReview(workspace, entry);
  const isUnreviewed = (entry: Entry): boolean => needsReview(workspace, entry) && !isUnpinned(entry);
  const unreviewed = about('ReviewRequired', true, 'NoCurrentReview', isUnreviewed);
  const [unpinned] = about('TrustResolved', true, 'ReviewNotPinned', isUnpinned);
  const resolved = unpinned ?? condition('TrustResolved', true, 'NoReviewOutstanding');
  return [
    unreviewed.length > 0 ? condition('TrustResolved', false, 'ReviewOutstanding') : resolved,
    ...unreviewed,
    ...about('TrustExpired', true, 'SubjectChanged', (entry) => reviewOf(workspace, entry).state === 'expired'),
    ...about('SandboxRequired', true, 'RequiredByTrust', (entry) =>
      records(entry).some(({ sandbox }) => sandbox?.required),
    ),
    ...about('SignatureVerified', false, 'NotVerified', (entry) =>
      records(entry).some(({ signatures }) => signatures?.length),
    ),
  ];
}

/** What binding, Policy and Trust conclude about some roles. */
export function roleConditions(workspace: Workspace, roles: readonly BoundRole[]): Condition[] {
  const named = (test: (role: BoundRole) => boolean): string => listOf(roles.filter(test).map(({ role }) => role.name));
  const unbound = named(({ judged }) => !judged);
  const denied = named(({ judged }) => judged?.verdict.effect === 'deny');
  const parts = unique(roles.flatMap(({ judged }) => judged?.parts ?? []));
  const adapters = parts.filter((part) => isEntryOf(part, 'Adapter')).map(idOf);
  return [
    condition('SkillResolved', !unbound, unbound ? 'RolesUnbound' : 'RolesBound', unbound),
    ...(adapters.length > 0 ? [condition('AdapterBound', true, 'AdaptersBound', listOf(adapters))] : []),
    denied
      ? condition('PolicyChecked', false, 'Denied', denied)
      : condition('PolicyChecked', unbound ? undefined : true, unbound ? 'RolesUnbound' : 'NothingDenied'),
    ...trustConditions(workspace, parts),
  ];
}

export function planConditions(
  checkpoints: readonly PlannedCheckpoint[],
  diagnostics: readonly Diagnostic[],
): Condition[] {
  const stops = checkpoints.filter(({ required }) => required).length;
  const isPlanned = !diagnostics.some(isError);
  return [
    condition(
      'CheckpointRequired',
      stops > 0,
      stops > 0 ? 'CheckpointsPlanned' : 'NonePlanned',
      stops > 0 ? countOf(stops, 'required Checkpoint') : '',
    ),
    condition('RunPlanned', isPlanned, isPlanned ? 'DryRunGenerated' : 'PlanFailed'),
  ];
}
