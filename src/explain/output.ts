import type { Emission, PlannedEntry } from '../compile/emission.js';
import { followLayout, linkDestination } from '../compile/layout.js';
import { refuse } from '../diagnostics/diagnostic.js';
import { splitLines } from '../files/text.js';
import { readSettings } from '../formats/settings.js';
import { sameValue } from '../standard/hash.js';
import { valueAt } from '../standard/json.js';
import type { Workspace } from '../workspace/workspace.js';
import { entriesView, fileView, lineView } from './line.js';
import type { View } from './view.js';

function settingsView(
  { disk }: Workspace,
  file: string,
  entries: readonly PlannedEntry[],
  line: number | undefined,
): View {
  const settings = readSettings(disk, file);
  const located = entries.map((entry) => {
    const present = valueAt(settings?.value, entry.key);
    const index =
      entry.item && Array.isArray(present) ? present.findIndex((item) => sameValue(item, entry.value)) : undefined;
    const isThere = present !== undefined && index !== -1;
    return {
      entry,
      line: isThere ? settings?.locate(index === undefined ? entry.key : [...entry.key, index], 'key').line : undefined,
    };
  });
  if (line === undefined || file.endsWith('.toml')) return entriesView(file, located);
  const reach = ({ value }: PlannedEntry): number => JSON.stringify(value, undefined, 1).split('\n').length;
  const holding = located.filter(
    (each) => each.line !== undefined && each.line <= line && line < each.line + reach(each.entry),
  );
  return entriesView(
    file,
    holding.filter((each) => each.line === Math.max(...holding.map((other) => other.line!))),
  );
}

/** A host file, or one of its lines; `undefined` if huoban does not write the file. */
export function outputView(
  workspace: Workspace,
  emission: Emission,
  file: string,
  line: number | undefined,
): View | undefined {
  const entries = emission.entries.filter((entry) => entry.file === file && !entry.scaffold);
  if (entries.length > 0) return settingsView(workspace, file, entries, line);
  const at = (wanted: string): Emission['files'][number] | undefined =>
    emission.files.find((planned) => planned.path === wanted);
  const found = at(followLayout(workspace, file).path);
  const planned = found?.type === 'link' ? at(linkDestination(found.path, found.target)) : found;
  if (planned?.type !== 'file') return undefined;
  if (line === undefined) return fileView(planned, file);
  const text = workspace.disk.text(planned.path) ?? planned.content.toString();
  const count = splitLines(text).length;
  if (line < 1 || line > count) refuse('usage', `${file} has lines 1 to ${count}.`, undefined, 'Name one of them.');
  return lineView(planned, file, text, line);
}
