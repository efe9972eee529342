import fs from 'node:fs';
import type { HookAnswer } from '../guard/answers.js';
import { STDERR, STDOUT, write } from './terminal.js';

const CHUNK_BYTES = 65_536;

/** All of standard input. Node's own stream would take milliseconds to set up. */
export function readInput(): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    try {
      const size = fs.readSync(0, chunk);
      if (size === 0) break;
      chunks.push(chunk.subarray(0, size));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') break;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return Buffer.concat(chunks).toString();
}

/** Prints an answer. Hosts run the call after any exit but 2, so a failure of huoban's own must block. */
export function speak(answer: () => HookAnswer): void {
  try {
    const given = answer();
    write(STDOUT, given.stdout);
    write(STDERR, given.stderr);
    process.exitCode = given.exitCode;
  } catch (error) {
    write(STDERR, `huoban blocks this call because it could not judge it: ${(error as Error).message}\n`);
    process.exitCode = 2;
  }
}
