import type { RunEvent } from './events.js';

export const DECIDED = {
  approve: 'approved',
  requestChanges: 'sent back',
  reject: 'rejected',
  answer: 'answered',
  apply: 'applied',
} as const;

const saying = (note: string | undefined): string => (note ? `: ${note}` : '');

/** What an event says, in a line. */
export function describeEvent(event: RunEvent): string {
  switch (event.type) {
    case 'submitted': {
      const { stage, outcome, by } = event.submission;
      return `${stage} submitted${outcome ? ` as ${outcome}` : ''}${by ? ` by ${by}` : ''}`;
    }
    case 'refused':
      return `${event.stage} refused: ${event.problems.join(' ')}`;
    case 'decided': {
      const { action, by, via, note } = event.decision;
      return `${event.checkpoint} ${DECIDED[action]} by ${by} (${via})${saying(note)}`;
    }
    case 'interrupted':
      return 'a person stopped the work';
    case 'selected':
      return `${event.by} selected fragments ${event.fragments.join(', ')}`;
    case 'altered':
      return `${event.path} was found changed`;
    case 'recorded':
      return `${event.record.type}: ${event.record.text}`;
    case 'marked':
      return `${event.record} marked ${event.state} by ${event.decision.by}${saying(event.decision.note)}`;
    case 'requested':
      return event.reason;
    case 'used':
      return 'an approved command started';
    case 'executed':
      return `${event.evidence.command} exited with ${event.evidence.exitCode}`;
    case 'observed':
      return `observed ${event.effect}${saying(event.target)}`;
    case 'fingerprinted':
      return `fingerprint of ${event.path}`;
    case 'handled':
      return `handler ${event.role} ${event.ok ? 'succeeded' : 'failed'}${saying(event.note)}`;
    case 'cancelled':
      return `cancelled by ${event.by}${saying(event.note)}`;
    case 'chose':
      return `${event.decision.by} chose this history${saying(event.decision.note)}`;
    default:
      return event.type;
  }
}

export interface TimelineEntry {
  sequence: number;
  time: string;
  type: string;
  text: string;
}

export const timelineOf = (events: readonly RunEvent[]): TimelineEntry[] =>
  events.map((event) => ({ sequence: event.sequence, time: event.time, type: event.type, text: describeEvent(event) }));
