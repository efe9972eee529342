import { trustConditions } from '../plan/conditions.js';
import { refName, type Ref } from '../standard/envelope.js';
import { subjectHash } from '../workspace/trust.js';
import { idOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { conditionSection, facts } from './rows.js';
import { paragraphs, type View } from './view.js';

const names = (refs: readonly Ref[] | undefined): string | undefined => refs?.map(refName).join(', ');

/** A status in an authored file is a claim, never the result of execution. */
export const authoredStatusNote = ({ object }: Entry): string =>
  object.status ? 'The status in this file is not shown: only the events of a started Run count as a result.' : '';

export function checkpointView(_workspace: Workspace, entry: Entry<'Checkpoint'>): View {
  const { spec } = entry.object;
  const text = facts({
    Run: refName(spec.runRef),
    Stage: spec.stage,
    Reason: spec.reason,
    Decisions: spec.requiredActions?.join(', '),
    Artifacts: names(spec.artifactRefs),
    Expires: spec.expiresAt,
  });
  return { data: { checkpoint: spec }, text: paragraphs(text, authoredStatusNote(entry)) };
}

export function artifactView(_workspace: Workspace, entry: Entry<'Artifact'>): View {
  const { spec } = entry.object;
  const text = facts({
    Type: spec.type,
    Summary: spec.summary,
    Run: spec.runRef && refName(spec.runRef),
    Stage: spec.stage,
    Content: spec.contentRef?.path,
    'Content hash': spec.hash,
    Review: spec.review?.status,
  });
  return { data: { artifact: spec }, text: paragraphs(text, authoredStatusNote(entry)) };
}

const STANDINGS = {
  foreign: "It does not count: only the workspace's own records do.",
  unpinned: 'It pins no hash, so a change would go unseen. `preflight --live` and synced objects need one.',
  expired: 'It is void: the subject has changed.',
  current: 'It pins the subject as it is now.',
} as const;

export function trustView(workspace: Workspace, entry: Entry<'Trust'>): View {
  const { spec } = entry.object;
  const subject = workspace.get(spec.subjectRef.kind, spec.subjectRef.name)!;
  const pinned = spec.subjectHash === subjectHash(workspace, subject) ? 'current' : 'expired';
  const standing = entry.origin !== 'project' ? 'foreign' : spec.subjectHash ? pinned : 'unpinned';
  const conditions = trustConditions(workspace, [subject]);
  const { reviewer, reviewedAt, conclusion } = spec.review ?? {};
  const text = facts({
    Subject: idOf(subject),
    Source: [spec.source.type, spec.source.path].filter(Boolean).join(' '),
    Level: spec.level,
    Review: [reviewer, reviewedAt, conclusion].filter(Boolean).join(', '),
    Standing: STANDINGS[standing],
    Sandbox: [spec.sandbox?.required && 'required', spec.sandbox?.network && `network: ${spec.sandbox.network}`]
      .filter(Boolean)
      .join(', '),
    Signatures: spec.signatures?.length ? `${spec.signatures.length}, not verified` : undefined,
    Policies: names(spec.policyRefs),
  });
  return {
    data: { subject: idOf(subject), level: spec.level, standing, conditions },
    text: paragraphs(text, conditionSection(conditions)),
  };
}
