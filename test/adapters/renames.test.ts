import fs from 'node:fs';
import { expect, test } from 'vitest';
import { compile, importEdits, share } from '../../src/index.js';
import { adopted, compiled, json, skill, succeeds, valuesIn } from './support.js';

const FILES = {
  'GEMINI.md': 'Hi\n',
  '.cursor/rules/old.mdc': '---\nglobs: src/**\n---\nNo any.\n',
  '.claude/skills/old/SKILL.md': skill('old'),
  '.claude/skills/old/run.sh': 'echo\n',
  '.claude/agents/old.md': skill('old'),
  '.claude/commands/old.md': 'Fix it.\n',
  '.mcp.json': json({ mcpServers: { old: { command: 'serve' } } }),
};

function shared() {
  const team = adopted(FILES);
  succeeds(share(team));
  succeeds(compile(team));
  return team;
}

function takeIn(team) {
  succeeds(importEdits(team));
  succeeds(compile(team));
  expect(succeeds(importEdits(team)).result.written).toEqual([]);
  return Object.keys(team.hostFiles());
}

test.each([
  ['.claude/skills/old', /skills/],
  ['.agents/skills/old', /skills/],
  ['.claude/agents/old.md', /\/agents\//],
  ['.gemini/commands/old.toml', /commands/],
  ['.cursor/rules/old.mdc', /\.mdc$/],
  ['.claude/rules/old.md', /claude\/rules/],
])('renaming %s leaves no second copy', (path, renamed) => {
  const team = shared();
  const before = Object.keys(team.hostFiles());
  fs.renameSync(team.at(path), team.at(path.replace('old', 'new')));
  const expected = before.map((file) => (renamed.test(file) ? file.replace('old', 'new') : file));
  expect(takeIn(team).toSorted()).toEqual(expected.toSorted());
});

test('a skill that has no Adapter takes the name of its new folder and front matter', () => {
  const team = compiled(['claude', 'codex'], { '.huoban/skills/old/SKILL.md': skill('old') });
  team.edit('.claude/skills/old/SKILL.md', 'name: old', 'name: new');
  fs.renameSync(team.at('.claude/skills/old'), team.at('.claude/skills/new'));
  expect(takeIn(team)).toEqual(['.agents/skills/new/SKILL.md', '.claude/skills/new/SKILL.md']);
  expect(valuesIn(team, '.agents/skills/new/SKILL.md').name).toBe('new');
});

test('a renamed server is renamed for every host', () => {
  const team = shared();
  team.edit('.mcp.json', '"old"', '"new"');
  takeIn(team);
  for (const file of ['.mcp.json', '.cursor/mcp.json', '.gemini/settings.json'])
    expect(valuesIn(team, file).mcpServers).toEqual({ new: { command: 'serve' } });
});

test('a copy beside the original, or another text in its place, is a new thing', () => {
  const team = shared();
  team.write({ '.claude/agents/copy.md': skill('old'), '.claude/commands/other.md': 'Break it.\n' });
  team.remove('.claude/commands/old.md');
  expect(takeIn(team).filter((file) => /^\.claude\/(?:agents|commands)/.test(file))).toEqual([
    '.claude/agents/copy.md',
    '.claude/agents/old.md',
    '.claude/commands/old.md',
    '.claude/commands/other.md',
  ]);
});

test('a renamed file with an unusual ending is not written a second time', () => {
  const team = adopted({ '.github/agents/old.md': '---\ndescription: Reviews\n---\nReview.\n' });
  fs.renameSync(team.at('.github/agents/old.md'), team.at('.github/agents/new.md'));
  succeeds(importEdits(team));
  succeeds(compile(team));
  expect(Object.keys(team.hostFiles())).toEqual(['.github/agents/new.md']);
});
