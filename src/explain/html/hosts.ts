import { emitContext } from '../../compile/context/emit.js';
import { applyLayout } from '../../compile/layout.js';
import { countOf } from '../../diagnostics/wording.js';
import type { Host } from '../../hosts/host.js';
import { hostRows } from '../../hosts/lookup.js';
import { ownedOn } from '../../sync/owned.js';
import type { Workspace } from '../../workspace/workspace.js';
import { hostReport, type HostReport, type LoadedFile } from '../host.js';
import { badge, card, code, markup, type Content, type Markup, type Section } from './markup.js';

const NEARLY_FULL = 0.8;

const grouped = (count: number): string => count.toLocaleString('en-US');

function meter(used: number, limit: number, unit: string, kind: string): Markup {
  const share = used / limit;
  const tone = share > 1 ? 'bad' : share > NEARLY_FULL ? 'warn' : 'good';
  const percent = Math.round(share * 100);
  return markup`<div class="figures"><span>${grouped(used)} of ${grouped(limit)} ${unit}</span><span class="note">${percent}% of ${kind}</span></div>
    <div class="meter ${tone}"><div style="width:${Math.min(100, percent)}%"></div></div>`;
}

function usage(host: Host, { files, bytes, tokens, budget }: HostReport): Content {
  const sent = files.reduce((sum, { cutBytes = 0 }) => sum + cutBytes, bytes);
  const meters = [
    budget.bytes ? meter(sent, budget.bytes, 'bytes', 'budget') : [],
    budget.tokens ? meter(tokens, budget.tokens, 'tokens', 'budget') : [],
    !budget.bytes && host.context.cutsAt ? meter(sent, host.context.cutsAt, 'bytes', 'its limit') : [],
  ].flat();
  return meters.length > 0
    ? meters
    : markup`<div class="figures"><span>${grouped(bytes)} bytes</span><span class="note">no budget</span></div>`;
}

function fileItem({ path, bytes, when, sameAs, cutBytes }: LoadedFile): Markup {
  const size = sameAs
    ? 'not sent again'
    : when === 'onDemand'
      ? 'on demand'
      : when === 'maybe'
        ? 'perhaps'
        : `${grouped(bytes)} B`;
  return markup`<li>${code(path)}<span class="note">${size}${!!cutBytes && `, ${grouped(cutBytes)} cut`}</span></li>`;
}

function hostCard(host: Host, report: HostReport): Markup {
  const { files, tokens, losses } = report;
  const body = markup`<div class="usage">${usage(host, report)}<ul>${files.map(fileItem)}</ul></div>`;
  const lost =
    losses.length > 0 &&
    markup`<details><summary>${badge(countOf(losses.length, 'loss', 'losses'), 'warn')}</summary><pre>${losses.map(({ message }) => message).join('\n\n')}</pre></details>`;
  return card(host.title, badge(`about ${grouped(tokens)} tokens`), [body, lost]);
}

export function hostsSection(workspace: Workspace): Section {
  const hosts = workspace.loose ? [] : hostRows(workspace.config.hosts);
  const emission = applyLayout(workspace, emitContext({ workspace, hosts }, ownedOn(workspace.disk)));
  const cards = hosts.map((host) => hostCard(host, hostReport(workspace, emission, host)));
  const lead = 'The context that each host loads when it starts at the root.';
  return { title: 'Hosts', lead, count: hosts.length, body: markup`<div class="hosts">${cards}</div>` };
}
