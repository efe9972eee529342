import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatYaml } from '../../src/formats/yaml.js';
import { validate } from '../../src/index.js';
import { object, workspace } from '../support/project.js';

const sideEffects = { declared: ['readFile'] };

test.each([
  ['Skill', (capabilities) => ({ capabilities, sideEffects })],
  ['Adapter', (capabilities) => ({ capabilities, sideEffects, source: { type: 'mcp', command: 'server' } })],
  ['Policy', (capabilities) => ({ rules: [{ effect: 'deny', when: { capabilities } }] })],
])('each capability in a list of a %s needs its namespace', (kind, spec) => {
  const check = (name) => validate(workspace(['agents'], { '.huoban/flows/a.yaml': object(kind, 'a', spec([name])) }));
  expect(check('example.com/review').ok).toBe(true);
  expect(check('review').diagnostics).toMatchObject([
    { code: 'invalid-value', hint: expect.stringContaining('<dns-name>/<camelCase>') },
  ]);
});

test('written text stays text for a reader of YAML 1.1', () => {
  const value = { on: ['no', '2027-01-04T17:59:31Z', '12:30', '1_000'] };
  expect(parse(formatYaml(value), { version: '1.1' })).toEqual(value);
});

test.each(['-1', '0', '1.5'])('a budget cannot be %s', (size) => {
  const team = workspace([], { '.huoban/config.yaml': `hosts: [claude]\nbudgets: { claude: ${size} }\n` });
  expect(validate(team).diagnostics).toMatchObject([{ code: 'invalid-value', line: 2 }]);
});

test.each(['', '.', '../../x'])('%j is no reference', (runRef) => {
  const team = workspace(['agents'], {
    '.huoban/flows/a.yaml': object('Checkpoint', 'a', { runRef, reason: 'Look.' }),
  });
  expect(validate(team).diagnostics).toMatchObject([{ code: 'invalid-value', file: '.huoban/flows/a.yaml' }]);
});
