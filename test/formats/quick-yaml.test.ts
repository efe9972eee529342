import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { readQuickYaml } from '../../src/formats/quick-yaml.js';
import { parseYaml } from '../../src/formats/yaml.js';
import { REPOSITORY } from '../support/project.js';
import { awkwardText, holds, joined, pathsIn } from './arbitraries.js';

/** Says whether the quick reader answered, and holds its answer to the library's. */
function agrees(text) {
  const values = readQuickYaml(text);
  if (!values) return false;
  const documents = parseAllDocuments(text);
  expect(
    documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]),
    text,
  ).toEqual([]);
  expect(JSON.stringify(values), text).toBe(JSON.stringify(documents.map((document) => document.toJS())));
  // A control character in a last comment sends the same text to the library.
  const [quick, full] = [text, `${text}\n# \u0085`].map((source) => parseYaml('a.yaml', source, { firstLine: 2 }));
  const positions = (parsed) =>
    parsed.map(({ value, locate, locateLine }) =>
      pathsIn(value).flatMap((at) => [locate(at, 'key'), locate(at), locateLine(at, 0)]),
    );
  expect(JSON.stringify(positions(quick)), text).toBe(JSON.stringify(positions(full)));
  return true;
}

const SAMPLE = `---
$schema: ../schemas/a.json # where
list:
- one, two
- name: 中文
  text: |
    # Title

      deeper: 1
  # between
  more: |-
    end
- [a b, "c", { d: 1, e: [] }, 'f']
map:
  empty:
  url: https://example.com/a#b
  items:
    - .claude/rules
    - |
      text
---
last: true
`;

test('the quick reader agrees with the library on a sample, however it is mistyped', () => {
  expect(agrees(SAMPLE)).toBe(true);
  const typo = fc.tuple(
    fc.nat(SAMPLE.length),
    fc.nat(3),
    fc.oneof(joined([' ', '\n', '#', ':', '-', '\t'], 2), awkwardText),
  );
  let answered = 0;
  holds(fc.array(fc.array(typo, { minLength: 1, maxLength: 2 }), { minLength: 10 }), (trials) => {
    for (const typos of trials) {
      const text = typos.reduce(
        (sofar, [at, cut, typed]) => sofar.slice(0, at) + typed + sofar.slice(at + cut),
        SAMPLE,
      );
      if (agrees(text)) answered++;
    }
  });
  expect(answered).toBeGreaterThan(200);
});

test('it agrees on any scalar, in every place', () => {
  const pieces = [
    'a',
    'True',
    'null',
    '0',
    '1',
    'e3',
    '.',
    '/',
    'inf',
    'NaN',
    '中',
    '\u3000',
    ' ',
    ':',
    '#',
    '-',
    ',',
    '"',
    "'",
  ];
  let answered = 0;
  holds(fc.oneof(joined(pieces, 4), awkwardText), (scalar) => {
    for (const place of [
      'k: %',
      'k: % \n',
      '- %\n',
      'k: [%]',
      'k: {j: %}\n',
      '%: v\n',
      'k: "%"',
      'k: |\n  %',
      'k: |\n  a\n%\n',
    ]) {
      if (agrees(place.replace('%', () => scalar))) answered++;
    }
  });
  expect(answered).toBeGreaterThan(100);
});

test('it reads all of the examples and packs', () => {
  const files = ['examples', 'packs'].flatMap((folder) =>
    fs
      .readdirSync(path.join(REPOSITORY, folder), { recursive: true })
      .map((file) => path.join(REPOSITORY, folder, file)),
  );
  const texts = files.filter((file) => file.endsWith('.yaml')).map((file) => fs.readFileSync(file, 'utf8'));
  expect(texts.filter(agrees).length).toBe(texts.length);
});
