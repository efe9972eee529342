import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { BIN, project, scratch } from '../../support/project.js';
import { installFolder, MODEL_PORT, PROGRAMS } from './programs.js';

export { HOSTS } from './programs.js';

const SYSTEM_PATH = `${path.dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin`;
const NAMESPACES = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

type Step =
  | { read: string }
  | { shell: string }
  | { mcp: [server: string, tool: string]; input?: object }
  /** Any tool, by the host's own name for it. */
  | { tool: string; input: object };

interface TurnOptions {
  /** What the stand-in model calls, in order. */
  steps?: Step[];
  /** The folder of the project in which the host starts. */
  cwd?: string;
  env?: Record<string, string>;
  /** More arguments. For Copilot they replace `--allow-all-tools`. */
  flags?: string[];
  /** Puts the built `huoban` on the PATH. */
  withHuoban?: boolean;
  /** Codex skips a project's hooks until the user has trusted each. */
  trustsHooks?: boolean;
}

/** Runs a program with no network but loopback, and nothing of this process's environment. */
async function isolated(host, args, { home, env, searchPath = SYSTEM_PATH, ...job }) {
  const program = PROGRAMS[host];
  const inside = path.join(import.meta.dirname, 'inside.mjs');
  const running = promisify(execFile)('unshare', [...NAMESPACES, process.execPath, inside], {
    env: { PATH: SYSTEM_PATH },
    maxBuffer: 2 ** 28,
  });
  running.child.stdin.end(
    JSON.stringify({
      ...job,
      port: MODEL_PORT,
      command: [path.join(installFolder(host), 'node_modules', program.executable), ...args],
      env: { PATH: searchPath, HOME: home.root, LANG: 'C.UTF-8', ...program.env, ...env },
    }),
  );
  return JSON.parse((await running).stdout);
}

/** Asks Codex for the hash of each of the project's hooks, and gives the settings that trust them. */
async function trustedCodexHooks(root, home) {
  const requests = [
    { id: 'start', method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { method: 'initialized' },
    { id: 'hooks', method: 'hooks/list', params: { cwds: [root] } },
  ];
  const dialogue = { say: requests.map((request) => `${JSON.stringify(request)}\n`).join(''), until: '"id":"hooks"' };
  const { log } = await isolated('codex', ['app-server'], { home, cwd: root, dialogue });
  const { result } = JSON.parse(log.split('\n').find((line) => line.includes(dialogue.until)));
  const hooks = result.data.flatMap(({ hooks }) => hooks);
  return Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
}

function toolCall(program, root, step) {
  if (step.read) return program.read(path.join(root, step.read));
  if (step.shell) return program.shell(step.shell);
  return { ...(step.mcp ? program.mcp(...step.mcp) : { name: step.tool }), input: step.input ?? {} };
}

/** Every string in a request, so that tests see text as the model would and not JSON's escapes. */
const textOf = (value) =>
  value && typeof value === 'object' ? Object.values(value).map(textOf).join('\n') : String(value ?? '');

/** Runs one turn of a real host in a trusted project, which becomes a git repository if it is not one. */
export async function turn(host: string, repository, options: TurnOptions = {}) {
  const program = PROGRAMS[host];
  const { root } = repository;
  const { steps = [], cwd = '', env, flags = program.defaultFlags ?? [] } = options;
  if (!repository.exists('.git')) repository.git('init');

  const home = project(program.home(root));
  if (host === 'codex' && options.trustsHooks) home.write(program.home(root, await trustedCodexHooks(root, home)));
  const searchPath = `${home.at('bin')}:${SYSTEM_PATH}`;
  if (options.withHuoban) {
    home.write({
      'bin/huoban': { executable: `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n` },
      // A login shell sets the PATH anew.
      '.profile': `export PATH='${searchPath}'\n`,
    });
  }

  const calls = steps.map((step) => toolCall(program, root, step));
  const job = { home, env, searchPath, calls, cwd: path.join(root, cwd) };
  const { requests, results, log } = await isolated(host, [...program.args, ...flags], job);
  if (requests.length === 0) throw new Error(`${host} never called the model:\n${log}`);
  return {
    /** The text of the first request to the model. */
    start: textOf(requests[0]),
    /** The text of the last request, which holds the whole turn. */
    end: textOf(requests.at(-1)),
    /** What each step gave the model. */
    results: results.map(textOf),
    requests,
    /** What the host printed. */
    log,
  };
}

export const occurrences = (text: string, marker: string) => text.split(marker).length - 1;

/** An MCP server with the one tool `probe`. `received()` gives its further arguments and its `PROBE_*` variables. */
export function probeServer() {
  const record = path.join(scratch(), 'received.json');
  return {
    command: process.execPath,
    args: [path.join(import.meta.dirname, 'probe-server.mjs'), record],
    received: () => JSON.parse(fs.readFileSync(record, 'utf8')),
  };
}
