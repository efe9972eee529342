// Usage: npm run check-adoption -- FOLDER
// Checks that adoption is a zero diff on a copy of each repository in FOLDER, then that sharing it with six hosts loses no text.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isText, normalizeText } from '../src/files/text.js';
import { readMarkdown } from '../src/formats/front-matter.js';
import { parseSettings } from '../src/formats/settings.js';
import { valueAt } from '../src/standard/json.js';

const BIN = path.join(import.meta.dirname, '../dist/bin/huoban.cjs');
const SIX_HOSTS = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'];

type Snapshot = Map<string, { link: string } | { bytes: Buffer; executable: boolean }>;

function snapshot(root: string, folder = '', into: Snapshot = new Map()): Snapshot {
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const file = folder + entry.name;
    const absolute = path.join(root, file);
    if (file === '.huoban' || entry.name === '.git') continue;
    if (entry.isDirectory()) snapshot(root, `${file}/`, into);
    else if (entry.isSymbolicLink()) into.set(file, { link: fs.readlinkSync(absolute) });
    else into.set(file, { bytes: fs.readFileSync(absolute), executable: (fs.statSync(absolute).mode & 0o100) !== 0 });
  }
  return into;
}

function huoban(root: string, ...args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0)
    throw new Error(
      `huoban ${args.join(' ')} exited with ${status}:\n${stderr.slice(stderr.indexOf('error'), stderr.indexOf('error') + 1500)}`,
    );
}

/** What must come back: a symlink's target, a mode, Markdown's front matter values and body, and otherwise the bytes. */
function meaning(file: string, state: ReturnType<Snapshot['get']>): unknown {
  if (!state || 'link' in state || !isText(state.bytes)) return state;
  const text = normalizeText(state.bytes.toString());
  if (file.endsWith('.toml')) return [state.executable, parseSettings(file, text).value];
  if (!/\.mdc?$/i.test(file)) return state;
  const { fields, body } = readMarkdown(file, text);
  return [state.executable, fields, body];
}

const proseOf = (file: string, state: ReturnType<Snapshot['get']>): string[] =>
  state && 'bytes' in state && isText(state.bytes) && !/\.(?:json|toml)$/.test(file)
    ? readMarkdown(file, normalizeText(state.bytes.toString()))
        .body.split('\n')
        .map((line) => line.replaceAll('`', '').trim())
    : [];

function expectNone(problem: string, files: string[]): void {
  if (files.length > 0) throw new Error(`${problem}: ${files.slice(0, 5).join(', ')}`);
}

function checkRepository(root: string): string {
  const original = snapshot(root);
  huoban(root, 'init');
  const adopted = snapshot(root);
  expectNone(
    'init changed',
    [...new Set([...original.keys(), ...adopted.keys()])].filter(
      (file) => !isDeepStrictEqual(original.get(file), adopted.get(file)),
    ),
  );
  huoban(root, 'compile', '--check');

  const lock = JSON.parse(fs.readFileSync(path.join(root, '.huoban/lock.json'), 'utf8')) as Record<
    'files' | 'entries',
    object
  >;
  const files = Object.keys(lock.files);
  const entries = Object.keys(lock.entries).map((id) => id.split('#') as [string, string, string?]);
  const shared = [...new Set(entries.map(([file]) => file))];
  const contextFiles = [...original.keys()].filter((file) => /^(?:[^.][^/]*\/)*(?:AGENTS|CLAUDE)\.md$/.test(file));
  const skipped = contextFiles.filter((file) => !files.includes(file));
  for (const file of [...files, ...shared]) fs.rmSync(path.join(root, file), { force: true });
  huoban(root, 'compile');
  const restored = snapshot(root);
  expectNone(
    'did not come back the same',
    files.filter((file) => !isDeepStrictEqual(meaning(file, original.get(file)), meaning(file, restored.get(file)))),
  );
  const entryIn = (state: Snapshot, file: string, pointer: string): unknown => {
    const { value } = parseSettings(file, normalizeText((state.get(file) as { bytes: Buffer }).bytes.toString()));
    return valueAt(
      value,
      pointer
        .split('/')
        .slice(1)
        .map((key) => key.replaceAll('~2', '#').replaceAll('~1', '/').replaceAll('~0', '~')),
    );
  };
  const isRestored = ([file, pointer, item]: (typeof entries)[number]): boolean => {
    const [before, after] = [entryIn(original, file, pointer), entryIn(restored, file, pointer)];
    return item
      ? (after as unknown[]).every((value) => (before as unknown[]).some((old) => isDeepStrictEqual(old, value)))
      : isDeepStrictEqual(before, after);
  };
  expectNone(
    'entries did not come back the same',
    entries.filter((entry) => !isRestored(entry)).map((entry) => entry.join('#')),
  );

  const config = path.join(root, '.huoban/config.yaml');
  const widen = (_: string, hosts: string): string =>
    `hosts: [${[...new Set([...hosts.split(', '), ...SIX_HOSTS])].join(', ')}]`;
  fs.writeFileSync(config, fs.readFileSync(config, 'utf8').replace(/^hosts: \[(.*)\]/m, widen));
  huoban(root, 'share');
  huoban(root, 'compile');
  huoban(root, 'compile', '--check');
  const kept = new Set([...snapshot(root)].flatMap(([file, state]) => proseOf(file, state)));
  expectNone(
    'share lost text of',
    files.filter((file) => proseOf(file, original.get(file)).some((line) => !kept.has(line))),
  );
  return `${files.length} files, ${entries.length} entries${skipped.length > 0 ? `; not adopted: ${skipped.join(', ')}` : ''}`;
}

const folder = process.argv[2];
if (!folder) throw new Error('Name a folder of repositories.');
const names = fs
  .readdirSync(folder, { withFileTypes: true })
  .flatMap((entry) => (entry.isDirectory() ? entry.name : []));
let failed = 0;
for (const name of names) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'huoban-adoption-'));
  try {
    fs.cpSync(path.join(folder, name), root, { recursive: true, verbatimSymlinks: true });
    console.log(`ok    ${name}: ${checkRepository(root)}`);
  } catch (error) {
    failed++;
    console.log(`FAIL  ${name}: ${(error as Error).message}`);
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}
console.log(`${names.length - failed} of ${names.length} repositories adopt with a zero diff`);
process.exitCode = failed > 0 || names.length === 0 ? 1 : 0;
