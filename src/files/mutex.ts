import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { refuse } from '../diagnostics/diagnostic.js';

const WAIT_MS = 60_000;
// Covers an owner on another machine or container, and a process id that has been reused.
const ABANDONED_MS = 300_000;

function isAbandoned(ticket: string, machine: string): boolean {
  const [pid, , owner] = path.basename(ticket).split('+');
  const since = fs.statSync(ticket, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - since > ABANDONED_MS) return true;
  try {
    if (owner === machine) process.kill(Number(pid), 0);
    return owner === undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EPERM';
  }
}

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
      const others = fs.readdirSync(folder).map((name) => path.join(folder, name));
      const rivals = others.filter((ticket) => ticket !== mine);
      const dead = rivals.filter((ticket) => isAbandoned(ticket, machine));
      for (const ticket of dead) fs.rmSync(ticket, { force: true });
      alone = dead.length === rivals.length;
    } finally {
      if (!alone) release();
    }
    if (alone) return release;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 45);
  }
  return refuse('workspace-busy', 'Another huoban process is still writing to this workspace.');
}
