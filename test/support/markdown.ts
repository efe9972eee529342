import fc from 'fast-check';

const line = fc.oneof(
  fc.constantFrom(
    ...[
      '',
      '',
      '',
      ' ',
      '\t',
      '# Title',
      '## Testing',
      '## 代码风格',
      '### Deep',
      '#',
      'Setext',
      '===',
      '---',
      '```',
      '````md',
      '~~~',
    ],
    ...[
      '- item',
      '  - nested',
      '1. one',
      '> quote',
      '    indented',
      '<!--',
      '-->',
      '| a | b |',
      'key: value',
      'name: x',
      '{{ braces }}',
    ],
    ...[
      'Run `npm test`.',
      'trailing  ',
      '@scope/pkg',
      '\\',
      '"',
      '%YAML',
      '...',
      '\u00a0',
      '\u2028',
      '\u001b[0m',
      '😀',
    ],
  ),
  fc.string({ maxLength: 12 }),
);

/** Markdown as awkward as people write it. */
export const markdown = fc
  .tuple(fc.array(line, { maxLength: 14 }), fc.constantFrom('\n', '\n', ''))
  .map(([lines, end]) => lines.join('\n') + end);
