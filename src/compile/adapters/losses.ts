import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { toList } from '../../formats/lists.js';
import { ADAPTER_FEATURES, venuesOf } from '../../hosts/adapter-places.js';
import type { Shortfall } from '../../hosts/dialects/dialect.js';
import type { Host } from '../../hosts/host.js';
import { hostRows } from '../../hosts/lookup.js';
import type { HostId } from '../../standard/envelope.js';
import { sameValue } from '../../standard/hash.js';
import { loss } from '../emission.js';
import { receiversOf, repeats, switchedOffBy, understood, type Delivery, type Route } from './deliveries.js';
import type { Item } from './items.js';
import { originOf } from './origins.js';

interface Lost {
  code: Shortfall['code'] | 'loss-duplicate' | 'loss-extra-reader';
  effect: string;
  hint?: string;
}

// Keys under `extensions` whose absence another host would feel.
const LIMITING_KEYS =
  /^(?:permission|approvalMode|tools|features|if|(?:include|exclude|disabled|disallowed)Tools|(?:en|dis)abled_tools)$/;
const NEEDED_KEYS = /^(?:cwd|envFile|env|oauth|auth|headersHelper|args)$/;
const DEFAULT_VALUES = /^(?:\{\}|\[\]|\["\*"\]|"\."|"\$\{workspaceFolder\}")$/;

/** The tools in one host's own list that the common form has no name for. */
function untranslatedTools({ feature, name }: Item, id: string, tools: unknown): string[] {
  const dialect = venuesOf(hostRows([id as HostId]), feature)[0]?.owner.dialect;
  return toList(tools).filter((tool) => sameValue(dialect?.read({ tools: [tool] }, name).tools, []));
}

function foreignKey(item: Item, id: string, key: string, ownerId: string): Lost[] {
  const value = item.extensions[id]![key];
  const hint = `Say the same under \`extensions.${ownerId}\`, or limit the Adapter with \`hosts\`.`;
  if (Object.hasOwn(item.common, key)) {
    const tools = key === 'tools' ? untranslatedTools(item, id, value) : [];
    const effect = `does not get ${listOf(tools, 'and', 5)}, which only ${id} knows`;
    return tools.length > 0
      ? [{ code: 'loss-unsupported', effect, hint: 'Add its own tools to `tools` in the source.' }]
      : [];
  }
  const code = LIMITING_KEYS.test(key) ? 'loss-tool-restriction' : NEEDED_KEYS.test(key) && 'loss-dropped-keys';
  if (!code || DEFAULT_VALUES.test(JSON.stringify(value))) return [];
  return [{ code, effect: `does not get \`${key}\`, which only ${id} is given`, hint }];
}

/** What other hosts are told under `extensions`, where the place's owner has no keys of its own there. */
function foreignKeys(item: Item, host: Host, ownerId: string): Lost[] {
  const others = item.extensions[ownerId] ? [] : Object.keys(item.extensions).filter((id) => id !== host.id);
  return others.flatMap((id) => Object.keys(item.extensions[id]!).flatMap((key) => foreignKey(item, id, key, ownerId)));
}

function lostOnTheWay(delivery: Delivery, host: Host, { deliveries }: Route): Lost[] {
  const { item, venue, pin, path } = delivery;
  const reader = venue.readers.find((candidate) => candidate.host === host)!;
  const { shortfalls } = understood(item, venue, reader, pin);
  // What was adopted is as its author left it, so only what weakens or breaks it is news.
  if (pin) return shortfalls.filter(({ code }) => code === 'loss-tool-restriction' || code === 'loss-variable');
  const { onlyIn } = reader.place;
  const readsAnother = deliveries.some(
    (other) => other !== delivery && other.venue.readers.some((them) => them.host === host),
  );
  const partly: Lost[] =
    onlyIn && !readsAnother ? [{ code: 'loss-unsupported', effect: `reads ${path} only in ${onlyIn}` }] : [];
  return [...shortfalls, ...foreignKeys(item, host, venue.owner.host.id), ...partly];
}

function whyUnreached(item: Item, host: Host): Lost[] {
  const [venue] = venuesOf([host], item.feature);
  const { noun } = ADAPTER_FEATURES[item.feature];
  if (!venue) return [{ code: 'loss-unsupported', effect: `gets no ${noun}s from huoban` }];
  const { native, shortfalls } = understood(item, venue, venue.readers[0]!);
  if (!native) return shortfalls;
  const off = switchedOffBy(item);
  const reason = off
    ? `it is switched off under \`extensions.${off}\``
    : 'another version of it is in every place that it reads';
  return [{ code: 'loss-unsupported', effect: `does not get the ${noun}, because ${reason}` }];
}

function lostBy(host: Host, route: Route, received: readonly Delivery[], isWritten: (path: string) => boolean): Lost[] {
  const { item, audience, deliveries } = route;
  if (!audience.includes(host)) {
    const maybe = deliveries.filter(
      ({ venue, pin }) => !pin && venue.readers.some((reader) => reader.host === host && reader.place.incidental),
    );
    const [seen] = [...received, ...maybe];
    if (!seen) return [];
    const effect = `${received.length > 0 ? 'also reads' : 'may also read'} ${seen.path}, which is meant for other hosts`;
    return [
      { code: 'loss-extra-reader', effect, hint: 'Add the host to the `hosts` of the Adapter, or accept the loss.' },
    ];
  }
  if (received.length === 0) return whyUnreached(item, host);
  const lost = received.flatMap((delivery) => lostOnTheWay(delivery, host, route));
  if (received.length > 1 && repeats(host, item.feature)) {
    const effect = `gets it from each of ${listOf(received.map(({ path }) => path))}`;
    lost.push({
      code: 'loss-duplicate',
      effect,
      hint: 'Removing `files` from the Adapter lets huoban choose the places.',
    });
  }
  const hiddenBy = received.length === 1 && received[0]!.venue.owner.place.hiddenBy;
  if (hiddenBy && isWritten(hiddenBy)) {
    lost.push({
      code: 'loss-unsupported',
      effect: `skips ${received[0]!.path} because there is a ${hiddenBy}`,
      hint: 'Remove `files` from the Adapter.',
    });
  }
  return lost;
}

/** What each host misses of an item, gets twice, or gets without being meant to. */
export function routeLosses(route: Route, hosts: readonly Host[], isWritten: (path: string) => boolean): Diagnostic[] {
  const receivers = route.deliveries.map(receiversOf);
  // `agents` is a file format, and no program.
  return hosts
    .filter(({ id }) => id !== 'agents')
    .flatMap((host) => {
      const received = route.deliveries.filter((_, index) => receivers[index]!.includes(host));
      const lost = new Map(lostBy(host, route, received, isWritten).map((one) => [one.effect, one]));
      return [...lost.values()].map(({ code, effect, hint }) => loss(code, originOf(route.item), host, effect, hint));
    });
}
