import { progressText, routingView } from '../../explain/run-view.js';
import { paragraphs, section, type View } from '../../explain/view.js';
import { parentOf, WORKSPACE } from '../../files/paths.js';
import { flowSkill } from '../../run/flow-skill.js';
import { openLedger } from '../../run/ledger.js';
import { keptRunEntry, runFolder } from '../../run/names.js';
import { checkRouting } from '../../run/routing-checks.js';
import { runObject } from '../../run/status.js';
import { timelineOf } from '../../run/timeline.js';
import { toName } from '../../standard/objects.js';
import { isAdmitted } from '../../workspace/trust.js';
import { nameOf, type Entry, type Workspace } from '../../workspace/workspace.js';
import type { Feature } from '../feature.js';

function keptRunView({ disk }: Workspace, entry: Entry<'Run'>): View {
  if (entry.base !== WORKSPACE || runFolder(disk, nameOf(entry)) !== parentOf(entry.file))
    return { data: {}, text: '' };
  const ledger = openLedger(disk, nameOf(entry));
  const [run, timeline] = [runObject(ledger), timelineOf(ledger.events)];
  const rows = timeline.map(({ time, text }) => [time, text]);
  return { data: { status: run.status, timeline }, text: paragraphs(progressText(run), section('Timeline', rows)) };
}

export const runsFeature: Feature = {
  check: (workspace) => workspace.all('Flow').flatMap(checkRouting),
  skills: (workspace) =>
    workspace
      .all('Flow')
      .filter((entry) => isAdmitted(workspace, entry))
      .map((entry) => {
        // Hosts take only lower-case words and hyphens as a skill's name.
        const name = toName(nameOf(entry).replaceAll('_', '-'), 'flow');
        return { name, text: flowSkill(name, entry.object), entry };
      }),
  find: ({ disk }, id) => (/^run\//i.test(id) ? keptRunEntry(disk, id) : undefined),
  explain: { Flow: (_workspace, { object }) => routingView(object.spec), Run: keptRunView },
};
