import type { Enforcement } from '../../compile/permissions/enforcement.js';
import type { EnforcementTable } from '../../compile/permissions/table.js';
import type { HostId } from '../../standard/envelope.js';
import {
  badge,
  code,
  dataTable,
  effectBadge,
  markup,
  note,
  place,
  type Content,
  type Section,
  type Tone,
} from './markup.js';

const TONES: Record<Enforcement['status'], Tone> = { native: 'good', guarded: 'info', lost: 'bad', excluded: 'plain' };

const MOST_SHOWN = 3;

const codeList = (values: string[]): Content => values.map((value, index) => [index > 0 && ', ', code(value)]);

function match([key, values]: [string, string[]]): Content {
  const rest = values.slice(MOST_SHOWN);
  const more = rest.length > 0 && markup`<details><summary>${rest.length} more</summary>${codeList(rest)}</details>`;
  return markup`<div><span class="note">${key}</span> ${codeList(values.slice(0, MOST_SHOWN))}${more}</div>`;
}

function ruleRow(
  { effect, when, reason, policy, file, line, hosts }: EnforcementTable['rows'][number],
  ids: HostId[],
): Content[] {
  const matches = (Object.entries(when) as [string, string[]][]).map(match);
  const cells = ids.map((id) => {
    const { status, why } = hosts[id]!;
    return badge(status === 'excluded' ? 'n/a' : status, TONES[status], `${id} ${why}`);
  });
  return [effectBadge(effect), [matches, note(reason)], [policy, note(place({ file, line }))], ...cells];
}

export function policySection({ hosts, rows }: EnforcementTable): Section {
  const table = dataTable(
    ['Effect', 'When', 'From', ...hosts],
    rows.map((row) => ruleRow(row, hosts)),
  );
  return {
    title: 'Policy',
    lead: "How each host holds each rule: in its own settings (native), through huoban's hook (guarded), or not at all (lost).",
    count: rows.length,
    body: markup`<div class="card">${table}</div>`,
  };
}
