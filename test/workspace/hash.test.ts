import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Document, isMap, isScalar, visit } from 'yaml';
import { parseYaml } from '../../src/formats/yaml.js';
import { normalizeText } from '../../src/files/text.js';
import { explain, specHash } from '../../src/index.js';
import { object, workspace } from '../support/project.js';

const words = fc.stringMatching(/^[a-z][a-z中文 :#\n-]{0,12}$/);
const data = fc.dictionary(
  fc.stringMatching(/^[a-z0-9]{1,4}$/),
  fc.oneof(words, fc.integer(), fc.array(words), fc.dictionary(fc.constantFrom('x', 'y', '1'), words)),
);
const spec = fc.record({
  layers: fc.array(fc.record({ name: fc.constantFrom('a', 'b'), data, content: words }), { maxLength: 3 }),
  extends: fc.array(fc.constantFrom('p', 'q')),
});
const hashOf = (text) => specHash(parseYaml('a.yaml', normalizeText(text))[0].value as any);

test('key order, comments, quoting, reference spelling and line endings never change a hash', () => {
  fc.assert(
    fc.property(spec, fc.infiniteStream(fc.boolean()), (value, coins) => {
      const flip = () => coins.next().value;
      const respelled = new Document({
        spec: { ...value, extends: value.extends.map((name) => (flip() ? { name } : name)) },
        kind: 'Profile',
      });
      visit(respelled, (key, node) => {
        if (isMap(node) && flip()) node.items.reverse();
        if (isScalar(node) && key === 'key' && flip()) node.commentBefore = ' a comment';
        if (isScalar(node) && typeof node.value === 'string' && flip()) node.type = 'QUOTE_DOUBLE';
      });
      const text = `${flip() ? '\uFEFF' : ''}${respelled.toString().replaceAll('\n', flip() ? '\r\n' : '\n')}`;
      expect(hashOf(text)).toBe(hashOf(object('Profile', 'a', value)));
      expect(hashOf(text)).not.toBe(hashOf(object('Profile', 'a', { ...value, merge: 'replace' })));
    }),
    { seed: 11, numRuns: 150 },
  );
});

test('a Markdown Profile means the same as the YAML that it stands for', () => {
  const effective = (file, text) =>
    explain({ ...workspace(['claude'], { [`.huoban/profiles/${file}`]: text }), subject: 'Profile/ts' }).result!
      .effective;
  expect(effective('ts.md', '\uFEFF---\r\npaths: *.ts, *.tsx\r\n---\r\nBe strict.\r\n')).toEqual(
    effective(
      'ts.yaml',
      object('Profile', 'ts', { layers: [{ name: 'ts', paths: ['*.ts', '*.tsx'], content: 'Be strict.\n' }] }),
    ),
  );
});
