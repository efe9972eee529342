import { collecting, finding, refuse, refuseOnErrors, type Diagnostic } from '../diagnostics/diagnostic.js';
import { countOf, listOf } from '../diagnostics/wording.js';
import { writing, type Change } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { foldCase, isPortablePath, isWithin, normalizePath, parentOf, WORKSPACE } from '../files/paths.js';
import { decodeExactly, normalizeText, splitLines } from '../files/text.js';
import { parseYaml } from '../formats/yaml.js';
import { library } from '../libraries/library.js';
import { groupBy, type StringMap } from '../standard/json.js';
import type { ChangeBudget } from '../standard/kinds/flow.js';
import { OBJECT_FILE } from '../standard/limits.js';
import type { Fragment, Proposal } from '../standard/reports/proposal.js';
import { schemaFindings } from '../workspace/schema-findings.js';
import { fileHash } from './project-hash.js';
import { recordNamed } from './records.js';
import type { RunState } from './state.js';

const EDITED_FILE = { ...OBJECT_FILE, subject: 'a file that a proposal edits' };

/** A fragment, placed in its file as saved. */
interface Edit {
  path: string;
  start: number;
  end: number;
  text: string;
}

const targetOf = (disk: Disk, { path }: Fragment): string => disk.resolve(normalizePath(path));

function savedText(disk: Disk, path: string): string | undefined {
  const bytes = disk.bytes(path, EDITED_FILE);
  return bytes && decodeExactly(bytes, path);
}

/** Where an offset of the normalised text is in the text as saved, so that every other byte can stay. */
function savedOffset(saved: string, offset: number): number {
  let at = saved.startsWith('\uFEFF') ? 1 : 0;
  for (let left = offset; left > 0; left--) at += saved.startsWith('\r\n', at) ? 2 : 1;
  return at;
}

const isBelowFile = (disk: Disk, path: string): boolean =>
  path !== '' && (disk.isFile(parentOf(path)) || isBelowFile(disk, parentOf(path)));

const isInWorkspace = (disk: Disk, path: string): boolean =>
  foldCase(path).split('/').includes(WORKSPACE) || isWithin(disk.resolve(WORKSPACE), path);

function place(disk: Disk, fragment: Fragment): Edit {
  const path = targetOf(disk, fragment);
  const wrong = (problem: string): never => refuse('proposal-invalid', `${fragment.path} ${problem}.`);
  if (isInWorkspace(disk, path)) wrong(`is in ${WORKSPACE}, and a Run never edits what governs it`);
  const saved = savedText(disk, path);
  if (fragment.before === undefined) {
    if (disk.type(path) || disk.caseTwin(path)) wrong('exists, so the fragment needs `before`');
    if (!isPortablePath(path) || isBelowFile(disk, path)) wrong('cannot be created on every system');
    return { path, start: 0, end: 0, text: normalizeText(fragment.after) };
  }
  if (saved === undefined) return wrong('is not a file. To create it, leave out `before`');
  const text = normalizeText(saved);
  const written = [fragment.before, fragment.after].map(normalizeText);
  // A YAML block ends in a line break, which part of a line and the last line of many files do not.
  const isExact = text.includes(written[0]!) || written[0]!.trim() === '';
  const [before, after] = written.map((part) => (isExact ? part : part.replace(/\n$/, ''))) as [string, string];
  const at = text.indexOf(before);
  if (at < 0) wrong("does not hold the fragment's `before` text");
  if (text.includes(before, at + 1)) wrong("holds the fragment's `before` text more than once");
  const [start, end] = [savedOffset(saved, at), savedOffset(saved, at + before.length)];
  return { path, start, end, text: saved.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after };
}

const clashes = (a: Edit, b: Edit): boolean =>
  a.end === 0 || b.end === 0
    ? isWithin(foldCase(a.path), foldCase(b.path)) || isWithin(foldCase(b.path), foldCase(a.path))
    : a.path === b.path && a.start < b.end && b.start < a.end;

/** Reads a proposal, and refuses one that could not be applied to the project as it is now. */
export function readProposal(
  disk: Disk,
  state: Pick<RunState, 'records'>,
  [file, text]: [string, string],
  newFindings: readonly string[],
): { proposal: Proposal; basis: StringMap } {
  const [document, second] = parseYaml(file, text);
  if (!document || second) return refuse('proposal-invalid', `${file} must be one YAML or JSON document.`, { file });
  refuseOnErrors(schemaFindings('proposal', document));
  const proposal = document.value as Proposal;
  const diagnostics: Diagnostic[] = [];
  const checked = <T>(path: (string | number)[], work: () => T): T | undefined => {
    const found: Diagnostic[] = [];
    const result = collecting(found, work);
    for (const problem of found) diagnostics.push({ ...problem, ...document.locate(path) });
    return result;
  };
  const edits: Edit[] = [];
  for (const [index, fragment] of proposal.fragments.entries()) {
    checked(['fragments', index, 'path'], () => {
      const edit = place(disk, fragment);
      if (edits.some((other) => clashes(edit, other)))
        refuse('proposal-invalid', `Fragment ${index + 1} overlaps an earlier one.`);
      edits.push(edit);
      const stranger = fragment.fixes?.find(
        (id) => recordNamed(state, id)?.type !== 'finding' && !newFindings.includes(id.toUpperCase()),
      );
      if (stranger) refuse('proposal-invalid', `Fragment ${index + 1} fixes ${stranger}, which is not a finding.`);
    });
  }
  const references = (proposal.references ?? []).map(normalizePath);
  for (const [index, path] of references.entries())
    checked(['references', index], () => disk.isFile(path) || refuse('proposal-invalid', `${path} is not a file.`));
  refuseOnErrors(diagnostics);
  const paths = [...proposal.fragments.map(({ path }) => normalizePath(path)), ...references];
  return { proposal, basis: Object.fromEntries(paths.map((path) => [path, fileHash(disk, path)])) };
}

export const staleFiles = (disk: Disk, basis: StringMap): string[] =>
  Object.keys(basis).filter((path) => collecting([], () => fileHash(disk, path)) !== basis[path]);

/** The writes that make these fragments, of a proposal that is not stale. */
export function fragmentChanges(disk: Disk, fragments: readonly Fragment[]): Change[] {
  const edits = fragments.map((fragment) => place(disk, fragment)).sort((a, b) => b.start - a.start);
  return [...groupBy(edits, ({ path }) => path)].map(([path, fileEdits]) =>
    writing(
      path,
      fileEdits.reduce(
        (text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end),
        savedText(disk, path) ?? '',
      ),
    ),
  );
}

function changedLines(fragments: readonly Fragment[]): { added: number; removed: number } {
  const counts = { added: 0, removed: 0 };
  for (const { before = '', after } of fragments) {
    const [old, next] = [splitLines(before), splitLines(after)];
    const parts = library('diff').diffArrays(old, next, { maxEditLength: 2000 }) ?? [];
    const same = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.count), 0);
    counts.added += next.length - same;
    counts.removed += old.length - same;
  }
  return counts;
}

/** How the whole proposal goes past its budget. */
export function overBudget(disk: Disk, { fragments }: Proposal, budget: ChangeBudget): Diagnostic[] {
  const files = [...new Set(fragments.map((fragment) => targetOf(disk, fragment)))];
  const { added, removed } = changedLines(fragments);
  const outside = files.filter((file) => budget.paths?.every((allowed) => !isWithin(normalizePath(allowed), file)));
  return [
    outside.length > 0 && `touches ${listOf(outside)}, outside ${listOf(budget.paths!)}`,
    files.length > (budget.files ?? Infinity) && `touches ${countOf(files.length, 'file')}, of ${budget.files} allowed`,
    added > (budget.added ?? Infinity) && `adds ${countOf(added, 'line')}, of ${budget.added} allowed`,
    removed > (budget.removed ?? Infinity) && `removes ${countOf(removed, 'line')}, of ${budget.removed} allowed`,
  ].flatMap((excess) => (excess ? finding('over-budget', `The proposal ${excess}.`) : []));
}
