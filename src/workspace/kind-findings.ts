import { finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean, listOf, nearest } from '../diagnostics/wording.js';
import type { SourceDocument } from '../formats/document.js';
import { isMap } from '../standard/json.js';
import { FRAGMENTS, KINDS } from '../standard/objects.js';

// What hosts have a word for, and where it lives here.
const HOST_CONCEPTS: [RegExp, string][] = [
  [/^rules?$/i, "a Profile's layers"],
  [/^(?:(?:sub)?agent|command|hook|mcp(?:server)?)s?$/i, "an Adapter's source"],
  [/^workflow$/i, 'a Flow'],
];

/** Why a document is none of the ten kinds. */
export function kindFinding(document: SourceDocument): Diagnostic {
  const { value } = document;
  const kinds = `${listOf(KINDS, 'or')}.`;
  if (!isMap(value)) {
    const hint = 'Write a map with apiVersion, kind, metadata and spec.';
    return finding('invalid-value', 'This is not an object.', document.locate([]), hint);
  }
  const { kind } = value;
  if (kind === undefined) {
    const typo = nearest('kind', Object.keys(value));
    return typo
      ? finding('unknown-field', `Unknown field "${typo}".`, document.locate([typo], 'key'), 'Did you mean "kind"?')
      : finding('missing-field', 'This object lacks the field "kind".', document.locate([]), `Add "kind": ${kinds}`);
  }
  const at = document.locate(['kind']);
  if (typeof kind !== 'string') return finding('invalid-value', 'kind must be one word.', at, `Use ${kinds}`);
  const likely = didYouMean(kind, KINDS);
  const home =
    FRAGMENTS.get(nearest(kind, FRAGMENTS.keys()) ?? '') ?? HOST_CONCEPTS.find(([word]) => word.test(kind))?.[1];
  return home && !likely
    ? finding('unknown-kind', `${kind} is not a kind; it lives in ${home}.`, at, `Move it to ${home}.`)
    : finding('unknown-kind', `There is no kind "${kind}".`, at, likely);
}
