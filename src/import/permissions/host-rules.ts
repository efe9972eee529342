import type { Adopted } from '../../compile/permissions/adopted.js';
import type { HostPlan } from '../../compile/permissions/plan.js';
import { collecting, finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import {
  permissionId,
  ruleId,
  type Dialect,
  type EntryDialect,
  type FileDialect,
  type FoundRule,
  type NativeRule,
  type SettingsEntry,
} from '../../hosts/permissions/dialect.js';
import { isRulesFile, readNeighbours, readRules } from '../../hosts/permissions/dialects.js';
import { sameValue } from '../../standard/hash.js';
import { groupBy, unique } from '../../standard/json.js';
import type { Adoption, ImportInput } from '../adoption.js';
import { notAdopted } from '../discover.js';
import { leftInPlace, withProblems } from './exactness.js';

/** What one host's files hold that the workspace does not, and the other way round. */
export interface HostRules {
  added: FoundRule[];
  /** The ids of the planned rules that were removed by hand. */
  removed: string[];
  adopted: Adopted;
}

const plannedIds = ({ placed }: HostPlan): Set<string> => new Set(placed.flatMap(({ natives }) => natives.map(ruleId)));

function reading(adoption: Adoption, read: () => FoundRule[]): FoundRule[] {
  const problems: Diagnostic[] = [];
  const rules = collecting(problems, read) ?? [];
  adoption.diagnostics.push(...problems.map(notAdopted));
  return rules;
}

const entryOf = (dialect: EntryDialect, rule: NativeRule): SettingsEntry & { file: string } => ({
  file: dialect.file,
  ...dialect.entry(rule),
});

/** The planned rules that were changed or removed by hand. */
function editedRules({ editedEntries }: ImportInput, { placed }: HostPlan, dialect: EntryDialect): NativeRule[] {
  const idOf = ({ file, key, value }: SettingsEntry & { file: string }): string => JSON.stringify([file, key, value]);
  const edited = new Set(editedEntries.map(({ planned }) => idOf(planned)));
  return placed.flatMap(({ natives }) => natives).filter((rule) => edited.has(idOf(entryOf(dialect, rule))));
}

/** The ids of the rules that huoban would not spell or order as the file does, in the file's order. */
function spellingsToKeep(plan: HostPlan, dialect: EntryDialect, all: FoundRule[], added: FoundRule[]): string[] {
  if (added.length === 0) return [];
  const isOwnSpelling = (same: readonly FoundRule[]): boolean =>
    !dialect.isRanked && sameValue(unique(same.map(({ text }) => text)), dialect.spell(same[0]!.permission!));
  // A second spelling of what is planned would otherwise replace the first.
  const plannedFor = new Map(plan.placed.map(({ piece, natives }) => [permissionId(piece), natives]));
  const spellings = [...groupBy(added, ({ permission }) => permissionId(permission!))].flatMap(([id, same]) => {
    const others = plannedFor.get(id) ?? [];
    return isOwnSpelling(same) && others.length === 0 ? [] : [...others, ...same];
  });
  // Where order is meaning, every rule's place is kept.
  const kept = new Set([...spellings.map(ruleId), ...(dialect.isRanked ? plannedIds(plan) : [])]);
  return unique(all.map(ruleId).filter((id) => kept.has(id)));
}

export function takeEntries(input: ImportInput, plan: HostPlan, dialect: EntryDialect, adoption: Adoption): HostRules {
  const isFound = input.found.some(({ path }) => path === dialect.file);
  const rules = isFound ? reading(adoption, () => readRules(input.workspace.disk, dialect)) : [];
  const planned = plannedIds(plan);
  const edited = editedRules(input, plan, dialect);
  const editedTexts = new Set(edited.map(({ text }) => text));
  const isNew = (rule: FoundRule): boolean =>
    !planned.has(ruleId(rule)) && (!input.owns(entryOf(dialect, rule)) || editedTexts.has(rule.text));
  const fresh = withProblems(dialect, rules.filter(isNew), rules);
  for (const rule of fresh) {
    if (rule.problem) adoption.diagnostics.push(leftInPlace(rule));
    else adoption.entries.push(entryOf(dialect, rule));
  }
  const added = fresh.filter(({ problem }) => !problem);
  const spellings = spellingsToKeep(plan, dialect, rules, added);
  return { added, removed: edited.map(ruleId), adopted: spellings.length > 0 ? { spellings } : {} };
}

export function takeFiles(input: ImportInput, plan: HostPlan, dialect: FileDialect, adoption: Adoption): HostRules {
  const { disk } = input.workspace;
  const planned = plannedIds(plan);
  const edits = new Map(input.editedFiles.map((edit) => [edit.planned.path, edit]));
  const texts = new Map<string, string>();
  const files = input.found.filter(({ path, owned }) => isRulesFile(dialect, path) && (!owned || edits.has(path)));
  const rules = files.flatMap(({ path }) =>
    reading(adoption, () => {
      const text = edits.get(path)?.content.toString() ?? disk.text(path)!;
      const found = dialect.read(path, text);
      const ignored = dialect.ignores?.(disk, path);
      if (ignored)
        adoption.diagnostics.push(
          finding('not-adopted', `${plan.host.title} ${ignored}. It was left alone.`, { file: path }),
        );
      else texts.set(path, text);
      return ignored ? [] : found;
    }),
  );
  const byFile = groupBy(withProblems(dialect, rules), ({ at }) => at.file);
  const result: HostRules = { added: [], removed: [], adopted: {} };
  for (const [path, text] of texts) {
    const found: FoundRule[] = byFile.get(path) ?? [];
    const fresh = found.filter((rule) => !planned.has(ruleId(rule)));
    const staying = fresh.filter(({ problem }) => problem);
    // The file is owned whole or not at all, so one rule that stays keeps the others with it.
    for (const rule of staying)
      adoption.diagnostics.push(leftInPlace({ ...rule, problem: `${rule.problem}, so its whole file is left alone` }));
    if (staying.length > 0 || (found.length === 0 && !edits.has(path))) continue;
    const present = new Set(found.map(ruleId));
    const before = dialect.read(path, edits.get(path)?.planned.content.toString() ?? '').map(ruleId);
    result.added = result.added.concat(fresh);
    result.removed = result.removed.concat(before.filter((id) => !present.has(id)));
    result.adopted.files = { ...result.adopted.files, [path]: text };
    adoption.files.push(path);
  }
  return result;
}

/** Names each file that has rules in a place where huoban does not keep any. */
export function rulesLeftBeside(disk: Disk, dialect: Dialect): Diagnostic[] {
  const rules = readNeighbours(disk, dialect).filter(({ at }) => !isRulesFile(dialect, at.file));
  return [...groupBy(rules, ({ at }) => at.file)].map(([file, [{ at }]]) =>
    finding('rule-not-adopted', `The permission rules in ${file} stay there, and no other host gets them.`, at),
  );
}
