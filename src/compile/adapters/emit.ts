import { collecting, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { isEntryFeature } from '../../hosts/adapter-places.js';
import type { CompileInput, Emission } from '../emission.js';
import { routeItems } from './deliveries.js';
import { plannedEntries, throughLinks } from './entries.js';
import { routeFiles } from './files.js';
import { itemsOf } from './items.js';
import { routeLosses } from './losses.js';

/** Every host's skills, subagents, commands, MCP servers and hooks. */
export function emitAdapters({ workspace, hosts, generatedSkills }: CompileInput): Emission {
  const problems: Diagnostic[] = [];
  const routes = routeItems(itemsOf(workspace, generatedSkills), hosts);
  const entries = plannedEntries(
    routes.flatMap(({ item, deliveries }) =>
      isEntryFeature(item.feature) ? throughLinks(workspace, deliveries, problems) : [],
    ),
  );
  const files = routes.flatMap((route) =>
    isEntryFeature(route.item.feature) ? [] : (collecting(problems, () => routeFiles(workspace, route)) ?? []),
  );
  const settingsFiles = new Set(entries.map(({ file }) => file));
  const losses = routes.flatMap((route) => routeLosses(route, hosts, (file) => settingsFiles.has(file)));
  return { files, entries, diagnostics: [...problems, ...losses] };
}
