import { spawn, spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { BIN } from '../support/project.js';
import { edits, proposing, started } from './support.js';

const hasTerminals = spawnSync('python3', ['-c', 'import pty, termios']).status === 0;

const ON_A_TERMINAL = `import pty, sys; pty.spawn(['sh', '-c', 'stty cols 100 rows 40; exec "$@"', 'sh'] + sys.argv[1:])`;

/** Runs the built command on a terminal, and types the keys once the prompt is up. */
const typing = (cwd, args, keys) =>
  new Promise<string>((resolve) => {
    const child = spawn('python3', ['-c', ON_A_TERMINAL, process.execPath, BIN, ...args], { cwd });
    let screen = '';
    child.stdout.on('data', (chunk) => {
      const wasUp = screen.includes('Space ticks');
      screen += chunk;
      if (!wasUp && screen.includes('Space ticks')) child.stdin.write(keys);
    });
    child.on('close', () => resolve(screen));
  });

describe.skipIf(!hasTerminals)('run apply at a terminal', () => {
  async function applying(keys) {
    const run = started(proposing);
    run.submit(edits({ path: 'a', after: 'first\n' }, { path: 'b', after: 'second\n' }));
    return { run, screen: await typing(run.cwd, ['run', 'apply'], keys) };
  }

  it('shows each diff, and writes only what is ticked', async () => {
    const { run, screen } = await applying('\u001B[B \r');
    expect(screen).toMatch(/\+first[^]*\+second[^]*Applied 2; left 1/);
    expect(run.hostFiles()).toEqual({ b: 'second\n' });
    expect(run.status().checkpoints[0].decision).toMatchObject({ via: 'terminal', applied: [2] });
  });

  it.each([
    ['nothing ticked', '\r'],
    ['Ctrl-C after a tick', ' \u0003'],
  ])('writes nothing with %s', async (_name, keys) => {
    const { run, screen } = await applying(keys);
    expect(screen).toContain('No fragment is selected');
    expect([run.hostFiles(), run.where()]).toEqual([{}, 'a:proposal']);
  });
});
