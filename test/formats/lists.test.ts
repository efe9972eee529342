import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitList, toList } from '../../src/formats/lists.js';
import { holds } from './arbitraries.js';

test('joined items come apart again, whatever commas their brackets hold', () => {
  const item = fc.constantFrom(
    '*.{ts,tsx}',
    '{a,{b,c}}/**',
    'Bash(git add, git rm)',
    '[a,b].md',
    '文档/**',
    'a b',
    '\\(x',
  );
  holds(
    fc.array(item),
    fc.constantFrom(',', ', ', ' ,', '，', '\n'),
    fc.constantFrom('', '"', "'"),
    (items, comma, quote) => {
      expect(splitList(items.map((text) => quote + text + quote).join(comma))).toEqual(items);
    },
  );
});

test('a list, a comma string and a mix of the two give the same items', () => {
  for (const value of [['a', 'b', '1'], 'a, b,,1,', ['a,b', 1]]) expect(toList(value)).toEqual(['a', 'b', '1']);
  expect(toList(null)).toEqual([]);
});
