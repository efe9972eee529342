import { expect, test } from 'vitest';
import { compile, init, share } from '../../src/index.js';
import { codesOf, project } from '../support/project.js';

function adopted(files) {
  const team = project(files);
  init(team);
  return team;
}

test('share gives limited text to every host, once', () => {
  const team = adopted({
    'AGENTS.md': 'A.\n',
    'CLAUDE.md': 'C.\n',
    '.cursor/rules/all.mdc': '---\nalwaysApply: true\n---\nR.\n',
    '.cursor/rules/ts.mdc': '---\nglobs: src/**\n---\nT.\n',
  });
  expect(share(team).result!.kept).toEqual([]);
  expect(compile(team).diagnostics).toEqual([]);
  expect(Object.keys(team.hostFiles())).toEqual([
    '.claude/rules/ts.md',
    '.cursor/rules/ts.mdc',
    'AGENTS.md',
    'CLAUDE.md',
  ]);
  expect(team.read('CLAUDE.md')).toBe('A.\n\nC.\n\nR.\n');
});

test('rival versions stay apart until one is named, and then only hosts with none get it', () => {
  const team = adopted({
    '.claude/rules/ts.md': '---\npaths: src/**\n---\nTabs.\n',
    '.cursor/rules/ts.mdc': '---\nglobs: src/**\n---\nSpaces.\n',
    '.kiro/steering/x.md': 'X.\n',
  });
  const outcome = share(team);
  expect(codesOf(outcome)).toEqual(['rival-versions']);
  expect(outcome.result).toEqual({ shared: ['Profile/x'], kept: ['Profile/ts-cursor', 'Profile/ts'] });

  share({ ...team, objects: ['Profile/ts'] });
  compile(team);
  expect(team.read('.kiro/steering/ts.md')).toContain('Tabs.');
  expect(
    Object.entries(team.hostFiles()).filter(([file, text]) => file.startsWith('.cursor') && /Tabs|Spaces/.test(text)),
  ).toEqual([['.cursor/rules/ts.mdc', expect.stringContaining('Spaces.')]]);
});

test('sections under one heading are rivals, and the other sections are shared', () => {
  const team = adopted({
    'AGENTS.md': '# P\n\nSame.\n\n## Style\n\nTabs.\n',
    'CLAUDE.md': '# P\n\nSame.\n\n## Style\n\nSpaces.\n\n## More\n\nExtra.\n',
  });
  expect(codesOf(share(team))).toEqual(['rival-versions']);
  compile(team);
  expect(team.read('AGENTS.md')).toBe('# P\n\nSame.\n\n## Style\n\nTabs.\n\n## More\n\nExtra.\n');
});

test('rival skills stay apart', () => {
  const skill = (text) => `---\nname: ship\ndescription: Ships.\n---\n${text}\n`;
  const team = adopted({ '.claude/skills/ship/SKILL.md': skill('One.'), '.kiro/skills/ship/SKILL.md': skill('Two.') });
  const before = team.hostFiles();
  expect(codesOf(share(team))).toEqual(['rival-versions']);
  compile(team);
  expect(team.hostFiles()).toEqual(before);
});

test.each(['See @AGENTS.md first.\n', 'See AGENTS.md for the rules.\n'])('a stub stays with its host: %j', (stub) => {
  const team = adopted({ 'AGENTS.md': 'Text.\n', 'CLAUDE.md': stub });
  expect(share(team).ok && compile(team).ok).toBe(true);
  expect(team.read('AGENTS.md')).toBe('Text.\n');
});

test('Chinese copies under different titles are rivals, not doubled', () => {
  const body = '\n\n- 所有代码使用两个空格缩进\n- 不要直接推送到主分支\n';
  expect(codesOf(share(adopted({ 'AGENTS.md': `# AGENTS.md${body}`, 'CLAUDE.md': `# CLAUDE.md${body}` })))).toEqual([
    'rival-versions',
  ]);
});
