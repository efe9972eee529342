import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { compile, importEdits, share } from '../../src/index.js';
import { adopted, expectRestored, json, SIX, succeeds } from './support.js';

const oneOf = fc.constantFrom;
const some = (model) => fc.record(model, { requiredKeys: [] });
const merged = (...parts) => fc.tuple(...parts).map((maps) => Object.assign({}, ...maps));
const filesAt = (paths, content) => fc.dictionary(oneOf(...paths), content, { maxKeys: 3 });

const text = oneOf('a', '${V}', '$V', '${env:V}', '{env:V}', '${V:-d}', '${workspaceFolder}/x', 'x: "y" #');
const texts = fc.dictionary(oneOf('V', 'W'), text);
const server = fc.oneof(
  merged(
    fc.constant({ command: 'serve' }),
    some({ type: oneOf('stdio'), args: fc.array(text, { maxLength: 2 }), env: texts, cwd: text }),
  ),
  merged(
    fc.constant({ url: 'https://example.com' }),
    some({ type: oneOf('http', 'sse'), headers: texts, disabled: fc.boolean() }),
  ),
);
const servers = filesAt(
  ['.mcp.json', '.cursor/mcp.json', '.github/mcp.json', '.qwen/settings.json', '.roo/mcp.json', '.trae/mcp.json'],
  fc.dictionary(oneOf('m', 'n'), server, { minKeys: 1 }).map((mcpServers) => json({ mcpServers })),
);

const handler = merged(
  fc.record({ type: oneOf('command'), command: oneOf('a', 'b') }),
  some({ timeout: oneOf(5, 0.5, 5000) }),
);
const group = merged(
  fc.record({ hooks: fc.array(handler, { minLength: 1, maxLength: 2 }) }),
  some({ matcher: oneOf('', '*', 'Bash', 'replace') }),
);
const groups = fc.uniqueArray(group, { minLength: 1, maxLength: 2, selector: (item) => JSON.stringify(item) });
const hooks = filesAt(
  ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json'],
  fc
    .dictionary(oneOf('PreToolUse', 'BeforeTool', 'SessionStart'), groups, { minKeys: 1 })
    .map((events) => json({ hooks: events })),
);

const fields = merged(
  fc.record({ description: oneOf('D', 'Use when: x', '') }),
  some({
    name: oneOf('x', 'X y'),
    tools: oneOf('Read', ['read', 'other'], [], { bash: false }),
    model: oneOf('opus', null),
    readonly: fc.boolean(),
  }),
);
const documents = filesAt(
  ['.claude', '.cursor', '.opencode']
    .flatMap((folder) => [`${folder}/agents/x.md`, `${folder}/commands/x.md`, `${folder}/skills/x/SKILL.md`])
    .concat(
      '.github/agents/x.agent.md',
      '.github/agents/x.md',
      '.gemini/agents/x.md',
      '.agents/skills/x/SKILL.md',
      '.github/prompts/x.prompt.md',
    ),
  fc.tuple(fields, oneOf('A\n', '$ARGUMENTS', '')).map(([header, body]) => `---\n${stringify(header)}---\n${body}`),
);

test('whatever hosts have is adopted with no diff, comes back, and can be shared', () => {
  const property = fc.property(merged(servers, hooks, documents, documents), (files) => {
    const repository = adopted(files);
    expect(repository.outcome.diagnostics.filter(({ code }) => code === 'not-adopted')).toEqual([]);
    expectRestored(repository);
    expect(succeeds(importEdits(repository)).result.written).toEqual([]);
    repository.write({
      '.huoban/config.yaml': `hosts: [${[...new Set([...SIX, ...repository.outcome.result.hosts])].join(', ')}]\n`,
    });
    succeeds(share(repository));
    succeeds(compile(repository));
    succeeds(compile({ ...repository, check: true }));
  });
  fc.assert(property, { seed: 4, numRuns: 12, endOnFailure: true });
});
