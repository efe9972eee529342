import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { compile, importEdits, share } from '../../src/index.js';
import { codesOf, workspace } from '../support/project.js';
import { adopted, compiled, expectRestored, lossesOf, SIX, skill, sourcesIn, succeeds, valuesIn } from './support.js';

const AGENT = '.huoban/agents/a.md';
const agent = (more, body = 'Review.\n') => ({ [AGENT]: skill('a', body, `${more}\n`) });

describe('subagents', () => {
  test('tools as text and as a list mean the same', () => {
    const hosts = ['gemini', 'copilot', 'cursor', 'opencode', 'codex'];
    const [text, list] = ['tools: Read, Grep', 'tools: [Read, Grep]'].map((tools) => compiled(hosts, agent(tools)));
    expect(text.hostFiles()).toEqual(list.hostFiles());
    expect(valuesIn(text, '.gemini/agents/a.md').tools).toEqual(['read_file', 'read_many_files', 'grep_search']);
    expect(valuesIn(text, '.github/agents/a.agent.md').tools).toEqual(['read', 'search']);
    expect(valuesIn(text, '.cursor/agents/a.md').readonly).toBe(true);
    const { permission } = valuesIn(text, '.opencode/agents/a.md');
    expect(permission).toMatchObject({ bash: 'deny', edit: 'deny', glob: 'deny' });
    expect(Object.values(permission)).not.toContain('allow');
    expect(permission.read).toBeUndefined();
    expect(lossesOf(text.outcome)).toEqual(['codex', 'cursor'].map((host) => `${host} loss-tool-restriction`));
  });

  test.each([
    'tools: Read, Bash(git log *)',
    'disallowedTools: Bash(rm *)',
    'tools: Read, Bash\ndisallowedTools: Bash',
    'tools: []',
  ])('`%s` never becomes the whole shell', (limit) => {
    const repository = compiled(['gemini', 'copilot', 'opencode'], agent(limit));
    expect(valuesIn(repository, '.gemini/agents/a.md').tools).not.toContain('run_shell_command');
    expect(valuesIn(repository, '.github/agents/a.agent.md').tools).not.toContain('execute');
    expect(valuesIn(repository, '.opencode/agents/a.md').permission.bash).toBe('deny');
  });

  test('strict fails on a lost limit, and writes nothing', () => {
    const repository = workspace(['codex'], agent('tools: Read'));
    expect(compile({ ...repository, strict: true }).ok).toBe(false);
    expect(repository.hostFiles()).toEqual({});
  });

  test('Copilot gets the file of Claude Code, and no second one', () => {
    expect(Object.keys(compiled(['claude', 'copilot'], agent('color: red')).hostFiles())).toEqual([
      '.claude/agents/a.md',
    ]);
  });

  test.each(["a '''\nb\n", 'back\\slash "q"\n[table]\n', "x\nends with '", '---\nkey: value\n---\n'])(
    'the text %j stays text',
    (body) => {
      const repository = compiled(['codex', 'gemini'], agent('tools: Read', body));
      expect(valuesIn(repository, '.codex/agents/a.toml').developer_instructions).toBe(body);
      expect(valuesIn(repository, '.gemini/agents/a.md').body).toBe(body);
    },
  );

  test("each host's own form comes back, and one text is stored once", () => {
    const repository = adopted({
      '.claude/agents/a.md': skill('a', 'Review.\n', 'model: opus\n'),
      '.github/agents/a.md': '---\ndescription: About a\ntarget: vscode\n---\nReview.\n',
      '.codex/agents/a.toml':
        'name = "a"\ndescription = "About a"\ndeveloper_instructions = "Review.\\n"\n[features]\napps = false\n',
      '.opencode/agent/a.md': '---\ndescription: About a\ntemperature: 0.1\n---\nReview.\n',
      '.github/agents/plan.agent.md':
        "---\nname: Plan Things\ndescription: P\ntools: ['codebase', 'read', 'github/*']\n---\nPlan.\n",
      '.gemini/agents/g.md': skill('g', 'G.\n', 'tools: [read_file]\nmax_turns: 3\n'),
      '.cursor/agents/c.md': skill('c', 'C.\n', 'readonly: true\n'),
      '.claude/agents/team/b.md': '---\ndescription: Use when: editing tests\n---\nB.\n',
    });
    expect(sourcesIn(repository).filter((file) => file.startsWith('agents/'))).toEqual(
      ['a', 'c', 'g', 'plan', 'team/b'].map((name) => `agents/${name}.md`),
    );
    expectRestored(repository);
    expect(parse(repository.read('.claude/agents/team/b.md').split('---\n')[1])).toEqual({
      description: 'Use when: editing tests',
    });
  });

  test('a limit from another host reaches Claude Code, or is a loss', () => {
    const repository = adopted({
      'CLAUDE.md': 'Hi\n',
      '.opencode/agents/a.md':
        '---\ndescription: D\nmode: subagent\npermission:\n  edit: deny\n  bash: {"git push": deny}\n---\nReview.\n',
    });
    succeeds(share(repository));
    expect(lossesOf(succeeds(compile(repository)))).toContain('claude loss-tool-restriction');
    expect(valuesIn(repository, '.claude/agents/a.md')).toMatchObject({
      name: 'a',
      disallowedTools: 'Bash, Edit, Write',
    });
  });

  test('a README is named and left alone', () => {
    const repository = adopted({ '.claude/agents/README.md': '# Agents\n', '.claude/agents/a.md': skill('a') });
    expect(repository.outcome.diagnostics).toMatchObject([{ code: 'not-adopted', file: '.claude/agents/README.md' }]);
    expect(sourcesIn(repository)).toEqual(['agents/a.md']);
  });

  test('an edit in a translation keeps what that host never saw', () => {
    const repository = compiled(SIX, agent('tools: Read, Grep, Bash(git log *)\nmodel: opus'));
    repository.edit('.gemini/agents/a.md', '  - grep_search\n', '  - web_fetch\ntemperature: 0\n');
    repository.edit('.codex/agents/a.toml', 'Review.', 'Review well.');
    succeeds(importEdits(repository));
    expect(valuesIn(repository, AGENT)).toMatchObject({
      tools: 'Read, Bash(git log *), WebFetch',
      model: 'opus',
      body: 'Review well.\n',
    });
    succeeds(compile(repository));
    expect(valuesIn(repository, '.gemini/agents/a.md')).toMatchObject({ temperature: 0, body: 'Review well.\n' });
    expect(valuesIn(repository, '.claude/agents/a.md').temperature).toBeUndefined();
  });

  test("a host's spelling is given up when the source changes its meaning", () => {
    const repository = adopted({
      '.github/agents/a.agent.md': skill('a', 'A.\n', "tools: ['execute', 'read', 'codebase']\nmodel: gpt\n"),
    });
    repository.edit(AGENT, /tools: .*/, 'tools: Read');
    succeeds(compile(repository));
    expect(valuesIn(repository, '.github/agents/a.agent.md')).toMatchObject({ tools: ['read'], model: 'gpt' });
  });
});

describe('commands', () => {
  const COMMAND = '.huoban/commands/git/fix.md';

  test('Claude Code keeps every key, and each other host has a loss', () => {
    const text = '---\nargument-hint: [id]\nallowed-tools: Read\nmodel: haiku\n---\nFix $ARGUMENTS\n';
    const repository = compiled(SIX, { [COMMAND]: text });
    expect(repository.read('.claude/commands/git/fix.md')).toBe(text);
    expect(valuesIn(repository, '.gemini/commands/git/fix.toml')).toEqual({ prompt: 'Fix {{args}}\n' });
    expect(valuesIn(repository, '.github/prompts/git-fix.prompt.md')).toEqual({
      'argument-hint': '[id]',
      body: 'Fix ${input:arguments}\n',
    });
    expect(new Set(repository.outcome.diagnostics.map(({ host }) => host))).toEqual(new Set(SIX.slice(1)));
  });

  test('text that Gemini CLI would run is withheld from it', () => {
    const { hostFiles, outcome } = compiled(['gemini'], { [COMMAND]: 'Explain what !{rm -r x} does.\n' });
    expect([hostFiles(), lossesOf(outcome)]).toEqual([{}, ['gemini loss-unsupported']]);
  });

  test("each host's own form comes back", () => {
    const repository = adopted({
      '.claude/commands/a.md': '---\ndescription: A\n---\nFix $ARGUMENTS after !`git diff`\n',
      '.gemini/commands/a.toml': 'description = "A"\nprompt = "Fix {{args}} after !{git diff}\\n"\n',
      '.gemini/commands/b.toml': 'prompt = "Read @{docs/a.md} and !{echo {a,b}}, for $ARGUMENTS"\n',
      '.cursor/commands/c.md': '---\ndescription: C\n---\nPlain.\n',
      '.github/prompts/d.prompt.md': '---\nagent: ask\ntools: [read]\n---\nFor ${input:name}.\n',
      '.opencode/commands/e.md': '---\nagent: plan\n---\n$1\n',
    });
    expect(sourcesIn(repository).filter((file) => file.startsWith('commands/'))).toHaveLength(5);
    expect(lossesOf(compile(repository))).toEqual([]);
    expectRestored(repository);
  });

  test('an edit that cannot be translated back changes nothing', () => {
    const repository = compiled(['gemini'], { [COMMAND]: 'Write {{args}} literally.\n' });
    repository.edit('.gemini/commands/git/fix.toml', 'Write', 'Type');
    expect(codesOf(importEdits(repository))).toEqual(['import-conflict']);
    expect(repository.read(COMMAND)).toBe('Write {{args}} literally.\n');
  });
});

test.skipIf(process.platform === 'win32')("a subagent that is a symlink to another host's stays one", () => {
  const repository = adopted({
    '.claude/agents/a.md': skill('a', 'A.\n', 'tools: Read\nmodel: opus\n'),
    '.cursor/agents/a.md': { link: '../../.claude/agents/a.md' },
  });
  expect(sourcesIn(repository)).toEqual(['adapters/a.yaml', 'agents/a.md']);
  expectRestored(repository);
});

test('a group of tools that holds more than was allowed is a loss', () => {
  expect(lossesOf(compiled(['claude', 'copilot'], agent('tools: Read, Edit')).outcome)).toEqual([
    'copilot loss-tool-restriction',
  ]);
});

test('tools that only one host knows are named when its subagent is shared', () => {
  const repository = adopted({
    '.github/agents/a.agent.md': skill('a', 'Review.\n', 'tools: [read, runNotebooks]\n'),
    'CLAUDE.md': 'Be brief.\n',
  });
  succeeds(share(repository));
  const { diagnostics } = succeeds(compile(repository));
  expect(valuesIn(repository, '.claude/agents/a.md').tools).toBe('Read');
  expect(diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining('claude does not get runNotebooks'),
  ]);
});

test('Qwen Code and Roo Code get their own spellings', () => {
  const repository = compiled(['qwen', 'roo'], {
    ...agent('tools: Edit, mcp__db__query'),
    '.huoban/agents/none.md': skill('none', 'Think.\n', 'tools: []\n'),
    '.huoban/commands/git/fix.md': '---\ndescription: Fix\nargument-hint: [id]\n---\nFix $ARGUMENTS\n',
  });
  expect(valuesIn(repository, '.qwen/agents/a.md').tools).toEqual(['edit', 'mcp__db__query']);
  expect(repository.hostFiles()['.qwen/agents/none.md']).toBeUndefined();
  expect(valuesIn(repository, '.qwen/commands/git/fix.md')).toEqual({ description: 'Fix', body: 'Fix {{args}}\n' });
  expect(valuesIn(repository, '.roo/commands/git-fix.md')['argument-hint']).toBe('[id]');
});

describe('a command in a subfolder for one host, and with a hyphen for another', () => {
  const both = (text) =>
    adopted({ '.claude/commands/spec/apply.md': 'Apply.\n', '.cursor/commands/spec-apply.md': text });

  test('is stored once', () => {
    const repository = both('Apply.\n');
    expect(sourcesIn(repository)).toEqual(['adapters/spec-apply.yaml', 'commands/spec/apply.md']);
    expectRestored(repository);
  });

  test('stays two versions if the texts differ', () => {
    const repository = both('Apply it.\n');
    expect(codesOf(share(repository))).toEqual(['rival-versions']);
    expectRestored(repository);
  });
});

test('a README is no subagent or command, and only init mentions it', () => {
  const repository = adopted({
    '.claude/agents/README.md': '# Agents\n',
    '.claude/commands/README.md': '# Commands\n',
  });
  expect(codesOf(repository.outcome)).toEqual(['not-adopted', 'not-adopted']);
  expect(compile(repository).diagnostics).toEqual([]);
  expect(compiled(SIX, { '.huoban/agents/README.md': '# Agents\n' }).hostFiles()).toEqual({});
});

test('a tool that OpenCode denies for some arguments is denied to the hosts that it is shared with', () => {
  const repository = adopted({
    '.opencode/agents/a.md': '---\ndescription: A\npermission:\n  bash: {"*": deny, git diff: allow}\n---\nReview.\n',
    'CLAUDE.md': 'Be brief.\n',
  });
  expectRestored(repository);
  succeeds(share(repository));
  succeeds(compile(repository));
  expect(valuesIn(repository, '.claude/agents/a.md').disallowedTools).toBe('Bash');
});

test("a credential in a subagent's own server is an error that is not printed", () => {
  const source = agent('mcpServers: {db: {command: serve, env: {DB_PASSWORD: hunter22}}}');
  const outcome = compile(workspace(['claude'], source));
  expect(outcome.diagnostics).toMatchObject([{ code: 'literal-credential', file: AGENT, line: 4 }]);
  expect(JSON.stringify(outcome)).not.toContain('hunter22');
});

test("Cursor's subagents need no front matter", () => {
  const repository = adopted({ '.cursor/agents/a.md': 'Review.\n' });
  expect(repository.outcome.diagnostics).toEqual([]);
  expectRestored(repository);
});

test.each([
  ['[codebase, editFiles, runCommands, fetch]', 'Bash, Edit, Glob, Grep, Read, WebFetch'],
  ['[read/readFile, search/textSearch, read/problems, vscode/memory, github/*]', 'Grep, Read, mcp__github__*'],
])("Copilot's single tools %s reach Claude Code", (tools, expected) => {
  const text = `---\ndescription: Checks\ntools: ${tools}\n---\nCheck.\n`;
  const repository = adopted({ 'CLAUDE.md': 'Hi\n', '.github/agents/check.agent.md': text });
  succeeds(share(repository));
  succeeds(compile(repository));
  expect(valuesIn(repository, '.claude/agents/check.md').tools).toBe(expected);
  expect(repository.read('.github/agents/check.agent.md')).toBe(text);
});

test('tools that are parted by spaces limit a subagent as a list does', () => {
  const [spaced, list] = ['Bash(git push *) Edit', '["Bash(git push *)", Edit]'].map((tools) =>
    compiled(['gemini', 'opencode'], agent(`disallowedTools: ${tools}`)),
  );
  expect(spaced.hostFiles()).toEqual(list.hostFiles());
  expect(valuesIn(spaced, '.opencode/agents/a.md').permission).toEqual({ bash: 'deny', edit: 'deny' });
});

test("the arguments never complete Gemini CLI's syntax for a file or a shell command", () => {
  const repository = compiled(['gemini'], {
    '.huoban/commands/file.md': 'Review @$ARGUMENTS\n',
    '.huoban/commands/shell.md': 'Review merge request !$ARGUMENTS\n',
  });
  expect(Object.keys(repository.hostFiles())).toEqual(['.gemini/commands/file.toml']);
  expect(valuesIn(repository, '.gemini/commands/file.toml').prompt).toBe('Review {{args}}\n');
  expect(lossesOf(repository.outcome)).toEqual(['gemini loss-unsupported', 'gemini loss-unsupported']);
});
