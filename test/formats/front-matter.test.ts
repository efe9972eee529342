import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { readMarkdown, writeMarkdown } from '../../src/formats/front-matter.js';
import { awkwardText, holds, joined, jsonMap, refusalOf } from './arbitraries.js';

const read = (header) => readMarkdown('rule.md', `---\n${header}\n---\nBody\n`);
const bodies = joined(['---\n', '---', 'a: b\n', '# Title\n', 'prose\n', '\n', '{}\n', '? a\n', '中：文\n']);

describe('reading', () => {
  test.each([
    ['globs: *.ts,*.tsx', { globs: '*.ts,*.tsx' }],
    ['globs: [*.ts, **/*.{js,jsx}]', { globs: ['*.ts', '**/*.{js,jsx}'] }],
    ['paths:\n  - *.ts\n  # why\n  - "b"', { paths: ['*.ts', 'b'] }],
    ['paths:\n\t- a\n\t- b', { paths: ['a', 'b'] }],
    ['paths: !dist/**', { paths: '!dist/**' }],
    ['description: Use when: asked\nalwaysApply: true', { description: 'Use when: asked', alwaysApply: true }],
    ['description：代码规范\nname:review', { description: '代码规范', name: 'review' }],
    ['name: a\nalwaysApply:\u00a0true', { name: 'a', alwaysApply: true }],
    ['argument-hint: [file] [line]', { 'argument-hint': '[file] [line]' }],
    ['name: a\nname: a', { name: 'a' }],
    [
      'description: See: <example>\nuser: hi\n</example>\ntools: Read',
      { description: 'See: <example>\nuser: hi\n</example>', tools: 'Read' },
    ],
    ['description: See: <example> tags\ntools: Read', { description: 'See: <example> tags', tools: 'Read' }],
    ['name: a\n...\ntools: Read', { name: 'a', tools: 'Read' }],
  ])('takes %j as hosts do', (header, fields) => {
    expect(read(header)).toMatchObject({ body: 'Body\n', loose: true });
    expect(read(header).fields).toEqual(fields);
  });

  test.each([
    ['name: a\nname: b', 3, /twice/],
    ['name: a\ntools: [Read, Grep', 3, /never closes/],
  ])('refuses %j, which could mean two things', (header, line, message) => {
    expect(refusalOf(() => read(header))).toMatchObject({ line, message: expect.stringMatching(message) });
  });

  test.each(['# A heading', 'Some prose.', '- a\n- b'])('leaves %j between two rules in the body', (text) => {
    expect(read(text)).toMatchObject({ header: undefined, body: `---\n${text}\n---\nBody\n` });
  });

  test('no word of a header is dropped without a finding', () => {
    // YAML itself drops comments, and takes the word after `&` as an anchor.
    const noise = awkwardText.map((text) => text.replace(/[#&\r\0]/g, ''));
    const line = fc.tuple(fc.constantFrom('KEY: ', 'KEY:', 'description: <example>', '  - ', '  ', ''), noise, noise);
    holds(fc.array(line, { minLength: 1, maxLength: 4 }), (lines) => {
      const header = lines.map(
        ([lead, before, after], n) => `${lead.replace('KEY', `key${n}`)}${before} mark${n} ${after}`,
      );
      let kept;
      if (refusalOf(() => (kept = read(header.join('\n'))))) return;
      for (const word of header.join(' ').match(/key\d|mark\d/g)) {
        expect(JSON.stringify([kept.fields, kept.body])).toContain(word);
      }
    });
  });
});

describe('writing', () => {
  test('any fields and body come back, from valid YAML', () => {
    holds(jsonMap, bodies, (fields, body) => {
      const document = readMarkdown('rule.md', writeMarkdown(fields, body));
      expect(JSON.stringify(document.fields)).toBe(JSON.stringify(fields));
      expect(document).toMatchObject({ body, loose: false });
      expect(JSON.stringify(parse(document.header ?? '') ?? {})).toBe(JSON.stringify(fields));
    });
  });

  test('a value written bare comes back', () => {
    expect(writeMarkdown({ globs: '**/*.ts,*.md' }, '', ['globs'])).toBe('---\nglobs: **/*.ts,*.md\n---\n');
    holds(awkwardText, (globs) => {
      expect(readMarkdown('rule.mdc', writeMarkdown({ globs }, '', ['globs'])).fields).toEqual({ globs });
    });
  });

  test('text stays on one line, with no --- in it', () => {
    holds(awkwardText, (description) => {
      expect(readMarkdown('a.md', writeMarkdown({ description }, '')).header).toMatch(/^(?!.*---).*\n$/);
    });
  });

  test('a body that starts with a rule gains no front matter', () => {
    expect(writeMarkdown({}, '---\n# Title\n---\n')).toBe('---\n# Title\n---\n');
  });
});
