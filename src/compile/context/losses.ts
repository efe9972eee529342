import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { parentOf } from '../../files/paths.js';
import { isExclusion } from '../../hosts/globs.js';
import type { Host } from '../../hosts/host.js';
import { RULE_DIALECTS } from '../../hosts/rules.js';
import { groupBy, unique } from '../../standard/json.js';
import { loss } from '../emission.js';
import type { ContextFile } from './assemble.js';
import { mentionedFile, type Includes } from './includes.js';
import { originOf, type Item } from './items.js';
import type { Reading } from './readers.js';
import type { Target, Targets } from './targets.js';

/** A finished file and who loads it. */
export interface Delivery {
  file: ContextFile;
  readings: Reading[];
}

interface Fault {
  code: 'loss-duplicate' | 'loss-extra-reader';
  host: Host;
  item: Item;
  files: string[];
}

const EFFECTS: Record<Fault['code'], (files: string) => string> = {
  'loss-duplicate': (files) => `loads the same text from ${files}`,
  'loss-extra-reader': (files) => `also reads ${files}, whose text is limited to other hosts`,
};

function itemsThrough(target: Target, followsImports: boolean, seen = new Set([target])): Item[] {
  const imported = followsImports ? target.imports.filter((other) => !seen.has(other) && seen.add(other)) : [];
  return [...target.items.keys(), ...imported.flatMap((other) => itemsThrough(other, true, seen))];
}

function faultsOf(host: Host, deliveries: readonly Delivery[]): Fault[] {
  const first = new Map<Item, string>();
  const faulty = new Map<Item, string[]>();
  const sent: string[] = [];
  for (const { file, readings } of deliveries) {
    const reading = readings.find((each) => each.host === host);
    if (!reading) continue;
    const { path, context } = reading.address;
    if (host.context.skipsIdentical && context?.directory === '') {
      if (sent.includes(file.content)) continue;
      sent.push(file.content);
    }
    for (const item of itemsThrough(file.target, reading.followsImports)) {
      if (item.isPointer) continue;
      const earlier = first.get(item);
      if (earlier !== undefined) faulty.set(item, [...(faulty.get(item) ?? [earlier]), path]);
      else if (!item.audience.has(host)) faulty.set(item, [path]);
      first.set(item, earlier ?? path);
    }
  }
  return [...faulty].map(([item, files]) => ({
    code: item.audience.has(host) ? 'loss-duplicate' : 'loss-extra-reader',
    host,
    item,
    files,
  }));
}

/** Where a host gets a text twice, or gets one that is not for it. Plain AGENTS.md is a format, and cannot be misled. */
export const deliveryFaults = (hosts: readonly Host[], deliveries: readonly Delivery[]): Fault[] =>
  hosts.flatMap((host) => (host.id === 'agents' ? [] : faultsOf(host, deliveries)));

/** One loss for each host and set of files, however many layers are in them. */
export function faultLosses(faults: readonly Fault[]): Diagnostic[] {
  return [...groupBy(faults, ({ code, host, files }) => [code, host.id, ...files].join('\0')).values()].map(
    ([{ code, host, item, files }]) => loss(code, originOf(item.blocks[0]!), host, EFFECTS[code](listOf(files))),
  );
}

function mentionFindings(targets: Targets, { file, readings }: Delivery, includes: Includes): Diagnostic[] {
  const { disk } = targets.workspace;
  const exists = (path: string): boolean => targets.at(path) !== undefined || disk.isFile(path);
  const mangler = readings.find(({ host }) => host.context.manglesMentions);
  return file.parts.flatMap(({ block, item, origin }) => {
    if (!block || !item || includes.mentions(block).length === 0) return [];
    const mangled = mangler
      ? includes
          .mentions(block)
          .filter(({ word }) => !mentionedFile(disk, parentOf(mangler.address.path), { path: word }, exists))
      : [];
    const found = mangled.slice(0, 1).map(({ line }) => {
      const words = listOf(unique(mangled.map(({ word }) => `@${word}`)), 'and', 4);
      return finding(
        'mangled-mention',
        `${mangler!.host.id} replaces ${words} with an error, since there is no such file.`,
        block.locate(line),
      );
    });
    const isPinned = file.target.items.get(item) !== undefined;
    const missed = block.literal
      ? unique(includes.of(block, item).map((include) => include.file)).filter(
          (path) => isPinned || includes.text(path) === undefined,
        )
      : [];
    const hint = isPinned
      ? 'Remove `files` from the layer, and huoban writes the text in.'
      : 'Git-ignored, personal and secret files are never copied. Put the mention in backticks if it is not an import.';
    const lacking = readings.filter(
      ({ host, followsImports }) =>
        missed.length > 0 && !followsImports && host.id !== 'agents' && item.audience.has(host),
    );
    return [
      ...found,
      ...lacking.map(({ host }) =>
        loss('loss-unsupported', origin, host, `does not import ${listOf(missed, 'and', 3)}`, hint),
      ),
    ];
  });
}

function ruleLosses({ file }: Delivery): Diagnostic[] {
  const { rule, items } = file.target;
  if (!rule) return [];
  const { place, owner, scope } = rule;
  const [pin] = items.values();
  const excluded = RULE_DIALECTS[place.dialect].excludes || pin ? [] : scope.paths.filter(isExclusion);
  const losses: Diagnostic[] = [];
  if (excluded.length > 0)
    losses.push(
      loss('loss-unsupported', file.origin, owner, `cannot exclude ${listOf(excluded)}, so the rule loads there too`),
    );
  if (file.content.length > (place.cutsAt ?? Infinity))
    losses.push(
      loss('loss-truncated', file.origin, owner, `reads only the first ${place.cutsAt} characters of ${file.path}`),
    );
  return losses;
}

export const fileLosses = (targets: Targets, delivery: Delivery, includes: Includes): Diagnostic[] => [
  ...mentionFindings(targets, delivery, includes),
  ...ruleLosses(delivery),
];
