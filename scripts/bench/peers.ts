import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Job } from './measure.js';

export const PEERS = {
  rulesync: { name: 'rulesync', version: '17.0.0' },
  ruler: { name: '@intellectronica/ruler', version: '0.3.44' },
};

const FOLDER = process.env.PEERS_DIR ?? path.join(os.tmpdir(), 'huoban-peers');

/** A job for a peer, which is installed outside the project on first use. */
export function peer(id: keyof typeof PEERS, cwd: string, ...args: string[]): Job {
  const { name, version } = PEERS[id];
  const prefix = path.join(FOLDER, `${id}-${version}`);
  const program = path.join(prefix, 'node_modules', name, 'dist/cli/index.js');
  if (!fs.existsSync(program)) {
    const options = ['--silent', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', prefix];
    execFileSync('npm', ['install', ...options, `${name}@${version}`], { stdio: ['ignore', 2, 2] });
  }
  return { args: [program, ...args], cwd };
}
