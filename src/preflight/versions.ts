import path from 'node:path';
import { library } from '../libraries/library.js';
import { bounded, ProbeFailure } from './bounds.js';
import { startProcess } from './processes.js';

// Common programs that do not know `--version`.
const VERSION_ARGUMENTS = new Map([
  ['go', ['version']],
  ['helm', ['version']],
  ['java', ['-version']],
  ['kubectl', ['version', '--client']],
  ['openssl', ['version']],
  ['ssh', ['-V']],
  ['tmux', ['-V']],
]);

/** Runs a program for its version, as `major.minor.patch`. */
export function readVersion(file: string, cwd: string, seconds: number): Promise<string> {
  return bounded(seconds, async (bounds) => {
    const child = await startProcess(bounds, file, VERSION_ARGUMENTS.get(path.parse(file).name) ?? ['--version'], {
      cwd,
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].on('data', (chunk: Buffer) => (output[name] += chunk.toString()));
    child.stdin.end();
    const code = await new Promise<number | null>((resolve) => child.once('close', resolve));
    if (code !== 0) throw new ProbeFailure('BadAnswer', `exited with code ${code}`);
    const text = `${output.stdout}\n${output.stderr}`;
    // A dotted number comes first, because a name such as `python3` or `x264` holds digits too.
    const number = /(?<!\d)\d{1,9}(?:\.\d{1,9}){1,2}/.exec(text)?.[0] ?? /\bv?\d{1,9}\b/.exec(text)?.[0];
    const version = library('programs').coerceVersion(number, { loose: true })?.version;
    if (!version) throw new ProbeFailure('BadAnswer', 'printed no version');
    return version;
  });
}
