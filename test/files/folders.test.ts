import fs from 'node:fs';
import { expect, test } from 'vitest';
import { compile } from '../../src/index.js';
import { workspace } from '../support/project.js';

function withFolderAtOutput() {
  const team = workspace(['agents'], { '.huoban/profiles/style.md': 'Use tabs.\n' });
  compile(team);
  team.remove('AGENTS.md');
  fs.mkdirSync(team.at('AGENTS.md/empty'), { recursive: true });
  return team;
}

test("a folder with no file makes way at an output's path", () => {
  const team = withFolderAtOutput();
  expect(compile(team).ok).toBe(true);
  expect(team.read('AGENTS.md')).toBe('Use tabs.\n');
});

test("a folder with a file at an output's path is named as a folder, and is never replaced", () => {
  const team = withFolderAtOutput().write({ 'AGENTS.md/notes.txt': 'Mine.' });
  expect(compile(team).diagnostics).toMatchObject([
    { code: 'output-occupied', message: expect.stringContaining('is a folder') },
  ]);
  expect(compile({ ...team, force: true }).ok).toBe(false);
  expect(team.read('AGENTS.md/notes.txt')).toBe('Mine.');
});
