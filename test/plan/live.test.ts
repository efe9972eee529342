import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { preflight, trust } from '../../src/index.js';
import { BIN } from '../support/project.js';
import { flow, policy, server, skill, withObjects } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const SERVER = path.join(import.meta.dirname, 'server.mjs');
const onUnix = it.skipIf(process.platform === 'win32');
const stdio = (mode = '') => ({
  command: process.execPath,
  args: [SERVER, 'log', mode],
  env: { KEY: '${HUOBAN_TEST_KEY}' },
});

function using(source, { tools = ['search'], isReviewed = true } = {}) {
  vi.stubEnv('HUOBAN_TEST_KEY', 'hunter2');
  const team = withObjects([
    flow(),
    skill('one', { requirements: [{ type: 'mcpServer', name: 's', tools }] }),
    server('s', source),
  ]);
  if (isReviewed) expect(trust({ cwd: team.cwd, subject: 'Adapter/s', reviewer: 'maintainer' }).ok).toBe(true);
  return team;
}

async function ask({ cwd }, more = {}) {
  const outcome = await preflight({ cwd, target: 'main', live: true, timeoutSeconds: 60, ...more });
  expect(JSON.stringify(outcome)).not.toContain('hunter2');
  return { ...outcome.result!.readiness[0], ok: outcome.ok };
}

/** A zombie has ended; only its parent has yet to notice. */
function isRunning(pid: string) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== 'linux' || !fs.readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}

async function expectNoSurvivor(team) {
  const pids = team.read('log').match(/(?<=^pid )\d+/gm);
  expect(pids).toHaveLength(2);
  await expect.poll(() => pids.filter(isRunning), { timeout: 10_000 }).toEqual([]);
}

function mcpServer() {
  const made = new McpServer({ name: 'test', version: '1.0.0' });
  made.registerTool('search', {}, () => ({ content: [] }));
  return made;
}

/** A server on loopback that records its connections, and the method and credential of each request. */
async function listening(handle) {
  const seen = { connections: 0, methods: [] as string[], credentials: new Set() };
  const listener = http.createServer(async (request, response) => {
    const body: any = request.method === 'POST' ? await json(request) : undefined;
    if (body) seen.methods.push(body.method);
    seen.credentials.add(request.headers.authorization);
    await handle(request, response, body);
  });
  listener.on('connection', () => seen.connections++);
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => listener.close().closeAllConnections());
  const url = `http://127.0.0.1:${(listener.address() as any).port}/mcp`;
  return { seen, source: { url, headers: { Authorization: 'Bearer ${HUOBAN_TEST_KEY}' } } };
}

async function streamable(request, response, body) {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await mcpServer().connect(transport);
  await transport.handleRequest(request, response, body);
}

const HANDSHAKE = ['initialize', 'notifications/initialized', 'tools/list'];

describe('a server on stdio', () => {
  it('is not started offline, and live is only asked for its tools', async () => {
    const team = using(stdio());
    expect(await ask(team, { live: false })).toMatchObject({ status: 'Unknown', ok: false });
    expect(team.exists('log')).toBe(false);
    expect(await ask(team)).toMatchObject({ status: 'True', ok: true });
    expect(team.read('log').match(/(?<="method":")[^"]+/g)).toEqual(HANDSHAKE);
    expect(team.read('log')).toContain('key hunter2 undefined');
    await expectNoSurvivor(team);
  });

  it('is not started without a current review, against a Policy, or outside the sandbox that it needs', async () => {
    const record = '.huoban/trust/adapter-s.yaml';
    const cases = [
      [using(stdio(), { isReviewed: false }), 'ReviewRequired'],
      [using(stdio()).edit('.huoban/flows/objects.yaml', 'KEY:', 'OTHER:'), 'ReviewRequired'],
      [using(stdio()).edit(record, /.*subjectHash.*\n/, ''), 'ReviewRequired'],
      [using(stdio()).edit(record, 'level: reviewed', 'level: untrusted'), 'ReviewRequired'],
      [
        using(stdio()).edit(record, 'level: reviewed', 'level: reviewed\n  sandbox: { required: true }'),
        'SandboxRequired',
      ],
      [
        using(stdio()).write({ '.huoban/policies/p.yaml': policy('p', [{ effect: 'deny', when: { tools: ['s'] } }]) }),
        'Denied',
      ],
    ] as const;
    for (const [team, reason] of cases) {
      expect(await ask(team)).toMatchObject({ status: 'Unknown', reason, ok: false });
      expect(team.exists('log')).toBe(false);
    }
  });

  it.each([
    ['hang', 'TimedOut', 5],
    ['flood', 'OutputLimit', 60],
    ['chatter', 'OutputLimit', 60],
  ])('that does %s ends at the bound, with its children', async (mode, reason, timeoutSeconds) => {
    const team = using(stdio(mode));
    expect(await ask(team, { timeoutSeconds })).toMatchObject({
      status: 'False',
      reason,
      message: expect.stringContaining('limit'),
    });
    await expectNoSurvivor(team);
  });

  it('that crashes or lacks a tool is unmet', async () => {
    expect(await ask(using(stdio('crash')))).toMatchObject({
      status: 'False',
      message: expect.stringContaining('code 3'),
    });
    expect(await ask(using(stdio(), { tools: ['search', 'fetch'] }))).toMatchObject({
      status: 'False',
      message: 'The server s does not list fetch.',
    });
  });

  onUnix('does not outlive an interrupted command', async () => {
    const team = using(stdio('hang'));
    const command = spawn(process.execPath, [BIN, 'preflight', 'main', '--live', '--timeout', '60'], {
      cwd: team.cwd,
      stdio: 'ignore',
    });
    await expect.poll(() => team.exists('log') && team.read('log'), { timeout: 50_000 }).toContain('key');
    command.kill('SIGINT');
    expect(await once(command, 'exit')).toEqual([null, 'SIGINT']);
    await expectNoSurvivor(team);
  });
});

describe('a server on loopback', () => {
  it('is not contacted offline or unreviewed, and live is only asked for its tools', async () => {
    const { seen, source } = await listening(streamable);
    expect(await ask(using(source), { live: false })).toMatchObject({ status: 'Unknown' });
    expect(await ask(using(source, { isReviewed: false }))).toMatchObject({ status: 'Unknown' });
    expect(seen.connections).toBe(0);
    expect(await ask(using(source))).toMatchObject({ status: 'True', ok: true });
    expect(seen).toMatchObject({ methods: HANDSHAKE, credentials: new Set(['Bearer hunter2']) });
  });

  it('may speak SSE', async () => {
    let transport;
    const { seen, source } = await listening((request, response, body) =>
      body
        ? transport.handlePostMessage(request, response, body)
        : mcpServer().connect((transport = new SSEServerTransport('/post', response))),
    );
    expect(await ask(using({ ...source, transport: 'sse' }))).toMatchObject({ status: 'True' });
    expect(seen).toMatchObject({ methods: HANDSHAKE, credentials: new Set(['Bearer hunter2']) });
  });

  function flood(_request, response) {
    const more = () => response.write('x'.repeat(2 ** 20));
    response.writeHead(200, { 'content-type': 'application/json' }).on('drain', more);
    more();
  }

  it.each([
    ['hangs', () => {}, 'TimedOut', 1],
    ['floods', flood, 'OutputLimit', 60],
    ['refuses', (request, response) => response.writeHead(401).end(request.headers.authorization), 'Refused', 60],
    ['is no MCP server', (_request, response) => response.end('<html>'), 'BadAnswer', 60],
  ])('that %s is unmet, and the command exits', async (_case, handle, reason, seconds) => {
    const { cwd } = using((await listening(handle)).source);
    const command = spawn(process.execPath, [BIN, 'preflight', 'main', '--live', '--json', '--timeout', `${seconds}`], {
      cwd,
    });
    const [outcome, [code]]: any = await Promise.all([json(command.stdout), once(command, 'exit')]);
    expect([code, outcome.result.readiness[0].reason]).toEqual([1, reason]);
    expect(JSON.stringify(outcome)).not.toContain('hunter2');
  });

  it('is asked side by side with the others', async () => {
    let release;
    const bothAsked = new Promise((resolve) => (release = resolve));
    let asked = 0;
    const { source } = await listening(async (...call: [unknown, unknown, unknown]) => {
      if (++asked === 2) release();
      await bothAsked;
      await streamable(...call);
    });
    const team = using(source).write({ '.huoban/adapters/t.yaml': server('t', source) });
    trust({ cwd: team.cwd, subject: 'Adapter/t', reviewer: 'maintainer' });
    expect((await preflight({ cwd: team.cwd, live: true })).ok).toBe(true);
  });
});

describe('a version', () => {
  const requirements = (name, version) => ({ requirements: [{ type: 'executable', name, version }] });
  const tool = (script) => ({ 'bin/tool': { executable: `#!/bin/sh\ntouch ran\n${script}\n` } });

  it('is read from the program', async () => {
    expect(await ask(withObjects([flow(), skill('one', requirements('node', '>=20'))]))).toMatchObject({
      status: 'True',
    });
    expect(await ask(withObjects([flow(), skill('one', requirements('node', '<4 || 5.x'))]))).toMatchObject({
      status: 'False',
      fix: 'Install node <4 || 5.x.',
    });
  });

  onUnix.each([
    ['echo "x264 version 2.05" >&2', 'VersionMatches'],
    ['echo "usage: tool 2.5"; exit 2', 'BadAnswer'],
    ['sleep 60', 'TimedOut'],
    ['yes', 'OutputLimit'],
  ])('from `%s` gives %s', async (script, reason) => {
    const team = withObjects([flow(), skill('one', requirements('bin/tool', '^2.5'))], tool(script));
    expect(await ask(team, { live: false })).toMatchObject({ status: 'Unknown' });
    expect(team.exists('ran')).toBe(false);
    expect(await ask(team, { timeoutSeconds: reason === 'TimedOut' ? 0.2 : 60 })).toMatchObject({ reason });
  });

  onUnix("is no way to get an unreviewed Adapter's code run", async () => {
    const team = withObjects(
      [flow(), skill('one', { adapterRef: 's' }), server('s', { command: 'bin/tool' }, requirements('bin/tool', '1'))],
      tool('echo 1.0'),
    );
    expect((await ask(team)).ok).toBe(false);
    expect(team.exists('ran')).toBe(false);
  });
});
