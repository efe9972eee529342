import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { library } from '../libraries/library.js';
import type { Bounds } from './bounds.js';

type Spawn = Awaited<ReturnType<ReturnType<typeof library<'programs'>>['loadSpawn']>>;

const GRACE_MS = 500;
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Signals the process and all that it started, since `npx` and shells leave the real server as a grandchild. */
function signalTree(spawn: Spawn, child: ChildProcess, signal: NodeJS.Signals): void {
  const { pid } = child;
  if (pid === undefined) return;
  try {
    if (process.platform !== 'win32') process.kill(-pid, signal);
    // The probe waits for the process, so it must end even where taskkill is refused.
    else if (spawn.sync('taskkill', ['/pid', String(pid), '/T', '/F']).status !== 0) child.kill(signal);
  } catch {
    // They have all ended already.
  }
}

const killers = new Set<() => void>();

const killAll = (): void => killers.forEach((kill) => kill());

// A process group of its own no longer gets the terminal's Ctrl-C, so that is passed on here.
function onInterrupt(signal: NodeJS.Signals): void {
  killAll();
  listen('off');
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function listen(method: 'on' | 'off'): void {
  process[method]('exit', killAll);
  for (const signal of INTERRUPTS) process[method](signal, onInterrupt);
}

/** Starts a program whose output counts against the bounds, and which ends with the probe. */
export async function startProcess(
  bounds: Bounds,
  file: string,
  args: readonly string[],
  options: { cwd: string; env?: NodeJS.ProcessEnv },
): Promise<ChildProcessWithoutNullStreams> {
  const spawn = await library('programs').loadSpawn();
  bounds.signal.throwIfAborted();
  const child = spawn(file, args, {
    ...options,
    detached: process.platform !== 'win32',
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  const kill = (): void => signalTree(spawn, child, 'SIGKILL');
  if (killers.add(kill).size === 1) listen('on');
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  child.on('error', ({ code }: NodeJS.ErrnoException) => bounds.fail('NotStarted', `could not be started (${code})`));
  // Writing to a program that has exited is no further fault.
  child.stdin.on('error', () => {});
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk: Buffer) => bounds.spend(chunk.length));
  bounds.defer(async () => {
    signalTree(spawn, child, 'SIGTERM');
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    const timer = setTimeout(kill, GRACE_MS);
    await ended;
    clearTimeout(timer);
    kill();
    if (killers.delete(kill) && killers.size === 0) listen('off');
  });
  return child;
}
