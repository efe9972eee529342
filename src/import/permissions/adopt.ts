import { adoptedFrom, type Adopted } from '../../compile/permissions/adopted.js';
import type { HostPlan, Placed } from '../../compile/permissions/plan.js';
import { WORKSPACE } from '../../files/paths.js';
import type { Host } from '../../hosts/host.js';
import { permissionId } from '../../hosts/permissions/dialect.js';
import { policiesInForce, type PolicyEntry } from '../../policy/effective.js';
import { IMPORTED_FROM, type Extensions } from '../../standard/envelope.js';
import { compact, groupBy, unique } from '../../standard/json.js';
import type { PolicyRule } from '../../standard/kinds/policy.js';
import { writingObjects, type SourceEdit } from '../../workspace/authoring.js';
import type { Workspace } from '../../workspace/workspace.js';
import { emptyAdoption, limitTo, type Adoption, type ImportInput } from '../adoption.js';
import { rulesLeftBeside, takeEntries, takeFiles, type HostRules } from './host-rules.js';
import { importedPolicy, rulesOf } from './policy-of.js';
import { withdrawalEdits, withdrawnPieces } from './withdraw.js';

const NAME = 'imported';

type Taken = HostRules & { host: Host };

/** What several hosts have is stored once. */
function newRules(taken: readonly Taken[], among: readonly Host[]): PolicyRule[] {
  const found = taken.flatMap(({ host, added }) =>
    added.map(({ permission, reason }) => ({ ...permission!, reason, host })),
  );
  const distinct = [...groupBy(found, permissionId).values()];
  return rulesOf(
    distinct.map((same) => ({
      ...same[0],
      hosts: limitTo(
        same.map(({ host }) => host),
        among,
      ),
    })),
  );
}

function joined(old: Adopted | undefined, { adopted, removed }: HostRules): Adopted {
  const gone = new Set([...removed, ...(adopted.spellings ?? [])]);
  const spellings = [...(old?.spellings ?? []).filter((id) => !gone.has(id)), ...(adopted.spellings ?? [])];
  const files = (old?.files ?? adopted.files) ? { ...old?.files, ...adopted.files } : undefined;
  return compact({ spellings: spellings.length > 0 ? spellings : undefined, files });
}

function extending(entry: PolicyEntry, rules: readonly PolicyRule[], taken: readonly Taken[]): SourceEdit[] {
  const count = entry.object.spec.rules!.length;
  const adopted = taken.map((each) => [each.host.id, joined(adoptedFrom(each.host.id, entry), each)] as const);
  return [
    ...rules.map((value, at) => ({ source: entry, path: ['spec', 'rules', count + at], value })),
    { source: entry, path: ['extensions'], value: { ...entry.object.extensions, ...Object.fromEntries(adopted) } },
  ];
}

function freeName(workspace: Workspace, count = 1): string {
  const name = count > 1 ? `${NAME}-${count}` : NAME;
  const isTaken = workspace.get('Policy', name) ?? workspace.disk.type(`${WORKSPACE}/policies/${name}.yaml`);
  return isTaken ? freeName(workspace, count + 1) : name;
}

function store(input: ImportInput, taken: readonly Taken[], adoption: Adoption): void {
  const { workspace } = input;
  const rules = newRules(taken, input.hosts);
  const earlier = policiesInForce(workspace).find(
    ({ origin, object: { metadata, spec } }) =>
      origin === 'project' && metadata.labels?.[IMPORTED_FROM] && spec.guard === false && spec.rules?.length,
  );
  if (earlier) return void (adoption.edits = extending(earlier, rules, taken));
  const name = freeName(workspace);
  const from = unique([...adoption.entries.map(({ file }) => file), ...adoption.files]).join(', ');
  const extensions: Extensions = Object.fromEntries(taken.map(({ host, adopted }) => [host.id, { ...adopted }]));
  adoption.changes.push(
    writingObjects(`${WORKSPACE}/policies/${name}.yaml`, importedPolicy(name, from, rules, extensions)),
  );
}

/** Takes the hosts' own permission rules into a Policy, and carries back those that were removed by hand. */
export function adoptPermissions(input: ImportInput, plans: readonly HostPlan[]): Adoption {
  const adoption = emptyAdoption();
  let withdrawn: Placed[] = [];
  const taken = plans.flatMap((plan): Taken | [] => {
    const dialect = plan.native?.dialect;
    if (!dialect) return [];
    const rules =
      'entry' in dialect ? takeEntries(input, plan, dialect, adoption) : takeFiles(input, plan, dialect, adoption);
    adoption.diagnostics.push(...rulesLeftBeside(input.workspace.disk, dialect));
    withdrawn = withdrawn.concat(withdrawnPieces(plan, rules.removed, adoption));
    return rules.added.length > 0 || rules.adopted.files ? { ...rules, host: plan.host } : [];
  });
  if (taken.length > 0) store(input, taken, adoption);
  return { ...adoption, edits: [...adoption.edits, ...withdrawalEdits(withdrawn)] };
}
