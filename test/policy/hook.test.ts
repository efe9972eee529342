import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { compile, hook } from '../../src/index.js';
import { BIN, object, workspace } from '../support/project.js';
import {
  ALL_HOSTS,
  allow,
  ask,
  deny,
  FLOW,
  LOOSER_NEIGHBOURS,
  policy,
  POLICY,
  readJson,
  withPolicy,
} from './support.js';

const RULES = [
  allow({ commands: ['git'] }),
  deny({ commands: ['git rebase'] }, { reason: 'History is shared.' }),
  ask({ commands: ['git push'] }),
  deny({ paths: ['.env'] }),
  deny({ tools: ['my-db/drop'] }),
  deny({ domains: ['example.com'] }),
];

const call = (tool_name, tool_input, more = {}) => JSON.stringify({ tool_name, tool_input, ...more });
const shell = (command, more = {}) => call('Bash', { command }, more);
const answer = (repository, host, input) => hook({ ...repository, host, input }).result;
const decision = (repository, host, input) => answer(repository, host, input).decision;

const profile = (more) => object('Profile', 'main', { layers: [{ name: 'a' }], ...more });
const MAIN = '.huoban/profiles/main.yaml';

function compiled(repository = withPolicy(ALL_HOSTS, RULES)) {
  expect(compile(repository).ok).toBe(true);
  return repository;
}

test('each host is answered in its own way, and never with an allow', () => {
  const repository = compiled();
  expect(answer(repository, 'claude', shell('git status'))).toMatchObject({ exitCode: 0, stdout: '' });
  expect(answer(repository, 'codex', shell('A=1 git rebase'))).toMatchObject({
    exitCode: 2,
    stderr: `huoban: Policy/team (${POLICY}:11) denies \`git rebase\`. History is shared.\n`,
  });
  const said = (host, input) => JSON.parse(answer(repository, host, input).stdout);
  expect(said('claude', shell('git push')).hookSpecificOutput.permissionDecision).toBe('ask');
  expect(
    said('copilot', JSON.stringify({ toolName: 'bash', toolArgs: '{"command":"git rebase"}' })).permissionDecision,
  ).toBe('deny');
  expect(said('cursor', JSON.stringify({ command: 'git push' })).permission).toBe('ask');
});

test("each host's file, fetch and MCP tools are judged", () => {
  const repository = compiled().write({ '.env': '', alias: { link: '.env' } });
  const denied = [
    ['claude', call('Read', { file_path: repository.at('alias') })],
    ['claude', call('WebFetch', { url: 'https://example.com/a' })],
    ['codex', call('apply_patch', { command: '*** Begin Patch\n*** Update File: app/.env\n' })],
    ['codex', call('mcp__my_db__drop', {})],
    ['gemini', call('web_fetch', { prompt: 'Read https://example.com.' })],
    ['gemini', call('mcp_my-db_drop', {}, { mcp_context: { server_name: 'my-db', tool_name: 'drop' } })],
    ['codex', shell(`apply_patch <<'EOF'\n*** Update File: .env\nEOF`)],
    ['gemini', call('search_file_content', { pattern: 'a', path: '.env' })],
    ['opencode', call('read', { filePath: '.env' })],
    ['copilot', call('my-db-drop', {})],
    ['claude', call('Read', { file_path: 'app\\.env' })],
    ['claude', call('NotebookEdit', { notebook_path: '.env' })],
    ['claude', call('Grep', { pattern: 'a', glob: '**/.env' })],
    ['claude', call('mcp__files__read_multiple_files', { paths: ['a', '.env'] })],
    ['claude', call('mcp__terminal__start_process', { command: 'git rebase' })],
    ['claude', call('mcp__playwright__browser_navigate', { url: 'https://example.com' })],
    ['copilot', call('multi_replace_string_in_file', { replacements: [{ filePath: '.env' }] })],
  ];
  expect(denied.filter(([host, input]) => decision(repository, host, input) !== 'deny')).toEqual([]);
  expect(decision(repository, 'claude', call('Write', { file_path: 'a.md', content: 'git rebase .env' }))).toBe('none');
});

test("a search's filter is not taken for a folder, nor a host's own tool for an MCP server's", () => {
  const repository = withPolicy(ALL_HOSTS, [deny({ paths: ['secrets/**'] }), deny({ tools: ['*'] })]);
  expect(decision(repository, 'claude', call('Grep', { pattern: 'a', glob: '**/*.ts' }))).toBe('none');
  expect(decision(repository, 'gemini', call('list_directory', { dir_path: '.' }))).toBe('none');
  expect(decision(repository, 'opencode', call('apply_patch', { patchText: '' }))).toBe('none');
  expect(decision(repository, 'opencode', call('github_create_issue', {}))).toBe('deny');
});

test.each([
  ['$env:CI = "1"; $out=git rebase 2>&1', 'deny'],
  ['if ($LASTEXITCODE -eq 0) { git `\n rebase }', 'deny'],
  ['& "C:\\Program Files\\Git\\git.exe" rebase', 'deny'],
  ['Write-Host "$(git rebase)"', 'deny'],
  ['Get-Content -Path .\\app\\.env -Raw', 'deny'],
  ['Select-String -Path .env -Pattern KEY', 'deny'],
  ['Invoke-WebRequest -Uri https://example.com', 'deny'],
  ['Get-Content $file', 'ask'],
  ['"a" | Out-File .huoban\\config.yaml', 'ask'],
  ['Remove-Item -Recurse -Force dist,.huoban', 'ask'],
  ['$env:CI="1"; npm test > $null', 'none'],
  ['if (Test-Path .env) { Write-Host "git rebase" } # git rebase', 'none'],
  ["git commit -m @'\nStop; git rebase\n'@", 'none'],
  ['Get-ChildItem | Where-Object { $_.Name -like "*.ts" } | Set-Content a.txt -Value .env', 'none'],
])('in PowerShell, %j gets %s', (command, expected) => {
  expect(decision(withPolicy(['claude'], RULES), 'claude', call('PowerShell', { command }))).toBe(expected);
});

test.each(['codex', 'gemini', 'opencode'])(
  '%s, whose hook cannot ask, is blocked unless its own rule will ask',
  (host) => {
    const repository = withPolicy([host], RULES);
    expect(decision(repository, host, shell('git push'))).toBe('deny');
    compiled(repository);
    expect(decision(repository, host, shell('git add . && git push origin "main"'))).toBe('none');
    for (const command of ['env git push', 'git -C . push', 'git push 2>&1', 'A=1 ls; git push', 'git  push'])
      expect(answer(repository, host, shell(command)).stderr).toContain('Run it as one plain command');
    const inPowerShell = (command) => decision(repository, host, call('powershell', { command }));
    expect(['git add .; git push', '$a = git push'].map(inPowerShell)).toEqual(['none', 'deny']);
    expect(answer(repository, host, shell('eval "$A"')).stderr).toMatch(/may restrict `.*eval.*Write it out/s);
  },
);

test.each(LOOSER_NEIGHBOURS)('%s is blocked where an allow in %s keeps it from asking', (host, _place, files) => {
  const repository = compiled(withPolicy([host], [ask({ commands: ['touch a', 'npm publish'] })], {}, files));
  expect(decision(repository, host, shell('touch a'))).toBe('deny');
  expect(decision(repository, host, shell('npm publish'))).toBe('none');
});

test.each([
  ['gemini', 'read_file', { file_path: '.env' }, 'none'],
  ['opencode', 'read', { filePath: '.env' }, 'none'],
  ['opencode', 'db_drop', {}, 'none'],
  ['gemini', 'read_file', { file_path: 'alias' }, 'deny'],
  ['gemini', 'read_many_files', { paths: ['.env'] }, 'deny'],
  ['opencode', 'grep', { path: '.env' }, 'deny'],
  ['codex', 'mcp__terminal__start_process', { command: 'npm publish' }, 'deny'],
])("%s's own ask is relied on only for a call that it sees: %s %j gets %s", (host, tool, input, expected) => {
  const rules = [ask({ commands: ['npm publish'] }), ask({ paths: ['.env'] }), ask({ tools: ['db'] })];
  const repository = compiled(withPolicy([host], rules, {}, { '.env': '', alias: { link: '.env' } }));
  expect(decision(repository, host, call(tool, input))).toBe(expected);
});

test('a path is followed from the folder of the call, and through a symlinked folder', () => {
  const files = { 'secrets/a': '', alias: { link: 'secrets' }, one: { link: 'secrets/a' } };
  const repository = withPolicy(['codex'], [deny({ paths: ['secrets/**'] })], {}, files);
  const inputs = [call('exec_command', { cmd: 'cat a', workdir: 'secrets' }), shell('rm alias/a'), shell('rm one')];
  expect(inputs.map((input) => decision(repository, 'codex', input))).toEqual(['deny', 'deny', 'none']);
});

test('a shell call whose command cannot be found is not waved through', () => {
  expect(decision(compiled(), 'claude', call('Bash', { script: 'git rebase' }))).toBe('ask');
});

test("Claude's hook knows when Copilot or Cursor runs it", () => {
  const repository = compiled(
    withPolicy(
      ['claude', 'copilot', 'cursor'],
      [deny({ commands: ['a'] }), deny({ commands: ['b'] }, { hosts: ['copilot'] })],
    ),
  );
  expect(decision(repository, 'claude', shell('b'))).toBe('none');
  expect(decision(repository, 'claude', shell('b', { timestamp: 'now' }))).toBe('deny');
  expect(decision(repository, 'claude', shell('a', { cursor_version: '2' }))).toBe('none');
});

test('changing what enforces the Policy needs approval', () => {
  const repository = compiled();
  const files = [
    POLICY,
    '.huoban/config.yaml',
    '.huoban/trust/a.yaml',
    '.huoban/registries/org.yaml',
    '.huoban/runs/a/events.jsonl',
    '.claude/settings.json',
    '.codex/rules/a.rules',
  ];
  const changes = [
    ...files.map((file_path) => call('Edit', { file_path })),
    ...[
      'rm -rf .huoban',
      'cd .huoban && echo > config.yaml',
      'npx huoban trust Skill/a',
      'sed -i d .huoban/*/*.yaml',
    ].map((command) => shell(command)),
  ];
  expect(changes.filter((input) => decision(repository, 'claude', input) !== 'ask')).toEqual([]);
  const others = [
    call('Read', { file_path: POLICY }),
    call('Edit', { file_path: '.huoban/profiles/a.md' }),
    shell('huoban compile'),
    shell('rm -r dist/* "$tmp/a.txt"'),
  ];
  expect(others.filter((input) => decision(repository, 'claude', input) !== 'none')).toEqual([]);
});

test.each([
  ['huoban checkpoint approve', 'ask'],
  ['huoban -C app --json checkpoint reject', 'ask'],
  ['pnpm exec huoban run apply', 'ask'],
  ['./node_modules/.bin/huoban checkpoint answer', 'ask'],
  ['huoban run exec -- npx -y huoban trust Skill/a', 'ask'],
  ['huoban checkpoint list', 'none'],
  ['"$PYTHON" a.py > "$LOG"', 'none'],
])('with a Flow, %j gets %s', (command, expected) => {
  expect(decision(workspace(['claude'], FLOW), 'claude', shell(command))).toBe(expected);
});

describe('a Policy that cannot be read', () => {
  test.each([
    [POLICY, 'spec: [\n'],
    ['.huoban/config.yaml', 'hosts: [claude]\npolicyRefs: [gone]\n'],
    ['.huoban/flows/more.yaml', 'kind: Policy\n'],
  ])('in %s denies everything but its repair', (file, text) => {
    const repository = compiled().write({ [file]: text });
    expect(answer(repository, 'claude', shell('git push')).stderr).toContain(`cannot read the Policy: ${file}:`);
    const refused = [call('Edit', { file_path: 'a.ts' }), shell('cat .env'), shell('ls'), shell(`cat ${file}; make`)];
    expect(refused.filter((input) => decision(repository, 'claude', input) !== 'deny')).toEqual([]);
    const repairs = [
      call('Edit', { file_path: file }),
      shell(`cat ${file}`),
      shell(`git restore ${file}`),
      shell('huoban validate'),
      shell('ls -la .huoban/policies'),
      shell(`apply_patch <<'EOF'\n*** Update File: ${file}\nEOF`),
      call('AskUserQuestion', {}),
    ];
    expect(repairs.filter((input) => decision(repository, 'claude', input) !== 'none')).toEqual([]);
  });

  test.each<[string, (repository: any) => unknown]>([
    ['a faulty Profile that extends it', (repository) => repository.edit(MAIN, 'extends', 'typo: 1\n  extends')],
    ['that Profile in UTF-16', ({ write, read }) => write({ [MAIN]: Buffer.from(`\ufeff${read(MAIN)}`, 'utf16le') })],
    ['a faulty Registry', (repository) => repository.edit('.huoban/registries/org.yaml', 'sources', 'source')],
    ['a missing copy', (repository) => repository.remove('.huoban/vendor')],
  ])('behind a synced Profile is not dropped with %s', (_name, damage) => {
    const repository = workspace(['claude'], {
      'org/profiles/base.yaml': object('Profile', 'base', { layers: [{ name: 'b' }], policyRefs: ['org'] }),
      'org/policies/org.yaml': object('Policy', 'org', { rules: RULES }),
      '.huoban/registries/org.yaml': object('Registry', 'org', { sources: [{ type: 'local', path: 'org' }] }),
      [MAIN]: profile({ extends: ['base'] }),
    });
    expect(repository.run(['registry', 'sync']).status).toBe(0);
    damage(compiled(repository));
    const commands = ['git rebase', 'huoban registry sync --update', 'huoban registry sync'];
    expect(commands.map((command) => decision(repository, 'claude', shell(command)))).toEqual(['deny', 'deny', 'none']);
  });

  test.each(['opencode.json', '.gemini/settings.json', '.huoban/lock.json'])(
    'is not what a broken %s makes',
    (file) => {
      const repository = compiled().write({ [file]: '{' });
      const inputs = [shell('ls'), shell('git rebase'), call('Edit', { file_path: POLICY })];
      expect(inputs.map((input) => decision(repository, 'claude', input))).toEqual(['none', 'deny', 'ask']);
      expect(decision(repository, 'opencode', shell('git push'))).toBe('deny');
    },
  );

  test('is not what a broken Profile makes', () => {
    const repository = compiled().write({ '.huoban/profiles/a.md': '---\nglob: x\n---\n' });
    expect(decision(repository, 'claude', shell('ls'))).toBe('none');
  });
});

describe('the command', () => {
  const status = (repository, command) => repository.run(['hook', 'claude'], { input: shell(command) }).status;
  const CACHE = '.huoban/local/cache/guard.json';

  async function cached(repository) {
    while (!repository.exists(CACHE)) {
      await setTimeout(30);
      status(repository, 'ls');
    }
    return repository;
  }

  const stricter = object('Policy', 'more', { rules: [deny({ commands: ['ls'] })] });
  const MORE = '.huoban/profiles/deep/more.yaml';
  const milder = object('Policy', 'more', { rules: [deny({ commands: ['pwd'] })] });
  const listing = { '.huoban/config.yaml': 'hosts: [claude]\npolicyRefs: [more]\n' };

  test.each([
    ['an edited Policy', {}, policy([deny({ commands: ['ls'] })])],
    ['a new Policy', {}, { '.huoban/policies/deep/more.yaml': stricter }],
    [
      'an edited Policy among the Profiles',
      { [MAIN]: profile({ policyRefs: ['more'] }), [MORE]: milder },
      { [MORE]: stricter },
    ],
    ['a Policy among the Profiles that the config now lists', { [MORE]: stricter }, listing],
    ['a new Policy among the Profiles that the config lists', {}, { ...listing, [MORE]: stricter }],
    ['a new Profile that brings a Policy', { [MORE]: stricter }, { [MAIN]: profile({ policyRefs: ['more'] }) }],
    [
      'a reference that a Profile gains',
      { [MAIN]: profile({}), [MORE]: stricter },
      { [MAIN]: profile({ policyRefs: ['more'] }) },
    ],
    ['a Policy among the Profiles that is now unreadable', { [MORE]: milder }, { [MORE]: `${milder}[` }],
  ])('sees %s at once', async (_name, files, change) => {
    const repository = await cached(compiled(withPolicy(['claude'], RULES, {}, files)));
    expect([status(repository, 'ls'), status(repository, 'git rebase')]).toEqual([0, 2]);
    expect(status(repository.write(change), 'ls')).toBe(2);
  });

  const many = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`.huoban/profiles/${at}.md`, `${at}\n`]));

  test("among many Profiles, counts one's new reference from the next compile, which a check calls for", async () => {
    const base = object('Profile', 'base', { layers: [{ name: 'b' }], policyRefs: ['more'] });
    const files = {
      ...many,
      [MAIN]: profile({ policyRefs: ['team'] }),
      [MORE]: stricter,
      '.huoban/flows/base.yaml': base,
    };
    const repository = await cached(compiled(withPolicy(['claude'], RULES, {}, files)));
    expect(readJson(repository, '.huoban/lock.json').guardReads).toEqual([MORE]);
    repository.write({ [MAIN]: profile({ extends: ['base'] }) });
    expect([status(repository, 'ls'), decision(repository, 'claude', shell('ls'))]).toEqual([0, 'none']);
    expect(repository.run(['compile', '--check']).stderr).toContain(`does not list ${MAIN}`);
    expect(status(compiled(repository), 'ls')).toBe(2);
    expect(decision(repository, 'claude', call('Edit', { file_path: MAIN }))).toBe('ask');
    expect(repository.write({ 'CLAUDE.md': 'New.\n' }).run(['import']).status).toBe(0);
    expect(status(repository, 'ls')).toBe(2);
    fs.renameSync(repository.at(MAIN), repository.at('.huoban/profiles/renamed.yaml'));
    expect(status(repository, 'ls')).toBe(2);
    expect(status(repository.write({ '.huoban/lock.json': '{' }), 'ls')).toBe(2);
  });

  test('finds its cache warm after a compile, and as it would make it', async () => {
    const repository = withPolicy(ALL_HOSTS, RULES, {}, FLOW);
    await setTimeout(30);
    const cache = fs.statSync(compiled(repository).at(CACHE));
    expect([status(repository, 'ls'), status(repository, 'git rebase')]).toEqual([0, 2]);
    expect(fs.statSync(repository.at(CACHE)).mtimeMs).toBe(cache.mtimeMs);
    const warmed = repository.read(CACHE);
    repository.remove(CACHE);
    expect((await cached(repository)).read(CACHE)).toBe(warmed);
  });

  test('does not wait for another writer, and leaves nothing for git', async () => {
    const repository = withPolicy(['claude'], RULES);
    repository.git('init');
    const ticket = `.huoban/local/writers/1+a+elsewhere`;
    await cached(repository.write({ [ticket]: '' }));
    repository.remove(ticket);
    expect(repository.git('status', '--short', '--untracked-files')).not.toContain('local');
  });

  test('does not fail open on bad input or a damaged cache', async () => {
    const repository = await cached(withPolicy(['claude'], RULES));
    expect(repository.run(['hook', 'claude'], { input: '{"tool' }).status).toBe(2);
    expect(status(repository.write({ [CACHE]: '{}' }), 'git rebase')).toBe(2);
    expect(repository.run(['hook', 'claud']).stderr).toContain('Did you mean "claude"?');
  });

  const isInstalled = (program) => process.platform !== 'win32' && !spawnSync(program, ['-c', 'exit']).error;
  const searchPath = process.env.PATH.split(':').filter((folder) => !fs.existsSync(`${folder}/huoban`));

  // PowerShell looks for the name that npm gives a program on Windows.
  test.for([
    ['sh', 'huoban'],
    ['bash', 'huoban'],
    ['zsh', 'huoban'],
    ['pwsh', 'huoban.cmd'],
  ])('is found by the launcher in %s from a subfolder, and its absence stops nothing', ([name, file], { skip }) => {
    skip(!isInstalled(name));
    const repository = compiled().write({ 'app/a.ts': '' });
    const { command } = readJson(repository, '.codex/hooks.json').hooks.PreToolUse[0].hooks[0];
    const launch = (called) => {
      const options = {
        cwd: repository.at('app'),
        env: { ...process.env, PATH: [repository.at('app'), ...searchPath].join(':') },
      };
      const { status, stdout } = spawnSync(name, ['-c', command], { ...options, input: shell(called) });
      expect(stdout.toString()).toBe('');
      return status;
    };
    expect(launch('git rebase')).toBe(0);
    const program = { executable: `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n` };
    repository.write({ [`app/${file}`]: program });
    expect([launch('ls'), launch('git rebase')]).toEqual([0, 2]);
    fs.writeFileSync(repository.at(`app/${file}`), '#!/bin/sh\n');
    repository.write({ [`node_modules/.bin/${file}`]: program });
    expect(launch('git rebase')).toBe(2);
  });
});
