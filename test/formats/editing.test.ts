import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editSettings, parseSettings, setValueAt } from '../../src/formats/settings.js';
import { editYaml } from '../../src/formats/yaml-edit.js';
import { canonicalJson } from '../../src/standard/hash.js';
import { isMap, valueAt } from '../../src/standard/json.js';
import { awkwardText, holds, jsonValue, pathsIn, refusalOf, tomlValue } from './arbitraries.js';

// Files as people lay them out. Each comment holds the word `note`.
const FILES = {
  'spaces.json': '{\n  "a": {\n    "list": [\n      "x",\n      "y"\n    ],\n    "none": {}\n  },\n\n  "b": []\n}\n',
  'tabs.json':
    '// note 1\n{\n\t"a": { "n": 1.0, "list": [1,2] }, // note 2\n\t/* note 3 */\n\t"b": [\n\t\t"x", // note 4\n\t],\n}',
  'minified.json': '{"a":{"list":[1,{"n":2}],"none":[]},"url":"http://x"}',
  'hanging.json': '{ "a": [1,\n        2],\n  "b": 1 // note 1\n}\n',
  'block.yaml':
    '# note 1\na:\n    list:\n    -   x   # note 2\n    -   n: 1\n        m: 0x10\n\n    text: |\n        one\n\n# note 3\nb: "q"\n# note 4\n',
  'flow.yaml':
    '---\na: [x,y]  # note 1\nb: { n: 1, list: [ 1 ] }\nc:\n  - x\n  # note 2\n  - y\nd: [\n  x, # note 3\n  y\n]\n',
  'comments.yaml': '# note 1\n',
  'tables.toml':
    '# note 1\nmodel = "m"\n\n[servers.a]\ncommand   = \'x\'\nargs = ["y"]\n\n[servers.a.env]\nV = "1"\n\n# note 2\n[other]\nn = 1_000\n',
  'inline.toml': 'n = 1.0 # note 1\nserver = { command = "x", args = ["y"] }\n',
  'empty.toml': '',
};

const valueOf = (file, text) => parseSettings(file, text).value;

function expectEdit(file, text, path, value) {
  const wanted = valueOf(file, text);
  setValueAt(wanted, path, value);
  const edited = editSettings(file, text, path, value);
  expect(canonicalJson(valueOf(file, edited)), edited).toBe(canonicalJson(wanted));
  return edited;
}

describe.each(Object.entries(FILES))('%s', (file, text) => {
  const original = valueOf(file, text);
  const values = file.endsWith('.toml') ? tomlValue : jsonValue;
  const paths = pathsIn(original);
  const parents = paths.filter((path) => typeof valueAt(original, path) === 'object');
  const leaves = paths.filter((path) => !parents.includes(path));
  const notes = (source) => source.match(/note \d/g);

  test('adding a value and removing it gives the same bytes', () => {
    holds(fc.constantFrom(...parents), awkwardText, values, (parent, name, value) => {
      const members = valueAt(original, parent);
      // `servers` has no header, and a scalar would leave it one.
      fc.pre(parent.join() !== 'servers' || isMap(value));
      const path = [...parent, isMap(members) ? `new${name}` : members.length];
      const added = expectEdit(file, text, path, value);
      expect(notes(added)).toEqual(notes(text));
      expect(editSettings(file, added, path, undefined)).toBe(text);
    });
  });

  test.runIf(leaves.length)('replacing a value keeps the comments', () => {
    // TOML's tables and lists do not fit where a scalar and its comment stood.
    holds(fc.constantFrom(...leaves), file.endsWith('.toml') ? awkwardText : values, (path, value) => {
      expect(notes(expectEdit(file, text, path, value))).toEqual(notes(text));
    });
  });

  test.for(leaves.map((path) => ({ path })))('replacing $path changes no other line', ({ path }) => {
    const lines = text.split('\n');
    const edited = expectEdit(file, text, path, 'new').split('\n');
    expect(edited.filter((line) => !lines.includes(line))).toEqual([expect.stringContaining('new')]);
  });

  test('a value is added below keys that are missing', () => {
    expect(notes(expectEdit(file, text, ['p', 'q', 'list', 0], 'x'))).toEqual(notes(text));
  });

  test('any value can be removed, and removing none changes nothing', () => {
    for (const path of paths.slice(1)) {
      const edited = valueOf(file, editSettings(file, text, path, undefined));
      for (const other of leaves.filter((leaf) => leaf[0] !== path[0])) {
        expect(valueAt(edited, other)).toEqual(valueAt(original, other));
      }
      expect(pathsIn(edited).length).toBeLessThan(paths.length);
    }
    expect(editSettings(file, text, ['missing', 'key'], undefined)).toBe(text);
  });
});

test('a new JSON member takes the indentation of its neighbours', () => {
  const edited = editSettings('a.json', '{\n\t"a": 1 // why\n}\n', ['b'], { c: [1] });
  expect(edited).toBe('{\n\t"a": 1, // why\n\t"b": {\n\t\t"c": [\n\t\t\t1\n\t\t]\n\t}\n}\n');
});

test('removing a TOML table keeps the comment on the next one', () => {
  const edited = editSettings('a.toml', FILES['tables.toml'], ['servers', 'a'], undefined);
  expect(edited).toBe('# note 1\nmodel = "m"\n\n# note 2\n[other]\nn = 1_000\n');
});

test('only the named YAML document changes', () => {
  expect(editYaml('a:   1\n---\na:   1 # why\n---\na:   1\n', 1, ['a'], 2)).toBe(
    'a:   1\n---\na: 2 # why\n---\na:   1\n',
  );
});

test('a YAML value is never changed through its anchor or alias', () => {
  const text = 'a: &shared\n  n: 1\nb: *shared\n';
  expect(refusalOf(() => editYaml(text, 0, ['a', 'n'], 2)).message).toMatch(/alias/);
  expect(editYaml(text, 0, ['b', 'n'], 2)).toBe('a: &shared\n  n: 1\nb:\n  n: 2\n');
});

test('replacing a TOML table keeps the comments around it', () => {
  holds(fc.subarray(['command', 'args', 'env', 'url']), tomlValue, (keys, value) => {
    const server = Object.fromEntries(keys.map((key) => [key, value]));
    expect(expectEdit('a.toml', FILES['tables.toml'], ['servers', 'a'], server)).toMatch(/note 1[^]*note 2\n\[other]/);
  });
});
