import { collecting, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { openLedger } from '../../run/ledger.js';
import { runFolder, runNames } from '../../run/names.js';
import { runObject } from '../../run/status.js';
import { timelineOf, type TimelineEntry } from '../../run/timeline.js';
import { refName } from '../../standard/envelope.js';
import type { Workspace } from '../../workspace/workspace.js';
import { badge, card, markup, note, type Markup, type Section, type Tone } from './markup.js';

/** For a Run's phase, a stage's state and an event's type. */
const TONES: ReadonlyMap<string, Tone> = new Map([
  ...['Completed', 'done', 'submitted'].map((word) => [word, 'good'] as const),
  ...['Running', 'ready', 'decided'].map((word) => [word, 'info'] as const),
  ...['WaitingForCheckpoint', 'waiting', 'requested'].map((word) => [word, 'warn'] as const),
  ...['Failed', 'refused', 'altered'].map((word) => [word, 'bad'] as const),
]);

const toneOf = (word: string): Tone => TONES.get(word) ?? 'plain';

const event = ({ time, type, text }: TimelineEntry): Markup =>
  markup`<li class="${toneOf(type)}"><div>${text}</div><time datetime="${time}">${time.slice(0, 19).replace('T', ' ')}</time></li>\n`;

function runCard(disk: Disk, name: string): Markup {
  const faults: Diagnostic[] = [];
  const ledger = collecting(faults, () => openLedger(disk, name));
  if (!ledger) return card(name, badge('unreadable', 'bad'), note(faults[0]?.message));
  const { spec, status } = runObject(ledger);
  const { phase = 'Running', stages = [] } = status!;
  const waiting = ledger.state.pending.map(
    ({ checkpoint }) => markup`<li class="warn"><div><b>${checkpoint.id} waits:</b> ${checkpoint.reason}</div></li>`,
  );
  const progress = stages.map(({ id, state }) =>
    badge(`${id}: ${state === 'blocked' ? 'to come' : state}`, toneOf(state)),
  );
  const badges = [
    badge(phase === 'WaitingForCheckpoint' ? 'Waiting for a decision' : phase, toneOf(phase)),
    badge(`Flow/${refName(spec.flowRef)}`),
  ];
  return card(
    name,
    badges,
    markup`<div><div class="stages">${progress}</div><ol class="timeline">${timelineOf(ledger.events).map(event)}${waiting}</ol></div>`,
  );
}

/** Every Run that is not archived, or the one that is named. */
export function runsSection({ disk, loose }: Workspace, only?: string): Section {
  const names = loose ? [] : only === undefined ? runNames(disk) : runFolder(disk, only) ? [only] : [];
  return {
    title: 'Runs',
    lead: 'What has happened in each Run. Times are in UTC.',
    count: names.length,
    body: names.map((name) => runCard(disk, name)),
  };
}
