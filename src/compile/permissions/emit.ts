import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import {
  ruleId,
  type EntryDialect,
  type FileDialect,
  type SettingsEntry,
  type WrittenRule,
} from '../../hosts/permissions/dialect.js';
import { HOOKED_HOSTS, LAUNCHERS } from '../../hosts/permissions/launchers.js';
import { STRICTNESS } from '../../policy/effective.js';
import { groupBy } from '../../standard/json.js';
import { idOf, locate } from '../../workspace/workspace.js';
import {
  emptyEmission,
  joinEmissions,
  loss,
  type Emission,
  type Origin,
  type PlannedEntry,
  type PlannedText,
} from '../emission.js';
import type { KeptFile } from './adopted.js';
import { enforcementOf, placedByRule } from './enforcement.js';
import type { NativeRules } from './native.js';
import type { HostPlan } from './plan.js';
import { isStricter, overlapsAmong } from './scopes.js';

type Written = WrittenRule & { origin: Origin };

const EFFECT_NOUNS = { allow: 'allow', requireApproval: 'ask', deny: 'deny' } as const;

const plannedEntries = (file: string, entries: readonly SettingsEntry[], origin: Origin): PlannedEntry[] =>
  entries.map((entry) => ({ ...entry, file, origin, feature: 'permissions' }));

const plannedText = (path: string, content: string, origin: Origin): PlannedText => ({
  type: 'file',
  path,
  content,
  format: path.endsWith('.toml') ? 'toml' : 'text',
  feature: 'permissions',
  origin,
});

/** Where order counts, the last match wins. */
const strictestLast = (rules: Written[]): Written[] =>
  rules.sort((a, b) => STRICTNESS[a.effect] - STRICTNESS[b.effect]);

/** Each native rule once. */
function writtenRules({ placed }: HostPlan): Written[] {
  const all = placed.flatMap(({ natives, source: { rule, origin } }) =>
    natives.map((native): Written => ({ ...native, reason: rule.reason, origin })),
  );
  return strictestLast([...groupBy(all, ruleId).values()].map(([first]) => first));
}

/** A key has one value, the strictest. Adopted rules keep their order until another joins them. */
function rankedRules({ dialect, spellings }: NativeRules, all: Written[]): Written[] {
  const rules = strictestLast([...groupBy(all, ({ text }) => text).values()].map((same) => same.at(-1)!));
  const order = new Map(spellings.map((rule, index) => [ruleId(rule), index]));
  if (!rules.every((rule) => order.has(ruleId(rule)))) return rules;
  const placeOf = (rule: Written): number => order.get(ruleId(rule))!;
  const overlapping = overlapsAmong(dialect, rules);
  const overrides = (rule: Written): boolean =>
    overlapping(rule).some((other) => isStricter(other, rule) && placeOf(other) < placeOf(rule));
  return rules.some(overrides) ? rules : rules.sort((a, b) => placeOf(a) - placeOf(b));
}

function entryEmission(dialect: EntryDialect, native: NativeRules, all: Written[]): Emission {
  const rules = dialect.isRanked ? rankedRules(native, all) : all;
  const entries = rules.flatMap((rule) => plannedEntries(dialect.file, [dialect.entry(rule)], rule.origin));
  return {
    ...emptyEmission(),
    entries: [...plannedEntries(dialect.file, dialect.scaffolds ?? [], all[0]!.origin), ...entries],
  };
}

/** An adopted file is written as it was for as long as the Policies say all that it says, and it overrides nothing. */
function standingFiles(dialect: FileDialect, native: NativeRules, rules: readonly Written[]): KeptFile[] {
  const wanted = new Set(rules.map(ruleId));
  const added = dialect.isRanked && native.files.length > 0 ? rules.filter((rule) => !native.isKept(rule)) : [];
  const overlapping = overlapsAmong(dialect, added);
  const stands = (kept: WrittenRule): boolean =>
    wanted.has(ruleId(kept)) && !overlapping(kept).some((rule) => isStricter(rule, kept));
  return native.files.filter((file) => file.rules.every(stands));
}

function fileEmission(dialect: FileDialect, native: NativeRules, rules: Written[], disk: Disk): Emission {
  const standing = standingFiles(dialect, native, rules);
  const said = new Set(standing.flatMap((file) => file.rules.map(ruleId)));
  const rest = rules.filter((rule) => !said.has(ruleId(rule)));
  const files = new Map(
    standing.map(({ path, text, entry }) => [
      path,
      plannedText(path, text, { object: idOf(entry), locate: () => locate(entry) }),
    ]),
  );
  if (rest.length > 0) {
    const before = standing.findLast(({ path }) => path === dialect.file)?.text.replace(/(?<!\n)$/, '\n') ?? '';
    files.set(dialect.file, plannedText(dialect.file, before + dialect.format(rest), rest[0]!.origin));
  }
  const { loading } = dialect;
  const entries = loading
    ? plannedEntries(loading.file, loading.entries(disk, [...files.keys()]), rules[0]!.origin)
    : [];
  return { files: [...files.values()], entries, diagnostics: [] };
}

function nativeEmission(plan: HostPlan, disk: Disk): Emission {
  const { native } = plan;
  const rules = writtenRules(plan);
  if (!native || rules.length === 0) return emptyEmission();
  const { dialect } = native;
  return 'format' in dialect ? fileEmission(dialect, native, rules, disk) : entryEmission(dialect, native, rules);
}

function guardEmission({ host, guard }: HostPlan, plans: readonly HostPlan[]): Emission {
  const launcher = LAUNCHERS[host.id];
  const isShared = plans.some((other) => other.guard && other.host.id === launcher?.sharedWith);
  if (!guard || !launcher || isShared) return emptyEmission();
  const content = launcher.content();
  return typeof content === 'string'
    ? { ...emptyEmission(), files: [plannedText(launcher.file, content, guard.origin)] }
    : { ...emptyEmission(), entries: plannedEntries(launcher.file, content, guard.origin) };
}

function losses(plan: HostPlan): Diagnostic[] {
  if (plan.ignored)
    return [loss('loss-policy', plan.placed[0]!.source.origin, plan.host, plan.ignored, 'Make the file plain JSON.')];
  return [...placedByRule(plan)].flatMap(([{ rule, origin, written }, placed]) => {
    const { status, why, leaks } = enforcementOf(plan, placed);
    const subject = written ? `this ${EFFECT_NOUNS[rule.effect]}` : 'the ask before a decision';
    if (leaks) {
      const hint = plan.guard && 'Its hook is not told of such calls. Limit the rule with `hosts` to accept that.';
      return loss('loss-policy-unguarded', origin, plan.host, `${why}, so ${subject} holds only in part`, hint);
    }
    if (status !== 'lost') return [];
    if (plan.host.id === 'agents') {
      const hint = 'Add the programs that your team uses to `hosts` in the config.';
      const isRestriction = written && rule.effect !== 'allow';
      return isRestriction
        ? loss('loss-policy', origin, plan.host, `is only a file, so nothing holds ${subject}`, hint)
        : [];
    }
    return rule.effect === 'allow'
      ? loss('loss-policy-allow', origin, plan.host, why)
      : loss('loss-policy', origin, plan.host, `${why}, so ${subject} does not hold there`);
  });
}

/** Each host's native rules and guard hook, and what it cannot hold. */
export const emitPermissions = (plans: readonly HostPlan[], disk: Disk): Emission =>
  joinEmissions(
    plans.flatMap((plan) => [
      nativeEmission(plan, disk),
      guardEmission(plan, plans),
      { ...emptyEmission(), diagnostics: losses(plan) },
    ]),
  );

/** Whether some host is given the guard hook. */
export const installsGuard = ({ files, entries }: Emission): boolean =>
  entries.some(({ feature, key }) => feature === 'permissions' && key[0] === 'hooks') ||
  files.some(
    ({ feature, path }) => feature === 'permissions' && HOOKED_HOSTS.some((id) => LAUNCHERS[id]!.file === path),
  );
