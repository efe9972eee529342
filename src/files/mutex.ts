import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';

const WAIT_MS = 60_000;
// Covers an owner on another machine, and a process id that has been reused.
const ABANDONED_MS = 300_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function isAbandoned(ticket: string, machine: string): boolean {
  const [pid, , owner] = path.basename(ticket).split('+');
  const age = Date.now() - (fs.statSync(ticket, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  if (owner === undefined || age > ABANDONED_MS) return true;
  if (owner !== machine) return false;
  // In a container, each run may get the id of the last.
  return Number(pid) === process.pid ? age > process.uptime() * 1000 : !isRunning(Number(pid));
}

/** Clears the tickets of dead owners, and says whether `mine` is then the only one. */
function isAlone(mine: string, machine: string): boolean {
  const folder = path.dirname(mine);
  const tickets = fs.readdirSync(folder).map((name) => path.join(folder, name));
  const rivals = tickets.filter((ticket) => ticket !== mine);
  const dead = rivals.filter((ticket) => isAbandoned(ticket, machine));
  for (const ticket of dead) fs.rmSync(ticket, { force: true, recursive: true });
  return dead.length === rivals.length;
}

const sleep = (ms: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/**
 * Waits to be the only process with a ticket in `folder`, and returns the release.
 * Each ticket has its own name, so clearing a dead owner's can never remove a live one's.
 */
export function acquireMutex(folder: string): () => void {
  const machine = encodeURIComponent(os.hostname());
  const mine = path.join(folder, [process.pid, Math.random().toString(36).slice(2), machine].join('+'));
  const release = (): void => fs.unlinkSync(mine);
  fs.mkdirSync(folder, { recursive: true });
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline;) {
    fs.writeFileSync(mine, '');
    let alone = false;
    try {
      alone = isAlone(mine, machine);
    } finally {
      if (!alone) release();
    }
    if (alone) return release;
    sleep(5 + Math.random() * 45);
  }
  return refuse('workspace-busy', 'Another huoban process is still writing to this workspace.');
}
