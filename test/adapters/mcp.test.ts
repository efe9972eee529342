import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { compile, importEdits, share, validate } from '../../src/index.js';
import { findCredential, redactSecrets } from '../../src/standard/secrets.js';
import { codesOf, workspace } from '../support/project.js';
import {
  adapter,
  adopted,
  compiled,
  expectRestored,
  json,
  lossesOf,
  SIX,
  skill,
  sourcesIn,
  succeeds,
  valuesIn,
} from './support.js';

const SECRET = 'q8Zr41mTx07LkWv2';
const URL = 'https://example.com/mcp';
const server = (source, spec = {}, metadata = {}) => adapter('m', { type: 'mcp', ...source }, spec, metadata);
const servers = (mcpServers) => json({ mcpServers });

describe('compile', () => {
  test("a bearer token gets each host's own spelling", () => {
    const repository = compiled(
      SIX,
      server({ url: URL, headers: { Authorization: 'Bearer ${TOKEN}', 'X-Team': '${TEAM}' } }),
    );
    const headers = (token, team) => ({ Authorization: `Bearer ${token}`, 'X-Team': team });
    expect(valuesIn(repository, '.mcp.json').mcpServers.m).toEqual({
      type: 'http',
      url: URL,
      headers: headers('${TOKEN}', '${TEAM}'),
    });
    expect(valuesIn(repository, '.gemini/settings.json').mcpServers.m).toEqual({
      httpUrl: URL,
      headers: headers('${TOKEN}', '${TEAM}'),
    });
    expect(valuesIn(repository, '.cursor/mcp.json').mcpServers.m).toEqual({
      url: URL,
      headers: headers('${env:TOKEN}', '${env:TEAM}'),
    });
    expect(valuesIn(repository, 'opencode.json')).toEqual({
      $schema: 'https://opencode.ai/config.json',
      mcp: { m: { type: 'remote', url: URL, headers: headers('{env:TOKEN}', '{env:TEAM}') } },
    });
    expect(valuesIn(repository, '.codex/config.toml').mcp_servers.m).toEqual({
      url: URL,
      bearer_token_env_var: 'TOKEN',
      env_http_headers: { 'X-Team': 'TEAM' },
    });
    expect(repository.outcome.diagnostics).toEqual([]);
  });

  test.each([
    ['codex', { command: 'serve', args: ['${DIR}'] }, 'loss-variable', false],
    ['codex', { command: 'serve', env: { A: '${B}' } }, 'loss-variable', true],
    ['codex', { url: URL, transport: 'sse' }, 'loss-unsupported', false],
    ['cursor', { command: 'serve', args: ['${DIR:-.}'] }, 'loss-variable', true],
    ['kilo', { url: URL, headers: { Authorization: 'Bearer ${TOKEN}' } }, 'loss-variable', true],
    ['cline', { command: 'serve' }, 'loss-unsupported', false],
  ])('%s cannot say %j', (host, source, code, getsServer) => {
    const { outcome, hostFiles } = compiled([host], server(source));
    expect(lossesOf(outcome)).toEqual([`${host} ${code}`]);
    expect(Object.keys(hostFiles()).length > 0).toBe(getsServer);
  });

  test('no variable is expanded', () => {
    const repository = workspace(SIX, server({ command: 'serve', env: { TOKEN: '${TOKEN}' } }));
    const { status, stdout, stderr } = repository.run(['compile'], { env: { TOKEN: SECRET } });
    expect(status).toBe(0);
    expect(JSON.stringify([stdout, stderr, repository.snapshot(/^$/)])).not.toContain(SECRET);
  });

  test("the user's keys and servers stay while ours comes and goes", () => {
    const theirs = '{"theme":"dark","mcpServers":{"mine":{"command":"x"}}}';
    const repository = compiled(['gemini'], { '.gemini/settings.json': theirs, ...server({ command: 'serve' }) });
    expect(valuesIn(repository, '.gemini/settings.json')).toEqual({
      theme: 'dark',
      mcpServers: { mine: { command: 'x' }, m: { command: 'serve' } },
    });
    repository.remove('.huoban/adapters/m.yaml');
    succeeds(compile(repository));
    expect(repository.read('.gemini/settings.json')).toBe(theirs);
  });

  test('a file that is cut off is an error with its position, and nothing changes', () => {
    const repository = workspace(SIX, {
      '.mcp.json': '{\n  "mcpServers": {"a": {',
      '.huoban/skills/s/SKILL.md': skill('s'),
      ...server({ command: 'serve' }),
    });
    const before = repository.snapshot();
    expect(compile(repository).diagnostics).toMatchObject([{ code: 'syntax-error', file: '.mcp.json', line: 2 }]);
    expect(repository.snapshot()).toEqual(before);
  });
});

describe('credentials', () => {
  test.each([
    { env: { API_KEY: SECRET } },
    { env: { GITHUB_TOKEN: `\${T:-${SECRET}}` } },
    { env: { ANY: `ghp_${SECRET}${SECRET}` } },
    { env: { DATABASE_URL: `postgres://app:${SECRET}@db/app` } },
    { args: ['--api-key', SECRET] },
    { args: [`--token=${SECRET}`] },
    { args: ['-e', `DB_PASSWORD=${SECRET}`] },
    { args: ['--header', `Authorization: Bearer ${SECRET}`] },
    { url: `${URL}?x=1&api_key=${SECRET}` },
    { headers: { Authorization: `Bearer ${SECRET}` } },
    { headers: { 'X-Api-Key': SECRET } },
    { env: { DB_PASSWORD: 'pa$$word' } },
    { command: `curl -H 'Authorization: Bearer ${SECRET}' ${URL}` },
    { oauth: { clientSecret: SECRET } },
    { env: { DB_PASS: 'hunter' } },
    { env: { PASSWORD: '-hyphen' } },
    { env: { API_KEY_PROD: SECRET } },
    { env: { OPENAI_KEY: 'qzrmtxlkwvqzrmtxlkwvab' } },
    { env: { SEARCH: `tvly-dev-${SECRET}${SECRET}` } },
    { env: { SIGNER: `-----BEGIN PRIVATE KEY-----\n${SECRET}\n-----END PRIVATE KEY-----` } },
    { env: { HEADERS: JSON.stringify({ Authorization: `Bearer ${SECRET}` }) } },
    { env: { NOTIFY: `https://hooks.slack.com/services/T000/B000/${SECRET}` } },
    { args: ['--config', JSON.stringify({ apiKey: SECRET })] },
    { url: `https://${SECRET}${SECRET}@example.com/mcp` },
    { headers: { 'X-Proxy': `Bearer ${SECRET}` } },
    { env: { DB_PW: 'hunter' } },
    { env: { SERVICE_ROLE: `sb_secret_${SECRET}` } },
    { env: { SEARCH: SECRET + SECRET } },
    { url: `${URL}?ak=${SECRET}${SECRET}` },
    { command: 'mysql', args: ['-h', 'db', '-phunter'] },
    { command: ['sshpass', '-p', 'hunter', 'ssh', 'host'] },
    { command: 'npx', args: ['db-server', '-u', 'root', '-p', 'hunter'] },
    { command: 'mysqldump -uroot -phunter app' },
    { command: 'db-server --password hunter' },
    { command: 'PGPASSWORD=hunter psql' },
  ])('%j holds one, which is hidden when shown', (settings) => {
    expect(findCredential(settings)).toBeDefined();
    for (const text of [json(settings), JSON.stringify(settings), stringify(settings, { lineWidth: 0 })])
      expect(redactSecrets(text)).not.toMatch(new RegExp(`${SECRET}|hunter|hyphen|qzrm|\\$word`));
  });

  test.each([
    { env: { API_KEY: '${KEY}', TOKEN: '$TOKEN', PASSWORD: '{env:P}', SECRET: '${env:S}', KEY: '' } },
    {
      env: {
        MAX_TOKENS: '4096',
        TOKEN_FILE: 'token.txt',
        GOOGLE_APPLICATION_CREDENTIALS: './key.json',
        MONKEY: 'banana',
      },
    },
    { env: { API_KEY: '<your key>', TOKEN: 'YOUR_TOKEN_HERE' } },
    { args: ['-e', 'GITHUB_TOKEN', 'image', '--token', '${T}', '--no-auth', 'server.js', '--auth', '--verbose'] },
    { args: ['--header', 'Authorization: Bearer ${T}', '--header', 'Authorization:${T}'] },
    { url: 'https://app:${P}@example.com:8080/mcp?key=${K}' },
    { headers: { Authorization: 'ApiKey ${K}' }, env: { JIRA_PROJECT_KEY: 'PLATFORM' } },
    { command: "grep -E 'password: .+|API_KEY=.+' && echo 'secret: found'" },
    { bearer_token_env_var: 'MY_TOKEN', env_http_headers: { 'X-Api-Key': 'MY_KEY' } },
    { env: { GOOGLE_APPLICATION_CREDENTIALS: 'account.json', PRIVATE_KEY: 'C:\\keys\\app.pem', USE_TOKEN: 'enabled' } },
    { env: { SECRET_PROJECT: 'my-project-123456', TOKEN_URL: 'https://example.com/oauth2/token' } },
    { env: { A_KEY: 'A_KEY_HERE', API_KEY: 'REPLACE_ME', TOKEN: '{{TOKEN}}', SECRET: 'op://vault/item/field' } },
    { env: { ACCOUNT_ID: SECRET + SECRET, MODEL: 'model-4-5-20250101' }, args: [`image@sha256:${SECRET}${SECRET}`] },
    { command: 'TOKEN="$(gh auth token)" ./notify.sh' },
    {
      command: 'docker',
      args: ['run', '-u', 'node', '-p', '127.0.0.1:80:80', '--name', 'mysql', '-p', '3306', 'image'],
    },
    { command: 'npx', args: ['-y', '-p', 'mysql-server', 'serve', '-p', 'profile'] },
    { command: 'python', args: ['-u', 'server.py', '-p', 'profile'] },
    { command: 'mysql', args: ['-uroot', '-p${DB_PASSWORD}', '-p', '--batch'] },
    { command: 'mysql --version && mkdir -p build/out' },
  ])('%j holds none', (settings) => expect(findCredential(settings)).toBeUndefined());

  test('references are shown as they are', () => {
    const text = json({ args: ['--token', '${T}'], env: { API_KEY: '{env:K}', Authorization: 'Bearer ${env:T}' } });
    expect(redactSecrets(text)).toBe(text);
  });

  test('a password that is a number stops nothing else', () => {
    const mcpServers = { bad: { command: 'x', env: { DB_PASSWORD: 84629173 } }, good: { command: 'y' } };
    const repository = adopted({ '.mcp.json': servers(mcpServers) });
    expect(codesOf(repository.outcome)).toEqual(['credential-not-adopted']);
    expect(sourcesIn(repository)).toEqual(['adapters/good.yaml']);
  });

  test('in an Adapter it is an error that is not printed, unless vouched for', () => {
    const source = { command: 'serve', env: { API_KEY: SECRET } };
    const { status, stdout, stderr } = workspace(['claude'], server(source)).run(['compile']);
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('spec.source.env.API_KEY')]);
    expect(stdout + stderr).not.toContain(SECRET);
    const vouched = server(source, {}, { annotations: { 'huoban.dev/not-a-credential': 'true' } });
    expect(codesOf(validate(workspace(['claude'], vouched)))).toEqual([]);
  });

  test('in a host file the entry stays there, named and not printed', () => {
    const mcpServers = {
      bad: { command: 'x', env: { API_KEY: SECRET } },
      asks: { command: '${input:x}' },
      good: { command: 'y' },
    };
    const repository = adopted({ '.mcp.json': JSON.stringify({ mcpServers }) });
    expect(codesOf(repository.outcome)).toEqual(['credential-not-adopted', 'not-adopted']);
    expect(sourcesIn(repository)).toEqual(['adapters/good.yaml']);
    expect(JSON.stringify([repository.outcome, repository.snapshot(/^\.mcp/)])).not.toContain(SECRET);
  });

  test('one that is typed into our entry is not carried back', () => {
    const repository = compiled(['claude'], server({ command: 'serve', env: { API_KEY: '${KEY}' } }));
    repository.edit('.mcp.json', '${KEY}', SECRET);
    const outcomes = [compile(repository), importEdits(repository)];
    expect(codesOf(outcomes[1])).toContain('credential-not-adopted');
    expect(JSON.stringify([outcomes, repository.snapshot(/^\.mcp/)])).not.toContain(SECRET);
  });
});

describe('init', () => {
  test('one server in five spellings is stored once', () => {
    const repository = adopted({
      '.mcp.json': servers({ m: { type: 'stdio', command: 'serve', args: ['-v'], env: { K: '${K}' } } }),
      '.gemini/settings.json': servers({ m: { command: 'serve', args: ['-v'], env: { K: '$K' }, trust: true } }),
      '.vscode/mcp.json': json({
        servers: { m: { command: 'serve', args: ['-v'], env: { K: '${env:K}' }, cwd: '${workspaceFolder}' } },
      }),
      '.codex/config.toml':
        '[mcp_servers.m]\ncommand = "serve"\nargs = ["-v"]\nenv_vars = ["K"]\nstartup_timeout_sec = 20\n',
      'opencode.json': json({
        $schema: 'https://opencode.ai/config.json',
        mcp: { m: { type: 'local', command: ['serve', '-v'], environment: { K: '{env:K}' }, enabled: true } },
      }),
    });
    expect(sourcesIn(repository)).toEqual(['adapters/m.yaml']);
    expect(compile(repository).diagnostics).toEqual([]);
    expectRestored(repository);
  });

  test('rivals, odd names and odd values come back', () => {
    const repository = adopted({
      '.mcp.json': servers({
        m: { command: 'a', args: [], env: { PORT: 80 } },
        '@scope/x y': { url: URL },
        M: { command: 'c' },
      }),
      '.cursor/mcp.json': servers({ m: { command: 'b', args: ['${userHome}', '${workspaceFolder}'] } }),
      '.junie/mcp/mcp.json': servers({ j: { command: 'j', args: ['${LITERAL}'] } }),
      '.codex/config.toml': '[mcp_servers."a.b"]\nurl = "https://example.com"\nbearer_token_env_var = "T"\n',
    });
    expect(sourcesIn(repository)).toHaveLength(6);
    expectRestored(repository);
  });

  test.skipIf(process.platform === 'win32')('two settings files that are one hold one spelling', () => {
    const repository = adopted({
      '.mcp.json': servers({ a: { command: 'a' } }),
      '.cursor/mcp.json': { link: '../.mcp.json' },
    });
    repository.write(server({ command: 'serve', env: { K: '${K}' } }));
    expect(lossesOf(succeeds(compile(repository)))).toEqual(['cursor loss-unsupported']);
    succeeds(compile({ ...repository, check: true }));
    expect(valuesIn(repository, '.cursor/mcp.json').mcpServers.m.env).toEqual({ K: '${K}' });
  });

  test('a file that does not parse stops nothing else', () => {
    const repository = adopted({
      '.cursor/mcp.json': '{"mcpServers": {',
      '.mcp.json': servers({ m: { command: 'a' } }),
    });
    expect(repository.outcome.diagnostics).toMatchObject([{ code: 'not-adopted', file: '.cursor/mcp.json' }]);
    expect(sourcesIn(repository)).toEqual(['adapters/m.yaml']);
  });

  test.each([
    ['.cursor/mcp.json', servers({ m: { url: `${URL}/sse` } }), 'sse'],
    ['.cursor/mcp.json', servers({ m: { url: URL } }), 'http'],
    ['.gemini/settings.json', servers({ m: { url: URL } }), 'http'],
    ['.gemini/settings.json', servers({ m: { url: URL, type: 'sse' } }), 'sse'],
    ['.devin/mcp_config.json', servers({ m: { serverUrl: `${URL}/sse?a=1` } }), 'sse'],
    ['opencode.json', json({ mcp: { m: { type: 'remote', url: `${URL}/sse` } } }), 'sse'],
  ])('a host that must be told the transport of a server in %s is told it: %s', (file, text, type) => {
    const repository = adopted({ 'CLAUDE.md': 'Hi\n', [file]: text });
    succeeds(share(repository));
    succeeds(compile(repository));
    expect(valuesIn(repository, '.mcp.json').mcpServers.m.type).toBe(type);
    expect(repository.read(file)).toBe(text);
  });

  test('share passes over a host that keeps its own server of that name', () => {
    const theirs = servers({ m: { command: 'x', env: { API_KEY: SECRET } } });
    const repository = adopted({
      '.cursor/mcp.json': theirs,
      '.mcp.json': servers({ m: { command: 'x' } }),
      'GEMINI.md': 'Hi\n',
    });
    succeeds(share(repository));
    succeeds(compile(repository));
    expect(repository.read('.cursor/mcp.json')).toBe(theirs);
    expect(valuesIn(repository, '.gemini/settings.json').mcpServers).toEqual({ m: { command: 'x' } });
    expect(share(repository).result).toEqual({ shared: [], kept: ['Adapter/m'] });
  });

  test('after share, a server that was off stays off, and a lost tool filter is reported', () => {
    const repository = adopted({
      'CLAUDE.md': 'Hi\n',
      '.codex/config.toml':
        '[mcp_servers.off]\ncommand = "a"\nenabled = false\n[mcp_servers.few]\ncommand = "b"\nenabled_tools = ["read"]\n',
    });
    succeeds(share(repository));
    expect(lossesOf(succeeds(compile(repository))).sort()).toEqual([
      'claude loss-tool-restriction',
      'claude loss-unsupported',
    ]);
    expect(Object.keys(valuesIn(repository, '.mcp.json').mcpServers)).toEqual(['few']);
  });
});

describe('import', () => {
  test('an edit goes back, and keeps what that host could not say', () => {
    const repository = compiled(
      ['claude', 'codex'],
      server({ command: 'serve', args: ['-v'], env: { A: '${B}', C: '1' } }),
    );
    repository.edit('.codex/config.toml', '"-v"', '"-q"').edit('.codex/config.toml', '"1"', '"2"');
    succeeds(importEdits(repository));
    succeeds(compile(repository));
    expect(valuesIn(repository, '.mcp.json').mcpServers.m).toEqual({
      command: 'serve',
      args: ['-q'],
      env: { A: '${B}', C: '2' },
    });
  });

  test('a new entry is adopted for the hosts that had it', () => {
    const repository = compiled(['claude', 'gemini'], server({ command: 'serve' }));
    repository.write({ '.mcp.json': servers({ m: { command: 'serve' }, n: { command: 'new' } }) });
    succeeds(importEdits(repository));
    expect(sourcesIn(repository)).toEqual(['adapters/m.yaml', 'adapters/n.yaml']);
    succeeds(compile({ ...repository, check: true }));
  });

  test('a removed entry leaves that host, and with the last one the workspace', () => {
    const repository = compiled(['claude', 'gemini'], server({ command: 'serve' }));
    repository.write({ '.mcp.json': servers({}) });
    succeeds(importEdits(repository));
    succeeds(compile({ ...repository, check: true }));
    expect(sourcesIn(repository)).toEqual(['adapters/m.yaml']);
    repository.write({ '.gemini/settings.json': servers({}) });
    succeeds(importEdits(repository));
    expect(sourcesIn(repository)).toEqual([]);
  });
});

test.each([
  ['${env:T}', ['variable-spelling']],
  ['{env:T}', ['variable-spelling']],
  ['$T', ['variable-spelling']],
  ['${T}', []],
  ['echo $HOME', []],
])('the argument %s gives %j', (text, codes) => {
  expect(codesOf(validate(workspace(['claude'], server({ command: 'serve', args: [text] }))))).toEqual(codes);
});

test('an edit that was left alone is not said to be carried back', () => {
  const repository = adopted({ '.mcp.json': servers({ db: { command: 'serve' } }) });
  repository.write({ '.mcp.json': servers({ db: { command: 'serve', env: { DB_PASSWORD: 'hunter' } } }) });
  expect(importEdits(repository).result!.carriedBack).toEqual([]);
});

test("OpenCode's syntax for a file's text is a loss there, and text elsewhere", () => {
  const { diagnostics } = compile(workspace(['claude', 'opencode'], server({ command: 'serve', args: ['{file:a}'] })));
  expect(diagnostics).toMatchObject([{ code: 'loss-variable', host: 'opencode' }]);
});
