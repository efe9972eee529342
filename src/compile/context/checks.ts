import { collecting, distinctFindings, finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { foldCase, isWithin, joinPath, normalizePath, pathProblem, WORKSPACE } from '../../files/paths.js';
import { countLineBreaks } from '../../files/text.js';
import { fromRoot, isExclusion } from '../../hosts/globs.js';
import { directoryOf, layerSources, locateIn, type LayerSource } from '../../profile/layer-source.js';
import { mergeForHosts } from '../../profile/merge.js';
import { profilesInForce, withAncestors, type ProfileEntry } from '../../profile/order.js';
import { locateContent, renderLayer } from '../../profile/render.js';
import { HOST_IDS } from '../../standard/envelope.js';
import { spelledHostFile } from '../../standard/host-file.js';
import { groupBy } from '../../standard/json.js';
import type { Workspace } from '../../workspace/workspace.js';
import { unknownHostFindings } from '../extension-keys.js';

function pathFindings({ disk }: Workspace, source: LayerSource): Diagnostic[] {
  const { directory, files = [] } = source.layer;
  const named: [string, (string | number)[]][] = files.map((file, index) => [
    normalizePath(spelledHostFile(file).path),
    ['files', index],
  ]);
  if (directory) named.push([joinPath(directoryOf(source.layer), 'AGENTS.md'), ['directory']]);
  return named.flatMap(([path, field]) => {
    const refused: Diagnostic[] = [];
    const problem = pathProblem(path) ?? (isWithin(WORKSPACE, foldCase(path)) ? `leads into ${WORKSPACE}` : undefined);
    if (!problem) collecting(refused, () => disk.place(path));
    const message = problem ? `${field[0] === 'files' ? path : directory} ${problem}.` : refused[0]?.message;
    return message ? finding('unsafe-path', message, locateIn(source, ...field)) : [];
  });
}

function scopeFindings(source: LayerSource): Diagnostic[] {
  const { paths = [], extensions = {}, hosts, files } = source.layer;
  const invalid = (message: string, hint: string, ...field: (string | number)[]): Diagnostic =>
    finding('invalid-value', message, locateIn(source, ...field), hint);
  const found = paths.flatMap((glob, index) =>
    fromRoot(glob).trim() === '' && !files
      ? invalid('A glob must not be empty.', 'Write a glob such as `src/**`.', 'paths', index)
      : [],
  );
  if (paths.length > 0 && paths.every(isExclusion) && !files)
    found.push(
      invalid('These paths only exclude, so they match nothing.', 'Add `**`, or the globs to exclude from.', 'paths'),
    );
  if (hosts?.length === 0)
    found.push(
      invalid(
        'With an empty `hosts`, no host gets the layer.',
        'Name a host, or remove `hosts` for all of them.',
        'hosts',
      ),
    );
  return [...found, ...unknownHostFindings(extensions, (key) => locateIn(source, 'extensions', key))];
}

function markerFindings(source: LayerSource): Diagnostic[] {
  const { content = '' } = source.layer;
  const start = content.includes('<<<<<<< ') && /^>{7} /m.test(content) ? content.search(/^<{7} /m) : -1;
  const above = content.slice(0, Math.max(0, start));
  const isFenced = (above.match(/^\s*(?:```|~~~)/gm)?.length ?? 0) % 2 === 1;
  if (start < 0 || isFenced) return [];
  return [
    finding(
      'conflict-markers',
      `Layer "${source.layer.name}" has git's conflict markers.`,
      locateContent(source, countLineBreaks(above)),
    ),
  ];
}

function mergeFindings(profiles: readonly ProfileEntry[]): Diagnostic[] {
  const found: Diagnostic[] = [];
  // A layer that meets no other and is no template has nothing that could go wrong.
  const byName = groupBy(layerSources(profiles), ({ layer }) => layer.name);
  const sources = [...byName.values()].filter((group) => group.length > 1 || group[0].layer.template).flat();
  for (const { layer } of mergeForHosts(sources, HOST_IDS, found).flat()) {
    if (layer.pieces.some((piece) => piece.layer.template)) renderLayer(layer, found);
  }
  return found;
}

/** What is wrong with the Profiles: each layer by itself, and the merge of those in force. */
export function checkProfiles(workspace: Workspace): Diagnostic[] {
  const all = layerSources([...workspace.all('Profile'), ...workspace.personal]);
  const team = profilesInForce(workspace);
  const merged = [
    ...mergeFindings(team),
    ...(workspace.personal.length > 0 ? mergeFindings(withAncestors(workspace, [...team, ...workspace.personal])) : []),
  ];
  return [
    ...all.flatMap((source) => [
      ...pathFindings(workspace, source),
      ...scopeFindings(source),
      ...markerFindings(source),
    ]),
    ...distinctFindings(merged),
  ];
}
