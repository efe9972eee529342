import fs from 'node:fs';

export const STDOUT = 1;
export const STDERR = 2;
type Stream = typeof STDOUT | typeof STDERR;

const streamOf = (stream: Stream): NodeJS.WriteStream => (stream === STDOUT ? process.stdout : process.stderr);

// Node's own streams take milliseconds to set up, so they are touched only for a terminal.
export const isTerminal = (stream: Stream): boolean =>
  fs.fstatSync(stream).isCharacterDevice() && streamOf(stream).isTTY;

export function write(stream: Stream, text: string): void {
  if (text === '') return;
  if (isTerminal(stream)) return void streamOf(stream).write(text);
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(stream, bytes, done);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE') return;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

const SGR = { red: 31, green: 32, yellow: 33, cyan: 36, bold: 1, dim: 2 } as const;

export type Paint = (style: keyof typeof SGR, text: string) => string;

/** Colours text on a terminal, unless `NO_COLOR` is set. */
export function painter(stream: Stream): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isOn = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : TERM !== 'dumb' && isTerminal(stream));
  return (style, text) => (isOn ? `\x1b[${SGR[style]}m${text}\x1b[0m` : text);
}

/** Keeps text from a project's files from steering the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

export const paintDiff = (diff: string, paint: Paint): string =>
  printable(diff).replace(/^[-+@].*$/gm, (line) =>
    paint(/^(?:---|\+\+\+) /.test(line) ? 'bold' : line[0] === '+' ? 'green' : line[0] === '-' ? 'red' : 'cyan', line),
  );
