import { finding, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Change } from '../files/change.js';
import { WORKSPACE } from '../files/paths.js';
import { requireRoot } from '../files/root.js';
import { commit, exclusively } from '../files/transaction.js';
import { API_VERSION, refName } from '../standard/envelope.js';
import { compact } from '../standard/json.js';
import type { Trust, TrustLevel, TrustSpec } from '../standard/kinds/trust.js';
import { claimName, toName } from '../standard/objects.js';
import { adapterFile } from '../workspace/adapter-sources.js';
import { editingSources, supportFileChanges, writingObjects } from '../workspace/authoring.js';
import { loadWorkspace } from '../workspace/load.js';
import { fileHashes, recordsOf, reviewOf, subjectHash } from '../workspace/trust.js';
import { idOf, isEntryOf, locate, nameOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { requireEntry, valid } from './open.js';
import { operation, type CommonOptions, type Outcome } from './outcome.js';

export interface TrustOptions extends CommonOptions {
  /** What was reviewed, as `Kind/name`. */
  subject: string;
  /** Who reviewed it. */
  reviewer: string;
  /** The default is `reviewed`. */
  level?: TrustLevel;
  /** What the reviewer concluded. */
  conclusion?: string;
}

export interface TrustResult {
  /** The record as it was saved. */
  record: Trust;
  /** The file that holds it. */
  file: string;
  /** The files that the hash covers besides the subject's spec. */
  pinnedFiles: string[];
}

type Verdict = Pick<TrustSpec, 'subjectHash' | 'level' | 'review'>;

const FOLDER = `${WORKSPACE}/trust`;

/** Keeps the record's comments, sandbox and Policies. */
function renewing({ disk }: Workspace, source: Entry<'Trust'>, verdict: Verdict): Change[] {
  const { generation } = source.object.metadata;
  return editingSources(disk, [
    ...Object.entries(verdict).map(([field, value]) => ({ source, path: ['spec', field], value })),
    ...(generation ? [{ source, path: ['metadata', 'generation'], value: generation + 1 }] : []),
  ]);
}

function newRecordName(workspace: Workspace, subject: Entry): string {
  const awaited = isEntryOf(subject, 'Adapter') ? subject.object.spec.trustRef : undefined;
  if (awaited && !workspace.get('Trust', awaited)) return refName(awaited);
  const taken = new Set(workspace.all('Trust').map((record) => nameOf(record).toLowerCase()));
  return claimName(toName(idOf(subject), 'review'), taken);
}

function creating(workspace: Workspace, subject: Entry, name: string, verdict: Verdict): Change[] {
  const { disk } = workspace;
  const path = (isEntryOf(subject, 'Adapter') && adapterFile(disk, subject)) || subject.file;
  const source = { type: subject.origin === 'vendor' ? 'registry' : 'local', path };
  const spec = { subjectRef: { kind: subject.object.kind, name: nameOf(subject) }, source, ...verdict };
  const stems = new Set(disk.list(FOLDER).map(([file]) => file.toLowerCase().replace(/\.yaml$/, '')));
  const file = disk.resolve(`${FOLDER}/${claimName(toName(name, 'review'), stems)}.yaml`);
  return [
    writingObjects(file, { apiVersion: API_VERSION, kind: 'Trust', metadata: { name }, spec }),
    ...supportFileChanges(disk),
  ];
}

/** A less trusting record that still holds outweighs the new one. */
function outweighed(workspace: Workspace, subject: Entry, level: TrustLevel): Diagnostic[] {
  const counting = reviewOf(workspace, subject).level;
  const other = recordsOf(workspace, subject).find(({ object }) => object.spec.level === counting);
  if (counting === level || !other) return [];
  return [
    finding(
      'trust-outweighed',
      `${idOf(other)} still holds ${idOf(subject)} to be ${counting}.`,
      locate(other, ['spec', 'level']),
    ),
  ];
}

/** Records a person's review of an object, and pins the hash of the object and its files. */
export function trust(options: TrustOptions): Outcome<TrustResult> {
  return operation(options, () => {
    const { level = 'reviewed', conclusion } = options;
    const reviewer = options.reviewer.trim() || refuse('usage', 'A review needs the name of its reviewer.');
    const root = requireRoot(options.cwd);
    return exclusively(root, (disk) => {
      // References are checked once the record is in place, since an Adapter's trustRef may be waiting for it.
      const workspace = loadWorkspace(disk);
      refuseOnErrors(workspace.diagnostics.filter(({ code }) => code !== 'unresolved-reference'));
      const subject = requireEntry(workspace, options.subject);
      if (subject.origin === 'personal' || isEntryOf(subject, 'Trust'))
        refuse(
          'usage',
          `${idOf(subject)} cannot be the subject of a review.`,
          undefined,
          'Name a shared object that is not a Trust record.',
        );
      const review = compact({ reviewer, reviewedAt: new Date().toISOString().replace(/\.\d+/, ''), conclusion });
      const verdict = { subjectHash: subjectHash(workspace, subject), level, review };
      const { record } = reviewOf(workspace, subject);
      const name = record ? nameOf(record) : newRecordName(workspace, subject);
      const changes = record ? renewing(workspace, record, verdict) : creating(workspace, subject, name, verdict);
      const after = valid(loadWorkspace(disk.with(changes)));
      commit(root, changes);
      const { object, file } = after.workspace.get('Trust', name)!;
      return {
        result: { record: object, file, pinnedFiles: Object.keys(fileHashes(workspace, subject)) },
        diagnostics: [...after.diagnostics, ...outweighed(after.workspace, subject, level)],
      };
    });
  });
}
