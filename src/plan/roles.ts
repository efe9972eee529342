import { groupBy, unique, type ValuePath } from '../standard/json.js';
import type { FlowSpec, Stage } from '../standard/kinds/flow.js';

/** A name that a Run binds to one provider. Stages and handlers may share it. */
export interface Role {
  name: string;
  /** What its stages need. */
  capabilities: string[];
  /** The provider that its stages name. */
  uses: string | undefined;
  /** Where the Flow first has it. */
  path: ValuePath;
}

export const roleOf = (stage: Stage): string => stage.requires?.role ?? stage.id;

export function rolesOf(spec: FlowSpec): Role[] {
  const users: { name: string; stage?: Stage; path: ValuePath }[] = [
    ...spec.stages.map((stage, index) => ({ name: roleOf(stage), stage, path: ['spec', 'stages', index] })),
    ...(spec.lifecycle?.handlers ?? []).map(({ role }, index) => ({
      name: role,
      path: ['spec', 'lifecycle', 'handlers', index, 'role'],
    })),
  ];
  return [...groupBy(users, ({ name }) => name)].map(([name, group]) => ({
    name,
    capabilities: unique(group.flatMap(({ stage }) => stage?.requires?.capability ?? [])),
    uses: group.find(({ stage }) => stage?.uses)?.stage?.uses,
    path: group[0].path,
  }));
}

/** The stage and output that `from` names, if it names one. */
export function outputSource(from: string): { stage: string; output: string } | undefined {
  const [, stage, output] = /^stages\.([^.]+)\.outputs\.(.+)$/.exec(from) ?? [];
  return stage && output ? { stage, output } : undefined;
}
