// Each refusal must come before the input is held in memory, so the command runs with a small heap.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { object, project, workspace } from '../support/project.js';
import { expectOk, start } from './support.js';

const MIB = 2 ** 20;
const capped = (folder, args, heap = 96) =>
  start(folder, args, { launcher: [process.execPath, `--max-old-space-size=${heap}`] }).finished;

/** Grows a file to a size without using the disk. */
function grown(folder, file, size) {
  fs.truncateSync(folder.at(file), size);
  return folder;
}

function expectLimit(outcome, words) {
  expect(outcome.stderr).toBe('');
  expect(outcome.diagnostics).toContainEqual(expect.objectContaining({ message: expect.stringContaining(words) }));
}

const SKILL = { '.huoban/skills/big/SKILL.md': '---\nname: big\ndescription: Large.\n---\nText.\n' };
const aliasBomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]\n`).join('');

test.each([4 * MIB + 1, 3000 * MIB])('an object file of %i bytes', async (size) => {
  const folder = grown(workspace(['agents'], { '.huoban/profiles/a.yaml': '' }), '.huoban/profiles/a.yaml', size);
  expectLimit(await capped(folder, ['validate']), '4 MiB');
});

test("a host's config file", async () => {
  expectLimit(await capped(grown(project({ '.mcp.json': '' }), '.mcp.json', 3000 * MIB), ['init']), '4 MiB');
});

test.each([[['init']], [['import', 'AGENTS.md', '--as', 'Profile']]])('Markdown for %j', async (args) => {
  expectLimit(await capped(grown(project({ 'AGENTS.md': '' }), 'AGENTS.md', 3000 * MIB), args), '1 MiB');
});

test('a skill folder', async () => {
  const folder = workspace(['claude'], { ...SKILL, '.huoban/skills/big/a.bin': '', '.huoban/skills/big/b.bin': '' });
  for (const name of ['a', 'b']) grown(folder, `.huoban/skills/big/${name}.bin`, 33 * MIB);
  expectLimit(await capped(folder, ['compile']), '64 MiB');
});

test.each(['.huoban/lock.json', 'AGENTS.md'])('a huge %s in the way of compile', async (file) => {
  const folder = workspace(['agents'], { '.huoban/profiles/a.md': 'Text.\n', [file]: '' });
  expectLimit(await capped(grown(folder, file, 3000 * MIB), ['compile']), 'MiB');
});

test('the number of objects', async () => {
  const folder = workspace(['agents'], { '.huoban/flows/many.yaml': '---\nkind: Skill\n'.repeat(200_000) });
  expectLimit(await capped(folder, ['validate'], 256), '50,000');
});

test.each(
  [
    ['a.yaml', '['.repeat(4 * MIB)],
    ['a.yaml', '- '.repeat(2 * MIB)],
    ['a.yaml', '&a [*a]'],
    ['a.json', '['.repeat(4 * MIB)],
    ['a.md', `---\ndata: ${'['.repeat(MIB / 2)}\n---\n`],
  ].map(([file, text]) => ({ file, text, start: text.slice(0, 12) })),
)('nesting in $file that starts $start', async ({ file, text }) => {
  expectLimit(await capped(workspace(['agents'], { [`.huoban/profiles/${file}`]: text }), ['validate']), '64');
});

test('aliases that multiply', async () => {
  const folder = workspace(['agents'], { '.huoban/profiles/a.yaml': `a0: &a0 x\n${aliasBomb}` });
  expectLimit(await capped(folder, ['validate']), 'Aliases');
});

test.each(['}', '@\n'])('a large file full of the mistake %j', async (mistake) => {
  for (const file of ['a.yaml', 'a.json']) {
    const folder = workspace(['agents'], { [`.huoban/profiles/${file}`]: mistake.repeat(MIB / 2) });
    expect(await capped(folder, ['validate'])).toMatchObject({ status: 1, diagnostics: [{ code: 'syntax-error' }] });
  }
});

test('an object file just under the limit is read', async () => {
  const content = 'A line of ordinary guidance.\n'.repeat(110_000);
  const text = object('Profile', 'long', { layers: [{ name: 'long', content }] });
  expect(text.length / MIB).toBeCloseTo(3.9, 0);
  expectOk(await capped(workspace(['claude'], { '.huoban/profiles/long.yaml': text }), ['compile']));
});
