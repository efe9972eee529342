import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { refuse } from '../diagnostics/diagnostic.js';
import { formatJson } from '../files/change.js';
import { Disk } from '../files/disk.js';
import { readNamedFile, writeNamedFile } from '../files/named-files.js';
import { isWithin, pathProblem, relativePath } from '../files/paths.js';
import { findRoot, realPath } from '../files/root.js';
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
import { FEATURES } from './features.js';
import { loadNamed, parseObjectId, requireEntry, valid } from './open.js';
import { operation, type CommonOptions, type Outcome } from './outcome.js';
import { HOSTS } from '../hosts/table.js';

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

/** Reads one file of another format as objects, for review. */
export function importFile(options: ImportFileOptions): Outcome<ImportFileResult> {
  return operation(options, () => {
    const cwd = realPath(options.cwd ?? '.');
    const root = findRoot(cwd);
    const text = readNamedFile(
      options.file,
      cwd,
      /\.(?:jsonc?|toml|rules)$/i.test(options.file) ? HOST_CONFIG_FILE : MARKDOWN_TO_IMPORT,
    );
    const inProject = relativePath(root ?? cwd, path.resolve(cwd, options.file));
    const file = pathProblem(inProject) ? options.file.replaceAll('\\', '/') : inProject;
    const out = path.resolve(cwd, options.out ?? 'imported.yaml');
    if (!isDataFile(out))
      refuse('usage', `${options.out} would not be read as objects.`, undefined, 'End its name in .yaml or .json.');
    const others = (): Set<string> => {
      if (root === undefined) return new Set();
      const disk = new Disk(
        root,
        pathProblem(relativePath(root, out)) ? [] : [{ type: 'remove', path: relativePath(root, out) }],
      );
      return takenNames(loadWorkspace(disk));
    };
    const converters = FEATURES.flatMap((feature) => feature.convert?.[options.as] ?? []);
    const input = { file, text, takenNames: others };
    const conversion = converters.reduce<ReturnType<(typeof converters)[number]>>(
      (done, convert) => done ?? convert(input),
      undefined,
    );
    if (!conversion)
      return refuse(
        'usage',
        `${options.file} cannot be read as a ${options.as}.`,
        undefined,
        'Run `huoban import --help`.',
      );
    const { objects, diagnostics } = conversion;
    const $schema = schemaFor(root, out);
    const named = objects.map((object) => ({ $schema, ...object }));
    const formatted = /\.json$/i.test(out)
      ? formatJson(named.length === 1 ? named[0] : named)
      : formatObjects(objects, $schema);
    const isWritten = options.out !== undefined && objects.length > 0;
    if (isWritten) writeNamedFile(options.out!, cwd, formatted, options.force);
    return { result: { objects, text: formatted, written: isWritten ? options.out : undefined }, diagnostics };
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
