import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { parentOf } from '../../files/paths.js';
import { countLineBreaks } from '../../files/text.js';
import type { Host } from '../../hosts/host.js';
import { unique } from '../../standard/json.js';
import { loss } from '../emission.js';
import type { ContextFile } from './assemble.js';
import type { Delivery } from './losses.js';

function cutLoss(host: Host, file: ContextFile, room: number): Diagnostic {
  const kept = Buffer.from(file.content).subarray(0, Math.max(0, room)).toString();
  let end = 0;
  const cut = file.parts.filter(({ text }) => (end += text.length) > kept.length);
  const objects = listOf(unique(cut.map(({ origin }) => origin.object)), 'and', 4);
  const what = room > 0 ? `cuts ${file.path} at line ${countLineBreaks(kept) + 1}` : `skips ${file.path}`;
  const lost = Buffer.byteLength(file.content) - Math.max(0, room);
  const effect = `reads ${host.context.cutsAt! / 1024} KiB of context from the root down, so it ${what} and loses ${lost} bytes of ${objects}`;
  return loss('loss-truncated', cut[0]?.origin ?? file.origin, host, effect);
}

/** What a host with a limit on its whole chain of context files would cut. */
export function truncationLosses(host: Host, deliveries: readonly Delivery[]): Diagnostic[] {
  const { cutsAt } = host.context;
  if (!cutsAt) return [];
  const byDirectory = new Map<string, ContextFile>();
  for (const { file, readings } of deliveries) {
    const directory = readings.find((reading) => reading.host === host)?.address.context?.directory;
    if (directory !== undefined) byDirectory.set(directory, file);
  }
  const size = (directory: string): number => Buffer.byteLength(byDirectory.get(directory)?.content ?? '');
  const sizeAbove = (directory: string): number =>
    directory ? size(parentOf(directory)) + sizeAbove(parentOf(directory)) : 0;
  return [...byDirectory].flatMap(([directory, file]) => {
    const room = cutsAt - sizeAbove(directory);
    return size(directory) > Math.max(0, room) ? cutLoss(host, file, room) : [];
  });
}
