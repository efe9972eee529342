import { SUBJECTS } from '../../compile/permissions/expand.js';
import type { HostPlan, Placed } from '../../compile/permissions/plan.js';
import { finding, formatLocation } from '../../diagnostics/diagnostic.js';
import { ruleId } from '../../hosts/permissions/dialect.js';
import { groupBy, unique } from '../../standard/json.js';
import type { SourceEdit } from '../../workspace/authoring.js';
import type { Adoption } from '../adoption.js';

/** Whether the piece is one value of a rule of the project's own, and all that the value compiles to. */
function isLiteral({ source: { written, pieces }, piece }: Placed): boolean {
  const key = SUBJECTS[piece.type].key;
  const siblings = pieces.filter(({ index, type }) => index === piece.index && SUBJECTS[type].key === key);
  return written?.entry.origin === 'project' && (piece.index === undefined ? pieces : siblings).length === 1;
}

/** The pieces behind the native rules that were removed by hand. One that was computed is a conflict. */
export function withdrawnPieces({ placed, host }: HostPlan, removed: readonly string[], adoption: Adoption): Placed[] {
  const gone = new Set(removed);
  const pieces = placed.filter(({ natives }) => natives.some((rule) => gone.has(ruleId(rule))));
  for (const { source, piece } of pieces.filter((each) => !isLiteral(each))) {
    const at = source.origin.locate(0);
    const message = `The rule for \`${piece.value || piece.type}\` was taken out of ${host.title}'s file, but it is computed from ${formatLocation(at)}.`;
    adoption.diagnostics.push(finding('import-conflict', message, at));
  }
  return pieces.filter(isLiteral);
}

/** Takes values out of their rules, and a rule out with its last value. Later positions go first, so that none moves. */
export function withdrawalEdits(pieces: readonly Placed[]): SourceEdit[] {
  const byRule = [...groupBy(pieces, ({ source }) => source)].sort(([a], [b]) => b.written!.index - a.written!.index);
  return byRule.flatMap(([{ rule, written }, same]): SourceEdit[] => {
    const path = ['spec', 'rules', written!.index];
    const key = SUBJECTS[same[0].piece.type].key;
    const positions = unique(same.map(({ piece }) => piece.index ?? 0)).sort((a, b) => b - a);
    const paths =
      positions.length >= (rule.when[key]?.length ?? 0) ? [path] : positions.map((at) => [...path, 'when', key, at]);
    return paths.map((target) => ({ source: written!.entry, path: target, value: undefined }));
  });
}
