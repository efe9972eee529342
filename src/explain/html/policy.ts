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

/** One line for each way in which the rule is held, so that any number of hosts fits. */
function holders(hosts: EnforcementTable['rows'][number]['hosts'], ids: HostId[]): Content {
  return Object.entries(TONES).map(([status, tone]) => {
    const names = ids
      .filter((id) => hosts[id]!.status === status)
      .map((id, index) => markup`${index > 0 && ', '}<span title="${id} ${hosts[id]!.why}">${id}</span>`);
    return names.length > 0 && markup`<div>${badge(status === 'excluded' ? 'n/a' : status, tone)} ${names}</div>`;
  });
}

export function policySection({ hosts: ids, rows }: EnforcementTable): Section {
  const table = dataTable(
    ['Effect', 'When', 'Hosts', 'From'],
    rows.map(({ effect, when, reason, policy, file, line, hosts }) => [
      effectBadge(effect),
      [(Object.entries(when) as [string, string[]][]).map(match), note(reason)],
      holders(hosts, ids),
      [policy, note(place({ file, line }))],
    ]),
  );
  return {
    title: 'Policy',
    lead: "How each host holds each rule: in its own settings (native), through huoban's hook (guarded), or not at all (lost).",
    count: rows.length,
    body: markup`<div class="card">${table}</div>`,
  };
}
