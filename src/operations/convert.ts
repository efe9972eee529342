import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { refuse } from '../diagnostics/diagnostic.js';
import { formatJson, removing } from '../files/change.js';
import { Disk } from '../files/disk.js';
import { readNamedFile, writeNamedFile } from '../files/named-files.js';
import { isWithin, pathProblem, relativePath } from '../files/paths.js';
import { findRoot, isFolderPath, realPath } from '../files/root.js';
import { HOSTS } from '../hosts/table.js';
import { takenNames } from '../import/context/adopt.js';
import { profilesMarkdown } from '../profile/effective.js';
import { withAncestors } from '../profile/order.js';
import { MARKDOWN_TO_IMPORT, HOST_CONFIG_FILE } from '../standard/limits.js';
import type { HuobanObject } from '../standard/objects.js';
import { editorSchemaFile, formatObjects, schemaReference } from '../workspace/authoring.js';
import { isDataFile } from '../workspace/discover.js';
import { loadWorkspace } from '../workspace/load.js';
import { schemaPath } from '../workspace/schemas.js';
import { isEntryOf } from '../workspace/workspace.js';
import type { Conversion, FileToConvert } from './feature.js';
import { FEATURES } from './features.js';
import { loadNamed, parseObjectId, requireEntry, valid } from './open.js';
import { operation, type CommonOptions, type Outcome } from './outcome.js';

export interface ImportFileOptions extends CommonOptions {
  file: string;
  as: 'Profile' | 'Adapter' | 'Policy';
  /** The file to write. Without it, nothing is written. */
  out?: string;
  /** Replaces `out` if it holds something else, and keeps a backup. */
  force?: boolean;
}

export interface ImportFileResult {
  objects: HuobanObject[];
  /** The objects as YAML, or as JSON for an `out` that ends in `.json`. */
  text: string;
  written?: string;
}

/** The workspace's copy of the schema for a file inside it, and otherwise the one that ships with huoban. */
function schemaFor(root: string | undefined, out: string): string {
  const inner = root === undefined ? undefined : relativePath(root, out);
  const hasCopy = root !== undefined && !pathProblem(inner!) && new Disk(root).isFile(editorSchemaFile('object'));
  if (hasCopy) return schemaReference(inner!);
  const shipped = schemaPath('object');
  const relative = relativePath(path.dirname(out), shipped);
  return /^(?:\.\.\/)*node_modules\//.test(relative)
    ? relative.replace(/^(?!\.\.)/, './')
    : pathToFileURL(shipped).href;
}

/** The names in use in the workspace, less those in the file that is about to be replaced. */
function namesBeside(root: string | undefined, out: string): Set<string> {
  if (root === undefined) return new Set();
  const replaced = relativePath(root, out);
  return takenNames(loadWorkspace(new Disk(root, pathProblem(replaced) ? [] : [removing(replaced)])));
}

const CONVERTIBLE: Record<ImportFileOptions['as'], string> = {
  Profile: 'a context or rule file',
  Adapter: 'a skill, a subagent or a command',
  Policy: "a host's permission file or prose",
};

function convert(as: ImportFileOptions['as'], input: FileToConvert): Conversion {
  for (const feature of FEATURES) {
    const conversion = feature.convert?.[as]?.(input);
    if (conversion) return conversion;
  }
  const hint = "Run `huoban init`, or `huoban import` alone, to adopt all of a host's files.";
  return refuse('usage', `--as ${as} takes ${CONVERTIBLE[as]}, and ${input.file} is none.`, undefined, hint);
}

function formatFor(out: string, objects: readonly HuobanObject[], $schema: string): string {
  if (!/\.json$/i.test(out)) return formatObjects(objects, $schema);
  const named = objects.map((object) => ({ $schema, ...object }));
  return formatJson(named.length === 1 ? named[0] : named);
}

/** Reads one file of another format as objects, for review. A skill's folder stands for its SKILL.md. */
export function importFile(options: ImportFileOptions): Outcome<ImportFileResult> {
  return operation(options, () => {
    const cwd = realPath(options.cwd ?? '.');
    const root = findRoot(cwd);
    const out = path.resolve(cwd, options.out ?? 'imported.yaml');
    if (!isDataFile(out))
      refuse('usage', `${options.out} would not be read as objects.`, undefined, 'End its name in .yaml or .json.');
    const isSkillFolder = options.as === 'Adapter' && isFolderPath(realPath(options.file, cwd));
    const named = isSkillFolder ? path.join(options.file, 'SKILL.md') : options.file;
    const text = readNamedFile(
      named,
      cwd,
      /\.(?:jsonc?|toml|rules)$/i.test(named) ? HOST_CONFIG_FILE : MARKDOWN_TO_IMPORT,
    );
    const inProject = relativePath(root ?? cwd, path.resolve(cwd, named));
    const file = pathProblem(inProject) ? named.replaceAll('\\', '/') : inProject;

    const { objects, diagnostics } = convert(options.as, { file, text, takenNames: () => namesBeside(root, out) });
    const formatted = formatFor(out, objects, schemaFor(root, out));
    const written = objects.length > 0 ? options.out : undefined;
    if (written !== undefined) writeNamedFile(written, cwd, formatted, options.force);
    return { result: { objects, text: formatted, written }, diagnostics };
  });
}

export interface ExportOptions extends CommonOptions {
  /** A file or folder of Profiles, or `Profile/name`. */
  file: string;
  /** The Markdown file to write. Without it, nothing is written. */
  to?: string;
  force?: boolean;
}

export interface ExportResult {
  text: string;
  written?: string;
}

/** Gives Profiles, merged with what they extend, as readable Markdown. */
export function exportProfile(options: ExportOptions): Outcome<ExportResult> {
  return operation(options, (context) => {
    const isId = parseObjectId(options.file) !== undefined && !/\.\w+$/.test(options.file);
    const { workspace, paths } = loadNamed(options, isId ? [] : [options.file], context);
    const { diagnostics } = valid(workspace);
    const named = isId
      ? [requireEntry(workspace, options.file)]
      : workspace.entries.filter(({ file }) => isWithin(paths[0]!, file));
    const profiles = named.filter((entry) => isEntryOf(entry, 'Profile')).filter(({ origin }) => origin !== 'personal');
    if (profiles.length === 0)
      refuse(
        'usage',
        `${options.file} holds no Profile to export.`,
        undefined,
        'Name a file with a Profile that is not personal.',
      );
    const target = path.basename(options.to ?? '');
    const host = target === 'AGENTS.md' ? 'agents' : HOSTS.find((row) => row.context.home === target)?.id;
    const text = profilesMarkdown(withAncestors(workspace, profiles), host);
    if (options.to !== undefined) writeNamedFile(options.to, options.cwd, text, options.force);
    return { result: { text, written: options.to }, diagnostics };
  });
}
