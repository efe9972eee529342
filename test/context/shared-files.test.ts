import { expect, test } from 'vitest';
import { compile } from '../../src/index.js';
import { object, workspace } from '../support/project.js';

const POLICY = '.huoban/policies/many.yaml';
const SETTINGS = '.claude/settings.json';
const allowing = (from, to) =>
  object('Policy', 'many', {
    rules: [
      { effect: 'allow', when: { commands: Array.from({ length: to - from }, (_, index) => `tool${from + index}`) } },
    ],
  });

test("thousands of entries come and go around the user's own", () => {
  const mine = '{\n\t"theme":   "dark",\n\t"permissions": {\n\t\t"allow": [\n\t\t\t"Bash(ls)"\n\t\t]\n\t}\n}\n';
  const team = workspace(['claude'], { [SETTINGS]: mine, [POLICY]: allowing(0, 2000) });
  const allowed = () => JSON.parse(team.read(SETTINGS)).permissions.allow;
  compile(team);
  expect(allowed()).toHaveLength(2001);

  compile(team.write({ [POLICY]: allowing(1000, 2500) }));
  expect(allowed()).toEqual(['Bash(ls)', ...Array.from({ length: 1500 }, (_, index) => `Bash(tool${1000 + index} *)`)]);

  team.remove(POLICY);
  compile(team);
  expect(team.read(SETTINGS)).toBe(mine);
});
