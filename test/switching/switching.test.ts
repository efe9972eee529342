// Each JSON file is a small project after the real tool ran in it, with the tool's own sources:
// `rulesync generate && rulesync gitignore`, and `ruler apply --local-only --subagents`.
import fs from 'node:fs';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { readMarkdown } from '../../src/formats/front-matter.js';
import { compile, init, share } from '../../src/index.js';
import { project } from '../support/project.js';

const PEERS = [
  {
    name: 'rulesync-17.0.0',
    sources: ['.rulesync', 'rulesync.jsonc'],
    adopted: [
      '.cursor/rules/migrations.mdc',
      '.claude/commands/fix.md',
      '.qwen/agents/auditor.md',
      '.qwen/commands/fix.md',
      '.roo/commands/fix.md',
      '.claude/skills/release/scripts/notes.sh',
      '.claude/settings.json',
    ],
  },
  { name: 'ruler-0.3.44', sources: ['.ruler'], adopted: ['.gemini/settings.json', '.junie/guidelines.md'] },
];
const ADOPTED_FROM_BOTH = [
  'AGENTS.md',
  'CLAUDE.md',
  '.mcp.json',
  '.codex/config.toml',
  '.codex/agents/auditor.toml',
  '.agents/skills/release/SKILL.md',
];

function meaningOf(file, text) {
  if (/\.jsonc?$/.test(file)) return parseJsonc(text);
  if (file.endsWith('.toml')) return structuredClone(parseToml(text));
  if (!/\.mdc?$/.test(file)) return text;
  const { fields, body } = readMarkdown(file, text);
  return { fields, body };
}

/** Each value with the keys that lead to it. Positions in lists do not count. */
const entriesOf = (value, keys = '') =>
  typeof value === 'object'
    ? Object.entries(value).flatMap(([key, item]) => entriesOf(item, Array.isArray(value) ? keys : `${keys}/${key}`))
    : [`${keys}=${value}`];

const isSettings = (file) => /\.jsonc?$|config\.toml$/.test(file);

describe.each(PEERS)('switching from $name', ({ name, sources, adopted }) => {
  function switched() {
    const app = project(JSON.parse(fs.readFileSync(new URL(`${name}.json`, import.meta.url), 'utf8')));
    app.git('init', '-q');
    app.remove(...sources);
    const before = app.hostFiles();
    expect(init(app).ok).toBe(true);
    return { app, before };
  }

  test('changes no host file', () => {
    const { app, before } = switched();
    expect(compile({ ...app, check: true }).diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(compile(app).ok).toBe(true);
    expect(app.hostFiles()).toEqual(before);
  });

  test('can write the adopted files again', () => {
    const { app, before } = switched();
    const owned = compile({ ...app, check: true }).result!.files.map(({ path }) => path);
    expect(owned).toEqual(expect.arrayContaining([...ADOPTED_FROM_BOTH, ...adopted]));
    app.remove(...owned);
    expect(compile(app).ok).toBe(true);
    for (const file of owned) {
      const [was, is] = [meaningOf(file, before[file]), meaningOf(file, app.read(file))];
      // Of a settings file huoban owns entries, not the whole.
      if (isSettings(file))
        expect(entriesOf(was), file).toEqual(expect.arrayContaining(entriesOf({ ...is, $schema: {} })));
      else expect(is, file).toEqual(was);
    }
    expect(JSON.parse(app.read('.mcp.json'))).toEqual(JSON.parse(before['.mcp.json']!));
  });

  test('can then share everything with every host', () => {
    const { app } = switched();
    expect(share(app).result).not.toBeNull();
    expect(compile(app).ok).toBe(true);
  });
});
