import type { EnforcementTable } from '../compile/permissions/table.js';
import { LAUNCHERS } from '../hosts/permissions/launchers.js';
import { paragraphs, section, type View } from './view.js';

/** A Policy's rules, and how each host holds each. */
export function policyView(enforcement: EnforcementTable, isInForce: boolean): View {
  const { hosts, rows } = enforcement;
  const rules = rows.map(({ effect, text, line }, index) => [`${index + 1}`, effect, `line ${line}`, text]);
  const cells = rows.map((row, index) => [
    `${index + 1}`,
    ...hosts.map((id) => (row.hosts[id]!.status === 'excluded' ? '-' : row.hosts[id]!.status)),
  ]);
  const notes = rows.flatMap((row, index) =>
    hosts.flatMap((id) => {
      const { status, why, leaks } = row.hosts[id]!;
      return status === 'lost' || status === 'guarded' || leaks ? [[`${index + 1}`, status, `${id} ${why}`]] : [];
    }),
  );
  const guarded = hosts.filter((id) => rows.some((row) => row.hosts[id]!.usesGuard));
  const caveats = guarded.flatMap((id) => (LAUNCHERS[id]?.caveat ? `${id} ${LAUNCHERS[id].caveat}.` : []));
  const text = paragraphs(
    isInForce
      ? ''
      : 'It is not in force for the whole workspace, so no host is given it. This is how it would compile.',
    section('Rules', rules),
    section('On each host', rows.length > 0 && hosts.length > 0 ? [['', ...hosts], ...cells] : []),
    section('Why', notes),
    caveats.join('\n'),
    guarded.length > 0 ? 'The guard runs only where huoban is installed. It stops mistakes, and is no sandbox.' : '',
  );
  return { data: { inForce: isInForce, enforcement }, text };
}
