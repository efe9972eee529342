import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { scratch } from './scratch.js';

export const REPOSITORY = path.resolve(import.meta.dirname, '../..');
export const BIN = path.join(REPOSITORY, 'dist/bin/huoban.cjs');

/** One Node process. */
export interface Job {
  args: string[];
  cwd: string;
  input?: string;
  /** Runs before each start, and is not timed. */
  prepare?: () => void;
}

export interface Measurement {
  /** The median time from start to exit. */
  ms: number;
  peakMib: number;
}

export const huoban = (cwd: string, ...args: string[]): Job => ({ args: [BIN, ...args], cwd });

export const emptyNode = (): Job => ({ args: ['-e', '0'], cwd: REPOSITORY });

let home: string | undefined;

/** Holds no NODE_EXTRA_CA_CERTS, which slows every start of Node, and none of the user's settings. */
export const cleanEnvironment = (): Record<string, string> => ({
  PATH: process.env.PATH ?? '',
  HOME: (home ??= scratch()),
});

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** Runs a job, which must succeed, since a failure may be quick. */
export function run({ args, cwd, input, prepare }: Job): { ms: number; stdout: string; stderr: string } {
  prepare?.();
  const options = { cwd, input, env: cleanEnvironment(), maxBuffer: 2 ** 30 };
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}: ${stderr.toString().slice(0, 500)}`);
  return { ms, stdout: stdout.toString(), stderr: stderr.toString() };
}

/** Takes a run of its own, so that the probe is in no timing. */
function peakMib(job: Job): number {
  const probe = path.join(import.meta.dirname, 'peak-memory.cjs');
  const { stderr } = run({ ...job, args: ['--require', probe, ...job.args] });
  return Number(stderr.split('\n').at(-1)) / 1024;
}

const shuffled = <T>(items: T[]): T[] =>
  items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);

/** Runs every job once a round, in a new order each time, so that a change in the machine's load falls on all alike. */
export function measure<Name extends string>(jobs: Record<Name, Job>, rounds: number): Record<Name, Measurement> {
  const samples = Object.entries<Job>(jobs).map(([name, job]) => ({
    name,
    job,
    times: [] as number[],
  }));
  for (const { job } of samples) run(job); // Warms the file cache.
  for (let round = 0; round < rounds; round++) {
    for (const { job, times } of shuffled(samples)) times.push(run(job).ms);
  }
  const results = samples.map(({ name, job, times }) => [name, { ms: median(times), peakMib: peakMib(job) }]);
  return Object.fromEntries(results) as Record<Name, Measurement>;
}
