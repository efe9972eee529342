import { budgetOf, estimateTokens } from '../compile/context/budgets.js';
import { contextLoads, type Load } from '../compile/context/loading.js';
import { toChange, type Emission } from '../compile/emission.js';
import { CODES } from '../diagnostics/codes.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { removing } from '../files/change.js';
import { CONFIG_FILE, isWithin } from '../files/paths.js';
import { withProjectSettings } from '../hosts/context-places.js';
import { placesOf, type Host, type HostFeature } from '../hosts/host.js';
import type { Budget } from '../standard/config.js';
import { groupBy, unique } from '../standard/json.js';
import type { Workspace } from '../workspace/workspace.js';
import { spansOf } from './line.js';
import { paragraphs, section, type View } from './view.js';

export interface LoadedFile extends Omit<Load, 'text'> {
  bytes: number;
  /** An estimate. */
  tokens: number;
  /** The files of the workspace that its text comes from; none for a file that huoban does not write. */
  sources: string[];
}

/** What one host loads once the workspace is compiled. */
export interface HostReport {
  host: string;
  /** Whether it is among the config's hosts. If not, it gets only what it reads of the others' files. */
  configured: boolean;
  path: string;
  files: LoadedFile[];
  /** The size of what is certain to be loaded. */
  bytes: number;
  tokens: number;
  budget: Budget;
  /** Text that arrives more than once, by its source. */
  duplicates: { source: string; files: string[] }[];
  /** The skills, subagents, commands and MCP servers that huoban gives it, by feature. */
  available: Record<string, string[]>;
  losses: Diagnostic[];
}

export interface HostQuestion {
  path?: string;
  isFile?: boolean;
  /** Files that the next compile removes. */
  leftovers?: readonly string[];
}

const nameIn = (feature: HostFeature, inner: string): string =>
  feature === 'skills' ? inner.split('/')[0]! : inner.replace(/(?:\.agent|\.prompt)?\.\w+$/, '');

function availableTo(host: Host, { files, entries }: Emission): HostReport['available'] {
  const features = (['skills', 'agents', 'commands', 'mcp'] as const).map((feature) => {
    const places = placesOf(host, feature).map(({ path }) => path);
    const named = files
      .filter((file) => file.feature === feature)
      .flatMap(({ path }) => {
        const place = places.find((folder) => isWithin(folder, path) && folder !== path);
        return place ? nameIn(feature, path.slice(place.length + 1)) : [];
      });
    const servers = entries
      .filter((entry) => entry.feature === feature && !entry.scaffold && places.includes(entry.file))
      .map(({ key }) => key.at(-1)!);
    return [feature, unique([...named, ...servers]).sort()] as const;
  });
  return Object.fromEntries(features.filter(([, names]) => names.length > 0));
}

export function hostReport(
  workspace: Workspace,
  emission: Emission,
  row: Host,
  { path = '', isFile, leftovers = [] }: HostQuestion = {},
): HostReport {
  const disk = workspace.disk.with([...leftovers.map(removing), ...emission.files.map(toChange)]);
  const host = withProjectSettings(workspace.disk, row);
  const planned = new Map(emission.files.map((file) => [file.path, file]));
  const arrivals: { source: string; file: string }[] = [];
  const files = contextLoads(disk, host, path, isFile).map(({ text, ...load }): LoadedFile => {
    const file = planned.get(disk.resolve(load.path));
    const spans = file?.type === 'file' ? spansOf(file) : [];
    if (!load.sameAs && load.when !== 'maybe') {
      const places = spans.filter((span) => span.literal).map((span) => span.locate(0));
      for (const source of file ? unique(places.map((at) => `${at.file}:${at.line}`)) : [load.path])
        arrivals.push({ source, file: load.path });
    }
    return {
      ...load,
      bytes: Buffer.byteLength(text),
      tokens: estimateTokens(text),
      sources: unique(spans.map((span) => span.locate(0).file)),
    };
  });
  const certain = files.filter(({ when }) => when === 'start' || when === 'onRead');
  return {
    host: host.id,
    configured: workspace.config.hosts.includes(host.id),
    path,
    files,
    bytes: certain.reduce((sum, { bytes }) => sum + bytes, 0),
    tokens: certain.reduce((sum, { tokens }) => sum + tokens, 0),
    budget: budgetOf(workspace.config, host),
    duplicates: [...groupBy(arrivals, ({ source }) => source)].flatMap(([source, ways]) =>
      ways.length > 1 ? { source, files: ways.map(({ file }) => file) } : [],
    ),
    available: availableTo(host, emission),
    losses: emission.diagnostics.filter((found) => CODES[found.code].loss && found.host === host.id),
  };
}

const WHEN: Record<Load['when'], string> = {
  start: 'at start',
  onRead: 'on reading',
  onDemand: 'on demand',
  maybe: 'perhaps',
};

function fileRow({ path, when, bytes, tokens, sources, sameAs, importedBy, cutBytes }: LoadedFile): string[] {
  const notes = [
    sameAs ? `not sent again: same as ${sameAs}` : sources.length > 0 ? listOf(sources, 'and', 3) : 'not from huoban',
    importedBy && `imported by ${importedBy}`,
    cutBytes && `${cutBytes} bytes cut`,
  ];
  return [path, WHEN[when], `${bytes} B`, `~${tokens} tokens`, notes.filter(Boolean).join('; ')];
}

export function hostView(host: Host, report: HostReport): View {
  const { path, files, bytes, tokens, budget, duplicates, available, losses } = report;
  const limits = [budget.bytes && `${budget.bytes} B`, budget.tokens && `${budget.tokens} tokens`]
    .filter(Boolean)
    .join(', ');
  return {
    data: report,
    text: paragraphs(
      report.configured
        ? ''
        : `${host.id} is not among the \`hosts\` of ${CONFIG_FILE}, so nothing is compiled for it.`,
      section(`${host.title} loads, ${path ? `for ${path}` : 'from the root'}`, files.map(fileRow)) ||
        `${host.title} loads no context here.`,
      `Total: ${bytes} B, ~${tokens} tokens${limits && ` (budget at start: ${limits})`}`,
      section(
        'Loaded twice',
        duplicates.map(({ source, files: ways }) => [source, listOf(ways)]),
      ),
      section(
        'Available',
        Object.entries(available).map(([feature, names]) => [feature, listOf(names)]),
      ),
      section(
        'Losses',
        losses.map(({ code, message }) => [code, message]),
      ),
    ),
  };
}
