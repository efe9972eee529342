import { canSync, declaredSources, type DeclaredSource } from '../registry/sources.js';
import { condition } from '../standard/envelope.js';
import { compact } from '../standard/json.js';
import { pinFolder, publicSource, readPins } from '../workspace/pins.js';
import { reviewOf } from '../workspace/trust.js';
import { idOf, type Entry, type Workspace } from '../workspace/workspace.js';
import { paragraphs, section, type View } from './view.js';

const REVIEW_WORDS = { none: 'not reviewed', unpinned: 'review pins no content', expired: 'changed since its review' };

function reviewWords(workspace: Workspace, entry: Entry): string {
  if (entry.object.kind === 'Profile') return 'needs no review';
  const { state, level } = reviewOf(workspace, entry);
  return state === 'current' ? level : REVIEW_WORDS[state];
}

function stateOf(declared: DeclaredSource): string {
  if (!declared.pin) return canSync(declared) ? 'not synced' : 'cannot be synced';
  return declared.pin.commit ? `pinned at ${declared.pin.commit.slice(0, 12)}` : 'pinned';
}

/** A Registry's sources, their pins, and the review of each object that they provide. */
export function registryView(workspace: Workspace, registry: Entry<'Registry'>): View {
  const declared = declaredSources(workspace, readPins(workspace.disk)).filter((other) => other.registry === registry);
  const sources = declared.map(({ source, pin }) => {
    const provided = workspace.entries.filter(({ base }) => pin && base === pinFolder(pin));
    const objects = provided.map((entry) => ({
      id: idOf(entry),
      file: entry.file,
      review: reviewWords(workspace, entry),
    }));
    return compact({ ...publicSource(source), commit: pin?.commit, folder: pin && pinFolder(pin), objects });
  });
  const conditions = declared.map((one) =>
    condition(one.pin ? 'SourceIndexed' : 'SourceUnavailable', true, one.pin ? 'Pinned' : 'NotSynced', one.label),
  );
  const parts = declared.map((one, index) => {
    const title = `${one.source.type} ${one.label}: ${stateOf(one)}`;
    return (
      section(
        title,
        sources[index]!.objects.map(({ id, review, file }) => [id, review, file]),
      ) || title
    );
  });
  return { data: { sources, conditions }, text: paragraphs(...parts) };
}
