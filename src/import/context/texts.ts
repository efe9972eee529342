import { edgesOf } from '../../compile/context/assemble.js';
import { mentionedFile } from '../../compile/context/includes.js';
import { collecting, finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { gitIgnores } from '../../files/gitignore.js';
import { baseName, parentOf } from '../../files/paths.js';
import { readMarkdown } from '../../formats/front-matter.js';
import { contextPlace, isShadowed, reliesOn, rulePlaceOf, ruleScopeFor } from '../../hosts/context-places.js';
import type { Host, RulePlace } from '../../hosts/host.js';
import { isPersonalPath } from '../../hosts/lookup.js';
import { findMentions } from '../../hosts/mentions.js';
import { ALWAYS, RULE_DIALECTS, type RuleScope } from '../../hosts/rules.js';
import { compact, type JsonMap } from '../../standard/json.js';
import type { Layer } from '../../standard/kinds/profile.js';
import { MARKDOWN_TO_IMPORT } from '../../standard/limits.js';
import type { FoundFile, ImportInput } from '../adoption.js';
import { notAdopted } from '../discover.js';

/** A context or rule file, read as its host reads it. */
export interface HostText {
  found: FoundFile;
  body: string;
  scope: RuleScope;
  rule?: { place: RulePlace; fields: JsonMap };
  /** The hosts that have it. */
  readers: Host[];
  /** Some of them read it only as a fallback, or find another file first. Without a limit, they would get a new file. */
  needsLimit?: boolean;
  personal: boolean;
  /** Opening lines that only import other host files. They go to the config's layout, not into a layer. */
  importLines?: string;
  /** Nothing is left of it for a layer: it only imports, or repeats what the workspace has. */
  isCovered?: boolean;
  /** The host files that it imports. */
  imports: string[];
}

export const scopeFields = ({ paths, onDemand, description }: RuleScope): Partial<Layer> =>
  compact({
    description,
    paths: paths.length > 0 ? paths : undefined,
    load: onDemand ? ('onDemand' as const) : undefined,
  });

/** The text without the white space around it, by which two copies are known to be one. */
export function coreOf(body: string): string {
  const { before, after } = edgesOf(body);
  return body.slice(before.length, body.length - after.length);
}

function isPersonal(disk: Disk, { feature, owner, place, path }: FoundFile): boolean {
  if (feature === 'rules') return isPersonalPath(path);
  // A file that also serves a host's own tracked text is personal only where git ignores it.
  return place === owner.context.personal && (place !== owner.context.own || gitIgnores(disk)(path));
}

function scopeNotes({ found, rule, scope, body }: HostText): Diagnostic[] {
  if (!rule || scope.paths.length > 0) return [];
  const [wanted] = RULE_DIALECTS[rule.place.dialect].keys.filter((key) => ['paths', 'applyTo'].includes(key));
  const typed = ['globs', 'glob', 'path', 'Paths'].find((key) => wanted && rule.fields[key]);
  const at = { file: found.path, line: 1, column: 1 };
  if (typed) {
    const hint = `In the adopted layer, move the globs from \`extensions\` to \`paths\`; or rename \`${typed}\` to \`${wanted}\` in the file and run \`huoban import\`.`;
    return [
      finding(
        'adoption-note',
        `${found.path} has \`${typed}\`, which ${found.owner.id} ignores, so the rule is always on.`,
        at,
        hint,
      ),
    ];
  }
  const isMisplaced =
    wanted &&
    Object.keys(rule.fields).length === 0 &&
    /^\s*(?:<!--.*-->\s*)?---\n(?:paths|applyTo):/.test(body.slice(0, 2000));
  return isMisplaced
    ? [finding('adoption-note', `The front matter of ${found.path} is not on line 1, so the rule is always on.`, at)]
    : [];
}

function splitImports(disk: Disk, text: HostText, isHostFile: (path: string) => boolean): void {
  const { found, body } = text;
  if (!found.owner.context.importHops || found.feature !== 'context' || text.personal) return;
  const fileOf = (path: string): string | undefined => mentionedFile(disk, parentOf(found.path), { path }, isHostFile);
  text.imports = findMentions(body)
    .flatMap(({ path }) => fileOf(path) ?? [])
    .filter((file) => disk.resolve(file) !== disk.resolve(found.path));
  const opening = /^\s*(?:@\S+[ \t]*(?:\n+|$))+/.exec(body)?.[0];
  if (!opening || text.imports.length === 0 || !findMentions(opening).every(({ path }) => fileOf(path))) return;
  text.importLines = opening;
  text.isCovered = opening === body;
  text.body = body.slice(opening.length);
}

interface Surroundings {
  hosts: readonly Host[];
  /** The hosts among which limits are worked out. */
  among: readonly Host[];
  exists(path: string): boolean;
}

/** Who has a context file. Only a host whose own files were found counts as falling back on it. */
function contextReaders(
  { place, directory }: FoundFile,
  personal: boolean,
  { hosts, among, exists }: Surroundings,
): Pick<HostText, 'readers' | 'needsLimit'> {
  const readings = hosts.flatMap((host) => {
    const read = contextPlace(host, place, directory);
    if (!read || read.incidental) return [];
    return { host, isUsual: personal || reliesOn(host, read), loads: !isShadowed(host, read, directory, exists) };
  });
  const isHidden = !readings.some(({ isUsual, loads }) => isUsual && loads);
  const readers = readings.filter(({ host, isUsual, loads }) =>
    isUsual ? loads || isHidden : loads && among.some(({ id }) => id === host.id),
  );
  return { readers: readers.map(({ host }) => host), needsLimit: isHidden || readers.some(({ isUsual }) => !isUsual) };
}

function readText(disk: Disk, found: FoundFile, surroundings: Surroundings): HostText {
  const text = disk.text(found.path, MARKDOWN_TO_IMPORT)!;
  const common = { found, personal: isPersonal(disk, found), imports: [] };
  const place = found.feature === 'rules' ? rulePlaceOf(found.owner, found.path) : undefined;
  if (!place) return { ...common, body: text, scope: ALWAYS, ...contextReaders(found, common.personal, surroundings) };
  const dialect = RULE_DIALECTS[place.dialect];
  const { fields, body } = dialect.keys.length > 0 ? readMarkdown(found.path, text) : { fields: {}, body: text };
  const readers = surroundings.hosts.filter((host) => ruleScopeFor(host, found.path, fields));
  return { ...common, body, scope: dialect.read(fields), rule: { place, fields }, readers };
}

/** Reads the files to adopt. One that cannot be read is named and left out. */
export function readTexts(
  { workspace: { disk }, found: all, hosts: among }: ImportInput,
  files: readonly FoundFile[],
  hosts: readonly Host[],
  diagnostics: Diagnostic[],
): HostText[] {
  const tracked = new Set(
    all.flatMap((file) => (file.feature === 'context' && !isPersonal(disk, file) ? file.path : [])),
  );
  const texts = files.flatMap((found) => {
    const problems: Diagnostic[] = [];
    const text = collecting(problems, () =>
      readText(disk, found, { hosts, among, exists: (path) => tracked.has(path) }),
    );
    diagnostics.push(...problems.map(notAdopted), ...(text ? scopeNotes(text) : []));
    if (text && !found.path.endsWith(found.place) && found.feature === 'context') {
      const message = `${found.path} is read as ${baseName(found.place)} only on macOS and Windows.`;
      diagnostics.push(
        finding(
          'adoption-note',
          message,
          { file: found.path },
          `Remove it from the layer's \`files\`, and \`compile\` renames it.`,
        ),
      );
    }
    return text ?? [];
  });
  const adoptable = new Set(
    [...all.filter((file) => file.owned), ...texts.map(({ found }) => found)].map(({ path }) => path),
  );
  for (const text of texts) splitImports(disk, text, (path) => tracked.has(path) && adoptable.has(path));
  return texts;
}
