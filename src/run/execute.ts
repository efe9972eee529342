import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { finding, Refusal, refuse } from '../diagnostics/diagnostic.js';
import { library } from '../libraries/library.js';
import { nodeCrypto } from '../standard/crypto.js';
import type { Evidence } from '../standard/kinds/run-progress.js';
import { shownCommand } from './shown-command.js';

// Holds the project's root, so that a command run as evidence can still test huoban in other folders.
const INSIDE = 'HUOBAN_RUN_EXEC';

/** A host asks before a deciding command, and may not see one inside `run exec`. */
export function refuseInsideExec(root: string): void {
  if (process.env[INSIDE] === root) refuse('run-denied', 'A decision cannot be made from inside `huoban run exec`.');
}

export interface Launch {
  argv: readonly string[];
  root: string;
  cwd: string;
  /** The absolute path of the file that takes its output. */
  log: string;
  onOutput?: ((chunk: Uint8Array, stream: 'stdout' | 'stderr') => void) | undefined;
}

const LINGER_MS = 1000;

type Ending = Pick<Evidence, 'exitCode' | 'outputHash'>;

function notFound(program: string): Refusal {
  const hint = "No shell reads the command. Give its words apart, or use `-- sh -c 'SCRIPT'`.";
  return new Refusal([finding('io-error', `There is no program ${shownCommand([program])}.`, undefined, hint)]);
}

/** Runs a program with no shell and no input. */
export async function execute({ argv, root, cwd, log, onOutput }: Launch): Promise<Ending> {
  const spawn = await library('programs').loadSpawn();
  fs.mkdirSync(path.dirname(log), { recursive: true });
  const [file, hash] = [fs.openSync(log, 'wx', 0o600), nodeCrypto().createHash('sha256')];
  const env = { ...process.env, [INSIDE]: root };
  return new Promise<Ending>((resolve, reject) => {
    const child = spawn(argv[0]!, argv.slice(1), { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]!.on('data', (chunk: Buffer) => {
        hash.update(chunk);
        try {
          fs.writeFileSync(file, chunk);
          onOutput?.(chunk, stream);
        } catch (error) {
          child.kill();
          reject(error);
        }
      });
    }
    child.on('error', (error: NodeJS.ErrnoException) => reject(error.code === 'ENOENT' ? notFound(argv[0]!) : error));
    // A server that the command leaves running holds its output open.
    child.on('exit', () => setTimeout(() => child.stdio.forEach((stream) => stream?.destroy()), LINGER_MS).unref());
    child.on('close', (code, signal) =>
      resolve({ exitCode: code ?? 128 + os.constants.signals[signal!], outputHash: `sha256:${hash.digest('hex')}` }),
    );
  }).finally(() => fs.closeSync(file));
}
