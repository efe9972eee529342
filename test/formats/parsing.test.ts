import { expect, test } from 'vitest';
import { parseSettings } from '../../src/formats/settings.js';
import { formatYaml, parseYaml } from '../../src/formats/yaml.js';
import { normalizeText } from '../../src/files/text.js';
import { awkwardText, holds, joined, jsonMap, refusalOf } from './arbitraries.js';

test.each(['a.json', 'a.yaml', 'a.toml'])('any text in %s is read, or refused with a position', (file) => {
  holds(
    awkwardText,
    joined(['{"a": ', 'a: ', 'a = ', '[a]\n', '&a ', '*a ', '}', '\n', '? ', '- ']),
    (noise, start) => {
      const refusal = refusalOf(() => parseSettings(file, start + noise));
      if (refusal) expect(refusal).toMatchObject({ file, line: expect.any(Number), column: expect.any(Number) });
    },
  );
});

test('the YAML that huoban writes reads back as the same value', () => {
  holds(jsonMap, (value) => {
    const [document] = parseYaml('a.yaml', normalizeText(formatYaml(value)));
    expect(JSON.stringify(document.value)).toBe(JSON.stringify(value));
  });
});

test.each([
  ['a.json', '{\n  "a": 1,\n  "a": 2\n}', 3, /twice/],
  ['a.json', '{\n  "a": 1\n  "b": 2\n}', 3, /comma expected/],
  ['a.json', '[]', 1, /must hold a map/],
  ['a.yaml', '# why\n}', 2, /not valid YAML/],
  ['a.yaml', 'a: 1\na: 2\n', 2, /twice/],
  ['a.yaml', 'a: 1\nb: *.ts\n', 2, /alias/],
  ['a.yaml', 'a: 1\nb: !dist\n', 2, /tag/],
  ['a.yaml', 'a: 1\nb: .inf\n', 2, /finite/],
  ['a.toml', 'a = 1\nkey = secret-word\n', 2, /^(?!.*secret-word).*TOML/],
])('%s holding %j is refused at line %i', (file, text, line, message) => {
  expect(refusalOf(() => parseSettings(file, text))).toMatchObject({ line, message: expect.stringMatching(message) });
});

const NESTED = {
  'a.json': (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`,
  'flow.yaml': (depth) => `${'{a: '.repeat(depth)}1${'}'.repeat(depth)}`,
  'block.yaml': (depth) => `a:\n${'- '.repeat(depth - 1)}1`,
  'dotted.toml': (depth) => `${'a.'.repeat(depth - 1)}a = 1`,
  'list.toml': (depth) => `a = ${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}`,
};

test.each(Object.entries(NESTED))('%s may nest 64 deep and no deeper', (file, nest) => {
  expect(refusalOf(() => parseSettings(file, nest(64)))).toBeUndefined();
  for (const depth of [65, 50_000]) {
    expect(refusalOf(() => parseSettings(file, nest(depth)))).toMatchObject({ code: 'limit-exceeded' });
  }
});

test.each([
  ['a.yaml', 'a: 1\nkind：Profile\nb: 2\n', /in place of ：/],
  ['a.yaml', 'a: 1\nkind:\u00a0Profile\nb: 2\n', /no-break/],
  ['a.json', '{"a": 1，"b": 2}', /in place of ，/],
  ['a.json', '{“a”: 1}', /in place of “/],
])('in %s, the hint for %j names the character that only looks like syntax', (file, text, hint) => {
  expect(refusalOf(() => parseSettings(file, text)).hint).toMatch(hint);
});
