import type { EnforcementTable } from '../../compile/permissions/table.js';
import { refuse } from '../../diagnostics/diagnostic.js';
import { profilesInForce, withAncestors } from '../../profile/order.js';
import { teamDisk } from '../../sync/team-disk.js';
import { idOf, isEntryOf, nameOf, type Entry, type Workspace } from '../../workspace/workspace.js';
import { flowsSection } from './flows.js';
import { hostsSection } from './hosts.js';
import { layersSection } from './layers.js';
import { Markup, markup, type Section } from './markup.js';
import { policySection } from './policy.js';
import { runsSection } from './runs.js';
import { STYLE } from './style.js';

type TableMaker = (workspace: Workspace, policy?: Entry<'Policy'>) => EnforcementTable;

function sectionsOf(workspace: Workspace, entry: Entry | undefined, tableOf: TableMaker): Section[] {
  if (!entry) {
    return [
      flowsSection(workspace, workspace.all('Flow')),
      layersSection(profilesInForce(workspace)),
      hostsSection(workspace),
      policySection(tableOf(workspace)),
      runsSection(workspace),
    ];
  }
  if (entry.origin === 'personal') refuse('usage', `${idOf(entry)} is personal, and a page is made to be shared.`);
  if (isEntryOf(entry, 'Flow')) return [flowsSection(workspace, [entry])];
  if (isEntryOf(entry, 'Profile')) return [layersSection(withAncestors(workspace, [entry]))];
  if (isEntryOf(entry, 'Policy')) return [policySection(tableOf(workspace, entry))];
  const run = isEntryOf(entry, 'Run') && runsSection(workspace, nameOf(entry));
  return run && run.count > 0 ? [run] : sectionsOf(workspace, undefined, tableOf);
}

/** The workspace, or one object, as a page with no script that loads nothing. Personal Profiles are left out. */
export function htmlPage(own: Workspace, entry: Entry | undefined, tableOf: TableMaker): string {
  const workspace = own.loose ? own : { ...own, disk: teamDisk(own.disk), personal: [] };
  const sections = sectionsOf(workspace, entry, tableOf).filter(({ count }) => count > 0);
  const subject = entry ? idOf(entry) : 'workspace';
  const links = sections.map(
    ({ title, count }) => markup`<a href="#${title.toLowerCase()}">${title}<span>${count}</span></a>`,
  );
  const parts = sections.map(
    ({ title, lead, body }) =>
      markup`<section id="${title.toLowerCase()}"><h2>${title}</h2><p class="lead">${lead}</p>${body}</section>\n`,
  );
  return markup`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,">
    <title>${subject} · huoban</title>
    <style>${new Markup(STYLE)}</style>
    </head>
    <body>
    <nav><div><h1>huoban <span>${subject}</span></h1>${links}</div></nav>
    <main>${parts}</main>
    <footer>Made by <code>huoban explain --format html</code>. Token counts are estimates. Personal Profiles are left out.</footer>
    </body>
    </html>\n`.text;
}
